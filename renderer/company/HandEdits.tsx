import type { ReactNode } from 'react';
import type { CompanyReview } from '../../main/protocol/company.ts';
import { plural } from '../../main/protocol/text.ts';
import { AgentText, Notice } from '../ui/index.ts';

function EditList({ edits }: Pick<CompanyReview, 'edits'>): ReactNode {
  return (
    <ul>
      {edits.map(({ place, change }, index) => (
        <li key={index}>
          <AgentText text={place} code />: <AgentText text={change} />
        </li>
      ))}
    </ul>
  );
}

function Kept({ summary, edits }: { summary: string } & Pick<CompanyReview, 'edits'>): ReactNode {
  return (
    edits.length > 0 && (
      <Notice tone="good">
        <details>
          <summary>{summary}</summary>
          <EditList edits={edits} />
        </details>
      </Notice>
    )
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
      {lost.length > 0 && (
        <Notice tone="danger" title="These edits of yours cannot be carried over">
          <EditList edits={lost} />
        </Notice>
      )}
      {idle.length > 0 && (
        <Notice
          tone="warning"
          title="These edits of yours stay, but do nothing while every role has every tool"
        >
          <EditList edits={idle} />
        </Notice>
      )}
      {left.length > 0 && (
        <Notice tone="danger" title="These parts of your present policy are not taken over">
          <EditList edits={left} />
        </Notice>
      )}
      <Kept summary={`Keeps ${plural(kept.length, 'edit')} of yours`} edits={kept} />
      <Kept summary={`Takes over ${plural(taken.length, 'part')} of your present policy`} edits={taken} />
    </>
  );
}
