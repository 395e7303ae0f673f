import { useState, type ReactNode } from 'react';
import { HOUR, MINUTE, plural } from '../../main/protocol/text.ts';
import { MOST_HOURS, TODAY_SECTIONS, type SectionName, type Today } from '../../main/protocol/today.ts';
import {
  Button,
  EmptyState,
  ErrorNotice,
  invoke,
  Loaded,
  navigate,
  Notice,
  Page,
  Segmented,
  shortTime,
  useAction,
  useCommand,
  useNow,
} from '../ui/index.ts';
import { SectionPanel, SectionTile } from './sections.tsx';
import './today.css';

const SPANS = { 24: '24 hours', 72: '3 days', 168: '7 days', [MOST_HOURS]: '31 days' };
const NAMES = Object.keys(TODAY_SECTIONS) as SectionName[];

/** The shortest span that shows what was missed. */
const spanFor = (age: number): number =>
  Object.keys(SPANS)
    .map(Number)
    .find((hours) => hours * HOUR >= age) ?? MOST_HOURS;

function Sections({ today: { sections, calls } }: { today: Today }): ReactNode {
  const filled = NAMES.filter((name) => sections[name].lines.length > 0);
  if (filled.length === 0) {
    const open = <Button onClick={() => navigate({ screen: 'receipts' })}>See the receipts</Button>;
    return (
      <EmptyState icon="today" title="All quiet" actions={calls > 0 && open}>
        No job ran, nothing shipped or was stopped, and no downtime was recorded. After a night away, this
        screen says what happened.
      </EmptyState>
    );
  }
  return (
    <>
      <dl className="today-tiles">
        {NAMES.map((name) => (
          <SectionTile key={name} name={name} section={sections[name]} />
        ))}
      </dl>
      {filled.map((name) => (
        <SectionPanel key={name} name={name} section={sections[name]} />
      ))}
    </>
  );
}

export function TodayScreen(): ReactNode {
  const missed = useCommand('today.missed', {});
  const missedSince = missed.data?.since;
  const now = useNow(MINUTE);
  const [chosen, setChosen] = useState<number>();
  const neededHours = spanFor(now - (missedSince ?? now));
  const hours = chosen ?? neededHours;
  const isReady = missed.data !== undefined || missed.error !== undefined;
  const options = {
    enabled: isReady,
    keepPrevious: true,
    refetchOnWindowFocus: true,
    refetchInterval: MINUTE,
  };
  const query = useCommand('today.summary', { hours }, options);
  const today = query.data;
  const markSeen = useAction((until: number) => {
    setChosen(hours);
    return invoke('today.markSeen', { until });
  });

  return (
    <Page
      title="Today"
      description={
        today
          ? `${plural(today.calls, 'call')} since ${shortTime(today.since)}.`
          : 'What happened while you were away.'
      }
      actions={
        <Segmented
          label="How far back"
          options={SPANS}
          value={String(hours) as never}
          onChange={(value) => setChosen(Number(value))}
        />
      }
    >
      <ErrorNotice error={markSeen.error} onDismiss={markSeen.reset} />
      {today && missedSince !== undefined && (
        <Notice
          tone="warning"
          actions={
            <Button small pending={markSeen.pending} onClick={() => markSeen.run(today.until)}>
              Mark as seen
            </Button>
          }
        >
          Something was missed while you were away
          {hours < neededHours ? ', before this span' : ', and is marked in red'}. The tray keeps its mark
          until you have seen it.
        </Notice>
      )}
      <Loaded query={query}>{(data) => <Sections today={data} />}</Loaded>
    </Page>
  );
}
