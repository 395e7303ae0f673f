import type { Core } from '../service/core.ts';

export function toolsFeature(core: Core) {
  void core;
  return { commands: {}, governedPrograms: (): string[] => [] };
}
