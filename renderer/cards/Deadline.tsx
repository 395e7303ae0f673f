import type { ReactNode } from 'react';
import type { Card } from '../../main/protocol/card.ts';
import { countdown, fullTime, Icon, Tag, useNow } from '../ui/index.ts';
import { MINUTE } from '../../main/protocol/text.ts';

const NEARLY_OUT = MINUTE;

function Countdown({ until }: { until: number }): ReactNode {
  const left = until - useNow(1000);
  return (
    <Tag tone={left < NEARLY_OUT ? 'danger' : 'warning'} title={`Denied if unanswered at ${fullTime(until)}`}>
      <Icon name="clock" size={12} />
      <span role="timer">{countdown(left)} left</span>
    </Tag>
  );
}

export function Deadline({ card }: { card: Card }): ReactNode {
  if (card.expiresAt === undefined) return <Tag>kept for you</Tag>;
  if (card.kind === 'request' || !card.queued) return <Countdown until={card.expiresAt} />;
  return <Tag title={`Kept until ${fullTime(card.expiresAt)}`}>queued</Tag>;
}
