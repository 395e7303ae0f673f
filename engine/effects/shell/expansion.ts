// Turns a parsed shell word into the arguments that a program would get.
import type { ParameterDefaultOperation, ParameterExpansionPart, Word, WordPart } from 'unbash';
import { PLAIN_WORD } from '../../text/words.ts';
import { LIMITS, MAY_SPLIT, SUBSTITUTED_FILE, UNKNOWN, UNKNOWN_EXPANSION } from '../effects.ts';
import { expandHome } from '../paths.ts';
import { OverLimit } from '../recorder.ts';
import { escapePattern, expandBraces, expandWildcards, hasWildcard, unescapePattern } from '../wildcards.ts';
import { isList, itemsOf, operated, selected } from './parameters.ts';
import type { WordScope } from './scope.ts';
import { USUAL_SEPARATORS } from './variables.ts';

/** Marks where the shell would split an unquoted value into words. */
const FIELD_BREAK = '\u{10fffe}';
/** Stands for empty quotes, which make a word where an empty variable makes none. */
const EMPTY_QUOTES = '\u{10ffff}';
/** What these print is as good as spelt out in the command. */
const PRINTS_ITS_WORDS = /^(?:pwd|echo|which|command|realpath|readlink)$/;
const QUOTED_LIST = /^"\$(?:@|\{(?:@|\w+\[@\])(?::[\d:]+)?\})"$/;

const quotedPattern = (text: string): string => escapePattern(text) || EMPTY_QUOTES;
const withoutMarks = (pattern: string): string =>
  pattern.replaceAll(EMPTY_QUOTES, '').replaceAll(FIELD_BREAK, ' ');

