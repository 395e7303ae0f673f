// The parts that every screen is built from.
import './tokens.css';
import './base.css';

export { useBasedDraft, type BasedDraft } from './based-draft.ts';
export { desktop, invoke } from './bridge.ts';
export { Button, type ButtonProps } from './Button.tsx';
export { gistOf, originText } from './call-text.ts';
export { classes } from './classes.ts';
export { CopyButton } from './CopyButton.tsx';
export { ConfirmButton } from './ConfirmButton.tsx';
export { Dialog } from './Dialog.tsx';
export { DiffView } from './DiffView.tsx';
export { DiscardQuestion, useDiscardQuestion } from './DiscardQuestion.tsx';
export { EmptyState, ErrorNotice, Loaded, Notice, Progress, Warnings } from './feedback.tsx';
export { Checkbox, SearchField, Segmented, SelectField, TextArea, TextField } from './fields.tsx';
export {
  onTopics,
  useAction,
  useCapabilities,
  useCommand,
  useDebounced,
  useEvents,
  type Query,
} from './hooks.ts';
export { Icon, type IconName } from './Icon.tsx';
export { InputView } from './InputView.tsx';
export { Facts, Page, Panel, Row, Stack } from './layout.tsx';
export { indexAfterKey } from './list-keys.ts';
export { hashOf, navigate, type ScreenProps } from './navigation.ts';
export { PolicyChange, Problems, RecentCalls } from './PolicyChange.tsx';
export { shortcutLabel, useShortcuts } from './shortcuts.ts';
export { Table, type Column } from './Table.tsx';
export { DecisionTag, Tag, VerbTag, type Tone } from './tags.tsx';
export { AgentText, CodeBlock } from './text.tsx';
export { countdown, fullTime, shortTime } from './time-text.ts';
export { RelativeTime, useNow } from './time.tsx';
export { useDraft, useHasUnsavedWork, useUnsavedWork } from './unsaved-work.ts';
export { VirtualTable } from './VirtualTable.tsx';
