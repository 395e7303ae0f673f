// Which programs may be fed input: those that cannot take it for commands.
import { setOf } from '../../table.ts';
import { quote } from '../../text/words.ts';
import { UNKNOWN, type ProgramRun } from '../effects.ts';
import type { Invocation } from '../invocation.ts';
import { withoutFolderOptions } from '../programs/git.ts';
import { essentialWords } from '../programs/viewers.ts';
import { WRAPS } from './unknown-words.ts';

/** No option makes these run their input, or open the files that it names. */
const ONLY_FILTERS = setOf(
  'grep egrep fgrep cat head tail cut tr uniq nl tac rev fold fmt column paste tee base64',
);
const IGNORE_INPUT =
  setOf(`echo printf test [ true false : basename dirname date sleep ls stat du realpath readlink
  mkdir touch break continue exit`);
/** Given a file, these leave their input alone. */
const PREFER_FILES = setOf(
  'cat zcat head tail wc cut sort grep egrep fgrep file md5sum sha1sum sha256sum shasum',
);
/** The keys with which `git add -p` takes, skips and splits hunks. Others start an editor, which reads the rest. */
const HUNK_ANSWERS = /^(?:[ynqads]\n)*$/;

const lineOf = ({ argv }: ProgramRun): string =>
  withoutFolderOptions(argv)
    .map((word) => `${word.replaceAll(' ', '_')} `)
    .join('');

function ignoresInput(run: ProgramRun): boolean {
  const { argv, program, judgedBy, files, redirected } = run;
  if (judgedBy === 'arguments') {
    const viewed = essentialWords(argv.map((word) => word.replaceAll('<n>', '1')));
    return viewed?.[0] === 'gh' || /^git (?:ls-tree|merge-base|cat-file -[pts]) /.test(lineOf(run));
  }
  if (program === 'git') return run.words[1] !== 'shortlog';
  if (IGNORE_INPUT.has(program) || WRAPS.has(program)) return true;
  // `-` and `/dev/stdin` are the input itself, and `grep -f FILE` still searches it.
  const namesInput = argv.some((word) => /^-$|\/dev\/|^-[a-z]*[fo]|^--(?:file|output)/i.test(word));
  return PREFER_FILES.has(program) && files.length > redirected.length && !namesInput;
}

function takesInputAsData({ run, input, inputIsData }: Invocation): boolean {
  const line = lineOf(run);
  if (run.judgedBy !== 'arguments' || inputIsData || ONLY_FILTERS.has(run.argv[0] ?? '')) return true;
  if (/^git (?:add|reset|restore|checkout|stash)(?: \S+)* (?:-p|--patch) /.test(line))
    return HUNK_ANSWERS.test(input?.text ?? UNKNOWN);
  // With some options git also starts an editor, or asks questions.
  if (/^git (?:commit|tag) /.test(line))
    return / (?:-F ?|--file[ =])- /.test(line) && !/ (?:-[a-zA-Z]*[epc]|--(?:e|pat|int|ree))/.test(line);
  if (/^gh (?:issue|pr|release) /.test(line)) return / (?:-F|--body-file|--notes-file)[ =]- /.test(line);
  return /^python3? -m json\.tool /.test(line);
}

export function checkInput(invocation: Invocation): void {
  const { recorder, run, input } = invocation;
  if (!input || ignoresInput(run)) return;
  // What it leaves of a line would be taken for a whole one.
  if (input.isReadByLoop || !takesInputAsData(invocation))
    recorder.cannotAnalyse(`feeds input to ${quote(run.program.slice(0, 40))}`);
}
