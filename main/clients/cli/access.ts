// Who may act: badges, standing grants and settings.
import type { CommandOutput } from '../../protocol/client.ts';
import { Refusal } from '../../protocol/errors.ts';
import { visibleJson } from '../../protocol/text.ts';
import { columns, linesOr, settingLines, type AddCommands } from './shell.ts';
import { stopForCertain } from './stop-for-certain.ts';

function badgeLines(badges: CommandOutput<'badges.list'>): string[] {
  const rows = badges.map(({ profile, role, remote }) => [
    profile,
    role ?? 'no role',
    remote ? 'on another machine' : '',
  ]);
  return linesOr(columns(rows), 'No badges.');
}

function grantLines(grants: CommandOutput<'grants.list'>): string[] {
  const rows = grants.map(({ id, profile, tool, shown, cwd, expiresAt }) => [
    id,
    profile,
    tool,
    `until ${new Date(expiresAt).toISOString()}`,
    visibleJson(shown),
    cwd === undefined ? '' : `in ${visibleJson(cwd)}`,
  ]);
  return linesOr(columns(rows), 'No standing grants.');
}

export const addAccessCommands: AddCommands = (parent, shell) => {
  const badge = parent.subcommand('badge', "list, issue and revoke profiles' badges");
  badge.command('list', { isDefault: true }).shows(() => shell.invoke('badges.list', {}), badgeLines);
  badge
    .subcommand('issue <profile>', 'ask the founder, on a card, for a new badge, and print it')
    .option('--remote', 'the profile runs on another machine')
    .shows(
      (profile: string, { remote }: { remote?: boolean }) =>
        shell.invoke('badges.issue', { profile, remote }),
      ({ token }) => [token],
    );
  badge.command('revoke <profile>').says(async (profile: string) => {
    const revoking = shell.invoke('badges.revoke', { profile });
    const isChecked = await stopForCertain(shell, revoking, { kind: 'badge', name: profile });
    return isChecked ? 'The badge is revoked.' : 'If a profile has exactly that name, its badge is revoked.';
  });

  const grant = parent.subcommand('grant', 'list and revoke standing grants');
  grant.command('list', { isDefault: true }).shows(() => shell.invoke('grants.list', {}), grantLines);
  grant.command('revoke <id>').says(async (id: string) => {
    const revoking = shell.invoke('grants.revoke', { id });
    const isChecked = await stopForCertain(shell, revoking, { kind: 'grant', name: id });
    return isChecked ? 'The grant is revoked.' : 'If a grant has exactly that id, it is revoked.';
  });

  parent
    .subcommand('resolve <receipt>', 'ask the founder to record whether a call that may have run did')
    .option('--ran')
    .option('--did-not-run', 'releases its money')
    .says(async (id: string, { ran = false, didNotRun = false }: { ran?: boolean; didNotRun?: boolean }) => {
      if (ran === didNotRun) throw new Refusal('usage', 'Give either --ran or --did-not-run.');
      await shell.invoke('receipts.resolve', { id, ran });
      return 'Recorded.';
    });
  parent
    .subcommand('settings', 'show the settings, or ask the founder to change one')
    .option('--card-seconds <n>', 'how long a card waits', Number)
    .option('--retention-days <n>', 'how long looks and drafts are kept; 0 for ever', Number)
    .shows(async (options: { cardSeconds?: number; retentionDays?: number }) => {
      const { cardSeconds: card_seconds, retentionDays: retention_days } = options;
      if ((card_seconds ?? retention_days) !== undefined)
        await shell.invoke('settings.set', { card_seconds, retention_days });
      return shell.invoke('settings.get', {});
    }, settingLines);
};
