// Brings a company's kanban board in line with the one-off tasks of its spec.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { FoundingPlan, FoundingStep, PlannedTask } from '../../../../engine/company/plan.ts';
import { Refusal } from '../../../../engine/errors.ts';
import { parseObject } from '../../../../engine/json.ts';
import { sha256 } from '../../../../engine/hashes.ts';
import type { Store } from '../../../gate/store/store.ts';
import type { Environment } from '../../../system/paths.ts';
import { hasTable, readDatabase, rowsWithIds } from '../database.ts';
import { hermesRoot } from '../home.ts';
import { runAndConfirm } from '../run.ts';

interface BoardTask {
  id: string;
  /** The key that founding gave it. */
  key: string;
  title: string;
  body: string | null;
  status: string;
  started_at: number | null;
}

const TASKS = 'SELECT id, title, body, status, started_at FROM tasks';

const isUntouched = ({ status, started_at }: BoardTask): boolean =>
  ['triage', 'todo', 'scheduled', 'ready'].includes(status) && started_at === null;

export function kanbanBoards(env: Environment, store: Store) {
  /** By its key, Hermes's id for each task that a founding put on a board. */
  const taskIds = store.collection<string>('company-tasks');
  /** By its key, a digest of each task's text as a founding last wrote it. */
  const textDigests = store.collection<string>('company-task-texts');
  const folderOf = (board: string): string => join(hermesRoot(env), 'kanban/boards', board);
  const onBoard = (board: string, args: string[], sign: RegExp): Promise<string> =>
    runAndConfirm(env, ['kanban', '--board', board, ...args], sign);

  /** The tasks that foundings put on the board, as Hermes has them now. */
  function foundedTasks(board: string): BoardTask[] {
    const keysById = new Map(taskIds.entries().map(([key, id]) => [id, key]));
    const rows = readDatabase(join(folderOf(board), 'kanban.db'), (database) =>
      hasTable(database, 'tasks')
        ? rowsWithIds<Omit<BoardTask, 'key'>>(database, TASKS, [...keysById.keys()])
        : [],
    );
    return (rows ?? []).map((row) => ({ ...row, key: keysById.get(row.id) ?? '' }));
  }

  /** The founder may have adjusted the task in Hermes since. Only a change in the spec overrides that. */
  const isOutdated = (task: BoardTask, { body }: PlannedTask): boolean =>
    body !== (task.body ?? '') && textDigests.get(task.key) !== sha256(body);

  async function add(board: string, { key, title, body, profile }: PlannedTask): Promise<void> {
    const flags = [`--assignee=${profile}`, `--body=${body}`, `--idempotency-key=${key}`, '--json'];
    const output = await onBoard(board, ['create', ...flags, '--', title], /"id":/);
    taskIds.set(key, String(parseObject(output)?.id));
    textDigests.set(key, sha256(body));
  }

  async function archive(board: string, { id, key, title }: BoardTask): Promise<void> {
    // A gateway may have handed it out during the earlier steps.
    if (!foundedTasks(board).some((task) => task.id === id && isUntouched(task)))
      throw new Refusal('stale', `Work on "${title}" has begun since the plan was made.`);
    await onBoard(board, ['archive', id], /^Archived /m);
    taskIds.delete(key);
  }

  function* steps({ board, tasks }: FoundingPlan, companyName: string): Generator<FoundingStep> {
    const hasBoard = existsSync(folderOf(board));
    const untouched = foundedTasks(board).filter(isUntouched);
    if (!hasBoard)
      yield {
        title: `Create the kanban board ${board}`,
        run: () =>
          runAndConfirm(env, ['kanban', 'boards', 'create', `--name=${companyName}`, board], /^Board /m),
      };
    for (const task of untouched.filter(({ key }) => !tasks.some((planned) => planned.key === key)))
      yield {
        title: `Archive "${task.title}", which the spec no longer has and nobody has started`,
        run: () => archive(board, task),
      };
    for (const task of tasks) {
      const old = untouched.find(({ key }) => key === task.key);
      // Hermes forgets a task's key once it is archived, so without our own record finished work would come back.
      if (!hasBoard || !taskIds.get(task.key))
        yield { title: `Put "${task.title}" on the board for ${task.profile}`, run: () => add(board, task) };
      else if (old && isOutdated(old, task))
        yield {
          title: `Replace "${task.title}" on the board with its new text`,
          // Hermes has no command that changes a task's text.
          run: () => archive(board, old).then(() => add(board, task)),
        };
    }
  }

  /** Says where the board will go on differing from the spec. */
  function* warnings({ board, tasks }: FoundingPlan): Generator<string> {
    for (const task of foundedTasks(board).filter((each) => !isUntouched(each))) {
      const planned = tasks.find(({ key }) => key === task.key);
      const { id, title, status } = task;
      if (planned && isOutdated(task, planned))
        yield `"${title}" is already ${status}, so its new text will not reach the board. Give it a new title to have it done afresh.`;
      else if (!planned && status !== 'done' && status !== 'archived')
        yield `"${title}" is ${status}, and stays on the board. To end it: hermes kanban --board ${board} archive ${id}`;
    }
  }

  return { steps, warnings };
}
