import { z } from 'zod';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';

export const mandateSettingsSchema = z.strictObject({
  /** For jobs that have no mode of their own. */
  mode: z.enum(['observe', 'enforce']),
  unattended_violation: z.literal('block', 'It can only be "block", since nobody is there to ask'),
  /** `approve` raises a card. */
  interactive_violation: z.enum(['approve', 'block']),
  observe_all_cron: z.boolean(),
});

export type MandateSettingValues = z.output<typeof mandateSettingsSchema>;
export type Mode = MandateSettingValues['mode'];

const DEFAULTS: MandateSettingValues = {
  mode: 'observe',
  unattended_violation: 'block',
  interactive_violation: 'approve',
  observe_all_cron: true,
};

export class MandateSettings {
  readonly #stored: Collection<Partial<MandateSettingValues>>;
  #values?: MandateSettingValues;

  constructor(store: Store) {
    this.#stored = store.collection('mandate-settings');
  }

  get values(): MandateSettingValues {
    return (this.#values ??= { ...DEFAULTS, ...this.#stored.get('') });
  }

  set(change: Partial<MandateSettingValues>): void {
    const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
    this.#stored.set('', { ...this.#stored.get(''), ...given });
    this.#values = undefined;
  }
}
