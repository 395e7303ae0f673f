// The programs that can use their own sign-in in a confined command, and with which arguments.
import { parse } from 'yaml';
import { z } from 'zod';
import { optionTable, readArguments } from '../effects/options.ts';
import { readWords, type CommandWords } from '../safeguards/programs/command-words.ts';
import { compilePattern, firstMatch, patternsWrittenIn } from '../safeguards/programs/pattern.ts';

/** Those that can also publish in the sandbox. The others only read there, so what a card approves of them runs outside. */
export const hasSignIn = (program: string): boolean => /^(?:git|gh|glab)$/.test(program);

const text = z.string().default('');
const names = text.transform((list) => list.split(/\s+/).filter(Boolean));
const patterns = text.transform((list) => (list ? patternsWrittenIn(list).map(compilePattern) : []));
const paths = z.array(z.string()).default([]);

/** The top of policies/sign-ins.yaml explains each key. */
const signInSchema = z.strictObject({
  files: paths,
  written: paths,
  variables: names,
  settable: names,
  hosts: names,
  hosts_in: text.transform((source) => (source ? new RegExp(source, 'gm') : undefined)),
  only: patterns,
  leading: text.transform(optionTable),
  never: patterns,
  never_with: names,
  reads_input: patterns,
});

export type SignIn = z.output<typeof signInSchema>;

export const readSignIns = (yaml: string): Map<string, SignIn> =>
  new Map(Object.entries(z.record(z.string(), signInSchema).parse(parse(yaml))));

/** The absolute paths that a row's `files` stand for. A variable may hold several, as KUBECONFIG does. */
export function pathsOf(written: string[], home: string, variables: Record<string, string>): string[] {
  return written.flatMap((path) => {
    const [, start = '', rest = ''] = /^(~|\$\w+)?(.*)$/.exec(path) ?? [];
    const folders = start === '~' ? [home] : start ? (variables[start.slice(1)]?.split(':') ?? []) : [''];
    return folders.flatMap((folder) => (folder.startsWith('/') || !start ? folder + rest : []));
  });
}

const NO_OPTIONS = { options: new Set<string>(), flags: new Set<string>(), options_first: false };

/** Only the words before the first unlisted option, so that no option's value can pass for a command. */
function leadingWords({ leading }: SignIn, args: string[]): CommandWords | undefined {
  const { operands, understood } = readArguments(args, leading, true);
  const end = operands.findIndex((word) => word.startsWith('-'));
  const { words } = readWords(end < 0 ? operands : operands.slice(0, end), undefined, NO_OPTIONS);
  const { options } = readWords(args, undefined, NO_OPTIONS);
  return understood ? { program: '', args, words, options } : undefined;
}

function matches(key: 'only' | 'never' | 'reads_input', signIn: SignIn, args: string[]): boolean {
  const command = leadingWords(signIn, args);
  return command !== undefined && firstMatch(signIn[key], command) !== undefined;
}

/** Any other command runs in the job's own sandbox, with no sign-in. */
export const usesSignIn = (signIn: SignIn, args: string[]): boolean =>
  args.length > 0 && !args.slice(0, 3).includes('--help') && matches('only', signIn, args);

/** Some programs take the start of a long option for the whole, and most let short ones be joined. */
function hasOption(args: string[], option: string): boolean {
  if (!option.startsWith('--')) return args.some((word) => new RegExp(`^-[AawRiqf]*${option[1]}`).test(word));
  const given = args.map((word) => word.split('=', 1)[0] ?? '');
  return given.some((name) => name === option || (name.length > 3 && option.startsWith(name)));
}

/** The jq inside gh can read the environment, which may hold the token. */
const JQ_ENVIRONMENT = /(?<![.\w])env\b|\$\s*ENV\b|^-\w*qenv\b/;
const JQ_OPTION = /^(?:--jq|-[a-z]*q)/i;

/** Whether the command could print its sign-in, or send it elsewhere. */
export function exposesSignIn(signIn: SignIn, args: string[]): boolean {
  const showsToken = args[0] === 'auth' && args.some((word) => /^-[a-z]*t/.test(word));
  const filters = args.filter((word, at) => JQ_OPTION.test(word) || JQ_OPTION.test(args[at - 1] ?? ''));
  return (
    showsToken ||
    filters.some((filter) => JQ_ENVIRONMENT.test(filter)) ||
    matches('never', signIn, args) ||
    signIn.never_with.some((option) => hasOption(args, option))
  );
}

/** Input is relayed only when it will be read, or a call inside `while read` would swallow the loop's lines. */
export const readsInput = (signIn: SignIn, args: string[]): boolean =>
  args.some((word) => /(?:^|^-\w|[=@])-$/.test(word)) || matches('reads_input', signIn, args);

const LONGEST_PATH = 4096;

/** Every part of an argument that a program might take for a path: `-Fnotes.md`, `body=@notes.md`, `file://notes.md`. */
export function pathsNamedIn(word: string): string[] {
  const starts = [...word.matchAll(/^|[=@,]|fileb?:\/\//g)].map(({ 0: mark, index }) => index + mark.length);
  const letters = /^-[a-z]+/i.exec(word)?.[0].length ?? 0;
  for (let at = 2; at <= letters; at++) starts.push(at);
  const ends = starts.map((start) => word.slice(start, start + LONGEST_PATH));
  return [
    ...new Set(ends.flatMap((end) => [end, end.split('#', 1)[0] ?? '', end.split(',', 1)[0] ?? ''])),
  ].filter(Boolean);
}
