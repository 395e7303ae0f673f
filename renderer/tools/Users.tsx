import type { ReactNode } from 'react';
import type { ToolUser } from '../../main/protocol/tools.ts';
import { describeUsers } from '../../main/protocol/wording/tool-users.ts';
import { AgentText, type Column } from '../ui/index.ts';

function Users({ users }: { users: ToolUser[] }): ReactNode {
  if (users.length === 0) return <span className="muted">No role</span>;
  return describeUsers(users).map(({ who, terms }) => (
    <p key={terms}>
      <AgentText text={who} />
      <span className="block muted small">{terms}</span>
    </p>
  ));
}

export const USERS_COLUMN: Column<{ users: ToolUser[]; held?: object }> = {
  header: 'Who may use it',
  width: '20%',
  cell: ({ users, held }) =>
    held ? <span className="muted">Nobody while held</span> : <Users users={users} />,
};
