// EVERY_PAGE=N zeroes every page of a store of N receipts in turn, instead of one page of each kind.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentAt } from '../../../test/support/agent.ts';
import {
  addDocuments,
  addOldReceipts,
  pagesOf,
  query,
  zeroPages,
  type Page,
} from '../../../test/support/damage.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { memoryKeychain, startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { filesIn } from '../../system/paths.ts';
import { openService } from '../../../test/support/open-service.ts';
import { untouchedCopies } from './copy-files.ts';

const SWEEP = Number(process.env.EVERY_PAGE);

async function storeOf(count: number) {
  const app = await startService({ policy: SHOP, profiles: [...SHOP_PROFILES, 'gone'] });
  addOldReceipts(app.core, count);
  await app.invoke('role.pause', { role: 'strict' });
  await app.invoke('badges.revoke', { profile: 'gone' });
  addDocuments(app.core);
  await app.service.close();
  const { store } = filesIn(app.home);
  const [{ last }] = query(store, 'SELECT max(seq) AS last FROM events');
  return {
    ...app,
    last,
    pages: pagesOf(store),
    documents: query(store, 'SELECT collection, key FROM documents'),
  };
}

async function survives(
  original: Awaited<ReturnType<typeof storeOf>>,
  { page, kind, rows }: Page,
  home: string,
) {
  const label = `page ${page}, ${kind}`;
  rmSync(home, { recursive: true, force: true });
  cpSync(original.home, home, { recursive: true });
  const { store } = filesIn(home);
  zeroPages(store, page);
  const damaged = readFileSync(store);
  const env = { ...original.env, COUNTERSIGN_HOME: home };
  const service = await openService({ env, founderAt: 'desktop', keychain: memoryKeychain() });
  try {
    const { database } = service.core.store;
    const stored = database.prepare('SELECT 1 FROM documents WHERE collection = @collection AND key = @key');
    const lostDocuments = original.documents.filter((document) => !stored.get(document));
    const url = await service.listen();
    const { invoke } = service.founder;
    const verification = await invoke('receipts.verify', {});
    const { halted, paused, hasPolicy } = await invoke('status', {});
    const notices = (await invoke('notices.list', {})).filter(({ title }) => title.startsWith('The store'));
    const text = notices.flatMap(({ lines }) => lines).join('\n');

    const lostEvents = kind.startsWith('events ') ? rows : 0;
    const events = database.prepare('SELECT count(*) FROM events WHERE seq <= ?').pluck().get(original.last);
    expect([events, verification.problems, verification.lostToDamage], label).toEqual([
      original.last - lostEvents,
      [],
      lostEvents,
    ]);
    expect(lostDocuments.length, label).toBeLessThanOrEqual(kind.startsWith('documents ') ? rows : 0);
    expect([paused.map(({ role }) => role), hasPolicy], label).toEqual([['strict'], true]);
    expect(service.core.store.collection('grants').entries(), label).toEqual([]);
    for (const [profile, badge] of Object.entries(original.badges)) {
      const isLost = lostDocuments.some(({ collection, key }) => collection === 'badges' && key === profile);
      const { status } = await agentAt(url, badge).send('GET', '/v1/hello');
      expect(status, `${label}, ${profile}`).toBe(isLost || profile === 'gone' ? 401 : 200);
      if (isLost) expect(text, label).toMatch(new RegExp(`Lost: the badges? of .*${profile}`));
    }
    if (kind === 'free leaf') return expect(notices, label).toEqual([]);

    expect(readFileSync(join(untouchedCopies(home)[0]!, 'countersign.db')).equals(damaged), label).toBe(true);
    if (lostEvents > 0) expect(text, label).toMatch(/Lost: .*\d{4}-\d\d-\d\d .*: [0-9a-f]{12}/);
    if (lostDocuments.length > 0) expect(text, label).toContain('Lost: ');
    if (lostEvents + lostDocuments.length === 0)
      expect([text.split('\n')[0], halted], label).toEqual(['Nothing was lost.', false]);
  } finally {
    await service.close();
  }
}

async function tryPages(count: number, choose: (pages: Page[]) => Page[]) {
  const original = await storeOf(count);
  const home = join(scratch(), 'data');
  const chosen = choose(original.pages);
  for (const page of chosen) await survives(original, page, home);
  return chosen.map(({ kind }) => kind);
}

const middleOfEachKind = (pages: Page[]) =>
  [...Map.groupBy(pages, ({ kind }) => kind).values()].map((group) => group[group.length >> 1]!);

const MAIN_KINDS = [
  'sqlite_schema root',
  'events root',
  'events internal',
  'events leaf',
  'events last overflow',
  'events_call internal',
];

test.runIf(!SWEEP)(
  'a store of 100,000 receipts survives a zeroed page of each main kind',
  { timeout: 600_000 },
  async () => {
    const kinds = await tryPages(100_000, (pages) =>
      middleOfEachKind(pages).filter(({ kind }) => MAIN_KINDS.includes(kind)),
    );
    expect(kinds.sort()).toEqual(MAIN_KINDS.toSorted());
  },
);

test(
  'with any kind of page zeroed, the gate starts, keeps all that is readable and names the rest',
  { timeout: SWEEP ? 0 : 240_000 },
  async () => {
    const kinds = await tryPages(SWEEP || 1000, SWEEP ? (pages) => pages : middleOfEachKind);
    expect(kinds).toEqual(
      expect.arrayContaining([
        'documents root',
        'documents leaf',
        'documents overflow',
        'documents last overflow',
        'events overflow',
        'events_kept root',
        'free trunk',
        'free leaf',
      ]),
    );
    if (SWEEP) console.log(`${kinds.length} pages were tried.`);
  },
);
