import { InvalidArgumentError } from 'commander';
import { visibleJson } from '../../protocol/text.ts';
import { todayLines } from '../../protocol/wording/today.ts';
import { receiptLine } from './audit.ts';
import type { AddCommands, JsonFlag, LocalShell } from './shell.ts';

const MOST_LINES = 15;
const MOST_RECEIPTS = 20;

function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export const addTodayCommand: AddCommands<LocalShell> = (parent, shell) => {
  parent
    .subcommand('today', 'what ran, shipped, changed, cost money or was stopped in the last 24 hours')
    .option('--hours <n>', 'look this far back instead, up to 744', wholeNumber)
    .option('--receipts', "list each line's receipts under it")
    .withJson()
    .action(
      async ({ hours, receipts: withReceipts, json }: JsonFlag & { hours?: number; receipts?: boolean }) => {
        const today = await shell.invoke('today.summary', { hours });
        if (json) return shell.print(visibleJson(today));
        const lines = todayLines(today, process.stdout.isTTY && !withReceipts ? MOST_LINES : undefined);
        for (const { text, isHeading, source } of lines) {
          shell.print(isHeading ? `\n${text}` : source ? `  ${text}` : text);
          if (!withReceipts || !source?.receipts) continue;
          const page = await shell.invoke('receipts.list', {
            filter: source.receipts.filter,
            limit: MOST_RECEIPTS,
          });
          for (const receipt of page.receipts)
            shell.print(`      ${receiptLine(receipt, { colour: shell.colour, ids: true, isWhole: false })}`);
          if (page.next !== undefined) shell.print('      and earlier ones, which `countersign audit` lists');
        }
        if (!withReceipts && lines.some(({ source }) => source?.receipts))
          shell.print("\nIn brackets are each line's receipts. `countersign today --receipts` lists them.");
      },
    );
};
