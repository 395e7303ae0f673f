import { lazy, Suspense, type ReactNode } from 'react';
import type { Problem } from '../../../main/protocol/text.ts';
import { classes } from '../classes.ts';
import type { CodeMirrorProps } from './CodeMirror.tsx';

// CodeMirror is large, and the card window never needs it.
const CodeMirror = lazy(() => import('./CodeMirror.tsx'));

/** With `fill`, it takes the height left in a `fill` page. */
export function YamlEditor({
  fill,
  hint,
  ...editor
}: CodeMirrorProps & { fill?: boolean; hint?: string }): ReactNode {
  return (
    <div className={classes('stack gap-1', fill && 'yaml-fill')}>
      {!fill && <p className="field-label">{editor.label}</p>}
      <div className="yaml-editor">
        <Suspense>
          <CodeMirror {...editor} />
        </Suspense>
      </div>
      {hint && <p className="muted small">{hint}</p>}
    </div>
  );
}

/** The mistakes that a refusal of a file lists, each on a line of its own as `FILE:3: …` or `Line 3: …`. */
export function mistakesIn(refusal = ''): Problem[] {
  return [...refusal.matchAll(/(?:^Line |:)(\d+): (.*)/gm)].map(([, line, message = '']) => ({
    line: Number(line),
    message,
  }));
}
