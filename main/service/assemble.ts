import type { GateExtensions } from '../../engine/calls/parts.ts';
import { createProtection } from '../../engine/protection/protection.ts';
import { arcadeFeature } from '../arcade/feature.ts';
import { backupFeature } from '../backup/feature.ts';
import type { Reopen } from '../backup/restore.ts';
import { companyFeature } from '../company/feature.ts';
import { realDisk } from '../disk.ts';
import { floorFeature } from '../floor/feature.ts';
import { hermesFeature } from '../hermes/feature.ts';
import { mandatesFeature } from '../mandates/feature.ts';
import { recordsFeature } from '../records/feature.ts';
import { toolsFeature } from '../tools/feature.ts';
import { cardCommands } from './commands/cards.ts';
import { grantCommands } from './commands/grants.ts';
import { haltCommands } from './commands/halt.ts';
import { policyCommands } from './commands/policy.ts';
import { receiptCommands } from './commands/receipts.ts';
import { setupCommands } from './commands/setup.ts';
import { statusCommands } from './commands/status.ts';
import type { Core } from './core.ts';
import type { Feature } from './feature.ts';
import { noticeCommands } from './notices.ts';
import { bundledPath } from './places.ts';

/** The app ends with its launcher, so ending that ends the gate too. */
const OWN_PROCESSES = [process.pid, process.ppid];

/** The table of commands, and what the features add to the gate. */
export function assemble(core: Core, reopen: Reopen) {
  const hermes = hermesFeature(core);
  const arcade = arcadeFeature(core);
  const tools = toolsFeature(core);
  const mandates = mandatesFeature(core);
  const company = companyFeature(core);
  const floor = floorFeature(core);
  const records = recordsFeature(core);
  const backup = backupFeature(core, reopen);
  // Arcade comes last because it takes every dotted name that no other source has.
  const features: Feature[] = [hermes, mandates, company, floor, records, backup, tools, arcade];

  const extensions: GateExtensions = {
    toolSources: features.flatMap((feature) => feature.toolSources ?? []),
    mandates: mandates.keeper,
    protection: createProtection({
      disk: realDisk(core.env),
      dataFolder: core.home,
      appFolder: bundledPath(),
      claudeFolder: core.env.CLAUDE_CONFIG_DIR,
      hermesRoots: hermes.hermesRoots,
      governedPrograms: tools.governedPrograms,
      processIds: () => OWN_PROCESSES,
      isLaunchedByNode: !bundledPath('dist').includes('.asar'),
      endpointPort: () => Number(core.url?.slice(core.url.lastIndexOf(':') + 1)) || undefined,
    }),
  };
  const commands = {
    ...statusCommands(core, () => features),
    ...haltCommands(core),
    ...cardCommands(core),
    ...grantCommands(core),
    ...receiptCommands(core),
    ...policyCommands(core),
    ...setupCommands(core),
    ...noticeCommands(core),
    ...hermes.commands,
    ...arcade.commands,
    ...tools.commands,
    ...mandates.commands,
    ...company.commands,
    ...floor.commands,
    ...records.commands,
    ...backup.commands,
  };
  return { features, extensions, commands };
}
