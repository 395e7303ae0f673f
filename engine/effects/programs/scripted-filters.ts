// sed, awk and jq are filters only while their scripts stay within a part of the language that can do nothing else.
import type { Invocation } from '../invocation.ts';
import { optionTable } from '../options.ts';

const LONGEST_SCRIPT = 2000;

/** Versions of sed disagree about a delimiter inside brackets, so a script that has one is not accepted. */
function sedPattern(delimiter: string): string {
  const bracket = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:[a-z]+:\]|[^\][\n${delimiter}])*\]`;
  return String.raw`(?:\\.|${bracket}|[^\\[\n${delimiter}])*${delimiter}`;
}

const SED_ADDRESS = String.raw`(?:\d+(?:~\d+)?|\+\d+|\$|/${sedPattern('/')}I?)`;
const SED_SUBSTITUTIONS = ['/', '\\|', '#', ',', '@', '!'].map(
  (delimiter) =>
    String.raw`s${delimiter}${sedPattern(delimiter)}(?:\\.|[^\\\n${delimiter}])*${delimiter}[gpiI\d]*`,
);
const SED_COMMAND = new RegExp(
  String.raw`(?:${SED_ADDRESS}(?:,${SED_ADDRESS})? *(?:! *)?)?(?:\{|(?:[pdqnNPDgGhHx=}]|${SED_SUBSTITUTIONS.join('|')}) *(?=[;}\n]|$))|[\s;]+`,
  'gy',
);

const isPlainSed = (script: string): boolean => script.replace(SED_COMMAND, '') === '';

function isPlainAwk(script: string): boolean {
  const reachesOut = /system|getline|ENVIRON|ARG[CV]|SYMTAB|extension|@|\\\n/.test(script);
  // Output is redirected only after a print, so a comparison or a pattern before the first one is safe.
  return !reachesOut && !/[>|]/.test(script.replace(/^[^]*?(?=print|$)/, '').replaceAll('||', ''));
}

export const isPlainJq = (script: string): boolean =>
  !/(?<![.\w])(?:env|import|include|modulemeta)\b|ENV|\.\.env/.test(script);

function judgeScripts(invocation: Invocation, scripts: string[], isPlain: (script: string) => boolean): void {
  if (!scripts.every((script) => script.length <= LONGEST_SCRIPT && isPlain(script)))
    invocation.runsCode(scripts);
}

const SED = optionTable(
  '-nErsuz -i? --in-place? -e= --expression= --quiet --silent --regexp-extended -f=run --file=run',
);
const AWK = optionTable('-Fv= -f=run');
const JQ =
  optionTable(`-acCejMnrRsS --raw-output --raw-input --compact-output --slurp --sort-keys --null-input --tab
  --exit-status --join-output --indent= --arg= --argjson=`);

export function sed(invocation: Invocation): void {
  const parsed = invocation.parse(SED);
  const { operands } = parsed;
  if (parsed.has('-f', '--file')) invocation.needsExactArguments();
  // BSD sed takes the backup suffix as a word of its own.
  if (parsed.has('-i') && operands[0] === '') operands.shift();
  const scripts = parsed.has('-e', '--expression', '-f', '--file')
    ? parsed.values('-e', '--expression')
    : operands.splice(0, 1);
  judgeScripts(invocation, scripts, isPlainSed);
  invocation.files('read', operands);
  for (const suffix of parsed.values('-i', '--in-place')) {
    if (/[*/]/.test(suffix)) invocation.needsExactArguments();
    invocation.recorder.effects.holdsContent = true;
    invocation.files('write', suffix ? operands.flatMap((path) => [path, path + suffix]) : operands);
  }
}

export function awk(invocation: Invocation): void {
  const parsed = invocation.parse(AWK);
  // awk takes every word after its script for a file, even one that the table would read as an option.
  const script = parsed.operands[0];
  const later = invocation.args.slice(invocation.args.indexOf(script ?? '') + 1);
  if (parsed.has('-f') || later.some((word) => /^-./.test(word))) invocation.needsExactArguments();
  if (!parsed.has('-f')) judgeScripts(invocation, parsed.operands.splice(0, 1), isPlainAwk);
  if (parsed.options.some(({ value }) => /ARG[CV]/.test(value))) invocation.needsExactArguments();
  invocation.files('read', parsed.operands);
}

export function jq(invocation: Invocation): void {
  // `--arg` and `--argjson` take a name and a value. A table allows one word, so the name is dropped.
  const { names = [], rest = [] } = Object.groupBy(invocation.args, (_, index) =>
    /^--arg(?:json)?$/.test(invocation.args[index - 1] ?? '') ? 'names' : 'rest',
  );
  if (names.some((name) => !/^\w+$/.test(name) || rest.includes('--'))) invocation.needsExactArguments();
  const [filter = '.', ...paths] = invocation.parse(JQ, rest).operands;
  judgeScripts(invocation, [filter], isPlainJq);
  invocation.files('read', paths);
}
