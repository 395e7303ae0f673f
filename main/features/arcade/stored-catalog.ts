// Stores the verbs in force and Arcade's definitions, and hands the verbs to the policy.
import { afterSync, compare, proposals, type Entries } from '../../../engine/catalog/entries.ts';
import { Refusal } from '../../../engine/errors.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Events } from '../../gate/events.ts';
import type { Store } from '../../gate/store/store.ts';
import type { CatalogStatus, CatalogSummary, CatalogUpdate, ToolRecord } from '../../protocol/catalog.ts';
import type { Clock } from '../../system/clock.ts';
import type { Account } from './account.ts';
import { toRecord } from './tool-record.ts';

export interface CatalogParts {
  policy: { useSyncedCatalog(catalog: Catalog): void };
  store: Store;
  events: Events;
  clock: Clock;
}

export class StoredCatalog {
  progress: CatalogStatus['progress'];
  readonly #parts: CatalogParts;
  readonly #account: Account;
  readonly #entries: Collection<Entries>;
  readonly #summary: Collection<CatalogSummary>;
  readonly #records: Collection<ToolRecord>;
  /** Every toolkit that the catalog has ever held. */
  readonly #toolkits: Collection<true>;
  readonly #fetches = new Map<string, Promise<void>>();
  #syncing?: Promise<CatalogUpdate>;

  constructor(parts: CatalogParts, account: Account) {
    this.#parts = parts;
    this.#account = account;
    this.#entries = parts.store.collection('catalog-entries');
    this.#summary = parts.store.collection('catalog-summary');
    this.#records = parts.store.collection('arcade-tools');
    this.#toolkits = parts.store.collection('catalog-toolkits');
    if (this.summary) parts.policy.useSyncedCatalog(catalogOf(this.entries()));
  }

  get summary(): CatalogSummary | undefined {
    return this.#summary.get('current');
  }

  entries(): Entries {
    return this.#entries.get('current') ?? {};
  }

  /** `source` is absent when the founder accepts held verbs. */
  save(entries: Entries, source?: CatalogSummary['source']): CatalogUpdate {
    const { added, stricter } = compare(this.entries(), entries);
    const catalog = catalogOf(entries);
    const at = this.#parts.clock.now();
    const summary: CatalogSummary = {
      ...(source ? { source, at } : (this.summary ?? { source: 'sync', at })),
      tools: Object.keys(entries).length,
      toolkits: catalog.toolkits.length,
      held: proposals(entries),
    };
    this.#parts.store.transaction(() => {
      this.#entries.set('current', entries);
      this.#summary.set('current', summary);
      for (const toolkit of catalog.toolkits) this.#toolkits.set(toolkit.toLowerCase(), true);
    });
    this.#parts.policy.useSyncedCatalog(catalog);
    this.#parts.events.changed('catalog', 'arcade', 'status');
    return { ...summary, added, stricter: stricter.length };
  }

  /** A sync that is already running is joined. */
  sync(): Promise<CatalogUpdate> {
    return (this.#syncing ??= this.#sync().finally(() => {
      this.#syncing = this.progress = undefined;
      this.#parts.events.changed('catalog.status');
    }));
  }

  record(tool: string): ToolRecord | undefined {
    return this.#records.get(tool.toLowerCase());
  }

  records(toolkit: string): ToolRecord[] {
    return this.#records.values(`${toolkit.toLowerCase()}.`);
  }

  /** Asks Arcade for a toolkit that no sync has brought, as with an imported catalog or none. */
  fetchMissing(toolkit: string): Promise<void> {
    const key = toolkit.toLowerCase();
    const fetching =
      this.#fetches.get(key) ??
      this.#fetch(key).catch((error: unknown) => {
        this.#fetches.delete(key);
        throw error;
      });
    this.#fetches.set(key, fetching);
    return fetching;
  }

  async #fetch(toolkit: string): Promise<void> {
    if (this.records(toolkit).length > 0) return;
    const definitions = await (await this.#account.client()).listTools(toolkit);
    this.#parts.store.transaction(() => this.#keep(definitions.map(toRecord)));
  }

  #keep(records: ToolRecord[]): void {
    for (const record of records) this.#records.set(record.name.toLowerCase(), record);
  }

  async #sync(): Promise<CatalogUpdate> {
    const report = (done: number, total: number): void => {
      this.progress = { done, total };
      this.#parts.events.changed('catalog.status');
    };
    report(0, 0);
    const records = (await (await this.#account.client()).listTools(undefined, report)).map(toRecord);
    if (records.length === 0)
      throw new Refusal('empty_catalog', 'Arcade lists no tools, so nothing was changed.');
    this.#parts.store.transaction(() => {
      this.#records.clear();
      this.#keep(records);
    });
    this.#fetches.clear();
    const heldBefore = JSON.stringify(this.summary?.held);
    const former = this.#toolkits.entries().map(([toolkit]) => toolkit);
    const update = this.save(afterSync(this.entries(), records, former), 'sync');
    if (update.held.length > 0 && JSON.stringify(update.held) !== heldBefore) {
      this.#parts.events.emit({
        type: 'notice',
        title: `${plural(update.held.length, 'tool')} would get a looser verb`,
        body: 'The stricter verbs stay in force until you accept the new ones.',
        route: { screen: 'catalog' },
      });
    }
    return update;
  }
}

function catalogOf(entries: Entries): Catalog {
  return new Catalog(Object.fromEntries(Object.entries(entries).map(([tool, { verb }]) => [tool, verb])));
}
