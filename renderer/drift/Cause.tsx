// The calls of one job that were stopped for the same reason.
import { useState, type ReactNode } from 'react';
import type { DriftView } from '../../main/protocol/mandates.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  classes,
  ErrorNotice,
  Icon,
  invoke,
  RelativeTime,
  Row,
  Tag,
  useAction,
} from '../ui/index.ts';
import type { How, Widening } from './WidenDialog.tsx';

interface CauseProps {
  /** Newest first. */
  calls: DriftView[];
  isNew: boolean;
  onWiden: (widening: Widening) => void;
}

const CALLS_SHOWN = 3;
const REASONS_SHOWN = 4;

export const isOpen = ({ state }: DriftView): boolean => state === 'open' || state === 'pending';

function Call({ drift, onWiden }: { drift: DriftView; onWiden?: CauseProps['onWiden'] }): ReactNode {
  const { id, job, call, times, bySubagent, action, at, canWiden, state } = drift;
  return (
    <li>
      <span className="muted small code">#{id}</span>
      <span className="grow">
        <AgentText text={call} code />
      </span>
      {times > 1 && <Tag>{times} times</Tag>}
      {bySubagent && <Tag>subagent</Tag>}
      {action !== 'blocked' && <Tag tone="warning">{action === 'carded' ? 'got a card' : 'not blocked'}</Tag>}
      <span className="muted small">
        <RelativeTime at={at} />
      </span>
      {onWiden && canWiden && state !== 'widened' && (
        <Button variant="link" onClick={() => onWiden({ job, ids: [id], how: 'exactly' })}>
          Widen only #{id}
        </Button>
      )}
    </li>
  );
}

export function Cause({ calls, isNew, onWiden }: CauseProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const ids = calls.map(({ id }) => id);
  const dismiss = useAction((job: string) => invoke('mandate.dismiss', { job, ids }));
  const [latest] = calls;
  if (!latest) return null;
  const { job, state } = latest;
  const [reason = '', ...others] = new Set(calls.flatMap(({ reasons }) => reasons));
  const isSecret = calls.some(({ secret }) => secret);
  const widenable = calls.filter(({ canWiden }) => canWiden).map(({ id }) => id);
  const widen = (how: How, label: string): ReactNode => (
    <Button small onClick={() => onWiden({ job, ids: widenable, how })}>
      {label}
    </Button>
  );

  return (
    <article className={classes('drift-cause inset gap-3', isOpen(latest) ? 'tone-danger' : 'tone-neutral')}>
      <span className="drift-icon disc">
        <Icon name={isSecret ? 'key' : state === 'widened' ? 'check' : 'halt'} />
      </span>
      <div className="drift-story stack">
        <Row>
          <h3>
            <AgentText text={reason} />
          </h3>
          {isNew && <Tag tone="accent">new</Tag>}
          {state !== 'open' && (
            <Tag tone={state === 'pending' ? 'warning' : 'neutral'}>
              {state === 'pending' ? 'in the pending version' : state}
            </Tag>
          )}
        </Row>
        {others.length > 0 && (
          <p className="muted">
            <AgentText text={others.slice(0, REASONS_SHOWN).join(' ')} />
            {others.length > REASONS_SHOWN &&
              ` And ${plural(others.length - REASONS_SHOWN, 'other reason')}.`}
          </p>
        )}
        <ul className="drift-calls drift-list plain-list">
          {calls.slice(0, showsAll ? undefined : CALLS_SHOWN).map((drift) => (
            <Call key={drift.id} drift={drift} onWiden={calls.length > 1 ? onWiden : undefined} />
          ))}
        </ul>
        <Row className="hide-if-empty">
          {state !== 'widened' && widenable.length > 0 && (
            <>
              {widen('exactly', 'Widen exactly')}
              {widen('pattern', 'Widen by pattern')}
            </>
          )}
          {isOpen(latest) && (
            <Button small variant="quiet" pending={dismiss.pending} onClick={() => dismiss.run(job.key)}>
              Dismiss
            </Button>
          )}
          {calls.length > CALLS_SHOWN && (
            <Button small variant="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
              {showsAll ? 'Show fewer' : `Show all ${calls.length}`}
            </Button>
          )}
          {widenable.length === 0 && <span className="muted small">No rule can allow this.</span>}
        </Row>
        <ErrorNotice error={dismiss.error} />
      </div>
    </article>
  );
}
