// A confined command asks for a program's sign-in. Whoever asks may be hostile, so those very arguments are decided
// as a call of their own. Nobody can be asked at that point: what needs the founder must be on the command's own card.
import { UNKNOWN, type ProgramRun } from '../effects/effects.ts';
import type { MandateState } from '../mandate/judge.ts';
import { compileGlob, escapeWildcards } from '../policy/glob.ts';
import type { Concern } from '../safeguards/judge.ts';
import { UNKNOWN_PART, type EffectReport } from '../safeguards/plain-effect.ts';
import { commandLine } from '../text/words.ts';
import { needsClaim, type Allow, type Ask, type Verdict } from '../verdict.ts';
import type { ConfinedCall } from './confinement.ts';

export interface InnerCall {
  argv: string[];
  folder: string;
  variables?: Record<string, string>;
  /** It could show the sign-in, so it needs the founder whatever the policy says. */
  exposesSignIn?: boolean;
}

/** `start` is the folder in which the confined command began. */
export function innerCommand({ argv, folder, variables = {} }: InnerCall, start: string | undefined): string {
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${commandLine([value])} `);
  return `${folder === start ? '' : `${commandLine(['cd', folder])} && `}${settings.join('')}${commandLine(argv)}`;
}

export function unconfined(job: MandateState): MandateState {
  if (job.kind !== 'watched' || !job.mandate) return job;
  return { ...job, mandate: { ...job.mandate, mandate: { ...job.mandate.mandate, confine: undefined } } };
}

const fits = (known: string, gap: string, text: string): boolean =>
  known === text ||
  (known.includes(gap) && compileGlob(known.split(gap).map(escapeWildcards).join('*'))(text));

function isRunOf({ argv, folder, variables = {} }: InnerCall, run: ProgramRun, mentioned: string[]): boolean {
  const [known, given] = [run.argv.slice(1), argv.slice(1)];
  // A word that is wholly unknown may have been split into several.
  const hasArguments = known.includes(UNKNOWN)
    ? fits(known.join(' '), UNKNOWN, given.join(' '))
    : known.length === given.length && known.every((word, at) => fits(word, UNKNOWN, given[at] ?? ''));
  const hasVariables = Object.entries(variables).every(([name, value]) =>
    name in run.variables ? fits(run.variables[name] ?? '', UNKNOWN, value) : mentioned.includes(name),
  );
  return run.program === argv[0] && hasArguments && hasVariables && fits(run.folder, UNKNOWN, folder);
}

const matterOf = ({ hazard, text }: Concern): string => hazard?.subject ?? text;

function covers(approved: Concern, needed: Concern): boolean {
  const matter = matterOf(approved);
  const readings = [matter, matter.replace(new RegExp(` ${UNKNOWN_PART}$`), '')];
  return approved.rule === needed.rule && readings.some((each) => fits(each, UNKNOWN_PART, matterOf(needed)));
}

const REPEATS = /\b(?:for|while|until|xargs)\b/;

/** What the founder approved of one confined command, and how much of it has been used. */
export class Approvals {
  readonly #parent: ConfinedCall;
  readonly #verdict: Ask | Allow;
  readonly #used = new Set<ProgramRun | Concern | string>();

  constructor(parent: ConfinedCall, verdict: Ask | Allow) {
    this.#parent = parent;
    this.#verdict = verdict;
  }

  /** The runs in the command's own text that the call may be. */
  runsLike(inner: InnerCall): ProgramRun[] {
    const { runs, variables } = this.#parent.effects;
    return runs.filter((run) => isRunOf(inner, run, variables));
  }

  /** What the call would use up. Undefined if it needs more of the founder than is left. */
  #needed(
    inner: InnerCall,
    verdict: Verdict,
    report: EffectReport,
  ): (ProgramRun | Concern | string)[] | undefined {
    const { approved, effects } = this.#parent;
    const { concerns = [], money } = verdict.ruling;
    const readsCredentials = report.effects.some(({ hazards }) =>
      hazards?.some(({ kind }) => kind === 'reads_credentials'),
    );
    const exposes = inner.exposesSignIn === true || readsCredentials;
    if (verdict.kind === 'allow' && concerns.length === 0 && !money && !exposes) return [];
    if (exposes && concerns.length === 0) return undefined;

    const seen = this.runsLike(inner);
    if (seen.length > 0) {
      const isShown = concerns.every((concern) => approved.some((each) => covers(each, concern)));
      const run = seen.find((each) => !this.#used.has(each));
      const line = commandLine(inner.argv);
      const isNextInLoop = this.#isLoop(seen) && !this.#used.has(line);
      return isShown && needsClaim(this.#verdict) && (run ?? isNextInLoop) ? [run ?? line, line] : undefined;
    }

    // What is left comes from a script that the analysis followed. It may not take the place of a run on the card.
    const [words = []] = report.effects.flatMap((effect) => (effect.does === 'run' ? [effect.words] : []));
    const subcommand = words.slice(0, inner.argv[0] === 'git' ? 1 : 2);
    const hasTwin = effects.runs.some(
      ({ program, argv }) => program === inner.argv[0] && subcommand.every((word) => argv.includes(word)),
    );
    const needsOwnCard = verdict.mandate?.objection ?? (verdict.kind === 'ask' && verdict.needsOwnCard);
    if (hasTwin || needsOwnCard || money || exposes || concerns.length === 0) return undefined;
    const found = concerns.map((concern) =>
      approved.find((each) => !this.#used.has(each) && covers(each, concern)),
    );
    return found.every((each) => each !== undefined) ? found : undefined;
  }

  /** The founder has read a card that repeats the run over values that were not known yet. */
  #isLoop(runs: ProgramRun[]): boolean {
    const isOpen = runs.some(({ argv }) => argv.some((word) => word.includes(UNKNOWN)));
    return this.#verdict.kind === 'ask' && isOpen && REPEATS.test(this.#parent.command);
  }

  /** The function that uses up the call's share. Undefined if the approval does not reach that far. */
  shareFor(inner: InnerCall, verdict: Verdict, report: EffectReport): (() => void) | undefined {
    const needed = this.#needed(inner, verdict, report);
    return needed && (() => needed.forEach((each) => this.#used.add(each)));
  }
}
