// Tokens that are known by their shape, wherever they stand.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { matchAt, MOST_PLACES, type Source, type Span } from './source.ts';

/** These look for files, names, addresses or comments. What they would find is found by position, in more layouts. */
const NOT_ABOUT_SHAPES = /-(?:aws|gcp|basicauth|privatekey|database-connection-string|filter-comments)$/;

/** What secretlint lacks: Countersign's and Arcade's own, some other makers', and known prefixes at any length. */
const OTHER_SHAPES = new RegExp(
  String.raw`(?<![\w-])(?:${[
    String.raw`(?:sk|rk|gh[pousr]|github_pat|gl(?:pat|rt|dt|ptt)|npm|hf|arc|csb|whsec|xapp|xox[a-z]|xai|pplx|r8|tvly|sbp|nvapi|do[por]_v1|pypi|sq[apu]|sntry[su]|dckr_pat|GOCSPX|PMAK|sq0[a-z]{3})[-_](?=[\w-]{0,60}(?:\d|[A-Za-z]{16}))[\w-]{16,}`,
    '(?:AIza|ya29\\.|ATATT|AGE-SECRET-KEY-1|hv[sb]\\.)[\\w=-]{24,}',
    '(?:AKIA|ASIA)[A-Z\\d]{16}',
    String.raw`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
  ].join('|')})`,
  'g',
);
const TELEGRAM_BOT = /(?<=\d{8}:)AA[\w-]{30,40}/y;

/** Every token has a stretch as long as this, and most text has none. */
export const TOKEN_STEM = String.raw`(?<![\w-])[\w-]{19}|eyJ`;
// The length is bounded so that no rule can be made to backtrack over megabytes.
const CANDIDATE = /(?<![\w.+/-])[\w.+/-]{19,8192}={0,2}/g;
/** Ids, paths and names in code have none of these, and are spared two dozen rules. */
const MAY_BE_TOKEN = /[_.-][A-Za-z\d]{20}|[A-Z]\d|\d[A-Z]|[A-Z]{20}|[g-z][\da-f]{20}/;

const SHAPE_RULES = rules.filter(({ meta }) => !NOT_ABOUT_SHAPES.test(meta.id));

/** secretlint's own runner is asynchronous, and a decision is not. Its rules for text report before they return. */
function shapesIn(content: string): Span[] {
  const spans: Span[] = [];
  const report = ({ range }: { range: Span }): void => void spans.push(range);
  const context = { createTranslator: () => () => undefined, report } as unknown as SecretLintRuleContext;
  for (const rule of SHAPE_RULES) void rule.create(context, {}).file?.({ content } as SecretLintSourceCode);
  return spans.sort((first, second) => first[0] - second[0]);
}

export function* findTokens({ text }: Source): Generator<Span> {
  // The rules read only the words that could be tokens, one a line.
  const words: { word: string; at: number }[] = [];
  for (let from = 0, run; words.length < MOST_PLACES && (run = matchAt(CANDIDATE, text, from));) {
    from = run.index + run[0].length;
    // The n of a written \n is not part of the word.
    const at = run.index + (text[run.index - 1] === '\\' && /^[nrt]/.test(run[0]) ? 1 : 0);
    const word = text.slice(at, from);
    for (const { 0: token, index } of word.matchAll(OTHER_SHAPES))
      yield [at + index, at + index + token.length];
    if (matchAt(TELEGRAM_BOT, text, at)) yield [at, TELEGRAM_BOT.lastIndex];
    if (MAY_BE_TOKEN.test(word)) words.push({ word, at });
  }
  if (words.length === 0) return;
  let [number, lineStart] = [0, 0];
  for (const [start, end] of shapesIn(words.map(({ word }) => word).join('\n'))) {
    let line = words[number];
    for (; line && start > lineStart + line.word.length; line = words[++number])
      lineStart += line.word.length + 1;
    if (line) yield [line.at + start - lineStart, line.at + Math.min(end - lineStart, line.word.length)];
  }
}
