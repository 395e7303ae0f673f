// The shape of the files in policies/programs/, and of `programs:` in a policy.
import { z } from 'zod';
import { isObject } from '../../json.ts';
import { hasWildcard } from '../../policy/glob.ts';
import { lowerCased, oneOf, policyText } from '../../policy/words.ts';
import { SAFEGUARDS, type Safeguard } from '../kinds.ts';
import { patternsWrittenIn, problemInPattern } from './pattern.ts';
import { problemInSentence } from './sentence.ts';

/**
 * A command that `looks` changes nothing. One that is `everyday` changes nothing that a safeguard is about. One that
 * `changes` is everyday too, unless it is aimed at production or at another machine.
 */
export const CLASSES = ['looks', 'everyday', 'changes', ...SAFEGUARDS] as const;
export type CommandClass = (typeof CLASSES)[number];

export const isSafeguard = (is: CommandClass): is is Safeguard => SAFEGUARDS.some((kind) => kind === is);

const LONGEST_LIST = 5000;

const checkedBy =
  (problemIn: (text: string) => string | undefined) =>
  (text: string, context: z.RefinementCtx): void => {
    const message = problemIn(text);
    if (message) context.addIssue({ code: 'custom', message });
  };

const problemInPatterns = (text: string): string | undefined =>
  patternsWrittenIn(text).map(problemInPattern).find(Boolean);

function problemInOptions(text: string): string | undefined {
  const wrong = text.split(/[\s,]+/).find((name) => !/^--?[^=-][^=]*$/.test(name));
  return wrong === undefined ? undefined : `"${wrong}" is not an option. Write it like -n or --namespace`;
}

/** A list may be one text with commas in it. Each item is checked by itself, so that a mistake is shown on its line. */
function listForms(problemIn: (text: string) => string | undefined) {
  const text = z.string().trim().max(LONGEST_LIST, 'It is too long').superRefine(checkedBy(problemIn));
  return [text, z.array(text)] as const;
}

const listOf = (example: string, problemIn: (text: string) => string | undefined) =>
  z.union(listForms(problemIn), `Write a list such as ${example}`).optional();

const patterns = listOf('[status, volume ls]', problemInPatterns);
const options = listOf('[-n, --namespace]', problemInOptions);

const sentences = z
  .record(z.string(), policyText.superRefine(checkedBy(problemInSentence)).nullable())
  .superRefine((given, context) => {
    for (const written of Object.keys(given)) {
      const message = problemInPatterns(written);
      if (message) context.addIssue({ code: 'custom', message, path: [written] });
    }
  });

const hazards = z
  .union(
    [...listForms(problemInPatterns), sentences],
    'Write a list of commands, or give each its sentence, as in "volume rm: Deletes the volume $1"',
  )
  .optional();

/** Each pattern that a key lists, with its sentence if it has one. */
export function commandsIn(listed: z.output<typeof hazards>): { written: string; sentence?: string }[] {
  const isPlain = typeof listed !== 'object' || Array.isArray(listed);
  const lists = isPlain ? [listed ?? []].flat().map((list) => [list, null] as const) : Object.entries(listed);
  return lists.flatMap(([list, sentence]) =>
    patternsWrittenIn(list).map((written) => ({ written, sentence: sentence ?? undefined })),
  );
}

const entry = z.strictObject({
  /** The options that take a value, which is then no subcommand or operand. */
  options,
  /** The options that take none, where it matters that the next word is an operand. */
  flags: options,
  /** The options whose value is a message or a secret. It is left out of cards and of "always allow this here". */
  messages: options,
  /** It reads options only before its first operand, so `rm notes --help` is no call for help. */
  options_first: z.boolean().optional(),
  /** Completes a sentence that the table does not spell out: "on GitHub". */
  place: policyText.optional(),
  /** The commands that only say what they would do. They replace the general ones. */
  dry_run: patterns,
  /** The commands that are aimed at a local stand-in, and so neither publish nor destroy. */
  local: patterns,
  /** The words after which another command follows. */
  starts: patterns,
  /** The same, for a command that runs in a container or on another machine, and so not on this one's files. */
  starts_inside: patterns,
  /** The subcommands after which a script or module follows, which is judged as a program of that name. */
  script: patterns,
  /** The words after which every operand is a task, which the general rules judge by its name. */
  tasks: patterns,
  looks: patterns,
  everyday: patterns,
  changes: patterns,
  ...(Object.fromEntries(SAFEGUARDS.map((kind) => [kind, hazards])) as Record<Safeguard, typeof hazards>),
  /** What an unlisted command is. The general rules are asked first, unless this is no safeguard. */
  otherwise: oneOf(CLASSES).optional(),
});

/** `shipit: publishes` says the same of every command of that program. */
function spelledOut(value: unknown, context: z.RefinementCtx): unknown {
  if (isObject(value)) return value;
  const is = CLASSES.find((each) => each === lowerCased(value));
  if (is) return { [is]: '...' };
  context.addIssue({
    code: 'custom',
    message: `Write one of ${CLASSES.join(', ')}, or list commands under them, like { publishes: [deploy] }`,
  });
  return z.NEVER;
}

// Editors are told of the short form too.
export const entrySchema = z.preprocess(spelledOut, entry).meta({ type: ['object', 'string'] });
export type ProgramEntry = z.output<typeof entrySchema>;

export const namesIn = (key: string): string[] => key.toLowerCase().match(/[^\s,]+/g) ?? [];

/** Each of these would load, and then match nothing or far more than was meant. */
function problemInEntry(key: string, listed: ProgramEntry): string | undefined {
  const names = namesIn(key);
  if (names.length === 0 || /[/\\]/.test(key)) return "Write the program's name without its folder";
  if (key !== '*' && hasWildcard(key))
    return 'A name takes no wildcard. List the names, with commas between them';
  if (/[^\s,]\s+[^\s,]/.test(key))
    return `Put commas between the names of programs. A subcommand goes below, like ${names[0]}: { publishes: [${names[1]}] }`;
  const repeating = CLASSES.flatMap((is) => commandsIn(listed[is])).find(({ written }) =>
    names.some((name) => written.toLowerCase().startsWith(`${name} `)),
  );
  return repeating && key !== '*' ? `Leave the program's name out of "${repeating.written}"` : undefined;
}

/** `programs:` in a policy. A key holds all of a program's names, and `*` holds the general rules. */
export const programsSchema = z.record(z.string(), entrySchema).superRefine((entries, context) => {
  for (const [key, listed] of Object.entries(entries)) {
    const message = problemInEntry(key, listed);
    if (message) context.addIssue({ code: 'custom', message, path: [key] });
  }
});
