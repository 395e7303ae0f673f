// The three kinds of command rule: `words --flags`, `$ exact arguments` and `=exact command`.
import { isGitLook, isGitOverview, usualGitFlag } from '../effects/programs/git.ts';
import { INTERPRETER_PROGRAMS } from '../effects/programs/interpreters.ts';
import { sha256 } from '../hashes.ts';
import { quote, splitWords } from '../text/words.ts';
import { isSameWord, spelledAsIn } from './concealed.ts';
import { OPTIONS_SLOT, withOptionsSlot } from './display-options.ts';
import type { CommandFootprint, CallFootprint } from './footprint.ts';
import { GIT_HISTORY } from './forms/git.ts';
import { placeOf, type PathBase } from './path-rules.ts';
import { slotMatcher, withDateSlots, type Matcher } from './patterns.ts';

type ByOptions = Extract<CommandFootprint, { by: 'options' }>;
export type ByArguments = Extract<CommandFootprint, { by: 'arguments' }>;

/** Variables that decide which code a program loads, or where it connects. A bare `NAME=` never allows one. */
export const STEERING_VARIABLE =
  /^(?:PATH|HOME|IFS|ENV|CDPATH|SHELL\w*|BASH\w*|LD_\w+|DYLD_\w+|GIT_\w+|PYTHON\w+|NODE_(?:OPTIONS|PATH)|PERL\w+|RUBY\w+|NPM_\w+|XDG_\w+|CURL_\w+|WGETRC|RIPGREP_\w+|\w*PAGER|EDITOR|VISUAL|\w+_PROXY)=/i;

/** Git options that only show less. */
const NARROWS_HISTORY = /^(?:-n|--since|--until|--no-merges)$/;

/** Extends a job's git rules to every git command that shows only names, counts and commit messages. */
export const GIT_OVERVIEW = 'git <overview>';

