// Tokens that are known by their shape, wherever they stand.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Source, Span } from './source.ts';

/** These look for files, addresses or comments. Addresses and private keys are found by position, in more layouts. */
const NOT_ABOUT_SHAPES = /-(?:gcp|basicauth|privatekey|database-connection-string|filter-comments)$/;

/** What secretlint lacks: Countersign's and Arcade's own, some other makers', and known prefixes at any length. */
const OTHER_SHAPES = new RegExp(
  String.raw`(?<![\w-])(?:${[
    String.raw`(?:sk|rk|gh[pousr]|github_pat|gl(?:pat|rt|dt|ptt)|npm|hf|arc|csb|whsec|xapp|xox[a-z]|xai|pplx|r8|tvly|sbp|nvapi|do[por]_v1|pypi|sntry[su]|dckr_pat|GOCSPX|PMAK|sq0[a-z]{3})[-_](?=[\w-]{0,60}(?:\d|[A-Za-z]{16}))[\w-]{16,}`,
    '(?:AIza|ya29\\.|ATATT|AGE-SECRET-KEY-1|hv[sb]\\.)[\\w=-]{24,}',
    String.raw`eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`,
  ].join('|')})`,
  'g',
);
const TELEGRAM_BOT = /(?<=\d{8}:)AA[\w-]{30,40}/g;

/** Every token has a stretch as long as this, and most text has none. */
export const TOKEN_STEM = String.raw`[\w-]{19}|eyJ`;
// The length is bounded so that no rule can be made to backtrack over megabytes.
const CANDIDATE = /[\w.+/-]{19,8192}={0,2}/g;
/** A maker's prefix, and then something that a word or a path would not hold. */
const MAY_BE_TOKEN = /\d[A-Za-z]|[A-Za-z]\d|[A-Za-z]{16}|\d{16}|[_-]\d{10}/;
const IDENTIFIER = /^[\da-f_-]+$/;

let reported: Span[] = [];

// secretlint's own runner is asynchronous, and a decision is not. Its rules for text report before they return.
const context = {
  createTranslator: () => () => undefined,
  report: ({ range }: { range: Span }) => void reported.push(range),
} as unknown as SecretLintRuleContext;
const scanners = rules
  .filter(({ meta }) => !NOT_ABOUT_SHAPES.test(meta.id))
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

function shapesIn(content: string): Span[] {
  reported = [];
  for (const scanner of scanners) void scanner.file?.({ content } as SecretLintSourceCode);
  for (const { 0: token, index } of content.matchAll(OTHER_SHAPES))
    reported.push([index, index + token.length]);
  return reported.sort((first, second) => first[0] - second[0]);
}

export function* findTokens({ text }: Source): Generator<Span> {
  // The rules read only the words that could be tokens, one a line.
  const words: { word: string; at: number }[] = [];
  for (const { 0: run, index } of text.matchAll(CANDIDATE)) {
    const escape = text[index - 1] === '\\' && /^[nrt]/.test(run) ? 1 : 0;
    if (MAY_BE_TOKEN.test(run) && !IDENTIFIER.test(run))
      words.push({ word: run.slice(escape), at: index + escape });
  }
  if (words.length === 0) return;
  let [number, lineStart] = [0, 0];
  for (const [start, end] of shapesIn(words.map(({ word }) => word).join('\n'))) {
    let line = words[number];
    for (; line && start > lineStart + line.word.length; line = words[++number])
      lineStart += line.word.length + 1;
    if (line) yield [line.at + start - lineStart, line.at + Math.min(end - lineStart, line.word.length)];
  }
  for (const { 0: token, index } of text.matchAll(TELEGRAM_BOT)) yield [index, index + token.length];
}
