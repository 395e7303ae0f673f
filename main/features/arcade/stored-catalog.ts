// The verbs in force, and Arcade's definitions. Both stay in the store: only the verbs are held in memory.
import { afterSync, compare, proposals, type Change, type Entries } from '../../../engine/catalog/entries.ts';
import { Refusal } from '../../../engine/errors.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Core } from '../../gate/core.ts';
import type { Account } from './account.ts';
import { toRecord, type ToolRecord } from './tool-record.ts';

interface Summary {
  source: 'sync' | 'import';
  at: number;
  tools: number;
  toolkits: number;
  /** Looser verbs that wait for the founder. */
  held: Change[];
}

export interface Update extends Summary {
  added: number;
  stricter: number;
}

export class StoredCatalog {
  /** Present while a sync runs. */
  progress?: { done: number; total: number };
  readonly #core: Core;
  readonly #account: Account;
  readonly #entries: Collection<Entries>;
  readonly #summary: Collection<Summary>;
  readonly #records: Collection<ToolRecord>;
  /** Every toolkit that the catalog has ever held. */
  readonly #toolkits: Collection<true>;
  readonly #fetches = new Map<string, Promise<void>>();
  #syncing?: Promise<Update>;

  constructor(core: Core, account: Account) {
    this.#core = core;
    this.#account = account;
    this.#entries = core.store.collection('catalog-entries');
    this.#summary = core.store.collection('catalog-summary');
    this.#records = core.store.collection('arcade-tools');
    this.#toolkits = core.store.collection('catalog-toolkits');
  }

  get summary(): Summary | undefined {
    return this.#summary.get('current');
  }

  entries(): Entries {
    return this.#entries.get('current') ?? {};
  }

  /** Hands the stored verbs to the policy. */
  load(): void {
    if (this.summary) this.#core.policy.useSyncedCatalog(catalogOf(this.entries()));
  }

  /** `source` is absent when the founder accepts held verbs. */
  save(entries: Entries, source?: Summary['source']): Update {
    const { added, stricter } = compare(this.entries(), entries);
    const catalog = catalogOf(entries);
    const at = this.#core.clock.now();
    const summary: Summary = {
      ...(source ? { source, at } : (this.summary ?? { source: 'sync', at })),
      tools: Object.keys(entries).length,
      toolkits: catalog.toolkits.length,
      held: proposals(entries),
    };
    this.#core.store.transaction(() => {
      this.#entries.set('current', entries);
      this.#summary.set('current', summary);
      for (const toolkit of catalog.toolkits) this.#toolkits.set(toolkit.toLowerCase(), true);
    });
    this.#core.policy.useSyncedCatalog(catalog);
    this.#core.events.changed('catalog', 'arcade', 'status');
    return { ...summary, added, stricter: stricter.length };
  }

  /** A sync that is already running is joined. */
  sync(): Promise<Update> {
    return (this.#syncing ??= this.#sync().finally(() => {
      this.#syncing = this.progress = undefined;
      this.#core.events.changed('catalog.status');
    }));
  }

  record(tool: string): ToolRecord | undefined {
    return this.#records.get(tool.toLowerCase());
  }

  records(toolkit: string): ToolRecord[] {
    return this.#records.values(`${toolkit.toLowerCase()}.`);
  }

  /** Asks Arcade for a toolkit that no sync has brought, as with an imported catalog or none. */
  async fetchMissing(toolkit: string): Promise<void> {
    const key = toolkit.toLowerCase();
    if (!this.#fetches.has(key)) this.#fetches.set(key, this.#fetch(key));
    try {
      await this.#fetches.get(key);
    } catch (error) {
      this.#fetches.delete(key);
      throw error;
    }
  }

  async #fetch(toolkit: string): Promise<void> {
    if (this.records(toolkit).length > 0) return;
    const definitions = await (await this.#account.client()).listTools(toolkit);
    this.#core.store.transaction(() => this.#keep(definitions.map(toRecord)));
  }

  #keep(records: ToolRecord[]): void {
    for (const record of records) this.#records.set(record.name.toLowerCase(), record);
  }

  async #sync(): Promise<Update> {
    const report = (done: number, total: number): void => {
      this.progress = { done, total };
      this.#core.events.changed('catalog.status');
    };
    report(0, 0);
    const records = (await (await this.#account.client()).listTools(undefined, report)).map(toRecord);
    if (records.length === 0)
      throw new Refusal('empty_catalog', 'Arcade lists no tools, so nothing was changed.');
    this.#core.store.transaction(() => {
      this.#records.clear();
      this.#keep(records);
    });
    this.#fetches.clear();
    const heldBefore = JSON.stringify(this.summary?.held);
    const former = this.#toolkits.entries().map(([toolkit]) => toolkit);
    const update = this.save(afterSync(this.entries(), records, former), 'sync');
    if (update.held.length > 0 && JSON.stringify(update.held) !== heldBefore) {
      this.#core.events.emit({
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
