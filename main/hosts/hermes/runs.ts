// What Hermes's own records say about work orders. It is used only to name runs, so what cannot be read is skipped.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import { cronJobIdIn, isKanbanTask, type RunFacts } from '../../protocol/wording/run-name.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { readCronJobs } from './cron.ts';
import { readDatabase, rowsWithIds } from './database.ts';
import { hermesRoot, listProfiles } from './home.ts';

const LONGEST_NAME = 200;
const TASKS = 'SELECT id, title FROM tasks';
const EXECUTIONS = 'SELECT id, job_id AS jobId, claimed_at AS claimedAt FROM executions';
const EXECUTION_ID = /^[\da-f]{32}$/;

const asName = (text: unknown): string => clip(redactText(String(text)), LONGEST_NAME);

const orNone = <Item>(read: () => Item[] | undefined): Item[] => orUndefined(read) ?? [];

function readRows<Row>(path: string, select: string, ids: string[]): Row[] {
  if (ids.length === 0) return [];
  return orNone(() => readDatabase(path, (database) => rowsWithIds<Row>(database, select, ids)));
}

function kanbanTasks(env: Environment, ids: string[]): RunFacts[] {
  if (ids.length === 0) return [];
  const root = env.HERMES_KANBAN_HOME || hermesRoot(env);
  const boards = join(root, 'kanban/boards');
  return [root, ...orNone(() => readdirSync(boards)).map((name) => join(boards, name))]
    .flatMap((folder) => readRows<{ id: string; title: string }>(join(folder, 'kanban.db'), TASKS, ids))
    .map(({ id, title }) => ({ workOrder: id, title: asName(title) }));
}

/** A run is known by its session's id in Hermes 0.19, and by its execution's id in later versions. */
function cronRuns(env: Environment, workOrders: string[], only: string | undefined): RunFacts[] {
  const sessions = workOrders.flatMap((id) => {
    const jobId = cronJobIdIn(id);
    return jobId ? [{ id, jobId, claimedAt: '' }] : [];
  });
  const executionIds = workOrders.filter((id) => EXECUTION_ID.test(id));
  if (sessions.length + executionIds.length === 0) return [];
  const profiles = orNone(() => listProfiles(hermesRoot(env))).filter(({ name }) => (only ?? name) === name);
  return profiles.flatMap((profile) => {
    const names = new Map(orNone(() => readCronJobs(profile)).map(({ id, name }) => [id, asName(name)]));
    const database = join(profile.home, 'cron/executions.db');
    const executions = readRows<(typeof sessions)[number]>(database, EXECUTIONS, executionIds);
    const runs = [...sessions.filter(({ jobId }) => names.has(jobId)), ...executions];
    return runs.map(({ id, jobId, claimedAt }) => ({
      workOrder: id,
      job: { id: jobId, name: names.get(jobId), run: id },
      startedAt: Date.parse(claimedAt) || undefined,
    }));
  });
}

/** `ids` are work orders. With a `profile`, only that profile's jobs are looked at. */
export function describeRuns(env: Environment, ids: string[], profile?: string): Map<string, RunFacts> {
  const found = [...kanbanTasks(env, ids.filter(isKanbanTask)), ...cronRuns(env, ids, profile)];
  return new Map(found.map((facts) => [facts.workOrder, facts]));
}
