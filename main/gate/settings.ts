import { DEFAULT_SETTINGS, type SettingValues } from '../protocol/setup.ts';
import { Settings as Group } from './store/settings.ts';
import type { Store } from './store/store.ts';

export { DEFAULT_SETTINGS, settingsSchema, type SettingValues } from '../protocol/setup.ts';
export type Settings = Group<SettingValues>;
export const gateSettings = (store: Store): Settings =>
  new Group(store, { collection: 'settings', defaults: DEFAULT_SETTINGS });
