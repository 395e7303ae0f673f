// Erases a receipt's input: from the receipt, from what was copied out of it, and from the store's files.
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { canonicalJson, type JsonObject } from '../../../engine/json.ts';
import { listOf } from '../../../engine/text/list.ts';
import { plural } from '../../../engine/text/visible.ts';
import { ACTION_PREFIX, isAction, isPermitted, type Erasure, type Receipt } from '../../protocol/receipt.ts';
import { ERASURE_TERMS } from '../../protocol/wording/erasure.ts';
import { CLAIM_SPAN, neededClaim } from '../calls/call-state.ts';
import type { RequestText } from '../command.ts';
import type { Grants } from '../grants/grants.ts';
import type { NoticeBoard } from '../notices.ts';
import { dropOldBytes, eraseReceipts } from './erased-events.ts';
import { receiptId, seqOf } from './id.ts';
import type { Receipts } from './receipts.ts';
import { findRemains } from './remaining-text.ts';

export interface EraserParts extends NoticeBoard {
  receipts: Receipts;
  grants: Grants;
  /** Rewrites the copies of the store, and gives those that may still hold an erased input. */
  renewCopies: () => Promise<string[]>;
}

function whyNotErasable(receipt: Receipt, now: number): string | undefined {
  const { decision, claimed_at: claimedAt, outcome } = receipt;
  if (outcome === 'may_have_run') return 'may have run. Say first whether it did';
  if (decision === 'waiting') return 'still waits for an answer. Answer its card first';
  if (outcome || !isPermitted(receipt) || isAction(receipt)) return undefined;
  const isOpen = claimedAt === undefined ? neededClaim(receipt) : now - claimedAt < CLAIM_SPAN;
  return isOpen ? 'has not finished. Try again when it has, or in 15 minutes' : undefined;
}

/** A grant shows all of the input that it was made from, or the members that it holds to. */
function isPartOf(part: JsonObject = {}, { input = {} }: Receipt): boolean {
  const members = Object.entries(part);
  return (
    members.length > 0 && members.every(([key, value]) => canonicalJson(value) === canonicalJson(input[key]))
  );
}

/** The receipts of calls that shared its card, and of grants that were made from it. */
function copiesOf(receipts: Receipts, receipt: Receipt): Receipt[] {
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

export function createEraser(
  parts: EraserParts,
  sealing: { loadKey(): Promise<unknown>; lacksKey(): boolean },
) {
  const { store, receipts, grants, clock, events, renewCopies } = parts;
  /** Set from an erasure until the old bytes are gone, so that the next start can finish the work. */
  const unfinished = store.collection<true>('unfinished-erasure');

  function erasable(id: string): Receipt {
    const receipt = receipts.get(id);
    if (!receipt) throw new Refusal('not_found', `There is no receipt ${id}. \`audit --ids\` lists the ids.`);
    if (receipt.tool === `${ACTION_PREFIX}erase` && isAction(receipt))
      throw new Refusal('invalid_input', `Receipt ${id} records an erasure, and holds no input.`);
    const obstacle = whyNotErasable(receipt, clock.now());
    if (obstacle) throw new Refusal('conflict', `The call of receipt ${id} ${obstacle}.`);
    return receipt;
  }

  function describe(ids: string[]): RequestText {
    const distinct = [...new Set(ids)];
    const named = distinct.map(erasable);
    if (named.every(({ erased, error, url }) => erased && !error && !url) && !unfinished.get(''))
      throw new Refusal('conflict', `The input of ${listOf(distinct)} has been erased already.`);
    return {
      title: `Erase the input of ${plural(named.length, 'receipt')}`,
      // The card is stored, so it must not quote the input.
      lines: named.map(
        ({ id, tool, profile = 'you', ts }) => `Receipt ${id}: ${tool}, by ${profile}, at ${ts}.`,
      ),
      warnings: ERASURE_TERMS,
    };
  }

  function rewrite(chosen: Receipt[]): void {
    for (const receipt of chosen) for (const dropCopies of receipts.onErase) dropCopies(receipt);
    grants.end('The input that it was made from was erased.', ({ profile, tool, shown }) =>
      chosen.some((each) => each.profile === profile && each.tool === tool && isPartOf(shown, each)),
    );
    const seqs = chosen.map(({ id }) => seqOf(id));
    const changed = eraseReceipts(store.database, receipts.chain, seqs, () => unfinished.set('', true));
    if (changed.length === 0) return;
    const ids = changed.map(receiptId);
    const reason = `You erased the input of ${ids.length === 1 ? 'receipt' : 'receipts'} ${listOf(ids)}.`;
    receipts.record('erase', { reason, input: { receipts: ids } });
    events.changed('receipts', 'cards');
  }

  async function cleanFiles(): Promise<string[]> {
    try {
      receipts.index.empty();
      dropOldBytes(store.database);
      // `renewCopies` stores a mark of its own before it returns, so this one can go.
      const renewed = renewCopies();
      unfinished.delete('');
      return await renewed;
    } catch (error) {
      throw new Refusal(
        'erasure_unfinished',
        `The input is erased from the receipt, but the store's files may still hold its bytes: ${messageOf(error)}. Erase it again, or restart Countersign, to finish.`,
      );
    }
  }

  async function erase(ids: string[]): Promise<Erasure> {
    await sealing.loadKey();
    if (sealing.lacksKey())
      throw new Refusal(
        'no_keychain',
        'Nothing was erased. These receipts are sealed by the keychain, and an erasure without its seal would look forged. Unlock the keychain, and try again.',
      );
    const named = ids.map(erasable);
    const copies = named.flatMap((receipt) => copiesOf(receipts, receipt));
    const erased = [...new Set([...named, ...copies].map(({ id }) => id))];
    rewrite(erased.map(erasable));
    return { erased, files: await cleanFiles(), ...(await findRemains(store.database, named)) };
  }

  /** Finishes an erasure that a crash interrupted. */
  async function resume(): Promise<void> {
    if (unfinished.get('')) await cleanFiles();
  }

  return { describe, erase, resume };
}
