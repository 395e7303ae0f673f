import { useMemo, type ReactNode } from 'react';
import { visibleLines } from '../../engine/text/visible.ts';
import { diffLines } from './diff-lines.ts';
import './text.css';

const SIGNS = { added: '+', removed: '−', same: '', heading: '' };

/** A unified diff, whole. */
export function DiffView({ diff }: { diff: string }): ReactNode {
  const lines = useMemo(() => diffLines(diff), [diff]);
  if (diff.trim() === '') return <p className="muted">No lines change.</p>;
  return (
    <div className="diff">
      {lines.map(({ kind, text, number }, index) => (
        <div key={index} className={`diff-line diff-${kind}`}>
          <span className="diff-number">{number}</span>
          <span className="diff-sign">{SIGNS[kind]}</span>
          <span>{visibleLines(text)}</span>
        </div>
      ))}
    </div>
  );
}
