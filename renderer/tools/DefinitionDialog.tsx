import { useState, type ReactNode } from 'react';
import {
  AgentText,
  Button,
  desktop,
  Dialog,
  DiffView,
  ErrorNotice,
  invoke,
  TextArea,
  useAction,
  useCommand,
  Warnings,
} from '../ui/index.ts';

export interface Draft {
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
export function DefinitionDialog({ draft, onClose }: { draft: Draft; onClose: () => void }): ReactNode {
  const [{ text, reviewing }, setDraft] = useState(draft);
  const { data: preview, error } = useCommand('tools.preview', { text }, { enabled: reviewing });
  const edit = (edited: string): void => setDraft({ text: edited, reviewing: false });
  const open = useAction(async () =>
    edit(
      (await desktop('readFile', { title: 'Open a definition', extensions: ['yaml', 'yml', 'json'] }))
        ?.text ?? text,
    ),
  );
  const accept = useAction(async (program: string) => {
    await invoke('tools.accept', { text, program });
    onClose();
  });

  if (!preview) {
    const actions = (
      <>
        <Button onClick={() => open.run()}>Open a file…</Button>
        <Button key="review" variant="primary" onClick={() => setDraft({ text, reviewing: true })}>
          Review
        </Button>
      </>
    );
    return (
      <Dialog wide title="Command tool definition" onClose={onClose} actions={actions}>
        <ErrorNotice error={error ?? open.error} />
        <TextArea
          code
          label="Definition"
          rows={16}
          value={text}
          onChange={edit}
          hint="In a run line, {name} is an input, and a part in [brackets] is left out when its input is."
        />
      </Dialog>
    );
  }
  const actions = (
    <>
      <Button onClick={() => edit(text)}>Edit</Button>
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
    <Dialog key="review" wide title={preview.title} onClose={onClose} actions={actions}>
      <ErrorNotice error={accept.error} />
      <Warnings warnings={preview.warnings ?? []} />
      <p>
        <AgentText text={preview.lines?.join(' ') ?? ''} />
      </p>
      <DiffView diff={preview.diff ?? ''} />
    </Dialog>
  );
}
