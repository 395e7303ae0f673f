import { useId, useState, type ReactNode } from 'react';
import type { Verb } from '../../engine/call.ts';
import { plural } from '../../engine/text/visible.ts';
import { AgentText, ConfirmButton, Icon, Row } from '../ui/index.ts';

interface ToolGroupProps {
  name: string;
  /** The program or address behind the tools. */
  target: string;
  verbs: Verb[];
  tags?: ReactNode;
  notice?: ReactNode;
  actions: ReactNode;
  /** What removing it means. */
  removal: string;
  onRemove: () => Promise<unknown>;
  /** The table of tools. */
  children: ReactNode;
}

function countByVerb(verbs: Verb[]): string {
  const counts = (['look', 'draft', 'ship'] as const).flatMap((verb) => {
    const count = verbs.filter((each) => each === verb).length;
    return count > 0 ? plural(count, verb) : [];
  });
  return counts.join(', ') || 'no tools';
}

/** One toolkit or server, which opens to show its tools. */
export function ToolGroup(props: ToolGroupProps): ReactNode {
  const { name, target, verbs, tags, notice, actions, removal, onRemove, children } = props;
  const [open, setOpen] = useState(false);
  const listId = useId();
  return (
    <div className="tools-group" role="group" aria-label={name}>
      <div className="tools-group-header">
        <div className="grow">
          <Row>
            <button
              type="button"
              className="tools-toggle"
              aria-expanded={open}
              aria-controls={listId}
              onClick={() => setOpen(!open)}
            >
              <Icon name="chevron" size={14} />
              <strong>{name}</strong>
              <span className="muted">{countByVerb(verbs)}</span>
            </button>
            {tags}
          </Row>
          <p className="tools-target muted small">
            <AgentText code text={target} />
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
      {notice && <div className="tools-inset">{notice}</div>}
      <div id={listId}>{open && children}</div>
    </div>
  );
}
