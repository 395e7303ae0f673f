import { useMemo, type ReactNode } from 'react';
import { visibleLines } from '../../main/protocol/text.ts';
import { diffLines } from './diff-lines.ts';
import './text.css';

const BLOCK_LINES = 200;
const SIGNS = { added: '+', removed: '−', same: '', heading: '' };

/** A unified diff, whole. */
export function DiffView({ diff }: { diff: string }): ReactNode {
  const blocks = useMemo(() => {
    const lines = diffLines(diff);
    return Array.from({ length: Math.ceil(lines.length / BLOCK_LINES) }, (_, block) => (
      <div key={block} className="diff-block">
        {lines.slice(block * BLOCK_LINES, (block + 1) * BLOCK_LINES).map(({ kind, text, number }, index) => (
          <div key={index} className={`diff-line diff-${kind}`}>
            <span className="diff-number">{number}</span>
            <span className="diff-sign">{SIGNS[kind]}</span>
            <span>{visibleLines(text)}</span>
          </div>
        ))}
      </div>
    ));
  }, [diff]);
  return diff.trim() === '' ? (
    <p className="muted">No lines change.</p>
  ) : (
    <div className="diff">{blocks}</div>
  );
}
