import type { Core } from '../../gate/core.ts';
import type { Feature } from '../../gate/feature.ts';
import { companyCommands } from './commands.ts';
import { draftTool } from './draft-tool.ts';

export function companyFeature(core: Core) {
  return { commands: companyCommands(core), toolSources: [draftTool(core)] } satisfies Feature;
}
