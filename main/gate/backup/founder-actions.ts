// What the receipts show that the founder did after a copy was made.
import type { Database } from 'better-sqlite3';
import { ACTION_PREFIX, type Receipt } from '../../protocol/receipt.ts';
import type { StoredEvent } from '../receipts/chain-format.ts';
import { BADGE_ACTIONS } from './collections.ts';

export interface FounderAction {
  seq: number;
  at: number;
  name: string;
  input: Receipt['input'];
}

/** The founder's actions after the event `after`, oldest first. */
export function actionsAfter(database: Database, after: number): FounderAction[] {
  const select = database.prepare<[number], StoredEvent>(
    'SELECT seq, at, body FROM events WHERE seq > ? AND kept = 1 AND +call_key IS NULL ORDER BY seq',
  );
  return select.all(after).flatMap(({ seq, at, body }) => {
    const { tool, input } = JSON.parse(body) as Receipt;
    return tool.startsWith(ACTION_PREFIX) ? { seq, at, name: tool.slice(ACTION_PREFIX.length), input } : [];
  });
}

/** Those that issued, moved or revoked the profile's badge, or may have, since their input was erased. */
export const badgeActions = (actions: FounderAction[], profile: string): FounderAction[] =>
  actions.filter(({ name, input }) => BADGE_ACTIONS.test(name) && (input?.profile ?? profile) === profile);

/** Whether one of them is a repair or a restore that could not tell which events had been lost. */
export const hasUnknownSpan = (actions: FounderAction[]): boolean =>
  actions.some(({ input }) => input?.later_events_unknown === true);
