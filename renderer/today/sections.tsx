import { useState, type ReactNode } from 'react';
import type { Route } from '../../main/protocol/events.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import {
  TODAY_SECTIONS,
  type SectionName,
  type TodayLine,
  type TodaySection,
} from '../../main/protocol/today.ts';
import { routeIdOf } from '../receipts/filters.ts';
import { AgentText, Button, classes, fullTime, hashOf, Icon, Panel } from '../ui/index.ts';

const SHORT_LIST = 6;
const WHEN = new Intl.DateTimeFormat(undefined, {
  weekday: 'short',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});
const NOTES: Partial<Record<SectionName, string>> = {
  files: 'Those that calls named. What a script changes by itself is not listed.',
};

interface SectionProps {
  name: SectionName;
  section: TodaySection;
}

export function SectionTile({ name, section: { summary, lines } }: SectionProps): ReactNode {
  const tone = lines[0]?.tone;
  return (
    <div className={classes('today-tile panel', tone && `tone-${tone}`)}>
      <dt className="eyebrow">{TODAY_SECTIONS[name]}</dt>
      <dd className={classes(lines.length === 0 && 'muted')}>{visible(summary)}</dd>
    </div>
  );
}

function routeTo({ text, receipts }: TodayLine): Route | undefined {
  if (!receipts) return undefined;
  return {
    screen: 'receipts',
    id: receipts.count === 1 ? receipts.first : routeIdOf({ text, filter: receipts.filter }),
  };
}

function Line({ line }: { line: TodayLine }): ReactNode {
  const { text, detail, at, tone, receipts } = line;
  const route = routeTo(line);
  const Tag = route ? 'a' : 'div';
  return (
    <Tag className="today-line" href={route && hashOf(route)}>
      <time className="muted small" title={at ? fullTime(at) : undefined}>
        {at && WHEN.format(at)}
      </time>
      <span className={classes('today-sign', tone && `tone-${tone}`)}>
        {tone && <Icon name="warning" size={14} />}
      </span>
      <span>
        <strong className="block">
          <AgentText text={text} />
        </strong>
        <span className="muted">
          <AgentText text={detail} />
        </span>
      </span>
      {receipts && (
        <span className="today-receipts line gap-1 small">
          {plural(receipts.count, 'receipt')} <Icon name="chevron" size={12} />
        </span>
      )}
    </Tag>
  );
}

export function SectionPanel({ name, section: { lines, omitted } }: SectionProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  return (
    <Panel title={TODAY_SECTIONS[name]} description={NOTES[name]} flush>
      <ul className="plain-list">
        {(showsAll ? lines : lines.slice(0, SHORT_LIST)).map((line, index) => (
          <li key={index}>
            <Line line={line} />
          </li>
        ))}
      </ul>
      {showsAll && omitted > 0 && (
        <p className="inset muted">And {omitted} more, which the Receipts screen has.</p>
      )}
      {lines.length > SHORT_LIST && (
        <Button variant="quiet" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show ${lines.length - SHORT_LIST} more`}
        </Button>
      )}
    </Panel>
  );
}
