import type { ReactNode } from 'react';
import { visible, visibleLines } from '../../main/protocol/text.ts';
import { classes } from './classes.ts';
import './text.css';

interface AgentTextProps {
  text: string;
  /** Keeps line breaks. */
  lines?: boolean;
  code?: boolean;
}

/** Any text that an agent chose. Hidden characters are spelt out, and it cannot reorder its neighbours. */
export function AgentText({ text, lines, code }: AgentTextProps): ReactNode {
  return (
    <bdi dir="ltr" className={classes('wrap-anywhere', lines && 'agent-lines', code && 'code')}>
      {lines ? visibleLines(text) : visible(text)}
    </bdi>
  );
}

export function CodeBlock({ text }: { text: string }): ReactNode {
  return <pre className="code-block">{visibleLines(text)}</pre>;
}
