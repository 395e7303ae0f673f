import type { ReactNode } from 'react';
import type { JobSummary, RuleView } from '../../main/protocol/mandates.ts';
import { AgentText, Icon, Tag } from '../ui/index.ts';
import './mandates.css';

export const FAMILY_NAMES: Record<RuleView['family'], string> = {
  tools: 'Use',
  read: 'Read',
  write: 'Write',
  create: 'Create',
  move: 'Move',
  delete: 'Delete',
  upload: 'Send out',
  list: 'List',
  commands: 'Run',
  hosts: 'Contact',
  program_writes: 'Programs change',
  program_hosts: 'Programs contact',
};

export function ModeTag({ job: { mode, approved, inHermes } }: { job: JobSummary }): ReactNode {
  if (inHermes === 'removed') return <Tag>removed in Hermes</Tag>;
  if (mode === 'enforce') return <Tag tone="good">enforcing</Tag>;
  return <Tag>{approved ? 'observing' : 'watching'}</Tag>;
}

export function Risk({ text }: { text: string }): ReactNode {
  return (
    <p className="mandates-risk small">
      <Icon name="warning" size={14} />
      <AgentText text={text} />
    </p>
  );
}

/** A rule's text, with what it stands for and why it is risky. */
export function RuleText({ rule: { text, note, risk } }: { rule: RuleView }): ReactNode {
  return (
    <div className="wrap-anywhere">
      <AgentText text={text} code />
      {note && (
        <p className="muted small">
          For <AgentText text={note} />
        </p>
      )}
      {risk && <Risk text={risk} />}
    </div>
  );
}
