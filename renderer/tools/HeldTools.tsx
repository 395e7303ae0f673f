import { useState, type ReactNode } from 'react';
import type { ServerToolView, ServerView } from '../../main/protocol/mcp.ts';
import { plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  buttonColumn,
  ConfirmDialog,
  DiffView,
  invoke,
  Panel,
  Table,
  VerbTag,
  type Column,
} from '../ui/index.ts';

type HeldTool = ServerToolView & NonNullable<ServerToolView['held']>;

export function HeldTools({ servers }: { servers: ServerView[] }): ReactNode {
  const [reviewed, setReviewed] = useState<HeldTool>();
  const held = servers.flatMap(({ tools }) =>
    tools.flatMap((tool) => (tool.held ? { ...tool, ...tool.held } : [])),
  );
  if (held.length === 0) return null;
  const reviewButton = (tool: HeldTool): ReactNode => (
    <Button small aria-label={`Review ${tool.name}`} onClick={() => setReviewed(tool)}>
      Review
    </Button>
  );
  const columns: Column<HeldTool>[] = [
    { header: 'Tool', width: '33%', cell: ({ name }) => <AgentText code text={name} /> },
    {
      header: 'Why',
      cell: ({ isNew }) => (isNew ? 'Its server added it.' : 'Its server changed its definition.'),
    },
    { header: 'Verb once accepted', width: '160px', cell: ({ verb }) => <VerbTag verb={verb} /> },
    buttonColumn('Review', reviewButton, '110px'),
  ];
  return (
    <Panel
      flush
      className="tools-held"
      title={plural(held.length, 'held tool')}
      description="No agent can see or call a held tool until you accept it."
    >
      <Table label="Held tools" columns={columns} rows={held} rowKey={({ name }) => name} />
      {reviewed && (
        <ConfirmDialog
          wide
          title={`Accept ${reviewed.name}?`}
          label="Accept"
          onConfirm={() => invoke('mcp.accept', { tool: reviewed.name, version: reviewed.version })}
          onClose={() => setReviewed((shown) => (shown === reviewed ? undefined : shown))}
        >
          <p>
            Your agents read this text and may obey it. Look for instructions that have nothing to do with the
            tool.
          </p>
          <DiffView diff={reviewed.diff} />
        </ConfirmDialog>
      )}
    </Panel>
  );
}
