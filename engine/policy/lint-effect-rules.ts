// Finds effect rules that contradict themselves, or can never match. A form shows these too, so they name no YAML path.
import type { Path } from '../document.ts';
import { FILE_PROGRAMS } from '../effects/programs/files.ts';
import { TEXT_PROGRAMS } from '../effects/programs/text.ts';
import { SAFEGUARDS } from '../safeguards/kinds.ts';
import { UNKNOWN_PART } from '../safeguards/plain-effect.ts';
import { wordsOfPattern } from '../safeguards/program-pattern.ts';
import { PATH_USES, type EffectRuleEntry, type RuleTopic } from '../safeguards/rule-schema.ts';
import { closest } from '../text/suggest.ts';
import { compileGlob } from './glob.ts';
import type { PolicyFile } from './schema.ts';
import { at, firstFault, mistake, quoted, TYPING_MISTAKES, warning } from './spelling.ts';
import type { Check, Fault, Finding } from './spelling.ts';

const ANSWERS = ['deny', 'card', 'ask', 'allow'] as const;

/** Each sort of effect, with the topics that are about it and the conditions that narrow it. */
const SORTS = [
  { noun: 'files', topics: PATH_USES, conditions: ['path', 'inside', 'outside'] },
  { noun: 'requests', topics: ['request'], conditions: ['host', 'method'] },
  { noun: 'programs', topics: ['run'], conditions: ['program'] },
] as const;

/** `SEND` is what the analysis calls data that leaves by another way than HTTP. */
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'CONNECT', 'TRACE', 'SEND'];
const WORDS_FOR_PROJECT = ['repo', 'repository', 'this repo', 'the project', 'workspace', 'cwd', 'here'];

