import type { Core } from '../service/core.ts';

export function hermesFeature(core: Core) {
  void core;
  return { commands: {}, hermesRoots: (): string[] => [] };
}
