// `countersign mandate`, `hermes mandate` and `/mandate`.
import { resolve } from 'node:path';
import { Refusal } from '../../../protocol/errors.ts';
import { namesPath, type ImportedJob } from '../../../protocol/mandates.ts';
import { plural, visible, visibleJson } from '../../../protocol/text.ts';
import { readTextFile } from '../../../system/files.ts';
import { settingLines, show, type AddCommands, type JsonFlag, type Shell } from '../shell.ts';
import { addApprovalCommands } from './approval.ts';
import { mandateChart } from './chart.ts';
import { addMandateFileCommands } from './files.ts';
import {
  driftLines,
  jobLines,
  jobState,
  pendingLine,
  previewLines,
  proposalLines,
  remarks,
  termsLines,
} from './text.ts';

type WidenFlags = JsonFlag & { pattern?: boolean; approve?: boolean };
type ProposeFlags = JsonFlag & { learnFrom?: string; workdir?: string };

const NOT_SEEN_YET = 'No job has that name yet. The first that does will be this one.';

function driftIds(words: string[]): number[] {
  const wrong = words.find((word) => !/^#?[1-9]\d{0,14}$/.test(word));
  if (wrong !== undefined)
    throw new Refusal('usage', `"${wrong}" is not a drift id. \`mandate drift\` lists them.`);
  return words.map((word) => Number(word.replace('#', '')));
}

/** A slash command's words have been through no shell, so the app expands a leading `~`. */
const pathIn = ({ cwd }: Shell, path: string): string =>
  /^~(?:\/|$)/.test(path) ? path : resolve(cwd, path);

const addViews: AddCommands = (mandate, shell) => {
  async function list(options: JsonFlag): Promise<void> {
    const jobs = await shell.invoke('mandate.list', {});
    const overflow = await shell.invoke('mandate.overflow', {});
    show(shell, options, jobs, () => [...jobLines(jobs), ...overflow]);
  }
  mandate.subcommand('list', 'list jobs, with mode, version and runs').withJson().action(list);
  mandate
    .subcommand('status [job]', "draw a job's rules and drift, or list the jobs")
    .withJson()
    .action(async (job: string | undefined, options: JsonFlag) => {
      if (job === undefined) return list(options);
      const detail = await shell.invoke('mandate.status', { job });
      if (options.json) shell.print(visibleJson(detail));
      else
        shell.print(
          [...mandateChart(detail, shell.colour), ...termsLines(detail), ...remarks(detail)].join('\n'),
        );
    });
  mandate
    .subcommand('drift [job]', 'list the calls that were outside a mandate, newest first')
    .withJson()
    .option('--all', 'include what was dismissed')
    .action(async (job: string | undefined, options: JsonFlag & { all?: boolean }) => {
      const all = await shell.invoke('mandate.drift', { job });
      const drift = all.filter(({ state }) => options.all || state !== 'dismissed');
      show(shell, options, drift, () => driftLines(drift));
    });
  mandate.subcommand('export <job>', 'print the approved mandate').shows(
    (job: string) => shell.invoke('mandate.export', { job }),
    ({ text }) => [text.trimEnd()],
  );
  mandate.subcommand('doctor', 'check the store, the hashes, the mode and that jobs reach the gate').shows(
    () => shell.invoke('mandate.doctor', {}),
    (checks) => checks.map(({ ok, text }) => `${ok ? 'ok  ' : 'FAIL'}  ${visible(text)}`),
    (checks) => checks.some(({ ok }) => !ok),
  );
};

const addLifeCycle: AddCommands = (mandate, shell) => {
  mandate.subcommand('watch <job>', 'start observing a job, by name or id').shows(
    (job: string) => shell.invoke('mandate.watch', { job }),
    (summary) => [jobState(summary), ...(summary.awaited ? [NOT_SEEN_YET] : [])],
  );
  mandate
    .subcommand('propose <job>', 'turn what a job was seen to do into a pending mandate')
    .withJson()
    .option(
      '--learn-from <source>',
      'also past runs: history, cron:JOB, or a session .jsonl or a folder of them',
    )
    .option('--workdir <dir>', 'the folder that its runs start in')
    .action(async (job: string, { learnFrom, workdir, ...options }: ProposeFlags) => {
      const detail = await shell.invoke('mandate.propose', {
        job,
        learnFrom: learnFrom && namesPath(learnFrom) ? pathIn(shell, learnFrom) : learnFrom,
        workdir: workdir && pathIn(shell, workdir),
      });
      show(shell, options, detail, () => proposalLines(detail));
    });
  addApprovalCommands(mandate, shell);
  for (const [name, description] of [
    ['enforce', 'block every call outside the approved mandate'],
    ['observe', 'ask the founder to stop enforcing'],
    ['undo', 'ask the founder to bring back the version approved before, or none'],
    ['discard', 'drop the pending version'],
  ] as const) {
    if (name === 'discard' && !shell.local) continue;
    mandate.subcommand(`${name} <job>`, description).shows(
      (job: string) => shell.invoke(`mandate.${name}`, { job }),
      (summary) => [jobState(summary)],
    );
  }
  mandate
    .subcommand('forget <job>', "ask the founder to delete a job's runs, drift and mandate")
    .says(async (job: string) => `Forgot ${visible((await shell.invoke('mandate.forget', { job })).name)}.`);
};

const addDriftReview: AddCommands = (mandate, shell) => {
  mandate
    .subcommand(
      'widen <job> <drift-id...>',
      'ask the founder for a pending version that allows a blocked call',
    )
    .withJson()
    .option('--pattern', 'allow calls like it too, and show which past calls that lets through')
    .option('--approve', 'approve the wider mandate on the same card')
    .action(async (job: string, ids: string[], options: WidenFlags) => {
      const input = { job, ids: driftIds(ids), pattern: options.pattern, approve: options.approve };
      const preview = await shell.invoke('mandate.previewWiden', input);
      if (!options.json) shell.print(previewLines(preview).join('\n'));
      const summary = await shell.invoke('mandate.widen', { ...input, sha256: preview.sha256 });
      const next = options.approve ? jobState(summary) : pendingLine(summary);
      show(shell, options, { ...summary, preview }, () => [next]);
    });
  mandate
    .subcommand('dismiss <job> <drift-id...>', 'ask the founder to take drift out of the inbox')
    .says(async (job: string, ids: string[]) => {
      await shell.invoke('mandate.dismiss', { job, ids: driftIds(ids) });
      return `Dismissed ${plural(ids.length, 'call')}.`;
    });
};

const addScoping: AddCommands = (mandate, shell) => {
  const sessionOption = ['--session <id>', 'the chat, if not the one this is typed in'] as const;
  mandate
    .subcommand('scope <job>', "hold this chat to a job's mandate")
    .option(...sessionOption)
    .says(async (job: string, { session }: { session?: string }) => {
      const { name, approved } = await shell.invoke('mandate.scope', { job, session });
      return `This chat is held to the mandate of ${visible(name)}, v${approved?.version}.`;
    });
  mandate
    .subcommand('unscope', 'ask the founder to free this chat from its mandate')
    .option(...sessionOption)
    .says(async ({ session }: { session?: string }) => {
      const { name } = await shell.invoke('mandate.unscope', { session });
      return `This chat is no longer held to the mandate of ${visible(name)}.`;
    });
};

const addSettings: AddCommands = (mandate, shell) => {
  mandate
    .subcommand('config [key] [value]', 'show the settings, or change one')
    .shows(async (key?: string, value?: string) => {
      let values = await shell.invoke('mandate.settings', {});
      if (key === undefined) return values;
      const names = Object.keys(values);
      if (!names.includes(key))
        throw new Refusal('usage', `There is no setting "${key}". Use one of: ${names.join(', ')}.`);
      if (value !== undefined) {
        const parsed = /^(?:true|false)$/.test(value) ? value === 'true' : value;
        values = await shell.invoke('mandate.configure', { [key]: parsed });
      }
      return { [key]: values[key as keyof typeof values] };
    }, settingLines);
};

const addImport: AddCommands = (mandate, shell) => {
  function report(job: ImportedJob): void {
    const state = job.pending ? pendingLine(job) : 'it is approved already.';
    shell.print(`${visible(job.name)} (${job.profile}): ${state}`);
    for (const risk of job.risks) shell.print(`    Risky: ${visible(risk)}`);
  }
  mandate
    .subcommand(
      'import [file]',
      "make a mandate file, or else each approved mandate of the Mandate plugin, its job's pending version",
    )
    .option('--job <job>', 'the job that the file is for (default: the one that it names)')
    .action(async (file: string | undefined, { job }: { job?: string }) => {
      if (file !== undefined)
        return report(await shell.invoke('mandate.import', { file, text: readTextFile(resolve(file)), job }));
      if (job !== undefined) throw new Refusal('usage', '--job goes with a file.');
      const found = await shell.invoke('mandate.found', {});
      if (found.length === 0)
        throw new Refusal('not_found', 'The Mandate plugin has no approved mandate in any Hermes profile.');
      for (const { profile, id, name, problem, importedAs } of found) {
        if (problem) shell.exitCode = 1;
        if (problem || importedAs)
          shell.print(visible(`${name} (${profile}): ${problem ?? 'imported already.'}`));
        else report(await shell.invoke('mandate.importFound', { profile, id }));
      }
    });
};

export const addMandatesCommands: AddCommands = (parent, shell) => {
  const mandate = parent.subcommand('mandate', 'learn what each unattended job does, and hold it to that');
  for (const add of [addLifeCycle, addViews, addDriftReview, addScoping, addSettings]) add(mandate, shell);
  // These read files or standard input, which a slash command must not.
  if (shell.local) for (const add of [addImport, addMandateFileCommands]) add(mandate, shell);
};
