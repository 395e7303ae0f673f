// Rows of Setup's Import panel: what the Mandate plugin approved, and a mandate file.
import { useState, type ReactNode } from 'react';
import type { FoundMandate, ImportedJob } from '../../main/protocol/mandates.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import { Setting } from '../setup/Setting.tsx';
import { Button, desktop, DiscardQuestion, invoke, navigate, useAction, useCommand } from '../ui/index.ts';

const review = (id: string): void => navigate({ screen: 'mandates', id });

type Import = (keepEdits: boolean) => Promise<ImportedJob | undefined>;

/** Runs an import, and asks first if it would replace a pending version that the founder made. */
function useImport(): {
  start: (bringIn: Import) => void;
  pending: boolean;
  error?: string;
  question: ReactNode;
} {
  const [held, setHeld] = useState<{ bringIn: Import; name: string }>();
  const { run, pending, error } = useAction(async (bringIn: Import, keepEdits: boolean) => {
    setHeld(undefined);
    const job = await bringIn(keepEdits);
    if (job?.keptEdits) setHeld({ bringIn, name: job.name });
  });
  const question = held && (
    <DiscardQuestion onKeep={() => setHeld(undefined)} onDiscard={() => run(held.bringIn, false)}>
      {visible(held.name)} has a pending version with changes of yours, which the import would replace.
    </DiscardQuestion>
  );
  return { start: (bringIn) => run(bringIn, true), pending, error, question };
}

function FoundRow({ found }: { found: FoundMandate }): ReactNode {
  const { profile, id, name, rules, risks, problem, importedAs } = found;
  const bring = useImport();
  const importIt: Import = (keepEdits) => invoke('mandate.importFound', { profile, id, keepEdits });
  const flagged = risks.length > 0 ? `, ${risks.length} of them risky` : '';
  const contents = problem
    ? ''
    : ` It has ${plural(rules, 'rule')}${flagged}, and is not enforced here until you approve it.`;
  return (
    <Setting
      name={`Mandate of ${visible(name)}`}
      hint={`In the profile ${profile}.${contents}`}
      problem={problem ? visible(problem) : bring.error}
    >
      {!problem && (
        <Button
          pending={bring.pending}
          onClick={() => (importedAs ? review(importedAs) : bring.start(importIt))}
        >
          {importedAs ? 'Review mandate' : 'Import mandate'}
        </Button>
      )}
      {bring.question}
    </Setting>
  );
}

/** Asks for the file once, however often the import is tried. */
function importOfFile(): Import {
  const chosen = desktop('readFile', { title: 'Import a mandate', extensions: ['yaml', 'yml', 'txt'] });
  return async (keepEdits) => {
    const file = await chosen;
    if (!file) return undefined;
    const job = await invoke('mandate.import', { file: file.path, text: file.text, keepEdits });
    if (!job.keptEdits) review(job.key);
    return job;
  };
}

export function MandateImport(): ReactNode {
  const found = useCommand('mandate.found', {});
  const pick = useImport();
  const none = found.data?.length === 0 ? "No approved mandate was found in Hermes's profiles. " : '';
  const problem = [found.error, pick.error].filter(Boolean).join(' ');
  return (
    <>
      {found.data?.map((each) => (
        <FoundRow key={`${each.profile}/${each.id}`} found={each} />
      ))}
      <Setting
        name="A mandate file"
        hint={`${none}A file becomes the pending version of the job that it names.`}
        problem={visible(problem) || undefined}
      >
        <Button pending={pick.pending} onClick={() => pick.start(importOfFile())}>
          Choose a mandate…
        </Button>
        {pick.question}
      </Setting>
    </>
  );
}
