import { dirname, resolve } from 'node:path';
import type { z } from 'zod';
import { messageOf } from '../../protocol/errors.ts';
import { invalidPolicy, question, type FileCheck, type PolicySource } from '../../protocol/policy.ts';
import { formatProblem, plural, visibleLines, type Problem } from '../../protocol/text.ts';
import { readTextFile } from '../../system/files.ts';
import { answerJsonLines } from './json-lines.ts';
import { show, type AddCommands, type LocalShell, type Shell } from './shell.ts';

export const CATALOG_OPTION = [
  '--catalog <file>',
  'an arcade_verbs.json that stands in for `catalog: true`',
] as const;

interface FileOptions {
  catalog?: string;
  json?: boolean;
}

type CheckedFile = FileCheck & { source: PolicySource };

function readCatalogFile(path: string): PolicySource['catalogFile'] {
  try {
    return { text: readTextFile(path) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** The policy's catalog file, and the toolkits of this data folder, are fetched only if a check shows a need for them. */
async function checkFile(shell: Shell, file: string, { catalog }: FileOptions): Promise<CheckedFile> {
  const check = async (source: PolicySource): Promise<CheckedFile> => ({
    ...(await shell.invoke('policy.checkFile', source)),
    source,
  });
  let checked = await check({
    text: readTextFile(file),
    catalog: catalog === undefined ? undefined : readTextFile(catalog),
  });
  if (checked.catalogPath !== undefined) {
    const catalogFile = readCatalogFile(resolve(dirname(file), checked.catalogPath));
    checked = await check({ ...checked.source, catalogFile });
  }
  if (![...checked.problems, ...checked.warnings].some(({ message }) => message.includes('toolkit')))
    return checked;
  const localToolkits = await shell.invoke('tools.toolkits', {}).catch(() => []);
  return check({ ...checked.source, localToolkits });
}

export function warningLines(file: string, warnings: Problem[]): string[] {
  return warnings.map((warning) =>
    formatProblem(file, { ...warning, message: `warning: ${warning.message}` }),
  );
}

/** Refuses a policy that does not load, and warns on standard error of one that may not do what was meant. */
export async function requirePolicy(
  shell: Shell,
  file: string,
  options: FileOptions = {},
): Promise<PolicySource> {
  const { source, loaded, problems, warnings } = await checkFile(shell, file, options);
  if (!loaded) throw invalidPolicy(file, problems);
  if (!loaded.sound) console.error(visibleLines(warningLines(file, warnings).join('\n')));
  return source;
}

function describeLoaded({ rules, roles, sound }: NonNullable<FileCheck['loaded']>): string {
  const size = `${plural(rules, 'rule')}, ${plural(roles, 'role')}`;
  return sound
    ? `The policy is sound: ${size}.`
    : `The policy loads (${size}), but may not do what you meant. Read the warnings.`;
}

export const addPolicyCommands: AddCommands<LocalShell> = (parent, shell) => {
  const policy = parent.subcommand('policy', 'check a policy file, or try calls against one');
  policy
    .subcommand('check <file>', 'report each mistake with its line')
    .option(...CATALOG_OPTION)
    .withJson()
    .action(async (file: string, options: FileOptions) => {
      const { loaded, problems, warnings } = await checkFile(shell, file, options);
      show(shell, options, { ok: Boolean(loaded), problems, warnings }, () => [
        ...problems.map((problem) => formatProblem(file, problem)),
        ...warningLines(file, warnings),
        ...(loaded ? [describeLoaded(loaded)] : []),
      ]);
      if (!loaded) shell.exitCode = 1;
    });
  policy
    .subcommand('schema', 'print the JSON Schema of a policy, for editors')
    .says(async () => JSON.stringify(await shell.invoke('policy.schema', {}), null, 2));
  policy
    .subcommand(
      'decide <file>',
      'decide the calls on standard input, one JSON object a line, by the role policy alone',
    )
    .option(...CATALOG_OPTION)
    .withJson('print JSON, as it always does')
    .action(async (file: string, options: FileOptions) => {
      const source = await requirePolicy(shell, file, options);
      // Standard input may stay open for long, and the app could not start while this process held its store.
      await shell.close();
      const decide = (asked: z.output<typeof question>): unknown =>
        shell.invoke('policy.decide', { ...asked, policy: source });
      await answerJsonLines(shell, question, decide, { allowed: false });
    });
};
