// What the receipts show that the founder did after a copy was made.
import type { Database } from 'better-sqlite3';
import { ACTION_PREFIX, type Receipt } from '../../protocol/receipt.ts';
import { BADGE_ACTIONS } from './collections.ts';

export interface Action {
  seq: number;
  at: number;
  name: string;
  input: Receipt['input'];
}

/** The founder's actions after the event `seq`, oldest first. */
export function actionsAfter(database: Database, seq: number): Action[] {
  return database
    .prepare<[number], { seq: number; at: number; body: string }>(
      'SELECT seq, at, body FROM events WHERE seq > ? AND kept = 1 AND +call_key IS NULL ORDER BY seq',
    )
    .all(seq)
    .map(({ body, ...event }) => ({ ...event, ...(JSON.parse(body) as Pick<Receipt, 'tool' | 'input'>) }))
    .filter(({ tool }) => tool.startsWith(ACTION_PREFIX))
    .map(({ seq, at, tool, input }) => ({ seq, at, name: tool.slice(ACTION_PREFIX.length), input }));
}

/** Those that issued, moved or revoked the profile's badge, or may have, since their input was erased. */
export const badgeActions = (actions: Action[], profile: string): Action[] =>
  actions.filter(({ name, input }) => BADGE_ACTIONS.test(name) && (input?.profile ?? profile) === profile);

/** Whether a repair or a restore among them went on from a point after which nobody knows what happened. */
export const hasUnknownSpan = (actions: Action[]): boolean =>
  actions.some(({ input }) => input?.later_events_unknown === true);
