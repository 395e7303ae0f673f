import { useState, type ReactNode } from 'react';
import type { JobDetail, RuleView, TermsPreview } from '../../main/protocol/mandates.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import {
  Button,
  buttonColumn,
  classes,
  CodeBlock,
  DiffView,
  ErrorNotice,
  invoke,
  Panel,
  Row,
  Segmented,
  Table,
  Tag,
  useAction,
  type Column,
} from '../ui/index.ts';
import { BudgetDialog, RuleDialog } from './RuleDialogs.tsx';
import { FAMILY_NAMES, RuleText } from './tags.tsx';

type View = 'rules' | 'changes' | 'file';
type Editing = { rule?: RuleView } | 'budget';

const FAMILIES = Object.keys(FAMILY_NAMES);

/** A dropped rule keeps its row, so that nothing moves under the pointer. */
function inFileOrder(rules: RuleView[]): RuleView[] {
  return rules.toSorted(
    (first, second) =>
      FAMILIES.indexOf(first.family) - FAMILIES.indexOf(second.family) || (first.text < second.text ? -1 : 1),
  );
}

interface RulesProps {
  job: JobDetail;
  shown: NonNullable<JobDetail['shown']>;
  /** The file as it would be approved, with the terms that are ticked. */
  preview?: TermsPreview;
}

export function Rules({ job, shown, preview }: RulesProps): ReactNode {
  const { text: file, diff } = preview ?? { text: shown.text, diff: job.diff };
  const [chosen, setView] = useState<View>('rules');
  const [editing, setEditing] = useState<Editing>();
  const base = { job: job.key, sha256: shown.sha256 };
  const toggle = useAction(
    ({ family, text, state }: RuleView) =>
      invoke('mandate.edit', { ...base, [state === 'removed' ? 'add' : 'drop']: { family, text } }),
    { about: shown.sha256 },
  );
  const view = chosen === 'changes' && !diff ? 'rules' : chosen;
  const views = { rules: 'Rules', changes: diff && 'Changes', file: 'File' };

  function actions(rule: RuleView): ReactNode {
    const name = visible(`${FAMILY_NAMES[rule.family]} ${rule.text}`);
    const verb = rule.state === 'removed' ? 'Keep' : 'Drop';
    return (
      <Row gap={1}>
        {rule.state !== 'removed' && (
          <Button small variant="quiet" aria-label={`Edit: ${name}`} onClick={() => setEditing({ rule })}>
            Edit
          </Button>
        )}
        <Button
          small
          variant="quiet"
          aria-label={`${verb}: ${name}`}
          pending={toggle.pending}
          onClick={() => toggle.run(rule)}
        >
          {verb}
        </Button>
      </Row>
    );
  }

  const columns: Column<RuleView>[] = [
    {
      header: 'It may',
      width: '80px',
      cell: ({ family }) => <span className="muted">{FAMILY_NAMES[family]}</span>,
    },
    {
      header: 'Rule',
      cell: (rule) => (
        <div className={classes('row gap-2', rule.state === 'removed' && 'mandates-removed')}>
          <RuleText rule={rule} />
          {rule.state === 'added' && job.approved && <Tag tone="warning">new</Tag>}
        </div>
      ),
    },
    {
      header: 'Evidence',
      width: '21%',
      cell: ({ state, evidence }) =>
        state === 'removed' ? (
          <Tag>dropped</Tag>
        ) : (
          <span className="muted small">{evidence || 'not seen'}</span>
        ),
    },
    buttonColumn('Actions', actions, '120px'),
  ];
  const { maxWritesPerRun: writes, maxDeletesPerRun: deletes } = shown;
  const onClose = (): void => setEditing(undefined);

  return (
    <Panel
      flush
      title={`Version ${shown.version}${job.pending ? ', pending' : diff ? ', with your change' : ''}`}
      actions={<Segmented label="View" options={views} value={view} onChange={setView} />}
    >
      <div className="inset hide-if-empty">
        <ErrorNotice error={toggle.error} />
        {view === 'changes' && <DiffView diff={diff ?? ''} />}
        {view === 'file' && <CodeBlock text={file} />}
      </div>
      {view === 'rules' && (
        <>
          <Table
            label="Rules"
            columns={columns}
            rows={inFileOrder([...job.tracks.flatMap(({ rules }) => rules), ...shown.dropped])}
            rowKey={({ family, text }) => `${family} ${text}`}
          />
          <Row spread className="mandates-toolbar inset">
            <span>
              One run may change {writes === null ? 'any number of files' : plural(writes, 'file')}
              {deletes !== undefined && `, and delete ${deletes}`}.{' '}
              <Button variant="link" onClick={() => setEditing('budget')}>
                Change the budget
              </Button>
            </span>
            <Button small icon="plus" onClick={() => setEditing({})}>
              Add a rule
            </Button>
          </Row>
        </>
      )}
      {editing === 'budget' && <BudgetDialog base={base} budget={shown} onClose={onClose} />}
      {typeof editing === 'object' && <RuleDialog base={base} rule={editing.rule} onClose={onClose} />}
    </Panel>
  );
}
