// Badges and the gate's own settings.
import { z } from 'zod';

export const profileName = z
  .string()
  .regex(
    /^[a-z0-9][\w.-]{0,63}$/i,
    'A profile name is up to 64 letters, digits, dots, dashes and underscores',
  );

export const newBadge = z.object({ profile: profileName, remote: z.boolean().optional() });

/** A badge without its token. */
export interface BadgeRecord {
  profile: string;
  /** The host that it was installed in, which chooses the adapter for its calls. A badge that was issued by hand has none. */
  host?: string;
  /** The profile runs on another machine. */
  remote: boolean;
  issuedAt: number;
  /** Since the app started. */
  lastSeenAt?: number;
  pluginVersion?: string;
}

export type ListedBadge = BadgeRecord & { role?: string };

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
