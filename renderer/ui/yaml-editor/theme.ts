// The editor in the page's tokens, which reach into its shadow root and follow the light and dark themes.
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const colours = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.labelName, tags.typeName, tags.keyword], color: 'var(--draft)' },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: 'var(--ink-muted)' },
]);

const control = {
  border: '1px solid var(--line-strong)',
  borderRadius: 'var(--radius)',
  background: 'var(--surface)',
  color: 'inherit',
  font: 'inherit',
};
const marked = (tone: string) => ({
  background: `var(--${tone}-soft)`,
  textDecoration: `underline wavy var(--${tone})`,
  textUnderlineOffset: '3px',
});

const frame = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused, .cm-content': { outline: 'none' },
  '.cm-scroller': {
    font: '12.5px / 20px var(--font-code)',
    fontVariantLigatures: 'none',
    scrollbarWidth: 'thin',
  },
  '.cm-content': { padding: 'var(--space-2) 0', caretColor: 'var(--ink)' },
  '.cm-gutters': {
    border: 'none',
    background: 'var(--surface)',
    color: 'var(--ink-muted)',
    fontSize: '11px',
  },
  '.cm-lineNumbers .cm-gutterElement': { minWidth: '48px', padding: '0 var(--space-2)' },
  '.cm-specialChar': { borderRadius: '3px', background: 'var(--danger-soft)', color: 'var(--danger)' },
  '.cm-lintRange.cm-lintRange-warning': marked('warning'),
  '.cm-lintRange.cm-lintRange-error': marked('danger'),
  '.cm-tooltip': { ...control, maxWidth: '480px', overflow: 'hidden', boxShadow: 'var(--shadow)' },
  '.cm-diagnostic.cm-diagnostic': { border: 'none', padding: 'var(--space-1) var(--space-2)' },
  '.cm-panel :focus-visible': { outline: '2px solid var(--accent)', outlineOffset: '-1px' },
  // This button selects every match, and the editor has one selection.
  '.cm-button[name=select]': { display: 'none' },
  '.cm-panels': { borderColor: 'var(--line)', background: 'var(--sunken)', color: 'inherit' },
  '.cm-textfield, .cm-button': { ...control, fontSize: 'var(--text-small)' },
  '.cm-panel.cm-search label': { fontSize: 'var(--text-small)' },
  '.cm-panel.cm-search input': { verticalAlign: 'middle' },
  '.cm-panel.cm-search [name=close]': { top: '6px', right: '10px', color: 'inherit' },
  '.cm-searchMatch': { background: 'var(--accent-soft)' },
  '.cm-searchMatch-selected': { outline: '1px solid var(--accent)' },
});

export const theme = [frame, syntaxHighlighting(colours)];
