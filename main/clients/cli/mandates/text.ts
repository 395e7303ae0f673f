// What the mandate commands print.
import { runName } from '../../../protocol/wording/run-name.ts';
import { plural, visible } from '../../../protocol/text.ts';
import { columns } from '../shell.ts';
import type { DriftView, JobDetail, JobSummary, WideningPreview } from '../../../protocol/mandates.ts';
import { pinText } from '../../../protocol/wording/mandate-pin.ts';

/** A name as it must be typed. */
export const typed = (name: string): string => (/^[\w./:-]+$/.test(name) ? name : `"${visible(name)}"`);

export function standing({ name, mode, approved }: JobSummary): string {
  const version = approved ? pinText(approved) : 'no mandate';
  return `${visible(name)}: ${version}, ${mode === 'enforce' ? 'enforcing' : 'observing (nothing is blocked)'}.`;
}

export function jobLines(jobs: JobSummary[]): string[] {
  if (jobs.length === 0) return ['No job is watched yet.'];
  return columns([
    [
      'JOB',
      'PROFILE',
      'ID',
      'MODE',
      'VERSION',
      'PENDING',
      'RUNS',
      'DRIFT',
      ...(jobs.some(({ inHermes }) => inHermes) ? ['IN HERMES'] : []),
    ],
    ...jobs.map((job) => [
      visible(job.name),
      job.profile,
      job.awaited ? '-' : visible(job.id),
      job.mode,
      job.approved ? `v${job.approved.version}` : '-',
      job.pending ? `v${job.pending.version}` : '-',
      String(job.runs),
      String(job.openDrift),
      ...(job.inHermes ? [job.inHermes] : []),
    ]),
  ]);
}

/** The job's name stands beside it already. */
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
export function remarks({
  tracks,
  pending,
  shown,
  warnings,
  problems,
  promptEdit,
  settled,
  inHermes,
}: JobDetail): string[] {
  const risky = pending
    ? tracks.flatMap(({ rules }) => rules).filter(({ state, risk }) => risk && state !== 'removed')
    : [];
  const adds = promptEdit?.adds.map(({ family, text }) => `${family} ${text}`).join(', ');
  return [
    ...(inHermes ? [`This job is ${inHermes} in Hermes.`] : []),
    ...problems.map((problem) => `Problem: ${problem}`),
    ...risky.map(({ family, text, risk }) => `Risky: ${family} ${text}: ${risk}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(shown?.leftOut ?? []).map((message) => `Seen but not learned: ${message}`),
    ...(promptEdit
      ? [
          `The job's prompt has been edited since watching began.${adds ? ` Not taken from it: ${adds}.` : ''}`,
        ]
      : []),
    ...(settled ? ['Its runs have stopped adding rules.'] : []),
  ].map(visible);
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
