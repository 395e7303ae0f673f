import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { search, searchKeymap } from '@codemirror/search';
import { Transaction, type Text } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from '@codemirror/view';
import {
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  type ReactNode,
  type Ref,
} from 'react';
import { HIDDEN_CHARACTERS, visible, type Problem } from '../../../main/protocol/text.ts';
import { theme } from './theme.ts';

export interface EditorHandle {
  goToLine: (line: number) => void;
}

export interface CodeMirrorProps {
  label: string;
  text: string;
  /** Called only for the founder's own edits. As in a text area, the lines then end in line feeds. */
  onChange: (text: string) => void;
  mistakes: Problem[];
  warnings?: Problem[];
  autoFocus?: boolean;
  ref?: Ref<EditorHandle>;
}

function spellOut(code: number): HTMLElement {
  const textContent = visible(String.fromCodePoint(code));
  return Object.assign(document.createElement('span'), { className: 'cm-specialChar', textContent });
}

/** Left to Chromium, typing over a selection copies its colour into a style, which the page's policy refuses. */
function typeOverSelection({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== 'insertText' || data === null || view.state.selection.main.empty) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
  return true;
}

// Tab is left unbound, so that it moves on to the next control.
const EXTENSIONS = [
  yaml(),
  lineNumbers(),
  EditorView.lineWrapping,
  history(),
  search({ top: true }),
  highlightSpecialChars({
    specialChars: new RegExp(`(?![\\t\\n])${HIDDEN_CHARACTERS.source}`, 'gu'),
    render: spellOut,
  }),
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
  theme,
];

/** A check may be of an older, longer text. */
const lineAt = (text: Text, number: number) => text.line(Math.min(Math.max(number, 1), text.lines));

function diagnosticsOf(problems: Problem[], severity: Diagnostic['severity'], text: Text): Diagnostic[] {
  return problems.map(({ line, message, suggestion = '' }) => {
    const { to, text: written } = lineAt(text, line);
    return {
      from: to - written.trimStart().length,
      to,
      severity,
      message: visible(`${message} ${suggestion}`),
    };
  });
}

export default function CodeMirror(props: CodeMirrorProps): ReactNode {
  const { label, text, onChange, mistakes, warnings = [], autoFocus, ref } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const onEdit = useEffectEvent(onChange);

  const open = useEffectEvent(() => {
    const view = (editor.current = new EditorView({
      // In a shadow root CodeMirror styles itself with a constructed sheet, where elsewhere it would add a
      // <style> element, which the page's content security policy forbids.
      parent: host.current?.attachShadow({ mode: 'open' }),
      doc: text,
      extensions: [
        EXTENSIONS,
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ transactions, state }) => {
          if (transactions.some((each) => each.docChanged && !each.annotation(Transaction.remote)))
            onEdit(state.doc.toString());
        }),
      ],
    }));
    return () => view.destroy();
  });
  useLayoutEffect(() => open(), []);
  // A dialog places the focus as it opens, so this comes after that.
  useEffect(() => void (autoFocus && queueMicrotask(() => editor.current?.focus())), [autoFocus]);

  // A layout effect, so that no key press can come between a render and this comparison.
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.eq(view.state.toText(text))) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: text },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }, [text]);

  const mark = useEffectEvent((view: EditorView) => {
    const { doc } = view.state;
    const marks = [...diagnosticsOf(mistakes, 'error', doc), ...diagnosticsOf(warnings, 'warning', doc)];
    view.dispatch(setDiagnostics(view.state, marks));
    view.contentDOM.ariaInvalid = String(mistakes.length > 0);
  });
  // Marks move with the text as it is edited, so they are placed again only when a check says something new.
  const findings = JSON.stringify([mistakes, warnings]);
  useEffect(() => void (editor.current && mark(editor.current)), [findings]);

  useImperativeHandle(ref, () => ({
    goToLine(line) {
      const view = editor.current;
      if (!view) return;
      const { from, to } = lineAt(view.state.doc, line);
      view.dispatch({
        selection: { anchor: to, head: from },
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      });
      view.focus();
    },
  }));

  return <div ref={host} />;
}
