import type { ReactNode } from 'react';
import { plural } from '../../engine/text/visible.ts';
import { AgentText, Notice } from '../ui/index.ts';
import type { Change } from './types.ts';

function EditList({ edits }: Pick<Change, 'edits'>): ReactNode {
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

export function HandEdits({ edits }: Pick<Change, 'edits'>): ReactNode {
  const withFate = (wanted: string): Change['edits'] => edits.filter(({ fate }) => fate === wanted);
  const [lost, idle, kept] = [withFate('lost'), withFate('idle'), withFate('kept')];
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
      {kept.length > 0 && (
        <Notice tone="good">
          <details className="company-kept">
            <summary>Keeps {plural(kept.length, 'edit')} of yours</summary>
            <EditList edits={kept} />
          </details>
        </Notice>
      )}
    </>
  );
}
