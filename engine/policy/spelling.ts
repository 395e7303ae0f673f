// Names and patterns that load, but cannot match what their author meant. Policies and company specs share these checks.
import type { Path } from '../document.ts';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { closest } from '../text/suggest.ts';
import { clip, visible } from '../text/visible.ts';
import { inputMeantBy, inputsOf, type HostSpelling } from './host-tools.ts';

export interface Finding {
  path: Path;
  message: string;
  suggestion?: string;
  /** It is wrong whatever tools exist, so the policy is refused. Otherwise it is only a warning. */
  certain?: boolean;
}

export type Fault = Omit<Finding, 'path'>;
/** `fault` follows the quoted text in the message. */
export type Check = [test: RegExp, fault: string, suggestion: string];

const ODD_SPACE: Check = [/[^\P{Zs} ]/u, 'holds a no-break space', 'Type an ordinary one.'];
const INVISIBLE: Check = [
  /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]/,
  'holds an invisible character',
  'Type it afresh.',
];
const FULL_WIDTH: Check = [/[＊∗？．＿]/, 'holds a look-alike of *, ?, . or _', 'Type the plain character.'];
const MIXED_SCRIPTS: Check = [
  /[a-z][\p{sc=Cyrl}\p{sc=Grek}]|[\p{sc=Cyrl}\p{sc=Grek}][a-z]/iu,
  'mixes Latin letters with look-alikes from another alphabet',
  'Type it afresh.',
];
const DASH: Check = [/[\u2010-\u2015\u2212]/, 'holds a typographic dash', 'Type - or --.'];
const SPACE_IN_TOOL: Check = [
  /\s/,
  'holds a space, as no tool name does',
  'Give one name, and match its input under input.',
];
const SUM: Check = [
  /^\$?[\d,.]+$/,
  'is a sum, but amount names the input that holds one',
  "Put the sum under the role's limits.",
];

