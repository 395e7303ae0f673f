import type { Core } from '../service/core.ts';

export function companyFeature(core: Core) {
  void core;
  return { commands: {} };
}
