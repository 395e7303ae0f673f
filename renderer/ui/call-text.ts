import type { Job, Json, Origin } from '../../main/protocol/call.ts';
import { clip, visible } from '../../main/protocol/text.ts';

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

const GIST = { values: 4, characters: 120 };

/** One line that tells a call from its neighbours in a list. Never enough to approve it by. */
export function gistOf(values: Json[]): string {
  const plain = values.filter((value) => typeof value === 'string' || typeof value === 'number');
  const words = plain.slice(0, GIST.values).map((value) => clip(String(value), GIST.characters));
  return visible(words.join(' · ').replace(/[ \n\t]+/g, ' '));
}
