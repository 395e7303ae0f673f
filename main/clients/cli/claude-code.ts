import type { ClaudeCodeStatus } from '../../protocol/claude-code.ts';
import { visible } from '../../protocol/text.ts';
import { COVERAGE_WORDS } from '../../protocol/wording/claude-coverage.ts';
import type { AddCommands } from './shell.ts';

const withBackup = (done: string, { backup }: { backup?: string }): string =>
  visible(backup ? `${done} The earlier settings are in ${backup}.` : done);

function statusLines({ coverage, governed, profile, remedy, warnings }: ClaudeCodeStatus): string[] {
  return [
    `Claude Code is ${COVERAGE_WORDS[coverage]}${governed ? `, as the profile ${profile}` : ''}.`,
    ...warnings.map(visible),
    ...(remedy ? [`To ${remedy} the hook, run: countersign claude-code install`] : []),
  ];
}

export const addClaudeCodeCommands: AddCommands = (parent, shell) => {
  if (!shell.local) return;
  const claude = parent.subcommand('claude-code', "install or remove Claude Code's hook");
  claude
    .subcommand('install', 'ask the founder to issue a badge and add the hook')
    .option('--profile <name>', 'the profile that Claude Code acts as (default: claude-code)')
    .says(async ({ profile }: { profile?: string }) => {
      const done = 'Installed. It is confirmed once Claude Code starts a session or uses a tool.';
      return withBackup(done, await shell.invoke('claudeCode.install', { profile }));
    });
  claude
    .subcommand('uninstall', 'ask the founder to remove the hook and revoke its badge')
    .says(async () => withBackup('Removed.', await shell.invoke('claudeCode.uninstall', {})));
  claude.subcommand('status', 'say whether Claude Code is governed').shows(
    () => shell.invoke('claudeCode.status', {}),
    statusLines,
    ({ governed }) => !governed,
  );
};