const VARIABLE: Check = [/^(?:\$\{?\w|%\w+%)/, 'starts with a variable', 'Write ~ for the home folder.'];
const SEVERAL: Check = [/,\s|\{.*,.*\}|\s(?:or|and)\s/, 'names several, but is read as one', 'Give a list.'];
const REGULAR_EXPRESSION: Check = [/^\^|\$$|\.\+/, 'is a regular expression', 'Use * for any text.'];

const PATH_MISTAKES: Check[] = [
  ...TYPING_MISTAKES,
  VARIABLE,
  REGULAR_EXPRESSION,
  [/^!/, 'does not mean "not"', 'Name the paths that the rule is about, or use outside.'],
];
const FOLDER_MISTAKES: Check[] = [
  ...TYPING_MISTAKES,
  VARIABLE,
  [/\*/, 'holds a wildcard, but must name one folder', 'Leave it out: all under the folder counts.'],
];
const NOT_WHOLE: Check = [/^(?![~/\\]|[a-z]:)/i, 'is not a whole path', 'Write it like ~/code/shop.'];
const HOST_MISTAKES: Check[] = [
  ...TYPING_MISTAKES,
  [/[\s,|{]/, 'is not one host', 'Give a list, or a rule for each.'],
  [
    /^(?:[\w+.-]+:\/\/)?[^/]*[^/:]\/./,
    'holds a path, but a rule can only name a host',
    'Leave the path out.',
  ],
  [/@/, 'holds a user name', 'Give the host alone.'],
  [/^\./, 'starts with a dot', 'Leave it out: the hosts under a name count too.'],
  REGULAR_EXPRESSION,
];
const PROGRAM_MISTAKES: Check[] = [
  ...TYPING_MISTAKES,
  [
    /^\w+\(/,
    'is written like a call of a tool',
    'Give the program and its subcommand alone, such as git push.',
  ],
  [/[|;&<>]/, 'is more than one program', 'Give a list, or a rule for each.'],
  [/^\S*[/\\]/, 'names a folder, but a program is known by its name alone', 'Leave the folder out.'],
  [
    /(?:^|\s)-/,
    'holds an option, but a rule names only a program and its subcommand',
    'Leave the option out. The safeguards tell dangerous options from harmless ones.',
  ],
  [/^(?:\S+\s+){5}[^\s*]/, 'has too many words', 'Give the program and up to four words of its subcommand.'],
  SEVERAL,
  REGULAR_EXPRESSION,
];

const isSafeguard = (topic: RuleTopic): boolean => SAFEGUARDS.some((kind) => kind === topic);

function answerFault(rule: EffectRuleEntry): Fault | undefined {
  const given = ANSWERS.filter((answer) => rule[answer]);
  if (given.length === 0)
    return mistake('This rule does not say what to do.', 'Add deny, card or allow, as in deny: read.');
  if (given.length > 1)
    return mistake(`This rule has both ${given[0]} and ${given[1]}.`, 'Write a rule for each.');
  return undefined;
}

/** A condition that is left blank would silently widen the rule. */
function blankFault(rule: EffectRuleEntry): Fault | undefined {
  const blank = (['inside', 'outside', 'in', 'only'] as const).find((key) => rule[key] === null);
  return blank && mistake(`${blank} is blank.`, 'YAML reads a bare ~ as nothing, so write "~" in quotes.');
}

function conditionFault(rule: EffectRuleEntry): Fault | undefined {
  const topics = ANSWERS.flatMap((answer) => rule[answer] ?? []);
  const [sort, other] = SORTS.filter(({ conditions }) => conditions.some((key) => rule[key]));
  if (sort && other)
    return mistake(
      `This rule is about both ${sort.noun} and ${other.noun}, which nothing is.`,
      'Write a rule for each.',
    );
  const misfit =
    sort && topics.find((topic) => !isSafeguard(topic) && !sort.topics.some((own) => own === topic));
  if (sort && misfit) {
    const condition = sort.conditions.find((key) => rule[key]);
    const advice = `Use it with ${sort.topics.join(', ')} or a safeguard.`;
    return mistake(`${condition} is about ${sort.noun}, so it never fits ${misfit}.`, advice);
  }
  if (rule.only && !topics.every(isSafeguard))
    return mistake('only narrows a safeguard, and this rule is about more.', 'Use path, host or program.');
  if (rule.inside && rule.inside === rule.outside)
    return mistake(`Nothing is both inside and outside ${quoted(rule.inside)}.`, 'Keep one of the two.');
  if (rule.keep_safeguards && (!rule.allow || topics.some(isSafeguard)))
    return mistake(
      'keep_safeguards is only for a rule that allows files, requests or programs.',
      'Remove it.',
    );
  if (rule.allow && !(sort ?? rule.only ?? rule.in ?? rule.keep_safeguards)) {
    const advice = 'Say what it allows. To turn a safeguard off, set it to allow.';
    return mistake('This rule allows with no condition, so it lifts safeguards everywhere.', advice);
  }
  if (rule.allow && rule.only?.includes(UNKNOWN_PART))
    return mistake(
      `${quoted(rule.only)} has a part that is not known, which no rule can allow.`,
      'Remove the rule.',
    );
  return undefined;
}

function methodFault(method: string): Fault | undefined {
  if (METHODS.includes(method.toUpperCase())) return undefined;
  const message = `${quoted(method)} is not a method of a request.`;
  if (!/^[a-z-]+$/i.test(method))
    return mistake(message, 'Give a list such as [POST, PUT], or none for any.');
  const meant = closest(method, METHODS, 2);
  // A server may have methods of its own, as WebDAV does.
  return meant
    ? mistake(message, `Did you mean "${meant}"?`)
    : warning(message, 'The usual ones are GET and POST.');
}

function areaFault(area: string): Fault | undefined {
  const name = area.toLowerCase();
  const meansProject = WORDS_FOR_PROJECT.includes(name) || closest(name, ['project'], 2);
  if (name === 'project' || !meansProject) return firstFault(area, FOLDER_MISTAKES);
  return mistake(
    `${quoted(area)} is read as the name of a folder.`,
    `Write project, or ./${area} for that folder.`,
  );
}

function operandFault(pattern: string): Fault | undefined {
  const [name, ...words] = wordsOfPattern(pattern);
  const hasNoSubcommands =
    FILE_PROGRAMS.has(name) || TEXT_PROGRAMS.has(name) || ['curl', 'wget'].includes(name);
  const operand = words.find((word) => hasNoSubcommands || /^[~/]|:\/\//.test(word));
  if (operand === undefined) return undefined;
  const advice = 'For a file or an address, write a rule with path or host.';
  return warning(`${quoted(operand)} is not a subcommand of ${quoted(name)}.`, advice);
}

const TEXT_FAULTS = {
  path: (pattern: string) => firstFault(pattern, PATH_MISTAKES, [SEVERAL]),
  inside: areaFault,
  outside: areaFault,
  in: (folder: string) => firstFault(folder, [VARIABLE, NOT_WHOLE]),
  host: (host: string) => firstFault(host, HOST_MISTAKES),
  method: methodFault,
  program: (program: string) => firstFault(program, PROGRAM_MISTAKES) ?? operandFault(program),
};

function* lintRule(rule: EffectRuleEntry, path: Path): Generator<Finding> {
  yield* at(path, answerFault(rule) ?? blankFault(rule) ?? conditionFault(rule));
  for (const key of Object.keys(TEXT_FAULTS) as (keyof typeof TEXT_FAULTS)[]) {
    for (const [index, text] of [rule[key] ?? []].flat().entries())
      yield* at([...path, key, index], TEXT_FAULTS[key](text));
  }
}

/** Warns of a rule that would loosen a safeguard which is `deny` for every role that the rule holds for. */
function deniedSafeguardFault(rule: EffectRuleEntry, file: PolicyFile, roles: string[]): Fault | undefined {
  const isDenied = (kind: (typeof SAFEGUARDS)[number]): boolean =>
    roles.every((role) => (file.roles?.[role]?.safeguards?.[kind] ?? file.safeguards?.[kind]) === 'deny');
  const loosened = rule.allow ?? rule.card ?? rule.ask ?? [];
  const denied = SAFEGUARDS.find((kind) => loosened.includes(kind) && isDenied(kind));
  return denied && warning(`The safeguard ${denied} is deny, which no rule lifts.`, 'Set it to card.');
}

/** Whether `wide` plainly takes in all that `narrow` names. A whole path is taken to lie outside the project. */
function takesIn(wide: EffectRuleEntry, narrow: EffectRuleEntry): boolean {
  const areas = narrow.path ?? [narrow.inside ?? ''];
  const isOutside = wide.outside?.toLowerCase() === 'project' && areas.every((area) => /^[~/]/.test(area));
  if (wide.outside && !isOutside) return false;
  if ((['inside', 'only', 'in'] as const).some((key) => wide[key] && wide[key] !== narrow[key])) return false;
  return (['path', 'host', 'method', 'program'] as const).every((key) => {
    const globs = wide[key]?.flatMap((pattern) => [pattern, `${pattern} *`]).map(compileGlob);
    return !globs || narrow[key]?.every((text) => globs.some((matches) => matches(text)));
  });
}

/** Warns of an `allow` that was meant as an exception to a rule which wins over it. `rules` are in the order in which they are tried. */
function exceptionFault(rule: EffectRuleEntry, rules: EffectRuleEntry[]): Fault | undefined {
  const wins = (other: EffectRuleEntry, topics: RuleTopic[] | undefined): boolean =>
    topics !== undefined &&
    rule.allow?.some((topic) => topics.includes(topic)) === true &&
    takesIn(other, rule);
  if (rules.some((other) => wins(other, other.deny)))
    return warning('A rule that denies wins over this exception.', 'Narrow that rule, or make it a card.');
  const isHidden = rules.slice(0, rules.indexOf(rule)).some((other) => wins(other, other.card ?? other.ask));
  return isHidden
    ? warning('An earlier rule asks about this first.', 'Move the exception above it.')
    : undefined;
}

export function* lintEffectRules(file: PolicyFile): Generator<Finding> {
  const roles = Object.keys(file.roles ?? {});
  const lists = [
    { path: [], rules: file.effect_rules, roles: roles.length > 0 ? roles : [''] },
    ...roles.map((role) => ({
      path: ['roles', role],
      rules: file.roles?.[role]?.effect_rules,
      roles: [role],
    })),
  ];
  for (const list of lists) {
    for (const [index, rule] of (list.rules ?? []).entries()) {
      const path = [...list.path, 'effect_rules', index];
      yield* lintRule(rule, path);
      const everyones = list.rules === file.effect_rules ? [] : (file.effect_rules ?? []);
      const others = [...(list.rules ?? []), ...everyones];
      yield* at(path, deniedSafeguardFault(rule, file, list.roles) ?? exceptionFault(rule, others));
    }
  }
}
