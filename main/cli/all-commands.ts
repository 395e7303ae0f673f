import { addArcadeCommands } from '../arcade/cli.ts';
import { addBackupCommands } from '../backup/cli.ts';
import { addCompanyCommands } from '../company/cli.ts';
import { addDemoCommand } from '../demo/cli.ts';
import { addFloorCommands } from '../floor/cli.ts';
import { addHermesCommands } from '../hermes/cli.ts';
import { addMandatesCommands } from '../mandates/cli.ts';
import { addRecordsCommands } from '../records/cli.ts';
import { addToolsCommands } from '../tools/cli.ts';
import { addAccessCommands } from './access.ts';
import { addAuditCommand } from './audit.ts';
import { addHaltCommands } from './halt.ts';
import { addNoticesCommand } from './notices.ts';
import { addPolicyCommands } from './policy.ts';
import { addServeCommands } from './serve.ts';
import type { AddCommands, Shell } from './shell.ts';
import { addStatusCommand } from './status.ts';

const IN_TERMINAL_ONLY: AddCommands[] = [
  addServeCommands,
  addDemoCommand,
  addPolicyCommands,
  addAccessCommands,
  addRecordsCommands,
  addBackupCommands,
  addNoticesCommand,
];
const EVERYWHERE: AddCommands[] = [
  addStatusCommand,
  addHaltCommands,
  addAuditCommand,
  addHermesCommands,
  addArcadeCommands,
  addMandatesCommands,
  addCompanyCommands,
  addFloorCommands,
  addToolsCommands,
];

export const commandsOf = ({ local }: Shell): AddCommands[] => [
  ...(local ? IN_TERMINAL_ONLY : []),
  ...EVERYWHERE,
];
