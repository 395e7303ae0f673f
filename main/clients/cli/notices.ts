import type { Notice } from '../../protocol/status.ts';
import { visible } from '../../protocol/text.ts';
import { linesOr, show, type AddCommands } from './shell.ts';

export function describeNotice({ at, title, lines }: Notice): string[] {
  return [
    `${title} (${new Date(at).toISOString().slice(0, 10)})`,
    ...lines.map((line) => `  ${visible(line)}`),
  ];
}

export const addNoticesCommand: AddCommands = (parent, shell) => {
  parent
    .subcommand('notices', 'show what you have not yet read about the store and the keychain')
    .option('--dismiss', 'then mark them as read')
    .withJson()
    .action(async (options: { dismiss?: boolean; json?: boolean }) => {
      const notices = await shell.invoke('notices.list', {});
      show(shell, options, notices, () => linesOr(notices.flatMap(describeNotice), 'There are no notices.'));
      if (options.dismiss) for (const { id } of notices) await shell.invoke('notices.dismiss', { id });
    });
};
