// The commands about receipts, and the work on them that goes on while the gate runs.
import { DAY, MINUTE, SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { Receipt, Verification } from '../../protocol/receipt.ts';
import { LOSS_UNREAD } from '../../protocol/wording/verification.ts';
import { logError } from '../../system/log.ts';
import type { UnconfirmedRuns } from '../calls/unconfirmed-runs.ts';
import type { Handlers } from '../command.ts';
import type { Feature } from '../feature.ts';
import { unreadNotices } from '../notices.ts';
import { createEraser, type EraserParts } from './eraser.ts';
import { pruneReceipts } from './retention.ts';
import { createSealing, type SealingParts } from './sealing.ts';

interface ReceiptsParts extends SealingParts, EraserParts {
  unconfirmedRuns: UnconfirmedRuns;
  settings: { values: { retention_days: number } };
}

// Pruning waits this long after a start, to stay out of the way of the calls that follow a login.
const FIRST_PRUNING = 10 * MINUTE;
// Indexing waits too, and then takes all that has come meanwhile.
const INDEXING_PAUSE = 30 * SECOND;

export function receiptsFeature(parts: ReceiptsParts) {
  const { receipts, settings, store, clock, unconfirmedRuns, events } = parts;
  const sealing = createSealing(parts);
  const eraser = createEraser(parts, sealing);
  let cancelPruning: (() => void) | undefined;
  let cancelIndexing: (() => void) | undefined;

  function indexSoon(): void {
    cancelIndexing ??= clock.after(INDEXING_PAUSE, () => {
      cancelIndexing = undefined;
      receipts.index.catchUp().catch(logError);
    });
  }

  async function prune(): Promise<void> {
    cancelPruning = clock.after(DAY, () => void prune());
    const days = settings.values.retention_days;
    try {
      const spared = unconfirmedRuns.list().map(({ id }) => id);
      if (
        days > 0 &&
        (await pruneReceipts(store.database, receipts.chain, clock.now() - days * DAY, spared))
      ) {
        receipts.index.empty();
        indexSoon();
        events.changed('receipts');
      }
    } catch (error) {
      console.error(`Old receipts could not be removed: ${messageOf(error)}`);
    }
  }

  function requireReceipt(id: string): Receipt {
    const receipt = receipts.get(id);
    if (!receipt) throw new Refusal('not_found', `There is no receipt ${id}.`);
    return receipt;
  }

  /** A script that watches the receipts must hear of a loss, and the founder must be able to put it behind them. */
  async function verify(): Promise<Verification> {
    const found = await receipts.chain.verify(await sealing.loadKey());
    if (found.sealed !== undefined) found.sealedIn = await parts.keychain.store();
    if (found.lostToDamage === 0 || !unreadNotices(store).some(({ isLoss }) => isLoss)) return found;
    return { ...found, ok: false, problem: found.problem ?? LOSS_UNREAD, isLossUnread: true };
  }

  return {
    commands: {
      'receipts.list': ({ filter, ...page }, caller) =>
        receipts.page({ ...filter, profile: askingProfile(caller) ?? filter.profile }, page),
      'receipts.get': ({ id }) => ({ receipt: requireReceipt(id), history: receipts.history(id) }),
      'receipts.inDoubt': () => unconfirmedRuns.list(),
      'receipts.resolve': {
        describe({ id, ran }) {
          const { tool, ts, outcome = 'none' } = requireReceipt(id);
          const lines = [`Receipt ${id}, from ${ts}, has the outcome ${outcome}.`];
          return { title: `Record that ${tool} ${ran ? 'ran' : 'did not run'}`, lines };
        },
        run({ id, ran }) {
          const receipt = unconfirmedRuns.resolve(id, ran);
          events.changed('receipts', 'status', 'policy');
          return receipt;
        },
      },
      'receipts.verify': verify,
      'receipts.erase': { describe: ({ ids }) => eraser.describe(ids), run: ({ ids }) => eraser.erase(ids) },
    } satisfies Handlers,
    onReceipt() {
      sealing.anchorSoon();
      indexSoon();
    },
    start() {
      indexSoon();
      cancelPruning = clock.after(FIRST_PRUNING, () => void prune());
      eraser.resume().catch(logError);
      // Not awaited: a locked keychain must not hold up the gate.
      sealing.start().catch((error: unknown) => error instanceof Refusal || logError(error));
    },
    stop() {
      cancelPruning?.();
      cancelIndexing?.();
      return sealing.anchor();
    },
  } satisfies Feature;
}
