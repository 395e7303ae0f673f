// macOS has no namespaces, so each command is a process group of its own, and a session is the list of those.
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { orUndefined } from '../../../system/or-undefined.ts';
import { killTree } from '../../../system/process-tree.ts';
import { removeTree } from '../remove-tree.ts';
import { Session, type Started } from '../session.ts';

export class MacSession extends Session {
  /** What its commands have as TMPDIR, and keep their package caches in. */
  readonly temporary = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-')));
  readonly #groups = new Set<number>();
  readonly #killed = Promise.withResolvers<unknown>();
  readonly ended = this.#killed.promise.then(() => removeTree(this.temporary));

  constructor(folder: string) {
    super(folder);
    mkdirSync(folder, { recursive: true });
  }

  follow(group: number): Started {
    // The group -1 would be every process of the founder's.
    if (group <= 1) throw new Error('Its shell has no process group.');
    this.#groups.add(group);
    return {
      root: '',
      hasProcesses: () => {
        // The number may be given to a stranger once the group is empty.
        if (!orUndefined(() => process.kill(-group, 0))) this.#groups.delete(group);
        return this.#groups.has(group);
      },
      // A host kills its shell's own group, which the command has left.
      onAbandoned: () => void killTree(group),
    };
  }

  protected killAll(): void {
    this.#killed.resolve(Promise.all([...this.#groups].map(killTree)));
  }
}
