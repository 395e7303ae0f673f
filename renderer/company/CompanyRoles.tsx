import type { ReactNode } from 'react';
import type { CompanyView } from '../../main/protocol/company.ts';
import { AgentText, Panel, Row, Stack, Table, Tag, type Column } from '../ui/index.ts';

type Role = CompanyView['roles'][number];

const COLUMNS: Column<Role>[] = [
  {
    header: 'Role',
    width: '46%',
    cell: ({ title, profile, does }) => (
      <Stack gap={1}>
        <Row>
          <strong>
            <AgentText text={title} />
          </strong>
          <span className="code muted">{profile}</span>
        </Row>
        <span className="muted small">
          <AgentText text={does} lines />
        </span>
      </Stack>
    ),
  },
  {
    header: 'Apps',
    cell: ({ grants }) => (
      <Row gap={1}>
        {grants.map(({ app, verb }, index) => (
          <Tag key={index} tone={verb === 'ship' ? 'accent' : 'neutral'}>
            {verb === 'draft' ? app : `${app} · ${verb}s`}
          </Tag>
        ))}
      </Row>
    ),
  },
  {
    header: 'Limits',
    width: '130px',
    cell: ({ limits }) =>
      limits.length > 0 ? (
        limits.map((limit) => <div key={limit}>{limit}</div>)
      ) : (
        <span className="muted">None</span>
      ),
  },
];

export function CompanyRoles({ roles, actions }: { roles: Role[]; actions?: ReactNode }): ReactNode {
  return (
    <Panel
      title="Roles"
      description="Each may look and draft in its apps, and ship only where marked."
      actions={actions}
      flush
    >
      <Table label="Roles" columns={COLUMNS} rows={roles} rowKey={({ name }) => name} />
    </Panel>
  );
}
