import type { ReactNode } from 'react';
import type { CompanyReview } from '../../main/protocol/company.ts';
import { plural } from '../../main/protocol/text.ts';
import { AgentText, Notice } from '../ui/index.ts';

interface EditsProps extends Pick<CompanyReview, 'edits'> {
  tone: 'good' | 'warning' | 'danger';
  title: string;
}

/** Good news is folded away. */
function Edits({ tone, title, edits }: EditsProps): ReactNode {
  if (edits.length === 0) return null;
  const list = (
    <ul>
      {edits.map(({ place, change }, index) => (
        <li key={index}>
          <AgentText text={place} code />: <AgentText text={change} />
        </li>
      ))}
    </ul>
  );
  return tone === 'good' ? (
    <Notice tone={tone}>
      <details>
        <summary>{title}</summary>
        {list}
      </details>
    </Notice>
  ) : (
    <Notice tone={tone} title={title}>
      {list}
    </Notice>
  );
}

export function HandEdits({ edits }: Pick<CompanyReview, 'edits'>): ReactNode {
  const { own = [], inherited = [] } = Object.groupBy(edits, (edit) =>
    edit.inherited ? 'inherited' : 'own',
  );
  const { lost = [], idle = [], kept = [] } = Object.groupBy(own, ({ fate }) => fate);
  const { lost: left = [], kept: taken = [] } = Object.groupBy(inherited, ({ fate }) => fate);
  return (
    <>
      <Edits tone="danger" title="These edits of yours cannot be carried over" edits={lost} />
      <Edits
        tone="warning"
        title="These edits of yours stay, but do nothing while every role has every tool"
        edits={idle}
      />
      <Edits tone="danger" title="These parts of your present policy are not taken over" edits={left} />
      <Edits tone="good" title={`Keeps ${plural(kept.length, 'edit')} of yours`} edits={kept} />
      <Edits
        tone="good"
        title={`Takes over ${plural(taken.length, 'part')} of your present policy`}
        edits={taken}
      />
    </>
  );
}
