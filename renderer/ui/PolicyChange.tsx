import type { ReactNode } from 'react';
import type { ChangedCalls, Replay, Treatment } from '../../main/protocol/policy.ts';
import { plural, visible, type Problem } from '../../main/protocol/text.ts';
import { replaySummary } from '../../main/protocol/wording/replay-summary.ts';
import { Button } from './Button.tsx';
import { DiffView } from './DiffView.tsx';
import { Notice, Warnings } from './feedback.tsx';
import { Icon } from './Icon.tsx';
import { Panel, Row, Section, Stack } from './layout.tsx';
import { Table, type Column } from './Table.tsx';
import { Tag, type Tone } from './tags.tsx';
import { AgentText } from './text.tsx';

interface ProblemsProps {
  problems: Problem[];
  /** Warnings do not keep a policy from loading. */
  kind: 'mistake' | 'warning';
  onGoTo?: (line: number) => void;
}

export function Problems({ problems, kind, onGoTo }: ProblemsProps): ReactNode {
  if (problems.length === 0) return null;
  return (
    <Notice tone={kind === 'mistake' ? 'danger' : 'warning'} title={plural(problems.length, kind)}>
      {problems.map(({ line, message, suggestion }, index) => (
        <p key={index}>
          {onGoTo ? (
            <Button variant="link" onClick={() => onGoTo(line)}>
              Line {line}
            </Button>
          ) : (
            `Line ${line}`
          )}
          : {visible(message)} {suggestion && <strong>{visible(suggestion)}</strong>}
        </p>
      ))}
    </Notice>
  );
}

const TREATMENTS: Record<Treatment, { label: string; tone: Tone; freedom: number }> = {
  denied: { label: 'denied', tone: 'danger', freedom: 0 },
  exception: { label: 'needs an exception', tone: 'warning', freedom: 1 },
  card: { label: 'needs a card', tone: 'warning', freedom: 2 },
  runs: { label: 'runs', tone: 'good', freedom: 3 },
};

const loosens = ({ before, after }: ChangedCalls): boolean =>
  TREATMENTS[after].freedom > TREATMENTS[before].freedom;
const countOf = (changes: ChangedCalls[]): number => changes.reduce((sum, { count }) => sum + count, 0);

const COLUMNS: Column<ChangedCalls>[] = [
  { header: 'Role', cell: ({ role, profile }) => <AgentText text={role ?? profile} /> },
  {
    header: 'Tool',
    cell: ({ tool, example }) => (
      <>
        <AgentText text={tool} code />
        {example && (
          <p className="muted small">
            <AgentText text={example} />
          </p>
        )}
      </>
    ),
  },
  {
    header: 'Now, and after the change',
    cell: ({ before, after, reason }) => (
      <Row gap={1}>
        <Tag>{TREATMENTS[before].label}</Tag>
        <Icon name="arrow" size={14} />
        <Tag tone={TREATMENTS[after].tone} title={visible(reason)}>
          {TREATMENTS[after].label}
        </Tag>
      </Row>
    ),
  },
  { header: 'Calls', align: 'end', cell: ({ count }) => count },
];

/** Nothing, unless the policy changes who is confined. */
export function ConfinementChanges({ confinement = [] }: Pick<Replay, 'confinement'>): ReactNode {
  const textsOf = (isLooser: boolean): string[] =>
    confinement.flatMap((change) => (change.loosens === isLooser ? change.text : []));
  const stricter = textsOf(false).join(' ');
  return (
    <>
      <Warnings title="It loosens confinement" warnings={textsOf(true)} />
      {stricter && <Notice>{visible(stricter)}</Notice>}
    </>
  );
}

export function RecentCalls(replay: Replay): ReactNode {
  const { changes, caveats } = replay;
  const looser = changes.filter(loosens);
  return (
    <>
      <p className={changes.length + caveats.length === 0 ? 'muted' : undefined}>
        {replaySummary(replay)} {looser.length > 0 && <strong>It loosens {countOf(looser)} of them.</strong>}
        {looser.length === 0 && changes.length > 0 && 'Each of these changes is stricter.'}
      </p>
      <Warnings warnings={caveats} />
      {changes.length > 0 && (
        <Panel flush>
          <Table
            label="Recent calls that would change"
            columns={COLUMNS}
            rows={[...looser, ...changes.filter((change) => !loosens(change))]}
            rowKey={(change) => String(changes.indexOf(change))}
          />
        </Panel>
      )}
    </>
  );
}

type Preview = { problems: Problem[] } | ({ diff: string; warnings?: Problem[] } & Replay);

/**
 * What a policy change does, for the founder to read before agreeing to it. `foldsDiff` is for a change that has
 * already been put in words.
 */
export function PolicyChange({ preview, foldsDiff }: { preview: Preview; foldsDiff?: boolean }): ReactNode {
  if ('problems' in preview) return <Problems problems={preview.problems} kind="mistake" />;
  return (
    <Stack gap={4}>
      <Problems problems={preview.warnings ?? []} kind="warning" />
      <ConfinementChanges {...preview} />
      <Section heading="Tried on recent calls">
        <RecentCalls {...preview} />
      </Section>
      {foldsDiff ? (
        <details className="folded-diff">
          <summary>The change to policy.yaml</summary>
          <DiffView diff={preview.diff} />
        </details>
      ) : (
        <Section heading="The change">
          <DiffView diff={preview.diff} />
        </Section>
      )}
    </Stack>
  );
}
