import type { Core } from '../service/core.ts';

export function recordsFeature(core: Core) {
  void core;
  return { commands: {} };
}
