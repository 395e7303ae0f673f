// The programs that the strict walk reads in its own way: those that start others, and the shell's builtins.
import { tableOf } from '../../table.ts';
import { MAY_SPLIT, UNKNOWN } from '../effects.ts';
import type { Invocation, Program } from '../invocation.ts';
import { optionTable, readArguments } from '../options.ts';
import { find as describeFind } from '../programs/find.ts';
import { onlySteers } from '../shell/builtins.ts';
import { hasWildcard, maySplit } from '../wildcards.ts';
import type { Listing, StrictRecorder } from './recorder.ts';
import { isKnown, isNumeric, unsplit } from './stand-ins.ts';
import { doubtAboutSetting } from './syntax.ts';

/** A program that only changes how long or how eagerly its command runs. `skip` counts its own operands. */
function wrapper(options: string, skip = 0): Program {
  const table = optionTable(options);
  return ({ args, recorder, run, launches }) => {
    const { operands, understood } = readArguments(args, table, true);
    const argv = operands.slice(skip);
    if (!understood || argv.length === 0) recorder.cannotAnalyse(`runs a command through ${run.program}`);
    launches.push({ argv });
  };
}

export const SHELLS = 'sh bash dash zsh';
/** Other shells read these in their own way: to dash, `a &>b c` runs `c`. */
const BASH_ONLY = /\[\[|&>|\$['"]|\+=|\|&|(?<!\$)\{[^\s{}]*(?:,|\.\.)|\$\{\w+[/^,:]|<<<|<\(|\btime\b/;

function shell({ args, recorder, run, shellTexts }: Invocation): void {
  const given = args.findIndex((word) => /^-[elux]*c[elux]*$/.test(word));
  const [text = '-', ...rest] = args.slice(given + 1);
  const hasPlainOptions = /^(?:(?:-[elux]+|-[eux]*o pipefail) )*-\w+$/.test(
    args.slice(0, given + 1).join(' '),
  );
  const isForeign = run.program !== 'bash' && BASH_ONLY.test(text);
  // The commands inside would not show the variables that they inherit.
  if (!hasPlainOptions || /^[-+]/.test(text) || isForeign || Object.keys(run.variables).length > 0)
    recorder.cannotAnalyse('runs a nested shell');
  if (!args.every(isKnown) || run.wildcards.length > 0 || rest.some(hasWildcard))
    recorder.cannotAnalyse('runs shell text that is only known when it runs');
  shellTexts.push({ text, args: rest });
}

const FIND_ACTION = /^-(?:exec|print0?)$/;

/** Returns the stand-in for the names that it prints, if that is all that it prints. */
export function find(invocation: Invocation, recorder: StrictRecorder): string | undefined {
  const { args, run, launches } = invocation;
  const { roots, descent } = describeFind(invocation);
  const acts = args.some((word) => /^-(?:delete|exec|execdir|ok|okdir)$/.test(word));
  const isPlain =
    run.judgedBy === 'effects' &&
    !args.some(
      (word, index) =>
        /^-(?:H|delete|execdir|ok|okdir)$/.test(word) || (word === '+' && args[index - 1] !== '{}'),
    );
  if (acts && !isPlain) recorder.cannotAnalyse('acts on whatever find finds');
  if (!isPlain) return undefined;
  if (acts) recorder.effects.mayRepeat = true;
  const firstAction = args.findIndex((word) => FIND_ACTION.test(word));
  const tests = firstAction < 0 ? args : args.slice(0, firstAction);
  // Only plain tests that come before every action are sure to narrow what is found.
  const isNarrowed = !args.some((word) => /^(?:[!,]|-not|-or?)$/.test(word));
  const findsOnlyFiles =
    isNarrowed &&
    tests.some(
      (word, index) =>
        word === '-type' && tests[index + 1] === 'f' && !/^-[a-z]/.test(tests[index - 1] ?? ''),
    );
  const isNamedFirst = !args.slice(tests.length).some((word) => /^-i?name$/.test(word));
  const listing: Listing = {
    roots,
    folder: run.folder,
    descent: { names: isNamedFirst ? descent.names : undefined, followsLinks: !findsOnlyFiles },
  };
  for (const launch of launches)
    launch.argv = launch.argv?.map((word) =>
      word === UNKNOWN ? recorder.addListing(listing) + (args.includes('+') ? MAY_SPLIT : '') : word,
    );
  const prints = args.filter((word) => /^-(?:print[0f]?|ls)$/.test(word)).join();
  if (acts || roots.some(maySplit) || !/^(?:-print0?)?$/.test(prints)) return undefined;
  const endsInZeros = prints === '-print0';
  return recorder.addListing({
    ...listing,
    endsInZeros,
    descent: { ...listing.descent, splitsNames: !endsInZeros },
  });
}

const XARGS = optionTable('-0rt -InP= --null --no-run-if-empty --max-args= --max-procs=');

function xargs({ args, input, launches, run }: Invocation, recorder: StrictRecorder): void {
  const parsed = readArguments(args, XARGS, true);
  const [marker, otherMarker] = parsed.values('-I');
  const isAmbiguous =
    marker !== undefined && (marker === '' || otherMarker !== undefined || parsed.has('-n', '--max-args'));
  if (!parsed.understood || isAmbiguous || !args.every(isKnown))
    recorder.cannotAnalyse('builds a command from its input');
  const command = parsed.operands.length > 0 ? parsed.operands : ['echo'];
  const listing = recorder.listingOf(input?.text?.slice(0, -1) ?? '');
  const isListed =
    listing?.folder === run.folder && Boolean(listing.endsInZeros) === parsed.has('-0', '--null');
  const items = isListed ? recorder.addListing({ ...listing, endsInZeros: false }) : UNKNOWN;
  const argv = marker
    ? command.map((word) => (word === marker ? items : word.replaceAll(marker, UNKNOWN)))
    : [...command, items + MAY_SPLIT];
  launches.push({ argv, input: undefined });
  recorder.effects.mayRepeat = true;
}

function refuse({ recorder, run }: Invocation): void {
  recorder.cannotAnalyse(`changes the shell with ${run.program}`);
}

function checkSetting(names: string[], recorder: StrictRecorder): void {
  for (const doubt of names.map(doubtAboutSetting)) if (doubt) recorder.cannotAnalyse(doubt);
}

export function namesRead(args: string[]): string[] {
  const names = args.slice(args[0] === '-r' ? 1 : 0);
  return names.length > 0 ? names : ['REPLY'];
}

function read(invocation: Invocation, recorder: StrictRecorder): void {
  const names = namesRead(invocation.args);
  if (names.some((name) => name.startsWith('-'))) refuse(invocation);
  checkSetting(names, recorder);
  // This only chooses where the line is split, so it needs no rule.
  delete invocation.run.variables.IFS;
  // If it fails, the variables stay as they were.
  recorder.variables.perhaps(() => names.forEach((name) => recorder.variables.set(name, UNKNOWN)));
}

function exportVariables(invocation: Invocation, recorder: StrictRecorder): void {
  const { args } = invocation;
  invocation.needsExactArguments();
  if (!args.every((word) => /^\w+=/.test(word))) refuse(invocation);
  checkSetting(
    args.map((word) => word.slice(0, word.indexOf('='))),
    recorder,
  );
}

export const STRICT_PROGRAMS = tableOf<(invocation: Invocation, recorder: StrictRecorder) => void>({
  timeout: wrapper('-v -ks= --signal= --kill-after= --foreground --preserve-status', 1),
  time: wrapper('-plv'),
  nice: wrapper('-n= --adjustment='),
  ionice: wrapper('-cn='),
  stdbuf: wrapper('-ioe='),
  [SHELLS]: shell,
  xargs,
  read,
  export: exportVariables,
  set: (invocation) => (onlySteers(invocation.run.argv) ? undefined : refuse(invocation)),
  // With more arguments these fail, and Bash skips the rest of the line.
  'break continue exit': (invocation) =>
    invocation.args.length <= 1 && invocation.args.every((word) => isNumeric(unsplit(word)))
      ? undefined
      : refuse(invocation),
  'declare typeset local readonly unset shift let getopts mapfile readarray': refuse,
  'shopt return popd hash enable setopt unsetopt emulate': refuse,
});
