import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import {
  AgentText,
  Button,
  desktop,
  Dialog,
  DiffView,
  ErrorNotice,
  invoke,
  mistakesIn,
  useAction,
  useDiscardQuestion,
  Warnings,
  YamlEditor,
} from '../ui/index.ts';
import { DefinitionTable } from './DefinitionTable.tsx';

export interface OpenedDefinition {
  text: string;
  reviewing: boolean;
}

export const EXAMPLE = `toolkit: disk
program: du
tools:
  disk_usage:
    description: The size of a folder.
    verb: look
    inputs:
      folder: { description: An absolute path. }
    run: -s -h {folder}
`;

/** Write, then review: nothing is accepted before its diff and its program have been shown. */
export function DefinitionDialog({
  opened,
  onClose,
}: {
  opened: OpenedDefinition;
  onClose: () => void;
}): ReactNode {
  const [text, setText] = useState(opened.text);
  const isUnsaved = text !== opened.text;
  const discard = useDiscardQuestion(isUnsaved, 'The file would replace what you typed.');
  const review = useAction(() => invoke('tools.preview', { text }), { about: text });
  const open = useAction(
    async () => {
      const file = await desktop('readFile', {
        title: 'Open a definition',
        extensions: ['yaml', 'yml', 'json'],
      });
      if (file) discard.ask(() => setText(file.text));
    },
    { about: text },
  );
  const accept = useAction(async (program: string) => {
    await invoke('tools.accept', { text, program });
    onClose();
  });

  function startReview(): void {
    open.reset();
    accept.reset();
    review.run();
  }

  const onOpened = useEffectEvent(() => opened.reviewing && startReview());
  useEffect(() => void onOpened(), []);

  const preview = review.result;
  if (!preview) {
    const actions = (
      <>
        <Button onClick={() => open.run()}>Open a file…</Button>
        <Button key="review" variant="primary" pending={review.pending} onClick={startReview}>
          Review
        </Button>
      </>
    );
    return (
      <>
        <Dialog wide title="Command tool definition" unsaved={isUnsaved} onClose={onClose} actions={actions}>
          <ErrorNotice error={open.error} />
          <ErrorNotice error={review.error} />
          <YamlEditor
            autoFocus
            label="Definition"
            text={text}
            mistakes={mistakesIn(review.error)}
            onChange={setText}
            hint="In a run line, {name} is an input, and a part in [brackets] is left out when its input is."
          />
        </Dialog>
        {discard.question}
      </>
    );
  }
  const actions = (
    <>
      <Button onClick={review.reset}>Edit</Button>
      <Button
        key="accept"
        variant="primary"
        pending={accept.pending}
        onClick={() => accept.run(preview.program)}
      >
        Accept
      </Button>
    </>
  );
  return (
    <Dialog key="review" wide title={preview.title} unsaved={isUnsaved} onClose={onClose} actions={actions}>
      <ErrorNotice error={accept.error} />
      <Warnings warnings={preview.warnings ?? []} />
      <p>
        <AgentText text={preview.lines?.join(' ') ?? ''} />
      </p>
      <DiffView diff={preview.diff ?? ''} />
      <DefinitionTable toolkit={preview.toolkit} tools={preview.tools} />
    </Dialog>
  );
}
