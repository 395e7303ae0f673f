// Cards on the founder's phone, through a bot of their own.
import { z } from 'zod';

export const TELEGRAM_SEES =
  'Telegram can read every card and summary that is sent to your phone: chats with a bot are not end-to-end encrypted. What looks like a credential is masked first.';

export const settings = z.strictObject({
  /** Whether every card goes to the phone, or only those that find nobody at a desk. */
  when: z.enum(['always', 'away']),
  /** When the daily summary is sent, in the policy's time zone. */
  daily_at: z
    .string()
    .regex(/^(?:[01]\d|2[0-3]):[0-5]\d$/, 'A time of day is written as 07:30, from 00:00 to 23:59')
    .nullable(),
});
export type PhoneSettings = z.output<typeof settings>;

export const botToken = z.object({ token: z.string().max(2000) });

/** A request's input is stored, so it names a token that the gate holds in memory, and never the token itself. */
export const offeredBot = z.object({ offer: z.string().max(100) });

export interface PhoneStatus {
  /** Absent until a bot is connected. */
  bot?: string;
  /** The name of the paired device. Absent until someone has opened the bot's link. */
  device?: string;
  /** Until when that link can be opened. */
  invitedUntil?: number;
  /** Why cards are not getting through. */
  problem?: string;
  settings: PhoneSettings;
}