/** What comes along with text that is pasted from a page or a chat. */
export const TYPING_MISTAKES: Check[] = [
  [/^[‘‚“„«`]|[’”»`]$/, 'stands in curly quotes or backticks', "Type straight quotes ('), or none."],
  INVISIBLE,
  FULL_WIDTH,
];
const NAME_MISTAKES: Check[] = [
  [/[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]/, 'holds full-width letters or digits', 'Type plain ones.'],
  [/[‘’‚“”„«»`]/, 'holds a curly quote or a backtick', "Type straight quotes ('), or none."],
  ODD_SPACE,
  INVISIBLE,
  FULL_WIDTH,
  MIXED_SCRIPTS,
  DASH,
  [/^\.|\.$|\.\./, 'has a dot with no name beside it', 'Remove the dot, or put a name or * there.'],
];
const TOOL_MISTAKES: Check[] = [
  [/^\^|\$$|\\|\.\+/, 'is a regular expression', 'Write a name, or a glob with *.'],
  ...NAME_MISTAKES,
  [/[,;|{]|\s(?:or|and)\s/, 'names several tools', 'Write a rule for each, or one glob.'],
  [/[()]/, 'holds brackets', 'Give the name alone, and match its input under input.'],
];
const PATTERN_MISTAKES: Check[] = [
  [
    /^[‘’‚“”„«][^]*[‘’“”»]$|^[‘’‚“”„«]\*|\*[‘’“”»]$/,
    'stands in curly quotes, which count as part of it',
    "Type straight quotes (').",
  ],
  ODD_SPACE,
  INVISIBLE,
];
/** These belong in prose, but in no command that anyone means to match. */
const COMMAND_MISTAKES: Check[] = [
  [/[‘’“”]/, 'holds a curly quote', "Type a straight one (')."],
  DASH,
  FULL_WIDTH,
  MIXED_SCRIPTS,
];
const PATTERN_WARNINGS: Check[] = [
  [
    /^\^|[\w*)]\$$|\\[sdwb.][*+]?(?![a-z])|\\s[*+]|\.\+|^\.\*|\w\.\*\w* |\(\w[\w ]*\|[\w |]+\)/,
    'looks like a regular expression, but is read as a glob',
    'Use * for any text, and a list for choices.',
  ],
  [
    /\* ?[,|] ?\*|\*\|\w[\w ]*\*$|\*, |, \*|\{[^{}"]*,[^{}"]*\}|^\w+\|\w+(?:\|\w+)*$/,
    'looks like several choices, but is read as one pattern',
    'Write them as a list.',
  ],
  [
    /^(?:[<>]=?|!=) ?\$?\d/,
    'is not a comparison: it matches only that very text',
    'To cap a sum, use amount and limits.',
  ],
  [
    /^![\w*]/,
    'does not mean "not": it matches text that starts with !',
    'Put a rule for the exception first.',
  ],
  [/^\s|\s$/, 'starts or ends with a space or a line break, which must then match too', 'Remove it.'],
  [/^(['"`]).*\1$/s, 'has a second pair of quotes, which count as part of it', 'Remove one pair.'],
  [/[＊∗]/, 'holds a look-alike of *', 'Type the plain character.'],
];
const COMMAND_WARNINGS: Check[] = [
  [/ {2}/, 'holds two spaces in a row, which must then match too', 'Type one.'],
  [/[a-z]\.\*$|^\/.* .*\/$/, 'looks like a regular expression, but is read as a glob', 'Use * for any text.'],
];
/** A ship's pattern that matches, but so little that most of what it is meant for would run unasked. */
const TOO_NARROW: Record<'command' | 'path', Check[]> = {
  command: [
    [/^[^*?[]*$/, 'matches only that very command, with nothing before or after it', 'Put * around it.'],
  ],
  path: [
    [/[/\\]$/, 'matches the folder, but no file in it', 'End it with *.'],
    [
      /^(?![*/\\]|[a-z]:)/i,
      'matches only a path that is spelt this way, and agents also give full paths',
      'Start it with *.',
    ],
  ],
};
const COMPARISONS = /^\$?(?:[gl]te?|ne|eq|min|max|not|in|contains|matches|regex|glob|pattern|starts_?with)$/i;

export const warning = (message: string, suggestion?: string): Fault => ({ message, suggestion });
export const mistake = (message: string, suggestion?: string): Fault => ({
  message,
  suggestion,
  certain: true,
});
export const at = (path: Path, fault: Fault | undefined): Finding[] => (fault ? [{ path, ...fault }] : []);

export const quoted = (text: string): string => `"${visible(clip(text, 80))}"`;

/** The first check that `text` fails. One of `mistakes` is certain, and one of `warnings` is not. */
export function firstFault(text: string, mistakes: Check[], warnings: Check[] = []): Fault | undefined {
  const check = [...mistakes, ...warnings].find(([test]) => test.test(text));
  if (!check) return undefined;
  const [, fault, suggestion] = check;
  return { message: `${quoted(text)} ${fault}.`, suggestion, certain: mistakes.includes(check) };
}

/** Recognises a permission that was pasted from a host's own settings. */
function pastedPermissions(hosts: readonly HostSpelling[]): Check[] {
  const advice =
    "Name the tool and match its input apart, as in tool: terminal, input: { command: '*git push*' }.";
  return hosts.flatMap(({ title, permissionSyntax }) =>
    permissionSyntax ? [[permissionSyntax, `is written as one of ${title}'s permissions`, advice]] : [],
  );
}

/** Recognises a command's pattern that was copied from inside such a permission. */
function pastedPatterns(hosts: readonly HostSpelling[]): Check[] {
  return hosts
    .filter(({ permissionSyntax }) => permissionSyntax)
    .map(({ title }) => [
      /:\*$/,
      `ends in ${title}'s :*, but here the colon must match too`,
      'End it with * alone.',
    ]);
}

/** For a toolkit, a profile or an input's path. */
export const nameFault = (name: string): Fault | undefined => firstFault(name, NAME_MISTAKES);

export function toolFault(tool: string, hosts: readonly HostSpelling[]): Fault | undefined {
  for (const { title, toolNames } of hosts) {
    const translated = toolNames.get(tool);
    if (!translated) continue;
    const message = `${title}'s ${tool} is judged as ${translated}, so no call has this name.`;
    return mistake(message, `Write "${translated}".`);
  }
  return firstFault(tool, [...pastedPermissions(hosts), ...TOOL_MISTAKES], [SPACE_IN_TOOL]);
}

export const amountFault = (path: string): Fault | undefined => firstFault(path, NAME_MISTAKES, [SUM]);

function keyFault(key: string, expected: Json, tool: string | undefined): Fault | undefined {
  if (expected === null && /:\S/.test(key))
    return mistake(`${quoted(key)} is read as one key.`, 'Put a space after the colon.');
  const inputs = tool === undefined ? undefined : inputsOf(tool);
  const [name = '', ...rest] = key.toLowerCase().replaceAll('-', '_').split('.');
  const fault = nameFault(key);
  if (fault || !inputs) return fault;
  if (expected === null && key === inputs[0])
    return warning(`${key} is blank, which matches only a call that has none.`, "Write '*' for any.");
  if (inputs.includes(name)) return undefined;
  const meant =
    inputMeantBy(name, inputs) ??
    inputs.find((input) => input === rest.at(-1)) ??
    (name.length > 3 ? closest(name, inputs) : undefined);
  return meant
    ? mistake(`${tool} has no input ${quoted(key)}.`, `Did you mean "${meant}"?`)
    : warning(`${tool} is not known to have an input ${quoted(key)}.`, `It has ${inputs.join(', ')}.`);
}

const looksLikeCondition = ([name, value]: [string, Json]): boolean =>
  COMPARISONS.test(name) || (typeof value === 'string' && value.includes('*'));

function patternFault(key: string, pattern: Json, hosts: readonly HostSpelling[]): Fault | undefined {
  if (isObject(pattern) && Object.entries(pattern).some(looksLikeCondition)) {
    return {
      message: `${key} must equal this set of keys and values exactly: it is not a condition.`,
      suggestion: `Give a pattern, or a dotted path such as ${key}.name.`,
    };
  }
  if (typeof pattern !== 'string') return undefined;
  const mistakes = [...pastedPermissions(hosts), ...PATTERN_MISTAKES];
  if (key !== 'command') return firstFault(pattern, mistakes, PATTERN_WARNINGS);
  const warnings = [...PATTERN_WARNINGS, ...pastedPatterns(hosts), ...COMMAND_WARNINGS];
  return firstFault(pattern, [...mistakes, ...COMMAND_MISTAKES], warnings);
}

/** `tool` is the tool whose input they match, where there is just one. */
export function* matcherFindings(
  matchers: JsonObject,
  path: Path,
  hosts: readonly HostSpelling[],
  tool?: string,
): Generator<Finding> {
  for (const [key, expected] of Object.entries(matchers)) {
    yield* at([...path, key], keyFault(key, expected, tool));
    if (Array.isArray(expected) && expected.length === 0)
      yield { path: [...path, key], message: `${key} is an empty list, which matches nothing.` };
    for (const [index, pattern] of [expected].flat().entries())
      yield* at([...path, key, index], patternFault(key, pattern, hosts));
  }
}

const BLANK_AMOUNT = warning(
  'amount is blank, so no limit counts these calls.',
  'Name the input that holds the sum.',
);
const BLANK_INPUT = warning('input is blank, so this rule matches every call of the tool.');

interface WrittenRule {
  tool: string;
  verb?: string;
  toolkit?: string | null;
  input?: JsonObject | null;
  amount?: string | null;
}

export function* ruleFindings(
  { tool, verb, toolkit, input, amount }: WrittenRule,
  path: Path,
  hosts: readonly HostSpelling[],
): Generator<Finding> {
  yield* at([...path, 'tool'], toolFault(tool, hosts));
  if (toolkit) yield* at([...path, 'toolkit'], nameFault(toolkit));
  if (amount) yield* at([...path, 'amount'], amountFault(amount));
  if (amount === null) yield* at([...path, 'amount'], BLANK_AMOUNT);
  if (input === null) yield* at([...path, 'input'], BLANK_INPUT);
  const inMatchers = [...matcherFindings(input ?? {}, [...path, 'input'], hosts, tool)];
  yield* inMatchers;
  if (verb !== 'ship' || inMatchers.length > 0) return;
  const key = inputsOf(tool)?.[0] === 'path' ? 'path' : 'command';
  for (const [index, pattern] of [input?.[key]].flat().entries()) {
    if (typeof pattern === 'string' && pattern !== '!')
      yield* at([...path, 'input', key, index], firstFault(pattern, [], TOO_NARROW[key]));
  }
}
