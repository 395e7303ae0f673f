import type { Collection } from './collection.ts';
import type { Store } from './store.ts';

interface SettingsGroup<Values> {
  collection: string;
  /** The key of the one document that holds them all. Without it, each setting is a document of its own. */
  document?: string;
  defaults: Values;
}

/** A group of settings. Only what the founder has set is stored, so the rest follows the defaults of later releases. */
export class Settings<Values extends object> {
  readonly #stored: Collection<unknown>;
  readonly #group: SettingsGroup<Values>;
  #values?: Values;

  constructor(store: Store, group: SettingsGroup<Values>) {
    this.#stored = store.collection(group.collection);
    this.#group = group;
  }

  #chosen(): object | undefined {
    const { document } = this.#group;
    return document === undefined
      ? Object.fromEntries(this.#stored.entries())
      : (this.#stored.get(document) as object);
  }

  get values(): Values {
    return (this.#values ??= { ...this.#group.defaults, ...this.#chosen() });
  }

  set(change: Partial<Values>): void {
    const { document } = this.#group;
    const given = Object.entries(change).filter(([, value]) => value !== undefined);
    if (document === undefined) for (const [key, value] of given) this.#stored.set(key, value);
    else this.#stored.set(document, { ...this.#chosen(), ...Object.fromEntries(given) });
    this.#values = { ...this.values, ...Object.fromEntries(given) };
  }
}
