// Which files `find` and `fd` select, and whether they delete them.
import { optionTable, readArguments } from '../../effects/options.ts';
import { nameOf } from '../../effects/paths.ts';
import type { WordUse, WordReader } from './touch.ts';

/** One of the alternatives that `-o` separates. */
interface Branch {
  /** Wildcards, one of which the name of a selected file, or of a folder above it, matches. */
  names: string[];
  /** It has further tests, such as of age, so it selects only some of what the names allow. */
  isNarrowed?: boolean;
  isPruned?: boolean;
  isEmptyOnly?: boolean;
  acts?: boolean;
}

const NAME_TEST = /^-i?(?:name|path|wholename)$/;
const ACTION = /^-(?:delete|print0?|printf|ls|exec|execdir|ok|okdir)$/;
const SELECTS_ALL = /^(?:-(?:a|and|depth|xdev|mount|mindepth)|[^-].*)$/s;

/** The last name in a `-path` pattern that is more than a wildcard. */
const namedIn = (pattern: string): string => nameOf(pattern.replace(/(?:\/\*)+$/, ''));

function branchesOf(words: string[]): Branch[] {
  let branch: Branch = { names: [] };
  const branches = [branch];
  let depth = 0;
  /** The depth of the brackets that a `!` applies to. */
  let negatedAt = Infinity;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const isNegated = depth >= negatedAt || /^(?:!|-not)$/.test(words[index - 1] ?? '');
    if (word === '(') {
      depth++;
      if (isNegated) negatedAt = Math.min(negatedAt, depth);
    } else if (word === ')') negatedAt = --depth < negatedAt ? Infinity : negatedAt;
    else if (/^(?:-or?|,)$/.test(word)) {
      if (depth === 0) branches.push((branch = { names: [] }));
      else if (!isNegated && !NAME_TEST.test(words[index + 1] ?? '')) branch.names.push('*');
    } else if (ACTION.test(word)) {
      branch.acts = true;
      if (/^-(?:exec|ok)/.test(word))
        while (index < words.length && !/^[;+]$/.test(words[index] ?? '')) index++;
    } else if (branch.acts) continue;
    else if (isNegated) branch.isNarrowed = true;
    else if (NAME_TEST.test(word)) branch.names.push(namedIn(words[++index] ?? '*'));
    else if (word === '-prune') branch.isPruned = true;
    else if (word === '-empty') branch.isEmptyOnly = true;
    else if (word === '-type') branch.isNarrowed ||= words[++index] === 'l';
    else if (!SELECTS_ALL.test(word)) branch.isNarrowed = true;
  }
  return branches;
}

function selection(roots: string[], act: WordUse['act'], names: string[], isGuess: boolean): WordUse[] {
  const isLimited = names.length > 0 && !names.some((name) => ['*', '.', '*.*'].includes(name));
  const descent = isLimited ? { names } : {};
  return (roots.length > 0 ? roots : ['.']).map((word) => ({ act, word, descent, isGuess }));
}

export const find: WordReader = (args) => {
  const words = args.slice(
    Math.max(
      0,
      args.findIndex((word) => !/^-[HLPEx]$/.test(word)),
    ),
  );
  const firstTest = words.findIndex((word) => /^[-(!]/.test(word));
  const roots = firstTest < 0 ? words : words.slice(0, firstTest);
  const all = branchesOf(words.slice(roots.length));
  const chosen = all.filter(({ acts, isPruned }) => acts || !isPruned);
  // Nothing is lost with an empty file or folder.
  const branches = chosen.filter(({ isEmptyOnly }) => !isEmptyOnly);
  const names = branches.flatMap((branch) => (branch.names.length > 0 ? branch.names : ['*']));
  const isGuess = all.length > 1 || branches.some(({ isNarrowed }) => isNarrowed);
  if (branches.length === 0) return selection(roots, 'list', [''], true);
  const listed = selection(roots, 'list', names, isGuess);
  return words.includes('-delete') ? [...listed, ...selection(roots, 'delete', names, isGuess)] : listed;
};

const FD = optionTable('-etdESjc= --extension= --type= --max-depth= --exclude= --size= --changed-before=');

export const fd: WordReader = (args) => {
  const execAt = args.findIndex((word) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(word));
  const parsed = readArguments(execAt < 0 ? args : args.slice(0, execAt), FD);
  const [pattern = '', ...roots] = parsed.operands;
  const extensions = parsed.values('-e', '--extension').map((extension) => `*.${extension}`);
  // The pattern is a regular expression, of which only a plain word says anything about the names.
  const word = /^\^?((?:\\?\.)?[\w-]+)\$?$/.exec(pattern)?.[1]?.replace('\\', '');
  const named = parsed.has('-g', '--glob') ? [pattern] : word ? [`*${word}*`] : [];
  const deletes = execAt >= 0 && /^(?:rm|shred|trash)$/.test(args[execAt + 1] ?? '');
  return selection(roots, deletes ? 'delete' : 'list', extensions.length > 0 ? extensions : named, true);
};
