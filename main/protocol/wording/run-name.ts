// How a work order is named for people. Its id stays what commands, filters and exports use.
import type { Job, Origin } from '../../../engine/call.ts';
import { clip } from '../../../engine/text/visible.ts';
import { MINUTE } from '../../../engine/durations.ts';

/** Whatever is known about a work order. The more there is, the better its name. */
export interface RunFacts {
  workOrder: string;
  origin?: Origin;
  job?: Job;
  sessionId?: string;
  /** When its first call was made, in milliseconds since the epoch. */
  startedAt?: number;
  /** The title of the kanban task that it stands for. */
  title?: string;
}

export interface RunName {
  /** An agent may have chosen it, so pass it through `visible`. */
  what: string;
  /** As in `2026-03-10 02:00`. It tells one run of a job from the next, so it is never cut. */
  when?: string;
}

const CRON_SESSION = /^cron_(.+)_(\d{4})(\d\d)(\d\d)_(\d\d)(\d\d)\d\d$/;
const KANBAN_TASK = /^t_[\da-f]{8}$/;

/** The id of the job, if the work order is the session id of a cron run. */
export const cronJobIdIn = (workOrder: string): string | undefined => CRON_SESSION.exec(workOrder)?.[1];

export const isKanbanTask = (workOrder: string): boolean => KANBAN_TASK.test(workOrder);

function localMinute(at: number): string {
  const offset = new Date(at).getTimezoneOffset() * MINUTE;
  return new Date(at - offset).toISOString().slice(0, 16).replace('T', ' ');
}

/** A work order that a person or an agent named keeps that name. */
export function runName({ workOrder, origin, job, sessionId, startedAt, title }: RunFacts): RunName {
  const cronJobId = cronJobIdIn(workOrder);
  if (cronJobId) {
    const name = job?.id === cronJobId || job?.run === workOrder ? job.name : undefined;
    return {
      what: name || `Cron job ${cronJobId}`,
      when: workOrder.replace(CRON_SESSION, '$2-$3-$4 $5:$6'),
    };
  }
  if (title) return { what: title };
  const when = startedAt === undefined ? undefined : localMinute(startedAt);
  if (job && (job.run === workOrder || sessionId === workOrder))
    return { what: job.name || `Cron job ${job.id}`, when };
  if (isKanbanTask(workOrder) && origin !== 'chat') return { what: `Kanban task ${workOrder.slice(2)}` };
  return sessionId === workOrder ? { what: 'A chat', when } : { what: workOrder };
}

/** The name on one line. To fit in `longest` characters, its first part is shortened and its time is kept. */
export function runLabel({ what, when }: RunName, longest = Infinity): string {
  const end = when ? `, ${when}` : '';
  return clip(what, Math.max(2, longest - end.length)) + end;
}
