import { dirname, resolve } from 'node:path';
import type { z } from 'zod';
import { parseObject, type JsonObject } from '../../protocol/call.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import { invalidPolicy, question, type FileCheck, type PolicySource } from '../../protocol/policy.ts';
import type { Upgraded } from '../../protocol/safeguards.ts';
import { formatProblem, plural, visibleLines, type Problem } from '../../protocol/text.ts';
import { readTextFile } from '../../system/files.ts';
import { answerJsonLines } from './json-lines.ts';
import { explanationLines } from './policy-explain.ts';
import { indented, settingLines, show, type AddCommands, type LocalShell, type Shell } from './shell.ts';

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

function describeLoaded({ rules, effectRules, roles, sound }: NonNullable<FileCheck['loaded']>): string {
  const aboutEffects = effectRules > 0 ? [plural(effectRules, 'effect rule')] : [];
  const size = [plural(rules, 'rule'), ...aboutEffects, plural(roles, 'role')].join(', ');
  return sound
    ? `The policy is sound: ${size}.`
    : `The policy loads (${size}), but may not do what you meant. Read the warnings.`;
}

const QUOTE_IT = "Put the command in quotes, as in: policy explain 'git push'";

interface ExplainOptions extends FileOptions {
  tool?: string;
  role?: string;
  profile?: string;
  cwd?: string;
  policy?: string;
}

function inputIn([text = '', ...more]: string[], tool: string | undefined): JsonObject {
  // The shell has taken the quotes off separate words, so joining them could give another command.
  if (more.length > 0) throw new Refusal('usage', QUOTE_IT);
  if (text.trim() === '') throw new Refusal('usage', 'The command is empty.');
  const input = tool === undefined ? { command: text } : parseObject(text);
  if (!input) throw new Refusal('usage', `With --tool, give its input as JSON, such as '{"path": ".env"}'.`);
  return input;
}

async function explain(shell: Shell, words: string[], options: ExplainOptions): Promise<void> {
  const { tool, role, profile, cwd = '.', policy: file } = options;
  if (role !== undefined && profile !== undefined)
    throw new Refusal('usage', 'Give --role or --profile, not both.');
  if (options.catalog !== undefined && file === undefined)
    throw new Refusal('usage', '--catalog only goes with --policy.');
  const explanation = await shell.invoke('policy.explain', {
    tool,
    role,
    profile,
    input: inputIn(words, tool),
    cwd: cwd.startsWith('~') ? cwd : resolve(shell.cwd, cwd),
    policy: file === undefined ? undefined : await requirePolicy(shell, file, options),
  });
  show(shell, options, explanation, () => explanationLines(explanation, file));
}

function describeUpgrade({ changed, view }: Upgraded): string[] {
  const globs =
    'The rule shell-publishes also asks about text that only mentions a command. --drop-globs removes it.';
  return [
    changed ? 'The policy is upgraded.' : 'Every safeguard is set already.',
    ...indented(settingLines(view.everyone.inEffect)),
    ...(view.hasOldGlobs ? [globs] : []),
  ];
}

export const addPolicyCommands: AddCommands<LocalShell> = (parent, shell) => {
  const policy = parent.subcommand(
    'policy',
    'explain a command, turn on the safeguards, or check a policy file',
  );
  policy
    .subcommand(
      'explain <command...>',
      'show what a command would do, the verdict and the rule, and run nothing',
    )
    .showHelpAfterError(QUOTE_IT)
    .option('--role <name>', "judge it as this role's call")
    .option('--profile <name>', "judge it as this profile's call")
    .option('--cwd <folder>', 'where it would run; the current folder by default')
    .option('--tool <name>', 'explain a call of this tool, whose JSON input stands in place of the command')
    .option('--policy <file>', 'judge it by this file, and not by the policy in force')
    .option(...CATALOG_OPTION)
    .withJson()
    .action((words: string[], options: ExplainOptions) => explain(shell, words, options));
  policy
    .subcommand('upgrade', 'ask the founder, on a card, to turn on every safeguard that is not set')
    .option(
      '--drop-globs',
      "also remove the first starter policy's rule shell-publishes, unless you added to it",
    )
    .shows(
      ({ dropGlobs }: { dropGlobs?: boolean }) => shell.invoke('safeguards.upgrade', { dropGlobs }),
      describeUpgrade,
    );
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
      'decide the calls on standard input, one JSON object a line, by the policy alone',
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
