import { Option } from 'commander';
import { describeCost } from '../../../protocol/wording/cost.ts';
import type { CostGroup, CostSummary, ModelUsage } from '../../../protocol/floor.ts';
import { visible } from '../../../protocol/text.ts';
import { columns, type AddCommands } from '../shell.ts';

const GROUPS = ['role', 'work-order', 'profile', 'model'];

type CostOptions = { by: string; days: string };

function costLines({ rows, total }: Omit<CostSummary, 'omitted'>, { by }: CostOptions): string[] {
  if (rows.length === 0) return ['No model requests were reported in this period.'];
  const cells = (name: string, usage: ModelUsage): string[] => {
    const counts = [usage.requests, usage.input_tokens, usage.output_tokens];
    return [visible(name), ...counts.map((count) => count.toLocaleString('en-US')), describeCost(usage)];
  };
  return columns([
    [by.replace('-', ' '), 'requests', 'tokens in', 'tokens out', 'cost'],
    ...rows.map((row) => cells(row.label ?? '(none)', row)),
    cells('total', total),
  ]);
}

export const addFloorCommands: AddCommands = (parent, shell) => {
  parent
    .subcommand('cost', 'show the tokens and cost of model requests')
    .addOption(new Option('--by <group>', 'what to add them up by').choices(GROUPS).default('role'))
    .option('--days <count>', 'how many UTC days, with today', '30')
    .shows(async (options: CostOptions) => {
      const by = options.by.replace('-', '_') as CostGroup;
      const { rows, total } = await shell.invoke('cost.summary', { by, days: Number(options.days) });
      return { rows, total };
    }, costLines);
  if (!shell.local) return;
  parent
    .subcommand('floor', 'watch your agents at work')
    .option('--replay <work-order>', 'replay a work order instead')
    .action(async ({ replay }: { replay?: string }) => {
      // The sprites are loaded only for the one command that draws them.
      const { showLive, showReplay } = await import('./show.ts');
      await (replay === undefined ? showLive(shell) : showReplay(shell, replay));
    });
};
