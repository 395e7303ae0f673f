// Turns a parsed shell word into the arguments that a program would get.
import type { SyntaxNode, Word, WordPart } from 'unbash';
import { PLAIN_WORD } from '../text/words.ts';
import { UNKNOWN, LIMITS } from './effects.ts';
import { expandHome } from './paths.ts';
import { OverLimit, type Recorder } from './recorder.ts';
import { escapePattern, expandBraces, expandWildcards, hasWildcard, unescapePattern } from './wildcards.ts';

export interface WordScope {
  recorder: Recorder;
  folder: string;
  /** Records the effects of the commands inside a node. */
  descend(node: SyntaxNode): void;
  /** The word is only printed, so what a quoted substitution yields cannot matter. */
  printed?: boolean;
  /** Filled with the wildcard that each expanded path came from. */
  wildcards?: Map<string, string>;
}

/** Marks where the shell would split an unquoted value into words. */
const FIELD_BREAK = '\u{10fffe}';

function variablePattern(name: string, scope: WordScope, quoted: boolean): string {
  if (name === '?' && scope.printed) return '0';
  scope.recorder.cannotAnalyse('expands a variable');
  scope.recorder.effects.variables.push(name);
  const value = name === 'PWD' ? scope.folder : scope.recorder.expand(name);
  scope.recorder.step(value.length >> 6);
  // Unquoted, a value is split at spaces and its wildcards are live.
  return quoted ? escapePattern(value) : value.replace(/[\\{},~]/g, '\\$&').replace(/\s+/g, FIELD_BREAK);
}

/** What `$(pwd)`, `$(echo x)` or `$(which x)` stands for. Other output is unknown. */
function outputOf(scope: WordScope, runsBefore: number): string {
  const [run, ...others] = scope.recorder.effects.runs.slice(runsBefore);
  if (!run || others.length > 0) return UNKNOWN;
  if (run.program === 'pwd') return scope.folder;
  if (!/^(?:echo|which|command|realpath|readlink)$/.test(run.program)) return UNKNOWN;
  const operands = run.argv.slice(1).filter((word) => !word.startsWith('-'));
  return operands.join(' ');
}

function partPattern(part: WordPart, scope: WordScope, quoted: boolean): string {
  const { recorder } = scope;
  switch (part.type) {
    case 'Literal':
      return quoted ? escapePattern(part.value) : part.text.replaceAll('\\\n', '');
    case 'SingleQuoted':
      return escapePattern(part.value);
    case 'AnsiCQuoted':
      // `$'\t'` is how a tab is given to sort or cut; other escapes mostly serve to disguise.
      if (!/^\$'(?:\\[tn])+'$/.test(part.text)) recorder.cannotAnalyse('spells a word with escapes');
      return escapePattern(part.value);
    case 'LocaleString':
      recorder.cannotAnalyse('has a translated string');
      return partsPattern(part.parts, scope, true);
    case 'DoubleQuoted':
      return partsPattern(part.parts, scope, true);
    case 'Glob':
      return part.kind === 'bracket' ? `[${partsPattern(part.parts, scope, false)}]` : part.text;
    case 'BraceExpansion':
      return part.parts ? `{${partsPattern(part.parts, scope, false)}}` : part.text;
    case 'SimpleExpansion':
      return variablePattern(part.text.slice(1), scope, quoted);
    case 'ParameterExpansion': {
      const value = variablePattern(part.parameter, scope, quoted);
      if (part.operation?.type === 'Default' && !part.index) {
        const fallback = wordPattern(part.operation.operand, scope);
        return value === UNKNOWN && /[-=]/.test(part.operation.operator) ? fallback : value;
      }
      scope.descend(part);
      return part.operation || part.prefix ? UNKNOWN : value;
    }
    case 'CommandExpansion': {
      const isOnlyPrinted = quoted && scope.printed && part.script && !part.text.startsWith('${');
      if (!isOnlyPrinted) recorder.cannotAnalyse('substitutes the output of a command');
      const runsBefore = recorder.effects.runs.length;
      scope.descend(part);
      const output = escapePattern(outputOf(scope, runsBefore));
      return quoted ? output : output.replaceAll(' ', FIELD_BREAK);
    }
    default:
      recorder.cannotAnalyse('has an expansion that is only known when it runs');
      scope.descend(part);
      return UNKNOWN;
  }
}

function partsPattern(parts: readonly WordPart[], scope: WordScope, quoted: boolean): string {
  return parts.map((part) => partPattern(part, scope, quoted)).join('');
}

function wordPattern(word: Word, scope: WordScope): string {
  return word.parts ? partsPattern(word.parts, scope, false) : word.text.replaceAll('\\\n', '');
}

function withHome(pattern: string, { recorder, folder }: WordScope): string {
  if (!pattern.startsWith('~')) return pattern;
  if (!/^~(?:\/|$)/.test(pattern)) recorder.cannotAnalyse('names a folder by a tilde and a word');
  if (/^~\+(?:\/|$)/.test(pattern)) return escapePattern(folder) + pattern.slice(2);
  return expandHome(pattern, escapePattern(recorder.disk.home));
}

/** The text of a here-document's body. */
export function expandText(parts: readonly WordPart[], scope: WordScope): string {
  return unescapePattern(partsPattern(parts, scope, true));
}

/** The value of an assignment, in which braces and wildcards stay as they are. */
export function expandValue(word: Word, scope: WordScope): string {
  return unescapePattern(withHome(wordPattern(word, scope), scope)).replaceAll(FIELD_BREAK, ' ');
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
  for (const match of matches) scope.wildcards?.set(match, literal);
  return matches.length > 0 ? matches : [literal];
}

export function expandWord(word: Word, scope: WordScope): string[] {
  if (PLAIN_WORD.test(word.text)) return [word.text];
  if (word.text.includes(FIELD_BREAK)) scope.recorder.cannotAnalyse('holds a character that is not text');
  const pattern = wordPattern(word, scope);
  // Bash finds braces in more places than the parser marks, and reads these oddly.
  if (/(?<!\\)\{\}.*(?<!\\),/s.test(pattern.slice(0, LIMITS.pathLength)))
    scope.recorder.cannotAnalyse('has odd braces');
  const alternatives = expandBraces(pattern);
  if (!alternatives) throw new OverLimit();
  if (pattern !== '' && alternatives.includes('')) scope.recorder.cannotAnalyse('has odd braces');
  scope.recorder.step(alternatives.length >> 2);
  return alternatives
    .flatMap((alternative) => alternative.split(FIELD_BREAK))
    .flatMap((field) => matchesOf(withHome(field, scope), scope));
}
