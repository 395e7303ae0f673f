import type { Core } from '../service/core.ts';

export function mandatesFeature(core: Core) {
  void core;
  return { commands: {}, keeper: { judge: () => ({}) } };
}
