// Damaging a store on purpose, and seeing what is in one.
import Database from 'better-sqlite3';
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import type { Core } from '../../main/gate/core.ts';

const PAGE_SIZE = 4096;
const DAY = 86_400_000;

export function zeroPages(file: string, ...pages: number[]) {
  const descriptor = openSync(file, 'r+');
  for (const page of pages)
    writeSync(descriptor, Buffer.alloc(PAGE_SIZE), 0, PAGE_SIZE, (page - 1) * PAGE_SIZE);
  closeSync(descriptor);
}

export function query(file: string, sql: string, ...values: unknown[]) {
  const database = new Database(file);
  try {
    return database.prepare(sql).all(...values) as ReturnType<typeof JSON.parse>[];
  } finally {
    database.close();
  }
}

export interface Page {
  page: number;
  /** Such as "events leaf", "events_call root" or "free trunk". */
  kind: string;
  /** How many events or documents cannot be read without it, according to SQLite. */
  rows: number;
}

/** Every page of a sound, closed store. */
export function pagesOf(file: string): Page[] {
  const used = query(file, 'SELECT name, path, pageno, pagetype, ncell FROM dbstat');
  const pages = new Map<number, Page>();
  for (const [index, { name, path, pageno: page, pagetype, ncell }] of used.entries()) {
    const endsChain = pagetype === 'overflow' && used[index + 1]?.path.split('+')[0] !== path.split('+')[0];
    const kind = `${name} ${path === '/' ? 'root' : endsChain ? 'last overflow' : pagetype}`;
    const holdsRows = ['events', 'documents'].includes(name) && pagetype !== 'internal';
    pages.set(page, { page, kind, rows: holdsRows ? (pagetype === 'leaf' ? ncell : 1) : 0 });
  }
  const bytes = readFileSync(file);
  return Array.from({ length: bytes.length / PAGE_SIZE }, (_, index) => {
    const page = index + 1;
    return (
      pages.get(page) ?? { page, kind: page === bytes.readUInt32BE(32) ? 'free trunk' : 'free leaf', rows: 0 }
    );
  });
}

/** The page on which `text` is stored. */
export const pageHolding = (file: string, text: string) => {
  const bytes = readFileSync(file);
  const leaves = pagesOf(file).filter(({ rows }) => rows > 0);
  return leaves.find(({ page }) => bytes.subarray((page - 1) * PAGE_SIZE, page * PAGE_SIZE).includes(text))!
    .page;
};

/** Adds receipts from 300 to 20 days ago: looks, some of them long, and ships with a second event. */
export function addOldReceipts({ store, receipts, clock }: Core, count: number) {
  store.transaction(() => {
    for (let index = 0; index < count; index++) {
      const at = clock.now() - 300 * DAY + Math.floor((index / count) * 280 * DAY);
      const isShip = index % 50 === 0;
      const receipt = receipts.adopt(
        {
          call_id: `old-${index}`,
          profile: 'default',
          role: 'ops',
          tool: isShip ? 'Shop.Send' : 'Shop.List',
          verb: isShip ? 'ship' : 'look',
          decision: 'allowed',
          work_order: `order-${Math.floor(index / 50)}`,
          input: { text: 'x'.repeat(index % 500 === 7 ? 15_000 : 20) },
          ...(isShip && { claimed_at: at }),
        },
        at,
      );
      if (isShip) receipts.amend(receipt, { outcome: 'ok' });
    }
  });
}

/** Fills several pages with documents, and leaves deleted ones on free pages. */
export function addDocuments({ store }: Core) {
  const entries = store.collection('catalog-entries');
  for (let index = 0; index < 300; index++)
    entries.set(`Tool${index}`, 'y'.repeat(index === 5 ? 15_000 : 100));
  const grants = store.collection('grants');
  for (let index = 0; index < 100; index++) grants.set(`deleted-${index}`, { id: 'z'.repeat(900) });
  grants.clear('deleted-');
}
