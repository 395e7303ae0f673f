import type { ReactNode } from 'react';
import type { ToolkitView } from '../../main/protocol/tools.ts';
import { AgentText, Row, Table, Tag, VerbTag, type Column } from '../ui/index.ts';
import { USERS_COLUMN } from './Users.tsx';

const COLUMNS: Column<ToolkitView['tools'][number]>[] = [
  { header: 'Tool', width: '20%', cell: ({ name }) => <AgentText code text={name} /> },
  {
    header: 'What it does',
    cell: ({ description, overrides }) => (
      <>
        <AgentText text={description.trim()} />
        {overrides.length > 0 && (
          <p className="muted small">
            <AgentText text={overrides.join(' ')} />
          </p>
        )}
      </>
    ),
  },
  {
    header: 'Verb',
    width: '150px',
    cell: ({ verb, confirms, exit }) => (
      <Row gap={1}>
        <VerbTag verb={verb} />
        {confirms && <Tag title="A dry run unless confirmed, and then always a card">always asks</Tag>}
        {exit && <Tag title="Can be asked for while halted or over a limit">exit</Tag>}
      </Row>
    ),
  },
  USERS_COLUMN,
];

/** A definition's tools, as the policy in force treats them. */
export function DefinitionTable({ toolkit, tools }: Pick<ToolkitView, 'toolkit' | 'tools'>): ReactNode {
  return <Table label={`Tools of ${toolkit}`} columns={COLUMNS} rows={tools} rowKey={({ name }) => name} />;
}
