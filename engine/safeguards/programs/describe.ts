// Describes each program that a call starts, and finds its hazards.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import type { ReportContext, Touched } from '../context.ts';
import { gitHazards } from '../git/hazards.ts';
import { settingsIn } from '../indirect/lead.ts';
import type { Safeguard } from '../kinds.ts';
import { clientHazards, flowHazards } from '../network/describe.ts';
import { UNKNOWN_PART, type Hazard, type PlainEffect } from '../plain-effect.ts';
import { findingsAbout, ownFindings } from './classify.ts';
import { readCommand, type Command } from './command.ts';
import { isHarmless, type Finding } from './listed.ts';
import { commandRehearses } from './rehearsal.ts';
import { isSafeguard } from './schema.ts';
import { hazardOf, shownArguments } from './wording.ts';

const MOST_WORDS = 4;
const MOST_EXPORTED = 100;
const LIKELY_SUBCOMMAND = /^[a-z.:][\w:./@-]{0,39}$/i;

/** All that a command inside a container can do beyond it. */
const REACHES_OUT: ReadonlySet<Safeguard> = new Set(['publishes', 'destroys']);

interface Judgement {
  hazards: Hazard[];
  /** Hazards that go by a name, such as a script's, and so give way to what the script is seen to do. */
  guesses: Hazard[];
  /** Something is known of what it does, other than by its name. */
  isUnderstood: boolean;
}

const understood = (hazards: Hazard[] = []): Judgement => ({ hazards, guesses: [], isUnderstood: true });

function judgeFindings(findings: Finding[], command: Command, context: ReportContext): Judgement {
  const judgement = { ...understood(), isUnderstood: findings.some(({ basis }) => basis === 'listed') };
  const seen = new Set<string>();
  for (const finding of findings) {
    const { is, basis } = finding;
    if (!isSafeguard(is) || seen.has(is)) continue;
    seen.add(is);
    judgement[basis === 'words' ? 'guesses' : 'hazards'].push(hazardOf(is, finding, command, context));
  }
  return judgement;
}

/** `python manage.py flush` is judged as `manage.py flush`. */
function judgeScript(argv: string[], starter: Command, context: ReportContext): Judgement {
  const { tables } = context;
  const script = readCommand({ ...starter, argv }, tables);
  if (commandRehearses(script, tables)) return understood();
  const own = ownFindings(script, context);
  return judgeFindings(own.length > 0 ? own : findingsAbout(script, context), script, context);
}

function judgeRun(run: ProgramRun, command: Command, touched: Touched, context: ReportContext): Judgement {
  const { tables } = context;
  if (!run.code && commandRehearses(command, tables)) return understood();
  const own = ownFindings(command, context);
  if (own.length > 0) return judgeFindings(own, command, context);
  const analysed =
    run.program === 'git' ? gitHazards(run, context, touched) : clientHazards(run, context, touched);
  if (analysed) return understood(analysed);
  if (run.code) return { ...understood(), isUnderstood: false };
  if (run.judgedBy === 'effects' && !command.table) return understood();
  const findings = findingsAbout(command, context);
  const isScript = command.inner?.by === 'script' && !findings.some(isHarmless);
  return isScript && command.inner
    ? judgeScript(command.inner.argv, command, context)
    : judgeFindings(findings, command, context);
}

/** What the programs that a run starts turned out to do. */
interface Started {
  kinds: Set<Safeguard>;
  areUnderstood: boolean;
  /** The words of the first of them. */
  argv: string[];
}

/** In `acme -e test deploy`, `test` was taken for a command that `acme` starts, but may be only a value. */
const mayBeOwnWords = ({ argv }: Started, { table, args, words }: Command): boolean =>
  !table &&
  words.some(
    ({ at, text, mayBeValue }) => mayBeValue && text === argv[0] && at === args.length - argv.length,
  );

function wordsOf(
  { judgedBy, program }: ProgramRun,
  { args, words, inner }: Command,
  context: ReportContext,
): string[] {
  // The operands of `echo` or `grep` are text.
  if (judgedBy === 'effects' && program !== 'git' && !inner) return [];
  const script = inner?.by === 'script' ? inner.argv.slice(0, MOST_WORDS) : [];
  const given = [...args, ...script];
  const places = [...words.map(({ at }) => at), ...script.map((_, at) => args.length + at)];
  const isLikely = (text = ''): boolean => text === UNKNOWN || LIKELY_SUBCOMMAND.test(text);
  const likely = places.filter((at) => isLikely(given[at])).slice(0, MOST_WORDS);
  if (likely.length === 0) return [];
  const shown = shownArguments(program, given.slice(0, (likely.at(-1) ?? 0) + 1), context);
  return likely
    .map((at) => shown[at] ?? UNKNOWN_PART)
    .filter((text) => text === UNKNOWN_PART || isLikely(text));
}

export function describeRuns(touched: Touched, context: ReportContext): PlainEffect[] {
  const startedBy = new Map<ProgramRun, Started>();
  const exported = settingsIn(
    touched.runs.flatMap(({ program, argv }) => (program === 'export' ? argv : [])).slice(-MOST_EXPORTED),
  );
  // A run stands before those that it starts, and its guesses depend on them.
  const effects = touched.runs.toReversed().map((run): PlainEffect => {
    const command = readCommand({ ...run, exported }, context.tables);
    const judgement = judgeRun(run, command, touched, context);
    const started = startedBy.get(run);
    const isSeenThrough = started?.areUnderstood && !mayBeOwnWords(started, command);
    const guesses = judgement.guesses.filter(({ kind }) => !isSeenThrough && !started?.kinds.has(kind));
    const own = [...judgement.hazards, ...guesses].filter(
      ({ kind }) => !run.isContained || REACHES_OUT.has(kind),
    );
    const hazards = [...own, ...flowHazards(run, touched, context)];
    if (run.startedBy) {
      const siblings = startedBy.get(run.startedBy) ?? { kinds: new Set<Safeguard>(), areUnderstood: true };
      for (const kind of [...hazards.map((each) => each.kind), ...(started?.kinds ?? [])])
        siblings.kinds.add(kind);
      siblings.areUnderstood &&= started?.areUnderstood ?? judgement.isUnderstood;
      startedBy.set(run.startedBy, { ...siblings, argv: run.argv });
    }
    return {
      does: 'run',
      program: run.program.replaceAll(UNKNOWN, UNKNOWN_PART),
      words: wordsOf(run, command, context),
      ...(hazards.length > 0 && { hazards }),
    };
  });
  return effects.reverse();
}
