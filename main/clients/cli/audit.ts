import { InvalidArgumentError, Option } from 'commander';
import { resolve } from 'node:path';
import { EFFECT_KINDS, type EffectKind } from '../../protocol/effect-filter.ts';
import { hazardsOf } from '../../protocol/effects.ts';
import { reportIn, type Receipt } from '../../protocol/receipt.ts';
import { matchesFilter, type ReceiptFilter } from '../../protocol/receipt-filter.ts';
import { SECRET_PLACES } from '../../protocol/secrets.ts';
import { clip, formatMoney, plural, visible, visibleJson } from '../../protocol/text.ts';
import { hasLeftSandbox } from '../../protocol/wording/confinement.ts';
import { effectGroups } from '../../protocol/wording/effects.ts';
import { badOutcomeOf } from '../../protocol/wording/outcome.ts';
import { runLabel, runName } from '../../protocol/wording/run-name.ts';
import { LOSS_UNREAD, problemText, recordedLosses, verdictOf } from '../../protocol/wording/verification.ts';
import { show, type AddCommands, type Shell } from './shell.ts';

interface AuditOptions {
  json?: boolean;
  limit: number;
  verify?: boolean;
  follow?: boolean;
  actions?: boolean;
  ids?: boolean;
  search?: string;
  kind?: EffectKind;
  path?: string;
  host?: string;
  full?: boolean;
}

const PAGE = 1000;
const SHORT_TEXT = 160;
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

/** The id stays, since it is what `audit` and `export` take. */
function workOrderText({ work_order: workOrder, job, origin }: Receipt): string | undefined {
  const name = workOrder && runLabel(runName({ workOrder, job, origin }));
  return name && (name === workOrder ? `[${workOrder}]` : `${name} [${workOrder}]`);
}

function commandAndEffects(receipt: Receipt, isWhole: boolean): string[] {
  const { command } = { ...receipt.input, ...receipt.long_inputs };
  const report = reportIn(receipt);
  const fit = (text: string): string => (isWhole ? text : clip(text, SHORT_TEXT));
  const hazards = new Set(report ? hazardsOf(report).map(({ text }) => text) : []);
  const groups = (report ? effectGroups(report) : []).map(
    ({ heading, items }) => `${heading}: ${items.join(', ')}`,
  );
  const effects = [...hazards, ...groups, ...(receipt.effects_cut ? [`${receipt.effects_cut} more`] : [])];
  return [
    typeof command === 'string' ? `$ ${fit(command)}` : '',
    effects.length > 0 ? `→ ${fit(effects.join(' · '))}` : '',
    receipt.sandbox_refused ? `✗ ${fit(receipt.sandbox_refused.join(' '))}` : '',
  ];
}

interface LineOptions {
  colour: boolean;
  ids?: boolean;
  isWhole: boolean;
}

export function receiptLine(receipt: Receipt, { colour, ids, isWhole }: LineOptions): string {
  const { ts, role, profile, verb, tool, decision, code, amount_exact, currency = 'USD', outcome } = receipt;
  const who = role && profile && role !== profile ? `${role} (${profile})` : (profile ?? role ?? 'founder');
  const badOutcome = badOutcomeOf(receipt);
  const details = [
    amount_exact && formatMoney(amount_exact, currency),
    amount_exact && receipt.released && 'released',
    workOrderText(receipt),
    (outcome !== 'not_run' || badOutcome) && outcome,
    receipt.cwd && `in ${receipt.cwd}`,
    receipt.confined && 'confined',
    hasLeftSandbox(receipt) && 'left the sandbox',
    receipt.approver?.choice === 'mandate' && `approved by the mandate ${receipt.approver.decided_by}`,
    receipt.approver?.device_name && `answered on ${receipt.approver.device_name}`,
    receipt.erased && 'input erased',
    receipt.url,
    code && (receipt.reason ? `${code}:` : code),
    (code ?? !profile) && receipt.reason,
    ...commandAndEffects(receipt, isWhole),
  ];
  const verdict = visible(decision).padEnd(8);
  const tint = colour && !badOutcome && COLOURS[decision];
  const cells = [who.padEnd(18), (verb ?? '-').padEnd(5), tool, ...details.filter(Boolean)];
  const painted = tint ? `\x1b[${tint}m${verdict}\x1b[0m` : verdict;
  return `${ids ? `${visible(receipt.id)}  ` : ''}${visible(ts)}  ${painted}  ${visible(cells.join('  '))}`;
}

async function* newestFirst(shell: Shell, filter: ReceiptFilter, limit: number): AsyncGenerator<Receipt> {
  let left = limit || Infinity;
  let before: number | undefined;
  do {
    const page = { before, limit: Math.min(left, PAGE) };
    const { receipts, next } = await shell.invoke('receipts.list', { filter, ...page });
    yield* receipts;
    left -= receipts.length;
    before = next;
  } while (before !== undefined && left > 0);
}

async function verify(shell: Shell, options: AuditOptions): Promise<void> {
  const result = await shell.invoke('receipts.verify', {});
  const { sealed, sealedIn = 'keychain', problems, isLossUnread } = result;
  show(shell, options, result, () => [
    // The first problem shares the verdict's line, and each of the others has its own.
    `${verdictOf(result)} ${problems.map(problemText).join('\n')}`.trimEnd(),
    sealed === undefined
      ? 'No key from the keychain vouches for it.'
      : `${plural(sealed, 'event is', 'events are')} sealed by ${sealedIn === 'keychain' ? '' : 'a key in '}${SECRET_PLACES[sealedIn]}.`,
    ...recordedLosses(result),
    ...(isLossUnread ? [LOSS_UNREAD] : []),
  ]);
  if (!result.ok) shell.exitCode = 1;
}

export const addAuditCommand: AddCommands = (parent, shell) => {
  const audit = parent
    .subcommand('audit [work_order]', 'list receipts, one line a call, newest first')
    .withJson('print JSON Lines')
    .option('--limit <n>', 'how many; 0 for all', count, 50)
    .option('--search <words>', 'only receipts that hold all these words')
    .option('--path <path>', 'only calls that touched this file, or anything in this folder')
    .option('--host <host>', 'only calls that reached this host')
    .addOption(new Option('--kind <kind>', 'only calls with this kind of effect').choices(EFFECT_KINDS))
    .option('--full', 'do not shorten commands and effects to fit a terminal')
    .option('--actions', "include the founder's own actions, such as halts and policy changes")
    .option('--ids', "start each line with the receipt's id")
    .option('--verify', "check the receipts' chain");
  if (shell.local)
    audit.option('--follow', 'print recent receipts oldest first, then each new event as it happens');
  audit.action(async (workOrder: string | undefined, options: AuditOptions) => {
    if (options.verify) return verify(shell, options);
    const kind = options.actions ? undefined : 'call';
    const { search: text, kind: effect, host } = options;
    const path = options.path?.replace(/^\.\.?(?:\/.*|$)/s, (relative) => resolve(shell.cwd, relative));
    const filter: ReceiptFilter = { work_order: workOrder, text, kind, effect, path, host };
    const isWhole = options.full ?? (shell.local && !process.stdout.isTTY);
    const print = (receipt: Receipt): void =>
      shell.print(
        options.json
          ? visibleJson({ ...receipt, code: receipt.code ?? null })
          : receiptLine(receipt, { colour: shell.colour, ids: options.ids, isWhole }),
      );
    const limit = shell.local ? options.limit : Math.min(options.limit || PAGE, PAGE);
    const recent = newestFirst(shell, filter, limit);
    if (shell.local && options.follow) {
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
