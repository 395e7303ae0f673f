import { useState, type ReactNode } from 'react';
import type { CompanyStatus, CompanyView, DialSetting } from '../../main/protocol/company.ts';
import { visible } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  ConfirmButton,
  ErrorNotice,
  invoke,
  Loaded,
  mistakesIn,
  Notice,
  Page,
  Panel,
  PolicyChange,
  Progress,
  Stack,
  Table,
  useAction,
  useCommand,
  useDebounced,
  useDraft,
  Warnings,
  YamlEditor,
  type Column,
} from '../ui/index.ts';
import { CompanyRoles } from './CompanyRoles.tsx';
import { Dial } from './Dial.tsx';
import { HandEdits } from './HandEdits.tsx';
import { pitchOf } from './pitch.ts';
import { GALLERY, show } from './routes.ts';
import { Steps } from './Steps.tsx';

const TASK_COLUMNS: Column<CompanyView['tasks'][number]>[] = [
  {
    header: 'Task',
    cell: ({ title, body }) => (
      <Stack gap={1}>
        <AgentText text={title} />
        <span className="muted small">
          <AgentText text={body} lines />
        </span>
      </Stack>
    ),
  },
  { header: 'Role', width: '150px', cell: ({ role }) => <AgentText text={role} /> },
  { header: 'When', width: '130px', cell: ({ every }) => every ?? 'Once' },
];

function FoundingProgress({ attempt }: { attempt: NonNullable<CompanyStatus['attempt']> }): ReactNode {
  const done = attempt.steps.filter(({ state }) => state === 'done').length;
  return (
    <Page
      title={`Founding ${visible(attempt.name)}`}
      description="The policy changes last, once everything else is in place."
    >
      <Panel>
        <Progress label="Founding" value={done} max={attempt.steps.length} />
        <Steps steps={attempt.steps} />
      </Panel>
    </Page>
  );
}

export function Plan({ source, status }: { source: string; status: CompanyStatus }): ReactNode {
  const [setting, setSetting] = useState<DialSetting>();
  const draft = useDraft(`company-spec:${source}`);
  const edited = draft.text;
  const [isEditing, setEditing] = useState(edited !== undefined);
  // Once shown, the spec is held here, so an agent cannot swap its draft under the founder's pointer.
  const [opened, setOpened] = useState<string>();
  const original = useCommand('company.spec', { source }, { enabled: opened === undefined });
  if (opened === undefined && original.data) setOpened(original.data.text);
  const text = edited ?? opened;
  const settled = useDebounced(edited, 400);
  const spec = edited === undefined ? opened : (settled ?? opened);
  const options = {
    keepPrevious: true,
    enabled: spec !== undefined && !status.attempt?.running,
  };
  const query = useCommand('company.plan', { source, spec, setting }, options);
  const found = useAction(
    async (reviewed: string) => {
      await invoke('company.found', { source, spec, setting, reviewed });
      draft.drop();
      show();
    },
    { about: `${setting} ${spec}` },
  );
  if (status.attempt?.running) return <FoundingProgress attempt={status.attempt} />;

  const plan = query.data?.plan;
  const isOutdated = opened !== undefined && draft.base !== opened;
  const stopped = status.attempt?.name === plan?.company.name ? status.attempt : undefined;
  const isShownBelow = stopped?.steps.some(({ error }) => error && found.error?.includes(error));

  return (
    <Page
      title={plan ? visible(plan.company.name) : 'The plan'}
      description={plan && pitchOf(plan.company)}
      actions={
        <>
          <Button
            variant="quiet"
            onClick={() => show(source === status.company?.source ? undefined : GALLERY)}
          >
            Back
          </Button>
          <Button aria-expanded={isEditing} onClick={() => setEditing(!isEditing)}>
            {isEditing ? 'Hide the spec' : 'Edit the spec'}
          </Button>
          <Button
            variant="primary"
            disabled={!plan || Boolean(plan.obstacle)}
            pending={found.pending || spec !== text}
            onClick={() => plan && found.run(plan.fingerprint)}
          >
            {stopped ? 'Finish founding' : 'Found this company'}
          </Button>
        </>
      }
    >
      {!isShownBelow && <ErrorNotice error={found.error} />}
      {stopped && (
        <Panel
          title="The last attempt stopped here"
          description="The policy has not changed. Finishing adds nothing twice."
        >
          <Steps steps={stopped.steps} />
        </Panel>
      )}
      {isEditing && text !== undefined && (
        <YamlEditor
          label="Company spec"
          hint="The plan below follows as you type."
          text={text}
          mistakes={mistakesIn(query.data?.problem)}
          onChange={(typed) => draft.keep(typed, edited === undefined ? opened : draft.base)}
        />
      )}
      {edited !== undefined && (
        <Notice
          tone={isOutdated ? 'warning' : 'accent'}
          title="This plan follows your own changes of the spec"
          actions={
            <ConfirmButton
              small
              label="Revert"
              question="Drop your changes of the spec?"
              onConfirm={async () => draft.drop()}
            >
              The plan goes back to the spec as it is stored.
            </ConfirmButton>
          }
        >
          {isOutdated
            ? 'The stored spec has changed since you began, and your text does not have that change.'
            : 'They are kept here until you found the company or revert them.'}
        </Notice>
      )}
      <ErrorNotice error={original.error ?? query.data?.problem ?? plan?.obstacle} />
      <Dial settings={status.settings} value={setting ?? plan?.company.setting} onChange={setSetting} />
      <Loaded query={original.error && spec === undefined ? { data: null } : query}>
        {() =>
          plan && (
            <>
              <Warnings warnings={plan.warnings} />
              <HandEdits edits={plan.edits} />
              <CompanyRoles roles={plan.company.roles} />
              {plan.company.tasks.length > 0 && (
                <Panel title="First work" flush>
                  <Table
                    label="First work"
                    columns={TASK_COLUMNS}
                    rows={plan.company.tasks}
                    rowKey={({ id }) => id}
                  />
                </Panel>
              )}
              <Panel
                title="What founding does"
                description="It is safe to repeat. If a step fails, your present policy stays in force."
              >
                <Steps steps={plan.steps.map((title) => ({ title, state: 'waiting' }))} />
                {plan.notes.map((note) => (
                  <Notice key={note}>{note}</Notice>
                ))}
              </Panel>
              <Panel title="The policy">
                <PolicyChange preview={plan.preview} />
              </Panel>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
