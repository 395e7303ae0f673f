import type { Origin } from '../../engine/call.ts';
import type { CallCard, Card } from '../../engine/cards/card.ts';
import { visible } from '../../engine/text/visible.ts';

const ORIGINS: Record<Origin, string> = {
  chat: 'a chat',
  cron: 'a cron job',
  kanban: 'a kanban task',
  subagent: 'a subagent',
};

export function askerOf(card: Card): string {
  if (card.kind === 'request') return visible(card.askedBy);
  const { profile, role } = card;
  return visible(role === undefined || role === profile ? profile : `${profile} as ${role}`);
}

export function originOf({ origin, job }: Partial<Pick<CallCard, 'origin' | 'job'>>): string | undefined {
  const place = origin && ORIGINS[origin];
  return job ? `${place ?? 'a job'}: ${visible(job.name ?? job.id)}` : place;
}

/** The cards that can be reviewed together with this one, itself included. */
export function similarTo(card: Card, cards: Card[]): CallCard[] {
  if (card.kind !== 'call') return [];
  return cards.filter(
    (other): other is CallCard =>
      other.kind === 'call' && other.tool === card.tool && other.role === card.role,
  );
}
