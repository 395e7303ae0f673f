import { Option } from 'commander';
import { describeCost } from '../../../../floor/cost.ts';
import type { CostGroup, ModelUsage } from '../../../protocol/floor.ts';
import { visible } from '../../../protocol/text.ts';
import { columns, show, type AddCommands, type Shell } from '../shell.ts';

const GROUPS = ['role', 'work-order', 'profile', 'model'];

async function showCost(shell: Shell, options: { by: string; days: string; json?: boolean }): Promise<void> {
  const by = options.by.replace('-', '_') as CostGroup;
  const { rows, total } = await shell.invoke('cost.summary', { by, days: Number(options.days) });
  const cells = (name: string, usage: ModelUsage): string[] => [
    visible(name),
    ...[usage.requests, usage.input_tokens, usage.output_tokens].map((count) =>
      count.toLocaleString('en-US'),
    ),
    describeCost(usage),
  ];
  show(shell, options, { rows, total }, () =>
    rows.length === 0
      ? ['No model requests were reported in this period.']
      : columns([
          [options.by.replace('-', ' '), 'requests', 'tokens in', 'tokens out', 'cost'],
          ...rows.map((row) => cells(row.label ?? '(none)', row)),
          cells('total', total),
        ]),
  );
}

export const addFloorCommands: AddCommands = (parent, shell) => {
  parent
    .command('cost')
    .description('show the tokens and cost of model requests')
    .addOption(new Option('--by <group>', 'what to add them up by').choices(GROUPS).default('role'))
    .option('--days <count>', 'how many UTC days, with today', '30')
    .option('--json', 'print JSON')
    .action((options) => showCost(shell, options));
  if (!shell.local) return;
  parent
    .command('floor')
    .description('watch your agents at work')
    .option('--replay <work-order>', 'replay a work order instead')
    .action(async ({ replay }: { replay?: string }) => {
      // The sprites are loaded only for the one command that draws them.
      const { showLive, showReplay } = await import('./show.ts');
      await (replay === undefined ? showLive(shell) : showReplay(shell, replay));
    });
};