function valuePattern(items: string[], scope: WordScope, quoted: boolean): string {
  if (quoted || scope.isOneWord) return items.map(quotedPattern).join(FIELD_BREAK);
  if (scope.recorder.isStrict && items.some((item) => item.includes(UNKNOWN)))
    return (items.length === 1 && !/[\s*?[\\{},~]/.test(items.join()) ? items.join() : UNKNOWN) + MAY_SPLIT;
  const given = scope.recorder.variables.get('IFS');
  const separators = [
    ...(given === undefined || given.includes(UNKNOWN) ? USUAL_SEPARATORS : given.slice(0, 16)),
  ];
  // Only white space runs together: two commas have an empty word between them.
  const breakAt = (separator = ' '): string => (/\s/.test(separator) ? '' : EMPTY_QUOTES) + FIELD_BREAK;
  const split = (text: string): string =>
    separators.reduce((marked, separator) => marked.replaceAll(separator, breakAt(separator)), text);
  // Unquoted, a value's wildcards are live.
  return items.map((item) => split(item).replace(/[\\{},~]/g, '\\$&')).join(breakAt(separators[0]));
}

/** `"$*"` is one word, in which the first character of IFS stands between the items. */
const joined = (items: string[], { recorder }: WordScope): string =>
  items.join((recorder.variables.get('IFS') ?? USUAL_SEPARATORS).charAt(0));

/** `${name:-word}` and its kin. A variable that the call does not set is taken to be unset, or else set, whichever uses the word. */
function defaultPattern(
  { parameter }: ParameterExpansionPart,
  { operator, operand }: ParameterDefaultOperation,
  items: string[] | undefined,
  scope: WordScope,
  quoted: boolean,
): string {
  const { variables } = scope.recorder;
  const parts = operand.parts ?? [{ ...operand, type: 'Literal', text: operand.text, value: operand.value }];
  const word = parts
    .map((part) => {
      const pattern = partPattern(part, scope, quoted);
      const isSplit = part.type === 'Literal' && !quoted && !scope.isOneWord;
      return isSplit ? pattern.replace(/(?<!\\)\s/g, FIELD_BREAK) : pattern;
    })
    .join('');
  const value = valuePattern(items ?? [UNKNOWN], scope, quoted);
  if (operator.endsWith('?')) return value;
  const text = items?.join('');
  if (scope.recorder.isStrict && text?.includes(UNKNOWN)) return valuePattern([UNKNOWN], scope, quoted);
  const isMissing =
    text === UNKNOWN
      ? variables.choose(`${parameter}:`, 2) === 0
      : items?.length === 0 || (text === '' && operator.startsWith(':'));
  if (operator.endsWith('+')) return isMissing ? '' : word;
  if (items && !isMissing) return value;
  if (operator.endsWith('=')) variables.set(parameter, textOf(withHome(word, scope)), [...scope.sources]);
  return word;
}

function parameterPattern(part: ParameterExpansionPart, scope: WordScope, quoted: boolean): string {
  const operand = (word: Word): string => expandPattern(word, scope);
  const { operation, parameter, index } = part;
  const hidesValue =
    part.prefix === '#' ||
    operation?.type === 'Slice' ||
    (operation?.type === 'Default' && operation.operator.endsWith('+'));
  const found = selected(part, hidesValue ? { ...scope, expands: new Set() } : scope, operand);
  if (operation?.type === 'Default') return defaultPattern(part, operation, found, scope, quoted);
  let items = found ?? [UNKNOWN];
  // Which bytes make a character depends on the shell's locale.
  if (scope.recorder.isStrict && (operation ?? part.prefix) && /[^\0-~]/.test(items.join()))
    items = [UNKNOWN];
  if (operation) items = operated(items, { ...part, operation }, scope, operand);
  if (operation ?? index ?? part.prefix) scope.recorder.deductions.add(items);
  const text = items.join(' ');
  if (part.prefix === '#')
    return text.includes(UNKNOWN) ? UNKNOWN : String(isList(parameter, index) ? items.length : text.length);
  return valuePattern(
    (index?.text ?? parameter) === '*' && quoted ? [joined(items, scope)] : items,
    scope,
    quoted,
  );
}

function partPattern(part: WordPart, scope: WordScope, quoted: boolean): string {
  const { recorder } = scope;
  switch (part.type) {
    case 'Literal':
      return quoted ? escapePattern(part.value) : part.text.replaceAll('\\\n', '');
    case 'SingleQuoted':
      return quotedPattern(part.value);
    case 'AnsiCQuoted':
      // `$'\t'` is how a tab is given to sort or cut; other escapes mostly serve to disguise.
      if (!/^\$'(?:\\[tn])+'$/.test(part.text)) recorder.cannotAnalyse('spells a word with escapes');
      return quotedPattern(part.value);
    case 'LocaleString':
      recorder.cannotAnalyse('has a translated string');
      return partsPattern(part.parts, scope, true) || EMPTY_QUOTES;
    case 'DoubleQuoted':
      return partsPattern(part.parts, scope, true) || (QUOTED_LIST.test(part.text) ? '' : EMPTY_QUOTES);
    case 'Glob':
      if (quoted) return escapePattern(part.value);
      return part.kind === 'bracket' ? `[${partsPattern(part.parts, scope, false)}]` : part.text;
    case 'BraceExpansion':
      return part.parts ? `{${partsPattern(part.parts, scope, false)}}` : part.text;
    case 'SimpleExpansion': {
      const name = part.text.slice(1);
      if (name === '?' && scope.printed && !recorder.isStrict) return '0';
      const items = itemsOf(name, scope) ?? [UNKNOWN];
      if (name === '*' && quoted) return quotedPattern(joined(items, scope));
      return valuePattern(isList(name) ? items : items.slice(0, 1), scope, quoted);
    }
    case 'ParameterExpansion':
      return parameterPattern(part, scope, quoted);
    case 'CommandExpansion': {
      const isOnlyPrinted = quoted && scope.printed && part.script && !part.text.startsWith('${');
      if (!isOnlyPrinted) recorder.notLiteral('substitutes the output of a command');
      const firstRun = recorder.effects.runs.length;
      const printed = scope.descend(part);
      const [run, other] = recorder.effects.runs.slice(firstRun, firstRun + 2);
      if (other || !PRINTS_ITS_WORDS.test(run?.program ?? '')) recorder.deductions.add([printed]);
      let end = printed.length;
      while (printed[end - 1] === '\n') end--;
      return valuePattern([part.script ? printed.slice(0, end) : UNKNOWN], scope, quoted);
    }
    default: {
      recorder.notLiteral(UNKNOWN_EXPANSION);
      if (recorder.arithmetic && part.type === 'ArithmeticExpansion')
        return valuePattern([recorder.arithmetic(part.text)], scope, quoted);
      const printed = scope.descend(part);
      if (part.type !== 'ProcessSubstitution') return UNKNOWN;
      recorder.written.set(SUBSTITUTED_FILE, { text: printed });
      return SUBSTITUTED_FILE;
    }
  }
}

function partsPattern(parts: readonly WordPart[], scope: WordScope, quoted: boolean): string {
  return parts
    .map((part, index) => {
      const pattern = partPattern(part, scope, quoted);
      // Braces are expanded first, so `$a{b,c}` stands for other variables: `$ab` and `$ac`.
      const next = parts[index + 1];
      const isLengthened =
        next?.type === 'BraceExpansion' && /[{,]\w/.test(next.text) && /^\$[a-z_]/i.test(part.text);
      if (isLengthened && scope.recorder.isStrict) scope.recorder.cannotAnalyse('has odd braces');
      return isLengthened ? UNKNOWN : pattern;
    })
    .join('');
}

function wordPattern(word: Word, scope: WordScope): string {
  return word.parts ? partsPattern(word.parts, scope, false) : word.text.replaceAll('\\\n', '');
}

const textOf = (pattern: string): string => unescapePattern(withoutMarks(pattern));

function withHome(pattern: string, { recorder, folder }: WordScope): string {
  if (!pattern.startsWith('~')) return pattern;
  if (!/^~(?:\/|$)/.test(pattern)) recorder.cannotAnalyse('names a folder by a tilde and a word');
  if (/^~\+(?:\/|$)/.test(pattern)) return escapePattern(folder) + pattern.slice(2);
  return expandHome(pattern, escapePattern(recorder.disk.home));
}

/** The text of a here-document's body. */
export function expandText(parts: readonly WordPart[], scope: WordScope): string {
  return textOf(partsPattern(parts, scope, true));
}

/** A word that is matched against text, as in `case`. */
export function expandPattern(word: Word, scope: WordScope): string {
  return withoutMarks(withHome(wordPattern(word, { ...scope, isOneWord: true }), scope));
}

/** The value of an assignment, in which braces and wildcards stay as they are. */
export function expandValue(word: Word, scope: WordScope): string {
  return unescapePattern(expandPattern(word, scope));
}

function matchesOf(pattern: string, scope: WordScope): string[] {
  const { recorder, folder } = scope;
  const literal = unescapePattern(pattern);
  if (!hasWildcard(pattern) || pattern.length > LIMITS.pathLength) return [literal];
  const isKnown = !pattern.includes(UNKNOWN) && folder !== UNKNOWN;
  const matches = isKnown && expandWildcards(pattern, folder, recorder.disk, recorder.wildcardBudget);
  if (!matches) {
    recorder.cannotAnalyse('has a wildcard that matches too many files, or files that cannot be listed');
    return [literal.replace(/\[[^\]/]{0,64}\]|[*?]/g, UNKNOWN)];
  }
  for (const match of matches) scope.wildcards.set(match, literal);
  return matches.length > 0 ? matches : [literal];
}

export function expandWord(word: Word, scope: WordScope): string[] {
  if (PLAIN_WORD.test(word.text)) return [word.text];
  if (word.text.includes(FIELD_BREAK) || word.text.includes(EMPTY_QUOTES))
    scope.recorder.cannotAnalyse('holds a character that is not text');
  const pattern = wordPattern(word, scope);
  // Bash finds braces in more places than the parser marks, and reads these oddly.
  if (/(?<!\\)\{\}.*(?<!\\),/s.test(withoutMarks(pattern.slice(0, LIMITS.pathLength))))
    scope.recorder.cannotAnalyse('has odd braces');
  const alternatives = expandBraces(pattern);
  if (!alternatives) throw new OverLimit();
  if (alternatives.length > 1 && alternatives.some((each) => withoutMarks(each) === ''))
    scope.recorder.cannotAnalyse('has odd braces');
  scope.recorder.step(alternatives.length >> 2);
  return alternatives
    .flatMap((alternative) => alternative.split(FIELD_BREAK))
    .filter(Boolean)
    .flatMap((field) => matchesOf(withoutMarks(withHome(field, scope)), scope));
}
