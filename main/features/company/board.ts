// Brings a company's kanban board in line with the one-off tasks of its spec.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { planFounding, type PlannedTask } from '../../../engine/company/plan.ts';
import type { Spec } from '../../../engine/company/spec.ts';
import { Refusal } from '../../../engine/errors.ts';
import { parseObject, sha256 } from '../../../engine/json.ts';
import { hermesRoot } from '../../hosts/hermes/home.ts';
import { hasTable, readDatabase } from '../mandates/foreign-database.ts';
import type { Core } from '../../gate/core.ts';
import { boardTasks, boardTexts } from './records.ts';
import { runAndConfirm, type Step } from './step.ts';

interface BoardTask {
  id: string;
  /** The key that founding gave it. */
  key: string;
  title: string;
  body: string | null;
  status: string;
  started_at: number | null;
}

const folderOf = (core: Core, board: string): string => join(hermesRoot(core.env), 'kanban/boards', board);

/** The tasks that foundings put on the board, as Hermes has them now. */
function foundedTasks(core: Core, board: string): BoardTask[] {
  const keysById = new Map(
    boardTasks(core)
      .entries()
      .map(([key, id]) => [id, key]),
  );
  const rows = readDatabase(join(folderOf(core, board), 'kanban.db'), (database) =>
    hasTable(database, 'tasks')
      ? database
          .prepare<[string], Omit<BoardTask, 'key'>>(
            'SELECT id, title, body, status, started_at FROM tasks WHERE id IN (SELECT value FROM json_each(?))',
          )
          .all(JSON.stringify([...keysById.keys()]))
      : [],
  );
  return (rows ?? []).map((row) => ({ ...row, key: keysById.get(row.id) ?? '' }));
}

const isUntouched = ({ status, started_at }: BoardTask): boolean =>
  ['triage', 'todo', 'scheduled', 'ready'].includes(status) && started_at === null;

/** The founder may have adjusted the task in Hermes since. Only a change in the spec overrides that. */
function isOutdated(core: Core, task: BoardTask, { body }: PlannedTask): boolean {
  return body !== (task.body ?? '') && boardTexts(core).get(task.key) !== sha256(body);
}

async function addTask(core: Core, board: string, { key, title, body, profile }: PlannedTask): Promise<void> {
  const flags = [`--assignee=${profile}`, `--body=${body}`, `--idempotency-key=${key}`, '--json'];
  const output = await runAndConfirm(
    core,
    ['kanban', '--board', board, 'create', ...flags, '--', title],
    /"id":/,
  );
  boardTasks(core).set(key, String(parseObject(output)?.id));
  boardTexts(core).set(key, sha256(body));
}

async function archiveTask(core: Core, board: string, { id, key, title }: BoardTask): Promise<void> {
  // A gateway may have handed it out during the earlier steps.
  if (!foundedTasks(core, board).some((task) => task.id === id && isUntouched(task)))
    throw new Refusal('stale', `Work on "${title}" has begun since the plan was made.`);
  await runAndConfirm(core, ['kanban', '--board', board, 'archive', id], /^Archived /m);
  boardTasks(core).delete(key);
}

export function boardSteps(core: Core, spec: Spec): Step[] {
  const { board, tasks } = planFounding(spec);
  const hasBoard = existsSync(folderOf(core, board));
  const untouched = foundedTasks(core, board).filter(isUntouched);
  const creation: Step = {
    title: `Create the kanban board ${board}`,
    run: () => runAndConfirm(core, ['kanban', 'boards', 'create', `--name=${spec.name}`, board], /^Board /m),
  };
  const removals = untouched
    .filter(({ key }) => !tasks.some((task) => task.key === key))
    .map((task) => ({
      title: `Archive "${task.title}", which the spec no longer has and nobody has started`,
      run: () => archiveTask(core, board, task),
    }));
  const additions = tasks.flatMap((task): Step[] => {
    const { key, title, profile } = task;
    // Hermes forgets a task's key once it is archived, so without our own record finished work would come back.
    if (!hasBoard || !boardTasks(core).get(key))
      return [{ title: `Put "${title}" on the board for ${profile}`, run: () => addTask(core, board, task) }];
    const old = untouched.find((each) => each.key === key);
    if (!old || !isOutdated(core, old, task)) return [];
    // Hermes has no command that changes a task's text.
    const run = (): Promise<void> => archiveTask(core, board, old).then(() => addTask(core, board, task));
    return [{ title: `Replace "${title}" on the board with its new text`, run }];
  });
  return [...(hasBoard ? [] : [creation]), ...removals, ...additions];
}

/** Where the board will go on differing from the spec. */
export function boardWarnings(core: Core, spec: Spec): string[] {
  const { board, tasks } = planFounding(spec);
  return foundedTasks(core, board).flatMap((task) => {
    const planned = tasks.find(({ key }) => key === task.key);
    const { id, title, status } = task;
    if (isUntouched(task)) return [];
    if (planned && isOutdated(core, task, planned))
      return `"${title}" is already ${status}, so its new text will not reach the board. Give it a new title to have it done afresh.`;
    if (planned || status === 'done' || status === 'archived') return [];
    return `"${title}" is ${status}, and stays on the board. To end it: hermes kanban --board ${board} archive ${id}`;
  });
}
