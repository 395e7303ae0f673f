// Conditions that a script's own arguments settle. Only in a script on the disk are branches left out for them:
// `./tool.sh test` must not be judged by what `./tool.sh deploy` would do.
import type { TestExpression } from 'unbash';
import { UNKNOWN } from '../effects.ts';
import type { Recorder } from '../recorder.ts';
import { escapePattern, nameMatcher } from '../wildcards.ts';
import { expandPattern, expandValue } from './expansion.ts';
import type { FoldersAfter, WordScope } from './scope.ts';
import { ARGUMENTS } from './variables.ts';

/** Undefined where only running would tell. */
type Truth = boolean | undefined;

const LONGEST_MATCHED = 500;
const COMPARISONS = new Map<string, (left: number, right: number) => boolean>([
  ['-eq', (left, right) => left === right],
  ['-ne', (left, right) => left !== right],
  ['-lt', (left, right) => left < right],
  ['-le', (left, right) => left <= right],
  ['-gt', (left, right) => left > right],
  ['-ge', (left, right) => left >= right],
]);

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

export function matchesPattern(text: string, pattern: string): Truth {
  if (pattern === '*') return true;
  if (/[\0(]/.test(pattern) || text.includes(UNKNOWN) || text.length + pattern.length > LONGEST_MATCHED)
    return undefined;
  // The matcher takes a bracket for any character, so only its "no" is certain.
  return nameMatcher(pattern)(text) && (pattern.includes('[') ? undefined : true);
}

function unary(operator: string, text: string): Truth {
  const isEmpty = text.includes(UNKNOWN) ? undefined : text === '';
  return operator === '-z' ? isEmpty : operator === '-n' ? not(isEmpty) : undefined;
}

function binary(left: string, operator: string, pattern: string): Truth {
  if (operator === '=' || operator === '==') return matchesPattern(left, pattern);
  if (operator === '!=') return not(matchesPattern(left, pattern));
  return /^\d+$/.test(left) && /^\d+$/.test(pattern)
    ? COMPARISONS.get(operator)?.(+left, +pattern)
    : undefined;
}

function tested(words: string[]): Truth {
  const [first = '', second = '', third = ''] = words;
  if (words.length > 4) return undefined;
  if (first === '!' && words.length !== 3) return not(tested(words.slice(1)));
  if (words.length === 3) return binary(first, second, escapePattern(third));
  return words.length === 2 ? unary(first, second) : words.length < 2 ? unary('-n', first) : undefined;
}

/** The truth of `[[ … ]]`. Every word in it is expanded, and so recorded. */
export function truthOf(test: TestExpression, scope: WordScope): Truth {
  scope.recorder.step();
  switch (test.type) {
    case 'TestUnary':
      return unary(test.operator, expandValue(test.operand, scope));
    case 'TestBinary':
      return binary(expandValue(test.left, scope), test.operator, expandPattern(test.right, scope));
    case 'TestLogical': {
      const truths = test.operands.map((operand) => truthOf(operand, scope));
      const decisive = test.operator === '||';
      return truths.includes(decisive) ? decisive : truths.includes(undefined) ? undefined : !decisive;
    }
    case 'TestNot': {
      const truth = truthOf(test.operand, scope);
      return test.negations.length % 2 === 1 ? not(truth) : truth;
    }
    case 'TestGroup':
      return truthOf(test.expression, scope);
  }
}

export const foldersIf = (truth: Truth, folders: string[]): FoldersAfter => ({
  ok: truth === false ? [] : folders,
  failed: truth === true ? [] : folders,
});

export function outcomeOf(
  [name, ...args]: string[],
  folders: string[],
  { variables }: Recorder,
): FoldersAfter {
  if (name === 'exit') return { ok: [], failed: [] };
  if (name === 'test' || name === '[')
    return foldersIf(tested(name === '[' ? args.slice(0, -1) : args), folders);
  if (name === 'getopts' && variables.lookUp(ARGUMENTS)?.items.length === 0) return foldersIf(false, folders);
  return foldersIf(name === 'true' ? true : name === 'false' ? false : undefined, folders);
}
