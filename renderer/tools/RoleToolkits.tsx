import type { ReactNode } from 'react';
import type { ToolkitRoles } from '../../main/protocol/tools.ts';
import { AgentText } from '../ui/index.ts';

/** The MCP servers and command tools that one role may use, each with its verbs. */
export function RoleToolkits({ toolkits, role }: { toolkits: ToolkitRoles[]; role: string }): ReactNode {
  const usable = toolkits.flatMap(({ toolkit, roles }) => {
    const { verbs = [] } = roles.find((each) => each.role === role) ?? {};
    return verbs.length > 0 ? { toolkit, verbs } : [];
  });
  if (usable.length === 0) return <span className="muted">None</span>;
  return usable.map(({ toolkit, verbs }) => (
    <p key={toolkit}>
      <AgentText text={toolkit} /> <span className="muted small">{verbs.join(' · ')}</span>
    </p>
  ));
}
