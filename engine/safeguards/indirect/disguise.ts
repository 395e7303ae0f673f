// Commands that are decoded or put together as the call runs, so that nobody can read them beforehand.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { isShell } from '../../effects/programs/interpreters.ts';
import { tableOf } from '../../table.ts';
import { UNKNOWN_PART, type PlainEffect } from '../plain-effect.ts';

/** Programs that turn unreadable text into readable, with the argument that makes them do so. */
const DECODERS = tableOf<RegExp>({
  'base64 base32 basenc openssl gpg gzip xz bzip2 zstd':
    /^(?:-[a-z]*[dD][a-z]*|--de(?:code|crypt|compress))$/,
  xxd: /^-r/,
  'rev uudecode gunzip zcat xzcat bzcat': /^/,
  tr: /^[a-z]-[a-z]/i,
  // The walk decodes what `printf` and `echo -e` print, but some shells' plain `echo` decodes octal too.
  echo: /(?:\\[01]\d\d.*){3}/s,
});
/** Whatever these write for a shell is known only when they have run. */
const REWRITERS = new Set('sed awk gawk tr cut perl python python3 node ruby jq'.split(' '));

const decodes = ({ program, argv }: ProgramRun): boolean =>
  DECODERS.has(program) && argv.some((word) => DECODERS.get(program)?.test(word.slice(0, 200)));

/** The runs whose output this one executes as code. */
function authorsOf(run: ProgramRun): ProgramRun[] {
  if (run.runsInput) return run.pipedFrom.length > 0 ? run.pipedFrom : run.wordsFrom;
  const takesCode = run.program === 'eval' || (isShell(run.program) && run.argv.length === 3);
  return takesCode || run.argv[0] === UNKNOWN || run.code?.includes(UNKNOWN) ? run.wordsFrom : [];
}

function disguiseOf(run: ProgramRun): string | undefined {
  const [path = ''] = run.argv;
  const decoder = authorsOf(run).find(decodes);
  if (decoder) return `Runs commands that ${decoder.program} decodes`;
  if (/^[a-z]*(?:\0[a-z]*){2,}$/.test(path.slice(0, 80)))
    return 'Runs a program whose name is put together from pieces';
  const author =
    run.runsInput && isShell(run.program) && run.stdin === undefined ? run.pipedFrom.at(-1) : undefined;
  // A script that prints commands is as trusted as one that runs them itself.
  const isInline =
    author && REWRITERS.has(author.program) && !author.files.some(({ access }) => access === 'run');
  return isInline
    ? `Runs commands that ${author.program} writes, which cannot be read beforehand`
    : undefined;
}

/** A hazard that no rule can be bound to, since what runs is not known. */
export const unreadable = (program: string, text: string): PlainEffect => ({
  does: 'run',
  program: program.replaceAll(UNKNOWN, UNKNOWN_PART),
  words: [],
  hazards: [{ kind: 'runs_downloads', text, subject: `run ${UNKNOWN_PART}` }],
});

export function describeDisguises(runs: ProgramRun[]): PlainEffect[] {
  return runs.flatMap((run) => {
    const text = run.isFromDisk || run.isContained ? undefined : disguiseOf(run);
    return text ? [unreadable(run.program, text)] : [];
  });
}
