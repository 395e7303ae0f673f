import type { Core } from '../service/core.ts';

export function floorFeature(core: Core) {
  void core;
  return { commands: {} };
}
