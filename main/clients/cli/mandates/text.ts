// What the mandate commands print.
import type {
  DriftView,
  JobDetail,
  JobSummary,
  ProposedJob,
  WideningPreview,
} from '../../../protocol/mandates.ts';
import { plural, visible } from '../../../protocol/text.ts';
import { pinText } from '../../../protocol/wording/mandate-pin.ts';
import { runName } from '../../../protocol/wording/run-name.ts';
import { columns } from '../shell.ts';

/** A name as it must be typed. */
const typed = (name: string): string => (/^[\w./:-]+$/.test(name) ? name : `"${visible(name)}"`);

const toApprove = ({ name }: JobSummary): string => `mandate approve ${typed(name)}`;

export const pendingLine = (job: JobSummary): string =>
  `v${job.pending?.version} is pending. Next: ${toApprove(job)}`;

export function jobState({ name, mode, approved }: JobSummary): string {
  const version = approved ? pinText(approved) : 'no mandate';
  return `${visible(name)}: ${version}, ${mode === 'enforce' ? 'enforcing' : 'observing (nothing is blocked)'}.`;
}

export function jobLines(jobs: JobSummary[]): string[] {
  if (jobs.length === 0) return ['No job is watched yet.'];
  const heading = ['JOB', 'PROFILE', 'ID', 'MODE', 'VERSION', 'PENDING', 'RUNS', 'DRIFT'];
  if (jobs.some(({ inHermes }) => inHermes)) heading.push('IN HERMES');
  const rows = jobs.map((job) => [
    visible(job.name),
    job.profile,
    job.awaited ? '-' : visible(job.id),
    job.mode,
    ...[job.approved, job.pending].map((pin) => (pin ? `v${pin.version}` : '-')),
    ...[job.runs, job.openDrift, job.inHermes ?? ''].map(String),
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
  const notes = remarks(job);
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
