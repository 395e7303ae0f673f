import type { Core } from '../service/core.ts';

export function arcadeFeature(core: Core) {
  void core;
  return { commands: {} };
}
