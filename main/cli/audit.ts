import { InvalidArgumentError } from 'commander';
import { matchesFilter } from '../../engine/receipts/query.ts';
import type { Receipt, ReceiptFilter } from '../../engine/receipts/receipt.ts';
import { formatMoney } from '../../engine/text/money.ts';
import { plural, visible, visibleJson } from '../../engine/text/visible.ts';
import { show, type AddCommands, type Shell } from './shell.ts';

interface AuditOptions {
  json?: boolean;
  limit: number;
  verify?: boolean;
  follow?: boolean;
  actions?: boolean;
  search?: string;
}

const PAGE = 1000;
const COLOURS: Record<string, number> = {
  allowed: 32,
  approved: 32,
  waiting: 33,
  denied: 31,
  NEEDS_HUMAN: 31,
};

function count(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number; 0 means all.');
}

function receiptLine(receipt: Receipt, colour: boolean): string {
  const { ts, role, profile, verb, tool, decision, code, amount_exact, currency = 'USD', outcome } = receipt;
  const who = role && profile && role !== profile ? `${role} (${profile})` : (profile ?? role ?? 'founder');
  const details = [
    amount_exact && formatMoney(amount_exact, currency),
    receipt.work_order && `[${receipt.work_order}]`,
    outcome !== 'not_run' && outcome,
    receipt.url,
    code && `${code}:`,
    (code ?? !profile) && receipt.reason,
  ];
  const verdict = visible(decision).padEnd(8);
  const tint = colour && COLOURS[decision];
  const rest = visible(
    [who.padEnd(18), (verb ?? '-').padEnd(5), tool, ...details.filter(Boolean)].join('  '),
  );
  return `${visible(ts)}  ${tint ? `\x1b[${tint}m${verdict}\x1b[0m` : verdict}  ${rest}`;
}

async function* newestFirst(shell: Shell, filter: ReceiptFilter, limit: number): AsyncGenerator<Receipt> {
  let left = limit || Infinity;
  let before: number | undefined;
  do {
    const { receipts, next } = await shell.invoke('receipts.list', {
      filter,
      before,
      limit: Math.min(left, PAGE),
    });
    yield* receipts;
    left -= receipts.length;
    before = next;
  } while (before !== undefined && left > 0);
}

async function verify(shell: Shell, options: AuditOptions): Promise<void> {
  const result = await shell.invoke('receipts.verify', {});
  const { events, sealed, lostInPowerCuts } = result;
  show(shell, options, result, () => [
    result.ok ? `The chain is whole: ${plural(events, 'event')}.` : `The chain is broken. ${result.problem}`,
    sealed === undefined
      ? 'No key from the keychain vouches for it.'
      : `${plural(sealed, 'event is', 'events are')} sealed by the keychain.`,
    ...(lostInPowerCuts > 0
      ? [`${plural(lostInPowerCuts, 'event')} of looks and drafts went with a power cut.`]
      : []),
  ]);
  if (!result.ok) shell.exitCode = 1;
}

export const addAuditCommand: AddCommands = (parent, shell) => {
  const audit = parent
    .command('audit [work_order]')
    .description('list receipts, one line a call, newest first')
    .option('--json', 'print JSON Lines')
    .option('--limit <n>', 'how many; 0 for all', count, 50)
    .option('--search <words>', 'only receipts that hold all these words')
    .option('--actions', "include the founder's own actions, such as halts and policy changes")
    .option('--verify', "check the receipts' chain");
  if (shell.local)
    audit.option('--follow', 'print recent receipts oldest first, then each new event as it happens');
  audit.action(async (workOrder: string | undefined, options: AuditOptions) => {
    if (options.verify) return verify(shell, options);
    const filter: ReceiptFilter = {
      work_order: workOrder,
      text: options.search,
      kind: options.actions ? undefined : 'call',
    };
    const print = (receipt: Receipt): void =>
      shell.print(
        options.json
          ? visibleJson({ ...receipt, code: receipt.code ?? null })
          : receiptLine(receipt, shell.colour),
      );
    const recent = newestFirst(
      shell,
      filter,
      shell.local ? options.limit : Math.min(options.limit || PAGE, PAGE),
    );
    if (options.follow) {
      return shell.follow(
        (event) => event.type === 'receipt' && matchesFilter(event.receipt, filter) && print(event.receipt),
        async () => (await Array.fromAsync(recent)).reverse().forEach(print),
      );
    }
    let isEmpty = true;
    for await (const receipt of recent) {
      print(receipt);
      isEmpty = false;
    }
    if (isEmpty && !options.json) shell.print('No receipts.');
  });
};
