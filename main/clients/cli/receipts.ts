import { Option } from 'commander';
import { exportRequest, type ExportRequest } from '../../protocol/export.ts';
import { listOf } from '../../protocol/text.ts';
import { remainsText } from '../../protocol/wording/erasure.ts';
import { readExport } from '../transfers.ts';
import type { AddCommands } from './shell.ts';

export const addExportAndEraseCommands: AddCommands = (parent, shell) => {
  parent
    .subcommand('export [work_order]', 'print receipts, oldest first, as JSON Lines or as CSV with totals')
    .addOption(new Option('--format <format>').choices(exportRequest.shape.format.options).default('jsonl'))
    .option('--from <date>', "the first day, as 2026-03-01, in the policy's time zone")
    .option('--to <date>', 'the last day')
    .action(async (workOrder: string | undefined, options: ExportRequest) => {
      const request = { ...options, filter: { work_order: workOrder } };
      for await (const line of readExport(shell.invoke, request)) shell.print(line);
    });
  parent
    .subcommand('erase <receipt_id...>', "erase receipts' input for good, once you approve the card")
    .shows(
      (ids: string[]) => shell.invoke('receipts.erase', { ids }),
      (erasure) => [`Erased the input of ${listOf(erasure.erased)}.`, ...remainsText(erasure)],
    );
};
