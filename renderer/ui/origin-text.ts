import type { Job, Origin } from '../../engine/call.ts';
import { visible } from '../../engine/text/visible.ts';

const ORIGINS: Record<Origin, string> = {
  chat: 'A chat',
  cron: 'A cron job',
  kanban: 'A kanban task',
  subagent: 'A subagent',
};

/** Where the call of a card or receipt came from. */
export function originText({ origin, job }: { origin?: Origin; job?: Job }): string | undefined {
  const place = origin && ORIGINS[origin];
  return job ? `${place ?? 'A job'}: ${visible(job.name ?? job.id)}` : place;
}
