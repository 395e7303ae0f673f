import { useRef, useState, type ReactNode } from 'react';
import {
  Button,
  ConfirmButton,
  ErrorNotice,
  invoke,
  Problems,
  Row,
  shortcutLabel,
  Tag,
  useCommand,
  useDebounced,
  useShortcuts,
  YamlEditor,
  type Draft,
  type EditorHandle,
} from '../ui/index.ts';
import { OutdatedDraft } from './OutdatedDraft.tsx';
import { ReviewDialog } from './ReviewDialog.tsx';

interface PolicyFileProps {
  path: string;
  accepted: string;
  draft: Draft;
}

export function PolicyFile({ path, accepted, draft }: PolicyFileProps): ReactNode {
  const text = draft.text ?? accepted;
  const changed = text !== accepted;
  const base = draft.text === undefined ? accepted : (draft.base ?? accepted);
  const isOutdated = changed && base !== accepted;
  const editor = useRef<EditorHandle>(null);
  const [reviewing, setReviewing] = useState(false);
  // Checking shares a thread with the gate, so a long policy is checked less eagerly.
  const settled = useDebounced(text, 300 + text.length / 200);
  const check = useCommand(
    'policy.check',
    { text: settled },
    { keepPrevious: true, enabled: settled !== '' },
  );
  const { problems = [], warnings = [] } = check.data ?? {};
  const goTo = (line: number): void => editor.current?.goToLine(line);

  useShortcuts({ 'Mod+S': () => setReviewing(changed && !isOutdated) });

  return (
    <>
      {isOutdated && (
        <OutdatedDraft
          base={base}
          text={text}
          accepted={accepted}
          onUpdate={(updated) => {
            setReviewing(false);
            draft.keep(updated, accepted);
          }}
        />
      )}
      <YamlEditor
        fill
        label="Policy file"
        ref={editor}
        text={text}
        onChange={(edited) => draft.keep(edited, base)}
        mistakes={problems}
        warnings={warnings}
      />
      <div className="policy-problems hide-if-empty stack gap-2">
        <ErrorNotice error={check.error} />
        <Problems problems={problems} kind="mistake" onGoTo={goTo} />
        <Problems problems={warnings} kind="warning" onGoTo={goTo} />
      </div>
      <Row>
        {changed ? <Tag tone="warning">not in force</Tag> : accepted && <Tag tone="good">in force</Tag>}
        <span className="grow truncate muted code">{path}</span>
        <ConfirmButton
          label="Revert"
          question="Drop your unsaved changes?"
          disabled={!changed}
          onConfirm={async () => draft.drop()}
        >
          The editor goes back to the policy in force.
        </ConfirmButton>
        <Button variant="primary" disabled={!changed || isOutdated} onClick={() => setReviewing(true)}>
          Review and save… <kbd aria-hidden="true">{shortcutLabel('Mod+S')}</kbd>
        </Button>
      </Row>
      {reviewing && !isOutdated && (
        <ReviewDialog
          title="Put this policy in force?"
          text={text}
          label="Save the policy"
          onConfirm={() => invoke('policy.save', { text }).then(draft.drop)}
          onClose={() => setReviewing(false)}
        />
      )}
    </>
  );
}
