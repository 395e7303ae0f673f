import { Option } from 'commander';
import { EXPORT_FORMATS, exportLines, type ExportFormat } from '../../gate/receipts/export.ts';
import { remainsText } from '../../protocol/wording/erasure.ts';
import { listOf } from '../../protocol/text.ts';
import { show, type AddCommands } from './shell.ts';
import { dateRange, oldestFirst } from '../../gate/receipts/exporting.ts';

export const addRecordsCommands: AddCommands = (parent, shell) => {
  parent
    .command('export [work_order]')
    .description('print receipts, oldest first, as JSON Lines or as CSV with totals')
    .addOption(new Option('--format <format>').choices(EXPORT_FORMATS).default('jsonl'))
    .option('--from <date>', "the first day, as 2026-03-01, in the policy's time zone")
    .option('--to <date>', 'the last day')
    .action(
      async (
        workOrder: string | undefined,
        options: { format: ExportFormat; from?: string; to?: string },
      ) => {
        const { timezone } = await shell.invoke('status', {});
        const filter = { kind: 'call' as const, work_order: workOrder, ...dateRange(options, timezone) };
        const receipts = oldestFirst((page) => shell.invoke('receipts.list', { filter, ...page }));
        for await (const line of exportLines(options.format, receipts, timezone)) shell.print(line);
      },
    );
  if (!shell.local) return;
  parent
    .command('erase <receipt_id...>')
    .description("erase receipts' input for good, once you approve the card")
    .option('--json', 'print JSON')
    .action(async (ids: string[], options: { json?: boolean }) => {
      const erasure = await shell.invoke('receipts.erase', { ids });
      show(shell, options, erasure, () => [
        `Erased the input of ${listOf(erasure.erased)}.`,
        ...remainsText(erasure),
      ]);
    });
};
