import { useState, type ReactNode } from 'react';
import type { CommandOutput } from '../../main/desktop/contract.ts';
import {
  AgentText,
  Button,
  ErrorNotice,
  invoke,
  Loaded,
  Notice,
  Panel,
  Row,
  Table,
  Tag,
  useAction,
  useCommand,
  VerbTag,
  type Column,
} from '../ui/index.ts';
import { DefinitionDialog, EXAMPLE, type Draft } from './DefinitionDialog.tsx';
import { ToolGroup } from './ToolGroup.tsx';

type Listing = CommandOutput<'tools.list'>;
type Toolkit = Listing['toolkits'][number];
type OnOpen = (draft: Draft) => void;

const COLUMNS: Column<Toolkit['tools'][number]>[] = [
  { header: 'Tool', width: '20%', cell: ({ name }) => <AgentText code text={name} /> },
  { header: 'What it does', cell: ({ description }) => <AgentText text={description.trim()} /> },
  {
    header: 'Verb',
    width: '190px',
    cell: ({ verb, confirms, exit }) => (
      <Row gap={1}>
        <VerbTag verb={verb} />
        {confirms && <Tag title="A dry run unless confirmed, and then always a card">always asks</Tag>}
        {exit && <Tag title="Can be asked for while halted or over a limit">exit</Tag>}
      </Row>
    ),
  },
];

function Offer({ offer, onOpen }: { offer: Listing['offers'][number]; onOpen: OnOpen }): ReactNode {
  const { kind, toolkit = '', text, path, program, problems } = offer;
  const discard = useAction(() => invoke('tools.discardEdit', { toolkit }));
  const titles = {
    bundled: `${toolkit} is installed, and its tools are ready to add`,
    new: `A new file defines ${toolkit} tools`,
    changed: `The file for ${toolkit} differs from what you accepted`,
  };
  const actions = (
    <>
      {toolkit && kind !== 'bundled' && (
        <Button small pending={discard.pending} onClick={() => discard.run()}>
          Discard
        </Button>
      )}
      {program && (
        <Button small onClick={() => onOpen({ text, reviewing: true })}>
          Review
        </Button>
      )}
    </>
  );
  return (
    <div className="tools-inset">
      <Notice
        tone={kind === 'bundled' ? 'accent' : 'warning'}
        title={problems.length > 0 ? 'A definition cannot be used' : titles[kind]}
        actions={actions}
      >
        <AgentText code text={kind === 'bundled' ? (program ?? '') : path} />
        {problems.map((problem) => (
          <p key={problem}>
            <AgentText text={problem} />
          </p>
        ))}
      </Notice>
      <ErrorNotice error={discard.error} />
    </div>
  );
}

function ToolkitGroup({ accepted, onOpen }: { accepted: Toolkit; onOpen: OnOpen }): ReactNode {
  const { toolkit, program, installed, text, tools } = accepted;
  return (
    <ToolGroup
      name={toolkit}
      target={program}
      verbs={tools.map(({ verb }) => verb)}
      tags={!installed && <Tag tone="warning">program not found</Tag>}
      actions={
        <Button small onClick={() => onOpen({ text, reviewing: false })}>
          Edit
        </Button>
      }
      removal={`Agents lose these tools, and are no longer kept from running ${program} in a shell.`}
      onRemove={() => invoke('tools.remove', { toolkit })}
    >
      <Table label={`Tools of ${toolkit}`} columns={COLUMNS} rows={tools} rowKey={({ name }) => name} />
    </ToolGroup>
  );
}

export function CommandTools(): ReactNode {
  const listing = useCommand('tools.list', {});
  const [draft, setDraft] = useState<Draft>();
  return (
    <Panel
      flush
      title="Command tools"
      description="A definition turns a local program into typed tools. It runs without a shell."
      actions={
        <Button icon="plus" onClick={() => setDraft({ text: EXAMPLE, reviewing: false })}>
          Add a definition
        </Button>
      }
    >
      <Loaded query={listing}>
        {({ toolkits, offers }) => (
          <>
            {offers.map((offer) => (
              <Offer key={offer.path} offer={offer} onOpen={setDraft} />
            ))}
            {toolkits.map((accepted) => (
              <ToolkitGroup key={accepted.toolkit} accepted={accepted} onOpen={setDraft} />
            ))}
            {toolkits.length + offers.length === 0 && (
              <p className="tools-inset muted">
                None yet. The JW3 trading tools are offered here once <span className="code">jw3</span> is
                installed.
              </p>
            )}
          </>
        )}
      </Loaded>
      {draft && <DefinitionDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </Panel>
  );
}
