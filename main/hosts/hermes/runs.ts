// What Hermes's own records say about work orders. They only make names nicer, so what cannot be read is passed over.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { redactText } from '../../../engine/text/redact.ts';
import { cronJobIdIn, isKanbanTask, type RunFacts } from '../../protocol/wording/run-name.ts';
import { clip } from '../../../engine/text/visible.ts';
import { readCronJobs } from './cron.ts';
import { hermesRoot, listProfiles } from './home.ts';
import { readDatabase } from './database.ts';
import type { Environment } from '../../system/paths.ts';

const LONGEST_NAME = 200;
const EXECUTION_ID = /^[\da-f]{32}$/;

const asName = (text: unknown): string => clip(redactText(String(text)), LONGEST_NAME);

function orNone<Item>(read: () => Item[] | undefined): Item[] {
  try {
    return read() ?? [];
  } catch {
    return [];
  }
}

/** `select` is a query up to its `WHERE`. */
function rowsWithIds<Row>(path: string, select: string, ids: string[]): Row[] {
  if (ids.length === 0) return [];
  const sql = `${select} WHERE id IN (SELECT value FROM json_each(?))`;
  return orNone(() =>
    readDatabase(path, (database) => database.prepare<[string], Row>(sql).all(JSON.stringify(ids))),
  );
}

function kanbanTasks(env: Environment, ids: string[]): RunFacts[] {
  if (ids.length === 0) return [];
  const root = env.HERMES_KANBAN_HOME || hermesRoot(env);
  const boards = join(root, 'kanban/boards');
  return [root, ...orNone(() => readdirSync(boards)).map((name) => join(boards, name))]
    .flatMap((folder) =>
      rowsWithIds<{ id: string; title: string }>(
        join(folder, 'kanban.db'),
        'SELECT id, title FROM tasks',
        ids,
      ),
    )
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
    const executions = rowsWithIds<(typeof sessions)[number]>(
      join(profile.home, 'cron/executions.db'),
      'SELECT id, job_id AS jobId, claimed_at AS claimedAt FROM executions',
      executionIds,
    );
    return [...sessions.filter(({ jobId }) => names.has(jobId)), ...executions].map(
      ({ id, jobId, claimedAt }) => ({
        workOrder: id,
        job: { id: jobId, name: names.get(jobId), run: id },
        startedAt: Date.parse(claimedAt) || undefined,
      }),
    );
  });
}

/** With a `profile`, only that profile's jobs are looked at. */
export function runsInHermes(
  env: Environment,
  workOrders: string[],
  profile?: string,
): Map<string, RunFacts> {
  const found = [...kanbanTasks(env, workOrders.filter(isKanbanTask)), ...cronRuns(env, workOrders, profile)];
  return new Map(found.map((facts) => [facts.workOrder, facts]));
}
