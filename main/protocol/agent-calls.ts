// What a hook and `countersign mcp` say alike about a call.
import type { CallAnswer, CallRequest } from './call.ts';

/** What the founder wrote beside Approve, if anything. */
export function noteForModel({ note }: CallAnswer): string | undefined {
  return note ? `The founder approved this call in Countersign, with this note: ${note}` : undefined;
}

/** With a job's name, the session is one unattended run of it. */
export function placeIn(session: string, job?: string): Pick<CallRequest, 'session_id' | 'origin' | 'job'> {
  return { session_id: session, ...(job && { origin: 'cron', job: { id: job, name: job, run: session } }) };
}
