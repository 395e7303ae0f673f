import { visible } from '../../protocol/text.ts';
import type { Notice } from '../../protocol/status.ts';
import { show, type AddCommands } from './shell.ts';

export function describeNotice({ at, title, lines }: Notice): string[] {
  return [
    `${title} (${new Date(at).toISOString().slice(0, 10)})`,
    ...lines.map((line) => `  ${visible(line)}`),
  ];
}

export const addNoticesCommand: AddCommands = (parent, shell) => {
  parent
    .command('notices')
    .description('show what you have not yet read about the store and the keychain')
    .option('--dismiss', 'then mark them as read')
    .option('--json', 'print JSON')
    .action(async (options: { dismiss?: boolean; json?: boolean }) => {
      const notices = await shell.invoke('notices.list', {});
      show(shell, options, notices, () =>
        notices.length > 0 ? notices.flatMap(describeNotice) : ['There are no notices.'],
      );
      if (options.dismiss) for (const { id } of notices) await shell.invoke('notices.dismiss', { id });
    });
};
