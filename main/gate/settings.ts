import { z } from 'zod';
import type { Collection } from './store/collection.ts';
import type { Store } from './store/store.ts';
import type { Events } from './events.ts';

export const settingsSchema = z.strictObject({
  // A call can be claimed for 900 seconds, and an approval must leave time for that.
  card_seconds: z.int().min(1).max(840),
  start_at_login: z.boolean(),
  /** An Electron accelerator; empty for none. */
  halt_shortcut: z.string().max(100),
  setup_done: z.boolean(),
  /** How long looks and drafts are kept; 0 is for ever. */
  retention_days: z.int().min(0).max(36_500),
});

export type SettingValues = z.output<typeof settingsSchema>;

export const DEFAULT_SETTINGS: SettingValues = {
  card_seconds: 300,
  start_at_login: true,
  halt_shortcut: 'CommandOrControl+Alt+Shift+H',
  setup_done: false,
  retention_days: 365,
};

export class Settings {
  readonly #stored: Collection<unknown>;
  readonly #events: Events;
  #values: SettingValues;

  constructor(store: Store, events: Events) {
    this.#stored = store.collection('settings');
    this.#events = events;
    this.#values = { ...DEFAULT_SETTINGS, ...Object.fromEntries(this.#stored.entries()) };
  }

  get values(): SettingValues {
    return this.#values;
  }

  set(change: Partial<SettingValues>): void {
    const given = Object.entries(change).filter(([, value]) => value !== undefined);
    for (const [key, value] of given) this.#stored.set(key, value);
    this.#values = { ...this.#values, ...Object.fromEntries(given) };
    this.#events.changed('settings', 'status');
  }
}
