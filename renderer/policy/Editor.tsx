import {
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
} from 'react';
import { classes } from '../ui/index.ts';

const LINE_HEIGHT = 20;
/** More than a tall screen holds. Only these are drawn, since a strict policy has thousands. */
const LINES_DRAWN = 120;
const LINE_PARTS = /^(\s*(?:- )?)([\w."*-]+(?=:(?:\s|$)))?(.*?)((?:^|(?<=\s))#.*)?$/s;

export interface EditorHandle {
  goToLine: (line: number) => void;
}

interface EditorProps {
  text: string;
  onChange: (text: string) => void;
  problemLines: number[];
  ref: Ref<EditorHandle>;
}

function Line({ text }: { text: string }): ReactNode {
  const [, indent, key, value, comment] = LINE_PARTS.exec(text) ?? [];
  return (
    <>
      {indent}
      <span className="editor-key">{key}</span>
      {value}
      <span className="muted">{comment}</span>
    </>
  );
}

function keepIndent(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing) return;
  const before = event.currentTarget.value.slice(0, event.currentTarget.selectionStart);
  const indent = /^ *(- )?/.exec(before.slice(before.lastIndexOf('\n') + 1))?.[0] ?? '';
  event.preventDefault();
  // Nothing newer inserts text and keeps the undo history.
  document.execCommand('insertText', false, `\n${' '.repeat(indent.length)}`);
}

/** A plain text area, laid over a coloured and numbered copy of the lines in view. */
export function Editor({ text, onChange, problemLines, ref }: EditorProps): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const [scroll, setScroll] = useState({ top: 0, left: 0 });
  const lines = useMemo(() => text.split('\n'), [text]);
  const first = Math.max(0, Math.floor(scroll.top / LINE_HEIGHT) - 1);

  useImperativeHandle(ref, () => ({
    goToLine(line) {
      const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
      area.current?.focus();
      area.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
      area.current?.scrollTo({ top: (line - 6) * LINE_HEIGHT, left: 0 });
    },
  }));

  return (
    <div className="editor panel">
      <div aria-hidden="true" style={{ translate: `0 ${first * LINE_HEIGHT - scroll.top}px` }}>
        {lines.slice(first, first + LINES_DRAWN).map((line, offset) => {
          const number = first + offset + 1;
          return (
            <div
              key={number}
              className={classes('editor-line', problemLines.includes(number) && 'editor-problem')}
            >
              <span className="editor-number">{number}</span>
              <span className="editor-text">
                <span style={{ marginLeft: -scroll.left }}>
                  <Line text={line} />
                </span>
              </span>
            </div>
          );
        })}
      </div>
      <textarea
        ref={area}
        aria-label="Policy file"
        aria-invalid={problemLines.length > 0}
        wrap="off"
        spellCheck={false}
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={keepIndent}
        onScroll={({ currentTarget }) =>
          setScroll({ top: currentTarget.scrollTop, left: currentTarget.scrollLeft })
        }
      />
    </div>
  );
}
