import type { Core } from '../service/core.ts';
import type { Feature } from '../service/feature.ts';
import { companyCommands } from './commands.ts';
import { draftTool } from './draft-tool.ts';

export function companyFeature(core: Core) {
  return { commands: companyCommands(core), toolSources: [draftTool(core)] } satisfies Feature;
}
