// Who may act: badges, standing grants and settings.
import { Refusal } from '../../protocol/errors.ts';
import { visibleJson } from '../../protocol/text.ts';
import { columns, show, type AddCommands } from './shell.ts';
import { stopForCertain } from './stop-for-certain.ts';

interface Json {
  json?: boolean;
}

const addBadgeCommands: AddCommands = (parent, shell) => {
  const badge = parent.command('badge').description("list, issue and revoke profiles' badges");
  badge
    .command('list', { isDefault: true })
    .option('--json', 'print JSON')
    .action(async (options: Json) => {
      const badges = await shell.invoke('badges.list', {});
      const rows = badges.map(({ profile, role, remote }) => [
        profile,
        role ?? 'no role',
        remote ? 'on another machine' : '',
      ]);
      show(shell, options, badges, () => (rows.length > 0 ? columns(rows) : ['No badges.']));
    });
  badge
    .command('issue <profile>')
    .description('ask the founder, on a card, for a new badge, and print it')
    .option('--remote', 'the profile runs on another machine')
    .option('--json', 'print JSON')
    .action(async (profile: string, options: Json & { remote?: boolean }) => {
      const issued = await shell.invoke('badges.issue', { profile, remote: options.remote });
      show(shell, options, issued, () => [issued.token]);
    });
  badge.command('revoke <profile>').action(async (profile: string) => {
    const revoking = shell.invoke('badges.revoke', { profile });
    const isChecked = await stopForCertain(shell, revoking, { kind: 'badge', name: profile });
    shell.print(
      isChecked ? 'The badge is revoked.' : 'If a profile has exactly that name, its badge is revoked.',
    );
  });
};

const addGrantCommands: AddCommands = (parent, shell) => {
  const grant = parent.command('grant').description('list and revoke standing grants');
  grant
    .command('list', { isDefault: true })
    .option('--json', 'print JSON')
    .action(async (options: Json) => {
      const grants = await shell.invoke('grants.list', {});
      const rows = grants.map(({ id, profile, tool, shown, cwd, expiresAt }) => [
        id,
        profile,
        tool,
        `until ${new Date(expiresAt).toISOString()}`,
        visibleJson(shown),
        cwd === undefined ? '' : `in ${visibleJson(cwd)}`,
      ]);
      show(shell, options, grants, () => (rows.length > 0 ? columns(rows) : ['No standing grants.']));
    });
  grant.command('revoke <id>').action(async (id: string) => {
    const revoking = shell.invoke('grants.revoke', { id });
    const isChecked = await stopForCertain(shell, revoking, { kind: 'grant', name: id });
    shell.print(isChecked ? 'The grant is revoked.' : 'If a grant has exactly that id, it is revoked.');
  });
};

export const addAccessCommands: AddCommands = (parent, shell) => {
  addBadgeCommands(parent, shell);
  addGrantCommands(parent, shell);
  parent
    .command('resolve <receipt>')
    .description('ask the founder to record whether a call that may have run did')
    .option('--ran')
    .option('--did-not-run', 'releases its money')
    .action(
      async (id: string, { ran = false, didNotRun = false }: { ran?: boolean; didNotRun?: boolean }) => {
        if (ran === didNotRun) throw new Refusal('usage', 'Give either --ran or --did-not-run.');
        await shell.invoke('receipts.resolve', { id, ran });
        shell.print('Recorded.');
      },
    );
  parent
    .command('settings')
    .description('show the settings, or ask the founder to change one')
    .option('--card-seconds <n>', 'how long a card waits', Number)
    .option('--retention-days <n>', 'how long looks and drafts are kept; 0 for ever', Number)
    .option('--json', 'print JSON')
    .action(async (options: Json & { cardSeconds?: number; retentionDays?: number }) => {
      const { cardSeconds: card_seconds, retentionDays: retention_days } = options;
      if ((card_seconds ?? retention_days) !== undefined)
        await shell.invoke('settings.set', { card_seconds, retention_days });
      const settings = await shell.invoke('settings.get', {});
      show(shell, options, settings, () =>
        columns(Object.entries(settings).map(([key, value]) => [key, String(value)])),
      );
    });
};
