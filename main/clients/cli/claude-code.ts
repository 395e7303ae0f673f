import { visible } from '../../protocol/text.ts';
import { COVERAGE_WORDS } from '../../protocol/wording/claude-coverage.ts';
import { show, type AddCommands } from './shell.ts';

export const addClaudeCodeCommands: AddCommands = (parent, shell) => {
  if (!shell.local) return;
  const claude = parent.command('claude-code').description("install or remove Claude Code's hook");
  const report = (done: string, { backup }: { backup?: string }): void =>
    shell.print(visible(backup ? `${done} The earlier settings are in ${backup}.` : done));
  claude
    .command('install')
    .description('ask the founder to issue a badge and add the hook')
    .option('--profile <name>', 'the profile that Claude Code acts as (default: claude-code)')
    .action(async ({ profile }: { profile?: string }) =>
      report(
        'Installed. It is confirmed once Claude Code starts a session or uses a tool.',
        await shell.invoke('claudeCode.install', { profile }),
      ),
    );
  claude
    .command('uninstall')
    .description('ask the founder to remove the hook and revoke its badge')
    .action(async () => report('Removed.', await shell.invoke('claudeCode.uninstall', {})));
  claude
    .command('status')
    .description('say whether Claude Code is governed')
    .option('--json', 'print JSON')
    .action(async (format: { json?: boolean }) => {
      const status = await shell.invoke('claudeCode.status', {});
      const { coverage, governed, profile, remedy, warnings } = status;
      show(shell, format, status, () => [
        `Claude Code is ${COVERAGE_WORDS[coverage]}${governed ? `, as the profile ${profile}` : ''}.`,
        ...warnings.map(visible),
        ...(remedy ? [`To ${remedy} the hook, run: countersign claude-code install`] : []),
      ]);
      if (!status.governed) shell.exitCode = 1;
    });
};
