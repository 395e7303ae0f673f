import { useId, useState, type ReactNode } from 'react';
import { listOf, plural } from '../../main/protocol/text.ts';
import type { ToolAccess } from '../../main/protocol/tools.ts';
import { AgentText, ConfirmButton, Icon, Row } from '../ui/index.ts';

type Tool = ToolAccess & { held?: object };

interface ToolGroupProps {
  name: string;
  /** The program or address behind the tools. */
  target: string;
  tools: Tool[];
  /** False while no agent is offered its tools, whatever the policy says. */
  isOffered?: boolean;
  tags?: ReactNode;
  notice?: ReactNode;
  actions: ReactNode;
  /** What removing it means. */
  removal: string;
  onRemove: () => Promise<unknown>;
  /** The table of tools. */
  children: ReactNode;
}

function countByVerb(tools: Tool[]): string {
  const groups = Object.groupBy(tools, ({ verb, held }) => (held ? 'held' : verb));
  const counts = (['look', 'draft', 'ship'] as const).flatMap((verb) =>
    groups[verb] ? plural(groups[verb].length, verb) : [],
  );
  return [...counts, ...(groups.held ? [`${groups.held.length} held`] : [])].join(', ') || 'no tools';
}

function whoMayUse(name: string, tools: Tool[]): string {
  const offered = tools.filter(({ held }) => !held);
  if (offered.length === 0) return '';
  const byRole = Map.groupBy(
    offered.flatMap(({ users }) => users),
    ({ role }) => role ?? 'every agent',
  );
  const roles = [...byRole].map(([role, { length }]) =>
    length < offered.length ? `${role} (${length} of ${offered.length} tools)` : role,
  );
  return roles.length > 0
    ? `Open to ${listOf(roles)}.`
    : `No role may use it. Grant ${name} to one in the policy.`;
}

/** One toolkit or server, which opens to show its tools. */
export function ToolGroup(props: ToolGroupProps): ReactNode {
  const { name, target, tools, isOffered = true, tags, notice, actions, removal, onRemove, children } = props;
  const [open, setOpen] = useState(false);
  const listId = useId();
  return (
    <div className="tools-group" role="group" aria-label={name}>
      <div className="inset line gap-2">
        <div className="grow">
          <Row>
            <button
              type="button"
              className="tools-toggle line gap-2"
              aria-expanded={open}
              aria-controls={listId}
              onClick={() => setOpen(!open)}
            >
              <Icon name="chevron" size={14} />
              <strong>{name}</strong>
              <span className="muted">{countByVerb(tools)}</span>
            </button>
            {tags}
          </Row>
          <p className="tools-target muted small">
            <AgentText code text={target} />
          </p>
          <p className="tools-target muted small">
            <AgentText text={isOffered ? whoMayUse(name, tools) : 'No agent is offered these tools.'} />
          </p>
        </div>
        {actions}
        <ConfirmButton
          small
          variant="quiet"
          icon="trash"
          label="Remove"
          question={`Remove ${name}?`}
          onConfirm={onRemove}
        >
          {removal}
        </ConfirmButton>
      </div>
      {notice && <div className="inset">{notice}</div>}
      <div id={listId}>{open && children}</div>
    </div>
  );
}
