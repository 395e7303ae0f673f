import type { Requests } from '../../gate/cards/requests.ts';
import type { Events } from '../../gate/events.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { MandateSettings } from '../../protocol/mandates.ts';
import type { WatchedJob } from './jobs.ts';

export type Changes = ReturnType<typeof createChanges>;

/** What every command that changes a mandate does before and after the change. */
export function createChanges(receipts: Receipts, requests: Requests, events: Events) {
  return {
    /** Puts a change on record before it is made. */
    record(action: string, { profile, name, id }: WatchedJob, reason: string): void {
      receipts.record(`mandate_${action}`, { reason, input: { profile, job: name, id } });
    },
    recordSettings: (input: Partial<MandateSettings>) => receipts.record('mandate_settings', { input }),
    /** Withdraws the cards that describe the old state, and has the screens read again. */
    announce(): void {
      requests.dropStale();
      events.changed('mandate', 'status');
    },
  };
}