/** A word with its quotes still on, which is how a `$` rule and a footprint hold it. */
const QUOTED_WORD = /\s*((?:[^\s'"\\]|\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*")+)\s*/gy;

interface OptionRule {
  words: string[];
  anyWords: boolean;
  /** Options and variables. */
  flags: string[];
}

export function readOptionRule(text: string): OptionRule {
  const tokens = splitWords(text) ?? [];
  const program = tokens.findIndex((token) => !/^\w+=/.test(token));
  const isFlag = (token: string, index: number): boolean => index < program || /^-./.test(token);
  const words = tokens.filter((token, index) => !isFlag(token, index));
  const anyWords = words.at(-1) === '*';
  const flags = tokens.filter(isFlag);
  const synonyms = words[0] === 'git' ? flags.map((flag) => usualGitFlag(words[1], flag)) : [];
  return { words: anyWords ? words.slice(0, -1) : words, anyWords, flags: [...flags, ...synonyms] };
}

export function optionRuleText({ words, flags }: Pick<ByOptions, 'words' | 'flags'>): string {
  const isVariable = (flag: string): boolean => !flag.startsWith('-');
  return [...flags.filter(isVariable), ...words, ...flags.filter((flag) => !isVariable(flag))]
    .map(quote)
    .join(' ');
}

function startingIn(folders: string[], base: PathBase): string {
  const places = folders.map((folder) => placeOf(folder, base));
  return places.every((place) => place === '.') ? '' : `cd ${places.sort().map(quote).join(' or ')} && `;
}

export function argumentRuleText({ variables, words, folder }: ByArguments, base: PathBase): string {
  return `$ ${startingIn([folder], base)}${[...variables, ...words].join(' ')}`;
}

export function formRuleText(command: ByArguments, form: string, base: PathBase): string {
  return argumentRuleText({ ...command, words: [form] }, base);
}

export const unquoted = (word: string): string => splitWords(word)?.[0] ?? word;

const TAKES_HOSTS =
  /(?:^|\/)(?:ssh|scp|sftp|rsync|nc|ncat|telnet|ping6?|dig|host|nslookup|traceroute|mtr|nmap|openssl)$/;

/** The rule to learn for a command. Where a number may be part of a host or a port, only dates get `slots`. */
export function slottedRuleText(
  command: ByArguments,
  base: PathBase,
  slots: (text: string) => string,
): string {
  return (TAKES_HOSTS.test(command.words[0] ?? '') ? withDateSlots : slots)(usualRuleText(command, base));
}

/** The rule for a command however it is spelled. */
export function usualRuleText(command: ByArguments, base: PathBase): string {
  return argumentRuleText({ ...command, words: command.usual ?? command.words }, base);
}

export function exactRuleText(
  { text, digest, folders }: NonNullable<CallFootprint['exact']>,
  base: PathBase,
): string {
  return `=${startingIn(folders, base)}${text ?? `sha256:${digest}`}`;
}

function allowsFlag({ flags }: OptionRule, flag: string): boolean {
  if (flags.some((listed) => isSameWord(listed, flag))) return true;
  const [name = ''] = flag.split('=');
  if (flag.startsWith('-')) return flags.includes(name) || flags.includes('-*');
  return flags.includes(`${name}=`) && !STEERING_VARIABLE.test(flag);
}

function startsAs({ words }: OptionRule, given: string[]): boolean {
  return words.length > 0 && words.every((word, index) => isSameWord(word, given[index] ?? ''));
}

export const isInterpreter = (program: string): boolean =>
  INTERPRETER_PROGRAMS.has(program.replace(/(?<=[a-z])[\d.]+$/, ''));

/**
 * Reads an option rule as the Mandate plugin did, for a program whose options are unknown. The plugin left the values
 * of options out of its rules, so any word may follow an option. An interpreter's script has to be in the rule, and
 * so does every other operand except a number that the command only looks up, such as an issue's.
 */
function allowsLoosely(rule: OptionRule, command: ByArguments): boolean {
  const argv = command.words.map(unquoted);
  const variables = command.variables.map(unquoted);
  if (!startsAs(rule, argv) || !variables.every((variable) => allowsFlag(rule, variable))) return false;
  const rest = argv.slice(rule.words.length);
  const runsTests = rest[0] === '-m' && /^(?:unittest|pytest)$/.test(rest[1] ?? '');
  const choosesCode = isInterpreter(argv[0] ?? '') && rule.words.length === 1;
  return rest.every((word, index) => {
    if (/^-./.test(word)) {
      const letters = /^-[a-z]+$/i.test(word) ? [...word.slice(1)] : [];
      const allowsEach = letters.length > 0 && letters.every((letter) => allowsFlag(rule, `-${letter}`));
      return allowsFlag(rule, word) || allowsEach;
    }
    if (/^\d+$/.test(word) && command.usual?.includes('<n>')) return true;
    return rule.anyWords || runsTests || (!choosesCode && /^-[^=]+$/.test(rest[index - 1] ?? ''));
  });
}

/** An exact rule as it is written, and as it is for a call whose text may not be kept. */
function exactForms(rule: string): string[] {
  const [, start, command] = /^=(cd .+? && )(.+)$/s.exec(rule) ?? [];
  const hashed = `=sha256:${sha256(rule.slice(1))}`;
  return command ? [rule, hashed, `=${start}sha256:${sha256(command)}`] : [rule, hashed];
}

export class CommandRules {
  private readonly exact = new Set<string>();
  private readonly byArguments: { matches: Matcher; words: string[] }[] = [];
  private readonly byOptions: OptionRule[] = [];
  private readonly base: PathBase;
  private readonly allowsGitOverview: boolean;
  private readonly allowsGitHistory: boolean;
  private readonly hasOptionsSlot: boolean;

  constructor(texts: string[], base: PathBase) {
    this.base = base;
    for (const text of texts) {
      if (text.startsWith('=')) for (const form of exactForms(text)) this.exact.add(form);
      else if (text.startsWith('$ ')) {
        const words = [...text.matchAll(QUOTED_WORD)].map(([, word = '']) => word);
        this.byArguments.push({ matches: slotMatcher(text), words });
      } else if (text !== GIT_OVERVIEW) this.byOptions.push(readOptionRule(text));
    }
    // The allowance ends with the job's last git rule, so that dropping those rules stops git altogether.
    this.allowsGitOverview =
      texts.includes(GIT_OVERVIEW) && this.byOptions.some(({ words }) => words[0] === 'git');
    this.allowsGitHistory = texts.includes(`$ ${GIT_HISTORY}`);
    this.hasOptionsSlot = texts.some((text) => text.endsWith(OPTIONS_SLOT));
  }

  allowsExactly({ exact }: CallFootprint): boolean {
    if (!exact || this.exact.size === 0) return false;
    const digests = [exact.digest, exact.requotedDigest ?? exact.digest];
    return [exact, ...digests.map((digest) => ({ digest, folders: exact.folders }))].some((form) =>
      this.exact.has(exactRuleText(form, this.base)),
    );
  }

  /** `loosely` holds only if the paths that the command names are checked too. */
  allows(command: CommandFootprint): 'yes' | 'loosely' | 'no' {
    if (command.by === 'options') {
      if (this.allowsGitOverview && isGitOverview(command.words, command.flags)) return 'yes';
      if (this.allowsGitHistory && isGitLook(command.words, command.flags)) return 'yes';
      const fits = (rule: OptionRule): boolean =>
        startsAs(rule, command.words) &&
        (rule.anyWords || rule.words.length === command.words.length) &&
        command.flags.every((flag) => allowsFlag(rule, flag) || NARROWS_HISTORY.test(flag));
      return this.byOptions.some(fits) ? 'yes' : 'no';
    }
    const texts = this.spellingsOf(command);
    if (this.byArguments.some(({ matches }) => texts.some(matches)) || this.allowsRespelled(command))
      return 'yes';
    return this.byOptions.some((rule) => allowsLoosely(rule, command)) ? 'loosely' : 'no';
  }

  /** Each way in which a `$` rule may spell the command. */
  private spellingsOf(command: ByArguments): string[] {
    const { base } = this;
    const { words, usual = words, forms = [] } = command;
    const withOptions = this.hasOptionsSlot && withOptionsSlot(usual);
    return [
      argumentRuleText(command, base),
      usualRuleText(command, base),
      ...forms.map((form) => formRuleText(command, form, base)),
      ...(withOptions ? [argumentRuleText({ ...command, words: withOptions }, base)] : []),
    ];
  }

  /** Whether a `$` rule allows the command once its words are concealed, or not, as the rule's are. */
  private allowsRespelled(command: ByArguments): boolean {
    const { base } = this;
    return this.byArguments.some(({ matches, words: ruleWords }) => {
      const respell = (words: string[]): string[] => words.map((word) => spelledAsIn(ruleWords, word));
      const mayFit = (words: string[]): boolean =>
        command.variables.length + words.length < ruleWords.length && ruleWords.includes(words[0] ?? '');
      const respelledText = (words: string[]): string =>
        argumentRuleText({ ...command, variables: respell(command.variables), words: respell(words) }, base);
      return [command.words, command.usual ?? []].filter(mayFit).map(respelledText).some(matches);
    });
  }

  /** In the Mandate plugin, a rule for `rm` or `mv` let a job remove what it could write. No such rule is learned here. */
  get removesWrittenFiles(): boolean {
    return this.byOptions.some(({ words }) => /^(?:rm|mv|rmdir|unlink)$/.test(words[0] ?? ''));
  }
}
