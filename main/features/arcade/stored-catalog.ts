// Stores the verbs in force and Arcade's definitions, and hands the verbs to the policy.
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { afterSync, countChanges, proposals, type Entries } from '../../../engine/catalog/entries.ts';
import { Refusal } from '../../../engine/errors.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Events } from '../../gate/events.ts';
import type { Store } from '../../gate/store/store.ts';
import type { CatalogStatus, CatalogSummary, CatalogUpdate, ToolRecord } from '../../protocol/catalog.ts';
import type { Clock } from '../../system/clock.ts';
import { inTurns, mapInTurns } from '../../system/yielding.ts';
import type { Account } from './account.ts';
import { toRecord } from './tool-record.ts';

const RECORDS_PER_STEP = 100;

export interface CatalogParts {
  policy: { useSyncedCatalog(catalog: Catalog): void };
  store: Store;
  events: Events;
  clock: Clock;
}

export function storedCatalog({ policy, store, events, clock }: CatalogParts, account: Account) {
  const storedEntries = store.collection<Entries>('catalog-entries');
  const storedSummary = store.collection<CatalogSummary>('catalog-summary');
  const storedRecords = store.collection<ToolRecord>('arcade-tools');
  /** Every toolkit that the catalog has ever held. */
  const knownToolkits = store.collection<true>('catalog-toolkits');
  const fetches = new Map<string, Promise<void>>();
  let syncing: Promise<CatalogUpdate> | undefined;
  let progress: CatalogStatus['progress'];
  let timesSaved = 0;

  const summary = (): CatalogSummary | undefined => storedSummary.get('current');
  const entries = (): Entries => storedEntries.get('current') ?? {};
  const record = (tool: string): ToolRecord | undefined => storedRecords.get(tool.toLowerCase());
  const records = (toolkit: string): ToolRecord[] => storedRecords.values(`${toolkit.toLowerCase()}.`);

  /** `source` is absent when the founder accepts held verbs. */
  function save(next: Entries, source?: CatalogSummary['source']): CatalogUpdate {
    return { ...countChanges(entries(), next), ...put(next, catalogOf(next), source) };
  }

  function put(next: Entries, catalog: Catalog, source?: CatalogSummary['source']): CatalogSummary {
    timesSaved++;
    const at = clock.now();
    const saved: CatalogSummary = {
      ...(source ? { source, at } : (summary() ?? { source: 'sync', at })),
      tools: Object.keys(next).length,
      toolkits: catalog.toolkits.length,
      held: proposals(next),
    };
    store.transaction(() => {
      storedEntries.set('current', next);
      storedSummary.set('current', saved);
      for (const toolkit of catalog.toolkits) knownToolkits.set(toolkit.toLowerCase(), true);
    });
    policy.useSyncedCatalog(catalog);
    events.changed('catalog', 'arcade', 'status');
    return saved;
  }

  /** As `save`, with pauses for calls. It starts again if the founder changes the catalog during one. */
  async function saveSynced(listed: ToolRecord[]): Promise<CatalogUpdate> {
    const [began, before] = [timesSaved, entries()];
    const former = knownToolkits.keys();
    await yieldToCalls();
    const next = await inTurns(afterSync(before, listed, former));
    await yieldToCalls();
    const counts = countChanges(before, next);
    await yieldToCalls();
    const catalog = catalogOf(next);
    await yieldToCalls();
    return began === timesSaved ? { ...counts, ...put(next, catalog, 'sync') } : saveSynced(listed);
  }

  /** A sync that is already running is joined. */
  function sync(): Promise<CatalogUpdate> {
    return (syncing ??= fetchAll().finally(() => {
      syncing = progress = undefined;
      events.changed('catalog.status');
    }));
  }

  /** Asks Arcade for a toolkit that no sync has brought, as with an imported catalog or none. */
  function fetchMissing(toolkit: string): Promise<void> {
    const key = toolkit.toLowerCase();
    const fetching =
      fetches.get(key) ??
      fetchToolkit(key).catch((error: unknown) => {
        fetches.delete(key);
        throw error;
      });
    fetches.set(key, fetching);
    return fetching;
  }

  async function fetchToolkit(toolkit: string): Promise<void> {
    if (records(toolkit).length > 0) return;
    const definitions = await (await account.client()).listTools(toolkit);
    store.transaction(() => keep(definitions.map(toRecord)));
  }

  function keep(listed: ToolRecord[]): void {
    for (const tool of listed) storedRecords.set(tool.name.toLowerCase(), tool);
  }

  /** The records only describe tools, so a mixture of old and new ones does no harm. */
  async function replaceRecords(listed: ToolRecord[]): Promise<void> {
    const names = new Set(listed.map(({ name }) => name.toLowerCase()));
    for (let first = 0; first < listed.length; first += RECORDS_PER_STEP) {
      store.transaction(() => keep(listed.slice(first, first + RECORDS_PER_STEP)));
      await yieldToCalls();
    }
    await mapInTurns(storedRecords.keys(), (name) => names.has(name) || storedRecords.delete(name));
  }

  async function fetchAll(): Promise<CatalogUpdate> {
    const report = (done: number, total: number): void => {
      progress = { done, total };
      events.changed('catalog.status');
    };
    report(0, 0);
    const listed = await mapInTurns(await (await account.client()).listTools(undefined, report), toRecord);
    if (listed.length === 0)
      throw new Refusal('empty_catalog', 'Arcade lists no tools, so nothing was changed.');
    await replaceRecords(listed);
    fetches.clear();
    const heldBefore = JSON.stringify(summary()?.held);
    const update = await saveSynced(listed);
    if (update.held.length > 0 && JSON.stringify(update.held) !== heldBefore) {
      events.emit({
        type: 'notice',
        title: `${plural(update.held.length, 'tool')} would get a looser verb`,
        body: 'The stricter verbs stay in force until you accept the new ones.',
        route: { screen: 'catalog' },
      });
    }
    return update;
  }

  if (summary()) policy.useSyncedCatalog(catalogOf(entries()));
  return { summary, entries, record, records, save, sync, fetchMissing, progress: () => progress };
}

export type StoredCatalog = ReturnType<typeof storedCatalog>;

function catalogOf(entries: Entries): Catalog {
  return new Catalog(Object.fromEntries(Object.entries(entries).map(([tool, { verb }]) => [tool, verb])));
}
