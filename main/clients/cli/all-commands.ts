import { addDemoCommand } from '../demo/cli.ts';
import { addAccessCommands } from './access.ts';
import { addArcadeCommands } from './arcade.ts';
import { addAuditCommand } from './audit.ts';
import { addBackupCommands } from './backup.ts';
import { addCompanyCommands } from './company.ts';
import { addDeviceCommands } from './devices.ts';
import { addFloorCommands } from './floor/commands.ts';
import { addHaltCommands } from './halt.ts';
import { addHermesCommands } from './hermes.ts';
import { addHookCommand } from './hook.ts';
import { addHostCommands } from './hosts.ts';
import { addMandatesCommands } from './mandates/commands.ts';
import { addMcpCommands } from './mcp.ts';
import { addNoticesCommand } from './notices.ts';
import { addPolicyCommands } from './policy.ts';
import { addExportAndEraseCommands } from './receipts.ts';
import { addServeCommands } from './serve.ts';
import { addServiceCommands } from './service/commands.ts';
import type { AddCommands, LocalShell } from './shell.ts';
import { addStatusCommand } from './status.ts';
import { addTelegramCommands } from './telegram.ts';
import { addTodayCommand } from './today.ts';
import { addToolsCommands } from './tools.ts';

const IN_TERMINAL_ONLY: AddCommands<LocalShell>[] = [
  addServeCommands,
  addServiceCommands,
  addDeviceCommands,
  addTelegramCommands,
  addTodayCommand,
  addDemoCommand,
  addPolicyCommands,
  addAccessCommands,
  addExportAndEraseCommands,
  addBackupCommands,
  addNoticesCommand,
];
/** Each of these leaves out what a slash command must not have. */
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
  addMcpCommands,
  addHookCommand,
  addHostCommands,
];

export const addAllCommands: AddCommands = (parent, shell) => {
  if (shell.local) for (const add of IN_TERMINAL_ONLY) add(parent, shell);
  for (const add of EVERYWHERE) add(parent, shell);
};
