import { Option } from 'commander';
import { exportRequest, type ExportRequest } from '../../protocol/export.ts';
import { remainsText } from '../../protocol/wording/erasure.ts';
import { listOf } from '../../protocol/text.ts';
import { readExport } from '../transfers.ts';
import { show, type AddCommands } from './shell.ts';

export const addExportAndEraseCommands: AddCommands = (parent, shell) => {
  parent
    .command('export [work_order]')
    .description('print receipts, oldest first, as JSON Lines or as CSV with totals')
    .addOption(new Option('--format <format>').choices(exportRequest.shape.format.options).default('jsonl'))
    .option('--from <date>', "the first day, as 2026-03-01, in the policy's time zone")
    .option('--to <date>', 'the last day')
    .action(async (workOrder: string | undefined, options: ExportRequest) => {
      const request = { ...options, filter: { work_order: workOrder } };
      for await (const line of readExport(shell.invoke, request)) shell.print(line);
    });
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
