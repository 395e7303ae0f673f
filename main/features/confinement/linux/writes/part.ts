// What a confined command may change. A role's project and an allowed repository are changed directly. Everything else
// that a rule or a card reaches is staged, and the changes that are allowed there are applied by the gate.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { localRemotesOf } from '../../../../../engine/confinement/local-remotes.ts';
import { gitPins } from '../../../../../engine/confinement/obeyed.ts';
import { openFoldersOf } from '../../../../../engine/confinement/open-folders.ts';
import { isOpenFolder } from '../../../../../engine/confinement/writes.ts';
import { isWithin } from '../../../../../engine/effects/paths.ts';
import { logError } from '../../../../system/log.ts';
import { serialQueue } from '../../../../system/serial-queue.ts';
import { inTurns } from '../../../../system/yielding.ts';
import type { Mount } from '../../mounts.ts';
import type { ConfinedCommand, PartMaker } from '../../part.ts';
import type { LinuxSession } from '../session.ts';
import { cachesFor } from './caches.ts';
import { statOf } from './files.ts';
import { Ledger, type Budgets, type Moment } from './ledger.ts';
import { Bindings } from './pins.ts';
import { Stage } from './stage.ts';
import { foldersToStage, privateFolders, SHARED_FOLDERS } from './staged-folders.ts';
import { TemporaryFiles } from './temporary.ts';

const PAUSE_MILLISECONDS = 400;
/** Applying a running command's changes may take one part in this many of the gate's time. */
const TIME_SHARE = 10;

/** The commands of a session apply their changes one at a time, because they share a budget and temporary files. */
class Queue {
  /** One for each command that may have changes still to apply. */
  readonly appliers = new Set<(moment: Moment) => Promise<void>>();
  /** The bindings of commands that have ended, while some process of the session may still be in their mounts. */
  readonly #kept = new Set<Bindings>();
  readonly #session: LinuxSession;
  readonly run = serialQueue();

  constructor(session: LinuxSession) {
    this.#session = session;
    void session.ended.then(() => this.#releaseAll());
  }

  /** A process may leave its command's namespaces, or hand its open files to another, so any process counts. */
  get isIdle(): boolean {
    const own = this.#session.namespaceOf(1);
    return [...this.#session.namespacesInUse()].every(
      (namespace) => namespace !== undefined && namespace === own,
    );
  }

  release(bindings: Bindings): void {
    this.#kept.add(bindings);
    if (this.isIdle) this.#releaseAll();
  }

  #releaseAll(): void {
    for (const bindings of this.#kept) bindings.release();
    this.#kept.clear();
  }
}

function bindLocalRemotes({ effects, machine, approved, inner }: ConfinedCommand, bindings: Bindings): void {
  const { disk } = machine;
  for (const { path, isPushedTo } of localRemotesOf(effects.runs, disk)) {
    if (!isOpenFolder(path, machine)) continue;
    if (isPushedTo && (approved.length > 0 || inner.isParentChecked())) {
      bindings.bind(path);
      bindings.hold(gitPins(path, { own: path, common: path }, disk), disk);
    } else if (SHARED_FOLDERS.some((folder) => isWithin(path, folder)) && !bindings.above(path))
      bindings.mounts.push({ kind: 'readable', path });
  }
}

/** A stage under /tmp may show folders that reads.ts took to be out of sight. */
function stagedMounts(stages: Stage[], { machine }: ConfinedCommand): Mount[] {
  if (stages.length === 0) return [];
  const shown = privateFolders(machine).filter(
    (path) => stages.some(({ root }) => isWithin(path, root)) && statOf(path),
  );
  return [
    ...stages.flatMap(({ mounts }) => mounts),
    ...shown.map((path): Mount => ({ kind: 'empty', path })),
  ];
}

export function writesPart(budgets: Budgets, hasOverlays: () => boolean): PartMaker<LinuxSession> {
  const queues = new WeakMap<LinuxSession, Queue>();
  return async (command) => {
    const { session } = command;
    const queue = queues.get(session) ?? new Queue(session);
    queues.set(session, queue);
    for (const applyOther of queue.appliers) await applyOther('between').catch(logError);

    const ledger = new Ledger(command, budgets);
    const bindings = new Bindings(session.folder);
    const stages: Stage[] = [];
    let temporary: TemporaryFiles;
    try {
      const { folders, pins } = openFoldersOf(command, ledger.rules);
      for (const folder of folders) bindings.bind(folder);
      bindings.hold(pins, command.machine.disk);
      bindLocalRemotes(command, bindings);
      for (const [root, staging] of foldersToStage(command, ledger.rules, bindings, hasOverlays())) {
        const stage = new Stage(
          root,
          join(realpathSync.native(command.folder), `stage-${stages.length}`),
          ledger,
        );
        await inTurns(stage.prepare(staging));
        stages.push(stage);
      }
      const mounted = [...bindings.mounts.map(({ path }) => path), ...stages.map(({ root }) => root)];
      temporary = new TemporaryFiles(command, ledger, mounted);
      await queue.run(() => inTurns(temporary.bringIn()));
    } catch (error) {
      bindings.release();
      throw error;
    }

    let timer: NodeJS.Timeout | undefined;
    const apply = (moment: Moment): Promise<void> =>
      queue.run(async () => {
        if (!queue.appliers.has(apply)) return;
        const isGone = moment === 'ended' && queue.isIdle;
        if (isGone) queue.appliers.delete(apply);
        for (const each of [...stages, temporary]) await inTurns(each.apply(isGone ? 'gone' : moment));
        bindings.restoreLinks(ledger);
        // Removing the stand-ins takes milliseconds, so the agent's shell is answered first.
        if (isGone) setImmediate(() => queue.release(bindings));
      });

    function applyLater(pause: number): void {
      const again = async (): Promise<void> => {
        const began = performance.now();
        await apply('running').catch(logError);
        if (queue.appliers.has(apply)) applyLater(TIME_SHARE * (performance.now() - began));
      };
      timer = setTimeout(() => void again(), Math.max(PAUSE_MILLISECONDS, pause)).unref();
    }

    const caches = cachesFor(command);
    return {
      mounts: [...temporary.mounts, ...caches.mounts, ...bindings.mounts, ...stagedMounts(stages, command)],
      variables: { TMPDIR: '/tmp', ...caches.variables },
      onMounted(root) {
        bindings.verify(root);
        for (const stage of stages) stage.onMounted(root);
        queue.appliers.add(apply);
        applyLater(0);
      },
      finish: () => apply('ended').then(() => ledger.throwFailures()),
      async close() {
        await apply('ended').catch(logError);
        queue.appliers.delete(apply);
        clearTimeout(timer);
        queue.release(bindings);
        for (const stage of stages) await stage.release();
      },
    };
  };
}
