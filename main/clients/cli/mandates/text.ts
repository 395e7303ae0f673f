// What the mandate commands print.
import type {
  DriftView,
  JobDetail,
  JobSummary,
  ProposedJob,
  WideningPreview,
} from '../../../protocol/mandates.ts';
import { plural, visible } from '../../../protocol/text.ts';
import { confinementText, seenText, timesARun } from '../../../protocol/wording/confinement.ts';
import { pinText } from '../../../protocol/wording/mandate-pin.ts';
import { runName } from '../../../protocol/wording/run-name.ts';
import { columns } from '../shell.ts';

/** A name as it must be typed. */
const typed = (name: string): string => (/^[\w./:-]+$/.test(name) ? name : `"${visible(name)}"`);

const toApprove = ({ name }: JobSummary): string => `mandate approve ${typed(name)}`;

export const pendingLine = (job: JobSummary): string =>
  `v${job.pending?.version} is pending. Next: ${toApprove(job)}`;

export function jobState({ name, mode, approved, confinement }: JobSummary): string {
  const version = approved ? pinText(approved) : 'no mandate';
  const state = `${visible(name)}: ${version}, ${mode === 'enforce' ? 'enforcing' : 'observing (nothing is blocked)'}`;
  if (confinement?.obstacle) return `${state}. ${confinementText(confinement)}`;
  return `${state}${confinement ? `, confined${confinement.by === 'role' ? ' by its role' : ''}` : ''}.`;
}

function confinedCell({ confinement }: JobSummary): string {
  if (!confinement) return 'no';
  return confinement.obstacle ? 'cannot be: commands denied' : `by ${confinement.by}`;
}

export function jobLines(jobs: JobSummary[]): string[] {
  if (jobs.length === 0) return ['No job is watched yet.'];
  const heading = ['JOB', 'PROFILE', 'ID', 'MODE', 'VERSION', 'PENDING', 'RUNS', 'DRIFT'];
  const showsConfined = jobs.some(({ confinement }) => confinement);
  if (showsConfined) heading.push('CONFINED');
  if (jobs.some(({ inHermes }) => inHermes)) heading.push('IN HERMES');
  const rows = jobs.map((job) => [
    visible(job.name),
    job.profile,
    job.awaited ? '-' : visible(job.id),
    job.mode,
    ...[job.approved, job.pending].map((pin) => (pin ? `v${pin.version}` : '-')),
    ...[job.runs, job.openDrift].map(String),
    ...(showsConfined ? [confinedCell(job)] : []),
    job.inHermes ?? '',
  ]);
  return columns([heading, ...rows]);
}

/** A run by its time alone where that is known, since the job's name is on the same line. */
function runText(run: string): string {
  const { when } = runName({ workOrder: run });
  return when ? `run of ${when}` : visible(run);
}

export function driftLines(drift: DriftView[]): string[] {
  if (drift.length === 0) return ['No drift.'];
  return drift.flatMap(({ id, at, job, run, action, state, times, call, reasons }) => [
    [
      `#${id}`,
      `${new Date(at).toISOString().slice(0, 19)}Z`,
      visible(job.name),
      runText(run),
      `${action}${times > 1 ? ` ${times}x` : ''}${state === 'open' ? '' : `, ${state}`}`,
    ].join('  '),
    ...[call, ...reasons].map((line) => `    ${visible(line)}`),
  ]);
}

export function shipLines(job: JobDetail): string[] {
  const { terms, pending, mode } = job;
  if (!terms) return [`${visible(job.name)} has no mandate yet. Propose one first.`];
  if (terms.ships.length === 0) return ['No watched run made a ship that needed a card and can be named.'];
  const rows = terms.ships.map((ship) => [
    visible(ship.name),
    ship.perRun > 0 ? timesARun(ship.perRun) : 'no',
    seenText(ship),
  ]);
  const [heading = '', ...lines] = columns([['SHIP', 'WITHOUT A CARD', 'EVIDENCE'], ...rows]);
  const isNamed = terms.ships.some(({ perRun }) => perRun > 0);
  return [
    heading,
    ...terms.ships.flatMap(({ warnings }, row) => [
      lines[row] ?? '',
      ...warnings.map((text) => `    ${visible(text)}`),
    ]),
    ...(pending ? [`This is v${pending.version}, which is pending.`] : []),
    ...(isNamed && mode === 'observe' ? ['Each gets its card until the mandate is enforced.'] : []),
    `To name one: ${pending ? `${toApprove(job)} --ship` : `mandate ships ${typed(job.name)}`} "SHIP=TIMES"`,
  ];
}

