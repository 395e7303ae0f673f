import { useState, type ReactNode } from 'react';
import type { DefinitionOffer, ToolkitView } from '../../main/protocol/tools.ts';
import {
  AgentText,
  Button,
  ConfirmButton,
  invoke,
  Loaded,
  Notice,
  Panel,
  Tag,
  useCommand,
} from '../ui/index.ts';
import { DefinitionDialog, EXAMPLE, type OpenedDefinition } from './DefinitionDialog.tsx';
import { DefinitionTable } from './DefinitionTable.tsx';
import { ToolGroup } from './ToolGroup.tsx';

type OnOpen = (opened: OpenedDefinition) => void;

function Offer({ offer, onOpen }: { offer: DefinitionOffer; onOpen: OnOpen }): ReactNode {
  const { kind, toolkit = '', text, path, program, problems } = offer;
  const titles = {
    bundled: `${toolkit} is installed, and its tools are ready to add`,
    new: `A new file defines ${toolkit} tools`,
    changed: `The file for ${toolkit} differs from what you accepted`,
  };
  const actions = (
    <>
      {kind !== 'bundled' && (
        <ConfirmButton
          small
          label="Discard"
          question="Discard this file?"
          onConfirm={() => invoke('tools.discardFile', { path })}
        >
          It is kept in its folder, under a name that ends in .bak. What you have accepted stays in force.
        </ConfirmButton>
      )}
      {program && (
        <Button small onClick={() => onOpen({ text, reviewing: true })}>
          Review
        </Button>
      )}
    </>
  );
  return (
    <div className="tools-offer inset">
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
    </div>
  );
}

function ToolkitGroup({ accepted, onOpen }: { accepted: ToolkitView; onOpen: OnOpen }): ReactNode {
  const { toolkit, program, installed, text, tools } = accepted;
  return (
    <ToolGroup
      name={toolkit}
      target={program}
      tools={tools}
      isOffered={installed}
      tags={!installed && <Tag tone="warning">program not found</Tag>}
      actions={
        <Button small onClick={() => onOpen({ text, reviewing: false })}>
          Edit
        </Button>
      }
      removal={`Agents lose these tools, and are no longer kept from running ${program} in a shell.`}
      onRemove={() => invoke('tools.remove', { toolkit })}
    >
      <DefinitionTable toolkit={toolkit} tools={tools} />
    </ToolGroup>
  );
}

export function CommandTools(): ReactNode {
  // A program can be installed or removed with no word to us.
  const listing = useCommand('tools.list', {}, { refetchOnWindowFocus: true });
  const [opened, setOpened] = useState<OpenedDefinition>();
  // A dialog that was cancelled while it saved must not close the next one.
  const close = (): void => setOpened((shown) => (shown === opened ? undefined : shown));

  return (
    <Panel
      flush
      title="Command tools"
      description="A definition turns a local program into typed tools. It runs without a shell."
      actions={
        <Button icon="plus" onClick={() => setOpened({ text: EXAMPLE, reviewing: false })}>
          Add a definition
        </Button>
      }
    >
      <Loaded query={listing}>
        {({ toolkits, offers }) => (
          <>
            {offers.map((offer) => (
              <Offer key={offer.path} offer={offer} onOpen={setOpened} />
            ))}
            {toolkits.map((accepted) => (
              <ToolkitGroup key={accepted.toolkit} accepted={accepted} onOpen={setOpened} />
            ))}
            {toolkits.length + offers.length === 0 && (
              <p className="inset muted">
                None yet. The JW3 trading tools are offered here once <span className="code">jw3</span> is
                installed.
              </p>
            )}
          </>
        )}
      </Loaded>
      {opened && <DefinitionDialog opened={opened} onClose={close} />}
    </Panel>
  );
}
