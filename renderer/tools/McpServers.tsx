import { useState, type ReactNode } from 'react';
import type { Verb } from '../../main/protocol/call.ts';
import type { ServerToolView, ServerView } from '../../main/protocol/mcp.ts';
import { clip } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  ErrorNotice,
  invoke,
  Panel,
  SelectField,
  Stack,
  Table,
  Tag,
  useAction,
  VerbTag,
  type Column,
} from '../ui/index.ts';
import { ServerDialog } from './ServerDialog.tsx';
import { ToolGroup } from './ToolGroup.tsx';
import { USERS_COLUMN } from './Users.tsx';

function ServerGroup({ server, onEdit }: { server: ServerView; onEdit: () => void }): ReactNode {
  const { name, target, tools, problem } = server;
  const refresh = useAction(() => invoke('mcp.refresh', { name }));
  const setVerb = useAction((tool: string, verb: Verb) => invoke('mcp.setVerb', { tool, verb }));
  const notice = (problem ?? setVerb.error) && (
    <Stack gap={2}>
      <ErrorNotice error={problem} />
      <ErrorNotice error={setVerb.error} onDismiss={setVerb.reset} />
    </Stack>
  );
  const columns: Column<ServerToolView>[] = [
    { header: 'Tool', width: '28%', cell: (tool) => <AgentText code text={tool.name} /> },
    {
      header: 'What it does',
      cell: ({ description, reason }) => (
        <>
          <AgentText text={clip(description.replace(/\s+/g, ' ').trim(), 140)} />
          <p className="muted small">
            <AgentText text={reason} />
          </p>
        </>
      ),
    },
    {
      header: 'Verb',
      width: '110px',
      cell: (tool) => {
        if (tool.held) return <Tag tone="warning">held</Tag>;
        if (tool.choices.length < 2) return <VerbTag verb={tool.verb} />;
        return (
          <SelectField
            hideLabel
            label={`Verb of ${tool.name}`}
            options={tool.choices.map((verb) => ({ value: verb, label: verb }))}
            value={tool.verb}
            onChange={(verb: Verb) => setVerb.run(tool.name, verb)}
          />
        );
      },
    },
    USERS_COLUMN,
  ];
  return (
    <ToolGroup
      name={name}
      target={target}
      tools={tools}
      tags={
        problem ? <Tag tone="danger">not answering</Tag> : refresh.result && <Tag tone="good">answering</Tag>
      }
      notice={notice}
      actions={
        <>
          <Button small icon="refresh" pending={refresh.pending} onClick={() => refresh.run()}>
            Check
          </Button>
          <Button small onClick={onEdit}>
            Edit
          </Button>
        </>
      }
      removal="Agents lose its tools, and its secrets are deleted."
      onRemove={() => invoke('mcp.remove', { name })}
    >
      <Table label={`Tools of ${name}`} columns={columns} rows={tools} rowKey={(tool) => tool.name} />
    </ToolGroup>
  );
}

export function McpServers({ servers }: { servers: ServerView[] }): ReactNode {
  const [editing, setEditing] = useState<{ server?: ServerView }>();
  return (
    <Panel
      flush
      title="MCP servers"
      description="Countersign holds the connection and its secrets. Agents get only the tools."
      actions={
        <Button icon="plus" onClick={() => setEditing({})}>
          Add a server
        </Button>
      }
    >
      {servers.map((server) => (
        <ServerGroup key={server.name} server={server} onEdit={() => setEditing({ server })} />
      ))}
      {servers.length === 0 && (
        <p className="inset muted">
          None yet. Add a server that runs on this machine, or one at an HTTPS address.
        </p>
      )}
      {editing && (
        <ServerDialog
          server={editing.server}
          taken={servers.map(({ name }) => name)}
          // A dialog that was cancelled while it saved must not close the next one.
          onClose={() => setEditing((shown) => (shown === editing ? undefined : shown))}
        />
      )}
    </Panel>
  );
}
