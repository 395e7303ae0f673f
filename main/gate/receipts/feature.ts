import { createWriteStream } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { EXPORT_FORMATS, exportLines } from './export.ts';
import { pruneReceipts } from './retention.ts';
import { ERASURE_TERMS, MOST_ERASED_AT_ONCE } from '../../protocol/wording/erasure.ts';
import { plural } from '../../../engine/text/visible.ts';
import { command } from '../command.ts';
import { receiptFilter } from './commands.ts';
import type { Core } from '../core.ts';
import type { Feature } from '../feature.ts';
import { readTextFile } from '../../system/files.ts';
import { LOSS_TITLE, unreadNotices } from '../notices.ts';
import { erasableReceipt, erase, finishErasure, refuseIfErased } from './erasing.ts';
import { dateRange, oldestFirst } from './exporting.ts';
import { findLeftovers, importReceipts } from './importing.ts';
import { Sealing } from './sealing.ts';

const DAY = 86_400_000;
// Out of the way of the calls that follow a login.
const FIRST_PRUNING = 10 * 60_000;

const exportRequest = z.object({
  format: z.enum(EXPORT_FORMATS),
  path: z.string(),
  filter: receiptFilter.default({}),
  from: z.string().optional(),
  to: z.string().optional(),
});

async function exportToFile(
  { receipts, policy }: Core,
  request: z.output<typeof exportRequest>,
): Promise<{ receipts: number }> {
  const { format, path } = request;
  const { timezone } = policy.current;
  const filter = { kind: 'call' as const, ...request.filter, ...dateRange(request, timezone) };
  let count = 0;
  const source = oldestFirst(async (page) => {
    const found = await receipts.page(filter, page);
    count += found.receipts.length;
    return found;
  });
  async function* text(): AsyncGenerator<string> {
    // Excel reads a CSV file as UTF-8 only after a byte order mark.
    if (format === 'csv') yield '\ufeff';
    for await (const line of exportLines(format, source, timezone)) yield `${line}\n`;
  }
  const draft = `${path}.part`;
  try {
    await pipeline(text(), createWriteStream(draft, { mode: 0o600 }));
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw new Refusal('export_failed', `The export could not be written to ${path}: ${messageOf(error)}`);
  }
  return { receipts: count };
}

export function recordsFeature(core: Core) {
  const { receipts, settings, store, clock, doubts, policy, halt, events } = core;
  const sealing = new Sealing(core);
  let cancelPruning: (() => void) | undefined;

  async function prune(): Promise<void> {
    cancelPruning = clock.after(DAY, () => void prune());
    const days = settings.values.retention_days;
    try {
      const spared = doubts.list().map(({ id }) => id);
      if (days > 0 && (await pruneReceipts(store.database, receipts.chain, clock.now() - days * DAY, spared)))
        events.changed('receipts');
    } catch (error) {
      console.error(`Old receipts could not be removed: ${messageOf(error)}`);
    }
  }

  const byPath = z.object({ path: z.string() });
  return {
    commands: {
      'receipts.verify': command({
        access: 'read',
        input: z.object({}),
        async run() {
          const verification = await sealing.verify();
          const isUnread = unreadNotices(core.store).some(({ title }) => title === LOSS_TITLE);
          return {
            ...verification,
            ...(verification.lostToDamage > 0 && isUnread && { isLossUnread: true }),
          };
        },
      }),
      'receipts.export': command({
        access: 'founder',
        input: exportRequest,
        run: (input) => exportToFile(core, input),
      }),
      'receipts.erase': command({
        access: 'loosen',
        input: z.object({ ids: z.array(z.string().max(100)).min(1).max(MOST_ERASED_AT_ONCE) }),
        describe({ ids }) {
          const named = [...new Set(ids)].map((id) => erasableReceipt(core, id));
          refuseIfErased(core, named);
          // The card is stored, so it must not quote the input.
          const lines = named.map(
            ({ id, tool, profile = 'you', ts }) => `Receipt ${id}: ${tool}, by ${profile}, at ${ts}.`,
          );
          return {
            title: `Erase the input of ${plural(named.length, 'receipt')}`,
            lines,
            warnings: ERASURE_TERMS,
          };
        },
        run: ({ ids }) => erase(core, ids),
      }),
      'import.find': command({ access: 'founder', input: z.object({}), run: () => findLeftovers(core) }),
      'import.receipts': command({
        access: 'founder',
        input: byPath,
        run: ({ path }) => importReceipts(core, path),
      }),
      'import.previewPolicy': command({
        access: 'founder',
        input: byPath,
        async run({ path }) {
          const text = readTextFile(path);
          return { text, preview: await policy.preview(text, dirname(path)) };
        },
      }),
      /** `text` is what was previewed. */
      'import.policy': command({
        access: 'founder',
        input: byPath.extend({ text: z.string() }),
        run: ({ path, text }) =>
          policy.accept(text, { reason: `Imported from ${path}.`, folder: dirname(path) }),
      }),
      'import.halt': command({
        access: 'founder',
        input: z.object({ reason: z.string() }),
        run: ({ reason }) => halt.stop(reason, 'Arcade for Hermes'),
      }),
    },
    start() {
      cancelPruning = clock.after(FIRST_PRUNING, () => void prune());
      finishErasure(core).catch((error: unknown) => console.error(messageOf(error)));
      // Not awaited: a locked keychain must not hold up the gate.
      sealing.start().catch((error: unknown) => error instanceof Refusal || console.error(messageOf(error)));
    },
    stop() {
      cancelPruning?.();
      return sealing.anchor();
    },
  } satisfies Feature;
}
