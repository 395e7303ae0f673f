import { addArcadeCommands } from './arcade.ts';
import { addBackupCommands } from './backup.ts';
import { addCompanyCommands } from './company.ts';
import { addDemoCommand } from '../demo/cli.ts';
import { addFloorCommands } from './floor/commands.ts';
import { addHermesCommands } from './hermes.ts';
import { addMandatesCommands } from './mandates/commands.ts';
import { addExportAndEraseCommands } from './receipts.ts';
import { addClaudeCodeCommands } from './claude-code.ts';
import { addHookCommand } from './hook.ts';
import { addMcpCommands } from './mcp.ts';
import { addToolsCommands } from './tools.ts';
import { addAccessCommands } from './access.ts';
import { addAuditCommand } from './audit.ts';
import { addHaltCommands } from './halt.ts';
import { addNoticesCommand } from './notices.ts';
import { addPolicyCommands } from './policy.ts';
import { addServeCommands } from './serve.ts';
import type { AddCommands, AddLocalCommands } from './shell.ts';
import { addStatusCommand } from './status.ts';

const IN_TERMINAL_ONLY: AddLocalCommands[] = [
  addServeCommands,
  addDemoCommand,
  addPolicyCommands,
  addAccessCommands,
  addExportAndEraseCommands,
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
  addMcpCommands,
  addHookCommand,
  addClaudeCodeCommands,
];

export const addAllCommands: AddCommands = (parent, shell) => {
  if (shell.launcher) for (const add of IN_TERMINAL_ONLY) add(parent, shell, shell.launcher);
  for (const add of EVERYWHERE) add(parent, shell);
};
