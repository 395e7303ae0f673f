// Halts, pauses and revocations that the store has not taken yet. Each is a file in the data folder until it has.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { parseObject } from '../../../engine/json.ts';
import type { Stop, StopTarget } from '../../protocol/halt.ts';
import type { Clock } from '../../system/clock.ts';
import { removeLeftFile } from '../store/reserve.ts';
import { fileNameOf, leaveStopFile, STOP_FILE } from './stop-files.ts';

const RETRY_PAUSE = 2 * SECOND;
/** Longer than any file system's step of time, so that a later change cannot have the same time. */
const SETTLED_AFTER = 3 * SECOND;
const HALT: StopTarget = { kind: 'halt' };

interface PendingStopsUses {
  home: string;
  clock: Clock;
  /** The store is a stand-in in memory, so the files must stay for the real one. */
  inMemory?: boolean;
  /** Every role, badge, grant and device that a file could name. */
  targets(): StopTarget[];
  apply(target: StopTarget, stop: Stop): void;
  onChange(): void;
}

export class PendingStops {
  readonly #uses: PendingStopsUses;
  /** By file name. `problem` says why not even the file could be written. */
  readonly #unsaved = new Map<string, { retry(): void; problem?: string }>();
  readonly #obeyed = new Set<string>();
  #cancelRetry?: () => void;
  #listed?: { changedAt: number; names: string[] };

  constructor(uses: PendingStopsUses) {
    this.#uses = uses;
  }

  /** Set while something is stopped in memory alone, so that a restart would undo it. */
  get problem(): string | undefined {
    return [...this.#unsaved.values()].find(({ problem }) => problem)?.problem;
  }

  /** Makes a stop outlast a restart: runs `save` until it succeeds. Throws only if not even a file could be written. */
  keep(target: StopTarget, save: () => void, stop?: Stop): void {
    const { home, clock, inMemory, onChange } = this.#uses;
    const name = fileNameOf(target);
    const problemBefore = this.problem;
    const retry = (): void => this.keep(target, save, stop);
    try {
      save();
      if (inMemory) this.#obeyed.add(name);
      else removeLeftFile(home, name);
      this.#unsaved.delete(name);
    } catch {
      this.#cancelRetry ??= clock.after(RETRY_PAUSE, () => this.#retry());
      this.#unsaved.set(name, { retry });
      try {
        leaveStopFile(home, target, stop);
      } catch (error) {
        const problem = `Nothing can be written in ${home} (${messageOf(error)}).`;
        this.#unsaved.set(name, { retry, problem });
        throw new Refusal('not_saved', `It is in force, but a restart would undo it. ${problem}`);
      }
    } finally {
      if (this.problem !== problemBefore) onChange();
    }
  }

  #retry(): void {
    this.close();
    for (const { retry } of [...this.#unsaved.values()]) {
      try {
        retry();
      } catch {
        // `problem` already says that it is in memory alone.
      }
    }
  }

  /** Call before lifting a stop, or one that is saved later would come back. */
  requireSaved(): void {
    this.catchUp();
    this.#retry();
    const message = 'The store cannot be written, so nothing can be resumed or issued yet.';
    if (this.#unsaved.size > 0) throw new Refusal('store_unavailable', message);
  }

  /** A file with no details, or with broken ones, stops all the same. */
  #read(name: string): Stop {
    let details;
    try {
      details = parseObject(readFileSync(join(this.#uses.home, name), 'utf8'));
    } catch {
      details = undefined;
    }
    const { reason, by, at } = details ?? {};
    return {
      reason: typeof reason === 'string' ? reason : '',
      by: typeof by === 'string' ? by : 'the command line',
      at: typeof at === 'number' ? at : this.#uses.clock.now(),
    };
  }

  /** Every request looks here, and asking when the folder last changed is several times quicker than listing it. */
  #stopFiles(): string[] {
    const { home } = this.#uses;
    const now = Date.now();
    const { ctimeMs, mtimeMs } = statSync(home);
    const changedAt = Math.max(ctimeMs, mtimeMs);
    if (this.#listed?.changedAt === changedAt) return this.#listed.names;
    const names = readdirSync(home).filter((name) => STOP_FILE.test(name));
    this.#listed = now - changedAt > SETTLED_AFTER ? { changedAt, names } : undefined;
    return names;
  }

  #newFiles(): string[] {
    try {
      return this.#stopFiles().filter((name) => !this.#unsaved.has(name) && !this.#obeyed.has(name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      const message = `Countersign cannot tell whether agents were stopped: ${messageOf(error)}.`;
      throw new Refusal('gate_error', message);
    }
  }

  /**
   * Obeys the files that another process has left, and returns whether there were any. A file watcher is too late
   * for this: a stalled app may read a waiting request before it hears of the file.
   */
  catchUp(): boolean {
    const { home, inMemory, targets, apply } = this.#uses;
    const names = this.#newFiles();
    for (const name of names) {
      const target = name === fileNameOf(HALT) ? HALT : targets().find((each) => fileNameOf(each) === name);
      if (target) apply(target, this.#read(name));
      else if (!inMemory) removeLeftFile(home, name);
    }
    return names.length > 0;
  }

  close(): void {
    this.#cancelRetry?.();
    this.#cancelRetry = undefined;
  }
}
