// Erasing a receipt's input: from the receipt, from what was copied out of it, and from the store's files.
import { neededClaim } from '../calls/judged.ts';
import { isPermitted } from '../calls/ledger.ts';
import { CLAIM_SPAN } from '../calls/open-calls.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { canonicalJson, type JsonObject } from '../../../engine/json.ts';
import { dropOldBytes, eraseReceipts } from './erasure.ts';
import { receiptId, seqOf } from './id.ts';
import { ACTION_PREFIX, isAction, type Receipt } from '../../protocol/receipt.ts';
import { listOf } from '../../../engine/text/list.ts';
import { renewCopies } from '../backup/copies.ts';
import type { Core } from '../core.ts';
import { findRemains, type Remains } from './remains.ts';
import { Sealing } from './sealing.ts';

export interface Erasure extends Remains {
  /** Those that were named, and those that were copies of them. */
  erased: string[];
  /** Copies in the data folder that are kept untouched, and may hold the input. */
  files: string[];
}

/** Set from an erasure until the old bytes are gone, so that the next start can finish the work. */
const unfinished = ({ store }: Core) => store.collection<true>('unfinished-erasure');

function whyNotYet(receipt: Receipt, now: number): string | undefined {
  const { decision, claimed_at: claimedAt, outcome } = receipt;
  if (outcome === 'may_have_run') return 'may have run. Say first whether it did';
  if (decision === 'waiting') return 'still waits for an answer. Answer its card first';
  if (outcome || !isPermitted(receipt) || isAction(receipt)) return undefined;
  const isOpen = claimedAt === undefined ? neededClaim(receipt) : now - claimedAt < CLAIM_SPAN;
  return isOpen ? 'has not finished. Try again when it has, or in 15 minutes' : undefined;
}

export function erasableReceipt({ receipts, clock }: Core, id: string): Receipt {
  const receipt = receipts.get(id);
  if (!receipt) throw new Refusal('not_found', `There is no receipt ${id}. \`audit --ids\` lists the ids.`);
  if (receipt.tool === `${ACTION_PREFIX}erase` && isAction(receipt))
    throw new Refusal('invalid_input', `Receipt ${id} records an erasure, and holds no input.`);
  const obstacle = whyNotYet(receipt, clock.now());
  if (obstacle) throw new Refusal('conflict', `The call of receipt ${id} ${obstacle}.`);
  return receipt;
}

/** For a card, which should not ask for what is done already. */
export function refuseIfErased(core: Core, receipts: Receipt[]): void {
  const isErased = ({ erased, error, url }: Receipt): boolean => erased === true && !error && !url;
  if (receipts.every(isErased) && !unfinished(core).get(''))
    throw new Refusal(
      'conflict',
      `The input of ${listOf(receipts.map(({ id }) => id))} has been erased already.`,
    );
}

/** A grant shows all of the input that it was made from, or the members that it holds to. */
function isPartOf(part: JsonObject = {}, { input = {} }: Receipt): boolean {
  const members = Object.entries(part);
  return (
    members.length > 0 && members.every(([key, value]) => canonicalJson(value) === canonicalJson(input[key]))
  );
}

/** The receipts of calls that shared its card, and of grants that were made from it. */
function copiesOf({ receipts }: Core, receipt: Receipt): Receipt[] {
  const first = receipts.get(receipt.retry_of ?? '') ?? receipt;
  return receipts
    .keptSince(Date.parse(first.ts))
    .filter((other) =>
      isAction(other)
        ? other.tool === `${ACTION_PREFIX}grant` &&
          other.reason?.includes(`${receipt.profile} run ${receipt.tool} `) &&
          isPartOf(other.input, receipt)
        : (other.retry_of ?? other.id) === first.id,
    );
}

async function requireSeal(core: Core): Promise<void> {
  await new Sealing(core).loadKey();
  if (core.receipts.chain.key || !core.store.collection('chain').get('id')) return;
  throw new Refusal(
    'no_keychain',
    'Nothing was erased. These receipts are sealed by the keychain, and an erasure without its seal would look forged. Unlock the keychain, and try again.',
  );
}

function rewrite(core: Core, chosen: Receipt[]): void {
  const { store, receipts, grants, events } = core;
  const seqs = chosen.map(({ id }) => seqOf(id));
  for (const receipt of chosen) for (const dropCopies of receipts.onErase) dropCopies(receipt);
  grants.end('The input that it was made from was erased.', ({ profile, tool, shown }) =>
    chosen.some(
      (receipt) => receipt.profile === profile && receipt.tool === tool && isPartOf(shown, receipt),
    ),
  );
  const changed = eraseReceipts(store.database, receipts.chain, seqs, () =>
    unfinished(core).set('', true),
  ).map(receiptId);
  if (changed.length === 0) return;
  receipts.record('erase', {
    reason: `You erased the input of ${changed.length === 1 ? 'receipt' : 'receipts'} ${listOf(changed)}.`,
    input: { receipts: changed },
  });
  events.changed('receipts', 'cards');
}

/** Returns the copies in the data folder that may still hold what was erased. */
async function cleanFiles(core: Core): Promise<string[]> {
  try {
    dropOldBytes(core.store.database);
    // It notes its own unfinished work before it returns, so this note can go.
    const renewed = renewCopies(core);
    unfinished(core).delete('');
    return await renewed;
  } catch (error) {
    throw new Refusal(
      'erasure_unfinished',
      `The input is erased from the receipt, but the store's files may still hold its bytes: ${messageOf(error)}. Erase it again, or restart Countersign, to finish.`,
    );
  }
}

export async function erase(core: Core, ids: string[]): Promise<Erasure> {
  await requireSeal(core);
  const named = ids.map((id) => erasableReceipt(core, id));
  const erased = [
    ...new Set([...named, ...named.flatMap((each) => copiesOf(core, each))].map(({ id }) => id)),
  ];
  rewrite(
    core,
    erased.map((id) => erasableReceipt(core, id)),
  );
  const files = await cleanFiles(core);
  return { erased, files, ...(await findRemains(core.store.database, named)) };
}

/** For a start after a crash in the middle of an erasure. */
export async function finishErasure(core: Core): Promise<void> {
  if (unfinished(core).get('')) await cleanFiles(core);
}
