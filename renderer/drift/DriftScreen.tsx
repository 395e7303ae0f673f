import { useEffect, useState, type ReactNode } from 'react';
import type { DriftView } from '../../main/protocol/mandates.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  EmptyState,
  invoke,
  listen,
  Loaded,
  navigate,
  Page,
  Panel,
  Segmented,
  useCommand,
  type ScreenProps,
} from '../ui/index.ts';
import { Cause, isOpen } from './Cause.tsx';
import { WidenDialog, type Widening } from './WidenDialog.tsx';
import './drift.css';

const VIEWS = { open: 'To review', closed: 'Reviewed' };

/** Marks drift as read once the window is in view, and remembers which was new for as long as the screen is open. */
function useNewDrift(drift: DriftView[] | undefined): Set<number> {
  const [news, setNews] = useState(new Set<number>());
  useEffect(() => {
    const ids = drift?.filter(({ unread }) => unread).map(({ id }) => id) ?? [];
    if (ids.length === 0) return;
    function markRead(): void {
      if (document.hidden || !document.hasFocus()) return;
      // If it fails, the drift stays unread, which is all there is to say.
      invoke('mandate.markRead', { ids }).then(
        () => setNews((earlier) => new Set([...earlier, ...ids])),
        () => undefined,
      );
    }
    markRead();
    return listen(window, 'focus', markRead);
  }, [drift]);
  return news;
}

interface JobDriftProps {
  drift: DriftView[];
  news: Set<number>;
  onWiden: (widening: Widening) => void;
}

function JobDrift({ drift, news, onWiden }: JobDriftProps): ReactNode {
  const job = drift[0]?.job;
  if (!job) return null;
  const causes = [...Map.groupBy(drift, ({ state, cause }) => `${state} ${cause}`)];
  const hasSecret = (calls: DriftView[]): number => Number(calls.some(({ secret }) => secret));
  causes.sort(([, first], [, second]) => hasSecret(second) - hasSecret(first));
  const runs = new Set(drift.map(({ run }) => run)).size;
  return (
    <Panel
      flush
      className="drift-job"
      title={<AgentText text={job.name} />}
      description={`${job.profile} · ${plural(drift.length, 'call')} in ${plural(runs, 'run')}`}
      actions={
        <Button
          small
          variant="quiet"
          icon="mandates"
          onClick={() => navigate({ screen: 'mandates', id: job.key })}
        >
          Open its mandate
        </Button>
      }
    >
      {causes.map(([key, calls]) => (
        <Cause
          key={key}
          calls={calls}
          isNew={calls.some((call) => isOpen(call) && (call.unread || news.has(call.id)))}
          onWiden={onWiden}
        />
      ))}
    </Panel>
  );
}

export function DriftScreen({ id }: ScreenProps): ReactNode {
  const query = useCommand('mandate.drift', {});
  const news = useNewDrift(query.data);
  const [view, setView] = useState<'open' | 'closed'>('open');
  const [widening, setWidening] = useState<Widening>();
  return (
    <Page
      title="Drift"
      description="Calls that were outside a job's mandate, by cause."
      actions={<Segmented label="Show" options={VIEWS} value={view} onChange={setView} />}
    >
      <Loaded query={query}>
        {(all) => {
          const shown = all.filter((drift) => isOpen(drift) === (view === 'open'));
          if (shown.length === 0) {
            return (
              <EmptyState icon="drift" title={view === 'open' ? 'Nothing to review' : 'Nothing reviewed yet'}>
                {view === 'open'
                  ? 'When a job tries something outside its mandate, the call waits here, to be widened or dismissed.'
                  : 'Drift that you widen or dismiss is kept here.'}
              </EmptyState>
            );
          }
          // The job that a notification or a link named comes first.
          return [...Map.groupBy(shown, ({ job }) => job.key)]
            .sort(([first], [second]) => Number(second === id) - Number(first === id))
            .map(([key, drift]) => <JobDrift key={key} drift={drift} news={news} onWiden={setWidening} />);
        }}
      </Loaded>
      {widening && <WidenDialog {...widening} onClose={() => setWidening(undefined)} />}
    </Page>
  );
}
