import { resolve, sep } from 'node:path';
import { timeText } from '../../protocol/backup.ts';
import { formatBytes, plural } from '../../protocol/text.ts';
import { offerBackup, saveBackup } from '../transfers.ts';
import { columns, show, type AddCommands, type Shell } from './shell.ts';

interface BackupOptions {
  list?: boolean;
  force?: boolean;
  json?: boolean;
}

async function list(shell: Shell, options: BackupOptions): Promise<void> {
  const { daily, replaced, problem, folder } = await shell.invoke('backup.list', {});
  const rows = [
    ...daily.map((copy) => ({ ...copy, kind: 'daily' })),
    ...replaced.map((copy) => ({ ...copy, kind: 'replaced by a restore' })),
  ].map(({ at, kind, bytes, path }) => [timeText(at), kind, formatBytes(bytes), path]);
  show(shell, options, { daily, replaced, problem }, () => [
    ...(rows.length > 0
      ? columns(rows)
      : [`There is no copy yet. The running app puts one a day in ${folder}.`]),
    ...(problem ? [problem] : []),
  ]);
}

export const addBackupCommands: AddCommands = (parent, shell) => {
  parent
    .command('backup [file]')
    .description('copy the whole store to a file, or to a new file in a folder (by default, this one)')
    .option('--force', 'replace the file if it exists')
    .option('--list', 'list the automatic copies instead')
    .option('--json', 'print JSON')
    .action(async (file: string | undefined, options: BackupOptions) => {
      if (options.list) return list(shell, options);
      // `resolve` drops the last slash, which says that a folder is meant.
      const path = resolve(shell.cwd, file ?? '') + (/[\\/]$/.test(file ?? '') ? sep : '');
      const backup = await saveBackup(shell.invoke, path, { replace: options.force });
      show(shell, options, backup, () => [
        `Backed up to ${backup.path}: ${plural(backup.events, 'event')}, ${formatBytes(backup.bytes)}. It is not encrypted, so keep it private.`,
        ...(backup.problem
          ? [`The chain of receipts is broken, in the store as in the backup. ${backup.problem}`]
          : []),
      ]);
    });
  parent
    .command('restore <file>')
    .description('ask the founder, on a card, to go back to a backup')
    .option('--json', 'print JSON')
    .action(async (file: string, options: { json?: boolean }) => {
      const path = await offerBackup(shell.invoke, resolve(shell.cwd, file));
      const { fingerprint } = await shell.invoke('backup.review', { path });
      const restored = await shell.invoke('backup.restore', { path, fingerprint });
      show(shell, options, restored, () => [
        `The backup of ${timeText(restored.at)} is restored. The store that it replaced is kept in ${restored.keptIn}.`,
        ...(restored.halted
          ? ['All agents are halted, because nothing shows all that happened after the backup.']
          : []),
      ]);
    });
};
