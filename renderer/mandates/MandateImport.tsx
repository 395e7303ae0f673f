// Rows of Setup's Import panel: what the Mandate plugin approved, and a mandate file.
import type { ReactNode } from 'react';
import { plural, visible } from '../../engine/text/visible.ts';
import type { CommandOutput } from '../../main/desktop/contract.ts';
import { Setting } from '../setup/Setting.tsx';
import { Button, desktop, invoke, navigate, useAction, useCommand } from '../ui/index.ts';

const review = (id: string): void => navigate({ screen: 'mandates', id });

function FoundRow({ found }: { found: CommandOutput<'mandate.found'>[number] }): ReactNode {
  const { profile, id, name, rules, risks, problem, importedAs } = found;
  const bring = useAction(() => invoke('mandate.importFound', { profile, id }));
  const flagged = risks.length > 0 ? `, ${risks.length} of them risky` : '';
  const contents = problem
    ? ''
    : ` It has ${plural(rules, 'rule')}${flagged}, and is not enforced here until you approve it.`;
  return (
    <Setting
      name={`Mandate of ${visible(name)}`}
      hint={`In the profile ${profile}.${contents}`}
      problem={bring.error ?? (problem && visible(problem))}
    >
      {!problem && (
        <Button pending={bring.pending} onClick={() => (importedAs ? review(importedAs) : bring.run())}>
          {importedAs ? 'Review mandate' : 'Import mandate'}
        </Button>
      )}
    </Setting>
  );
}

export function MandateImport(): ReactNode {
  const found = useCommand('mandate.found', {});
  const pick = useAction(async () => {
    const file = await desktop('readFile', { title: 'Import a mandate', extensions: ['yaml', 'yml', 'txt'] });
    if (file) review((await invoke('mandate.import', { file: file.path, text: file.text })).key);
  });
  const none = found.data?.length === 0 ? "No approved mandate was found in Hermes's profiles. " : '';
  const problem = pick.error ?? found.error;
  return (
    <>
      {found.data?.map((each) => (
        <FoundRow key={`${each.profile}/${each.id}`} found={each} />
      ))}
      <Setting
        name="A mandate file"
        hint={`${none}A file becomes the pending version of the job that it names.`}
        problem={problem && visible(problem)}
      >
        <Button pending={pick.pending} onClick={() => pick.run()}>
          Choose a mandate…
        </Button>
      </Setting>
    </>
  );
}