/** What approving the pending version would do about confinement. */
function confinementOffer({ terms, approved }: JobDetail): string[] {
  if (terms?.confine) return ['Approving it confines the job, unless you add --no-confine.'];
  return terms?.obstacle && !approved ? [`Confinement is not offered. ${terms.obstacle}`] : [];
}

function shipOffers({ terms, pending, mode }: JobDetail): string[] {
  const ifApproved = mode === 'observe' ? 'Once enforced, without' : 'Without';
  const lead = pending ? `In v${pending.version}, without` : ifApproved;
  return (terms?.ships ?? []).map((ship) =>
    ship.perRun > 0
      ? `${lead} a card, ${timesARun(ship.perRun)}: ${ship.name}`
      : `Can be named, to need no card: ${ship.name} (${seenText(ship)})`,
  );
}

/** A job that cannot be confined as it must be has that among its problems. */
export function termsLines(job: JobDetail): string[] {
  const { confinement, pending, approved, terms, mode } = job;
  const advice = () => {
    if (pending) return confinementOffer(job);
    if (!approved || !terms || confinement?.by === 'mandate') return [];
    if (terms.confine) return mode === 'observe' ? ['Its mandate confines them once it is enforced.'] : [];
    return [terms.obstacle ?? `To confine them by its mandate: mandate confine ${typed(job.name)}`];
  };
  const state = confinement?.obstacle ? [] : [confinementText(confinement)];
  return [[...state, ...advice()].join(' '), ...shipOffers(job)].filter(Boolean).map(visible);
}

/** What the founder should know before approving, and about the job itself. */
export function remarks(job: JobDetail): string[] {
  const { tracks, pending, shown, warnings, problems, promptEdit, settled, inHermes } = job;
  const rules = pending ? tracks.flatMap((track) => track.rules) : [];
  const risky = rules.filter(({ state, risk }) => risk && state !== 'removed');
  const adds = promptEdit?.adds.map(({ family, text }) => `${family} ${text}`).join(', ');
  const notTaken = adds ? ` Not taken from it: ${adds}.` : '';
  return [
    ...(inHermes ? [`This job is ${inHermes} in Hermes.`] : []),
    ...problems.map((problem) => `Problem: ${problem}`),
    ...risky.map(({ family, text, risk }) => `Risky: ${family} ${text}: ${risk}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(shown?.leftOut ?? []).map((message) => `Seen but not learned: ${message}`),
    ...(promptEdit ? [`The job's prompt has been edited since watching began.${notTaken}`] : []),
    ...(settled ? ['Its runs have stopped adding rules.'] : []),
  ].map(visible);
}

/** The mandate's text, with everything else as comments, so that the output can be saved as a mandate file. */
export function proposalLines(job: ProposedJob): string[] {
  const { shown, pending, learned } = job;
  const notes = [
    ...remarks(job),
    ...(pending ? [...confinementOffer(job), ...shipOffers(job)] : []).map(visible),
  ];
  if (learned) {
    const { calls, runs, skipped } = learned;
    notes.unshift(`Read ${plural(calls, 'call')} of ${plural(runs, 'past run')}, and skipped ${skipped}.`);
  }
  if (pending) notes.push(`proposed ${pinText(pending)}`, `next: ${toApprove(job)}`);
  else notes.push('This is the approved mandate already.');
  return [shown?.text.trimEnd() ?? '', ...notes.map((note) => `# ${note}`)];
}

export function previewLines({ added, raised, warnings, alsoAllows }: WideningPreview): string[] {
  return [
    ...added.map(({ family, text, note }) => `+ ${family} ${text}${note ? `  (for ${note})` : ''}`),
    ...raised.map(({ budget, from, to }) => `+ max_${budget}_per_run ${from} → ${to}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
    `It lets ${plural(alsoAllows.length, 'other past call')} through${alsoAllows.length > 0 ? ':' : '.'}`,
    ...alsoAllows.map((call) => `    ${call}`),
  ].map(visible);
}
