// The functions and aliases that a call defines.
import type { Function as Definition } from 'unbash';
import { commandLine } from '../../text/words.ts';
import { UNKNOWN, type ProgramRun } from '../effects.ts';
import { either, oneOfPaths, staying, union, type Definitions, type Streams, type Walker } from './scope.ts';

/** A name that is defined again may have either body, since a definition may stand in a branch. */
const MOST_BODIES = 4;

export class Functions implements Definitions {
  readonly aliases = new Map<string, string>();
  private readonly walker: Walker;
  private readonly defined = new Map<string, Definition[]>();
  /** The definitions that have yet to be walked, with the folders that they were made in. */
  private readonly unwalked = new Map<Definition, string[]>();
  private readonly running = new Set<Definition | string>();

  constructor(walker: Walker) {
    this.walker = walker;
  }

  define(definition: Definition, folders: string[]): void {
    const name = definition.name.value;
    this.defined.set(name, [...(this.defined.get(name) ?? []), definition].slice(-MOST_BODIES));
    // A script's functions end with it, but the call's own stay in the agent's shell for a later call to use.
    if (!this.walker.recorder.origin.isFromDisk) this.unwalked.set(definition, folders);
  }

  has(name: string): boolean {
    return this.defined.get(name)?.some((definition) => !this.running.has(definition)) ?? false;
  }

  call([name = '', ...args]: string[], from: ProgramRun[], folder: string, streams: Streams): string[] {
    const { walker } = this;
    const alias = this.aliases.get(name);
    if (alias !== undefined && !this.running.has(name))
      return this.inside(name, () => walker.script(`${alias} ${commandLine(args)}`, [folder], streams.input));
    if (!this.has(name)) return [];
    const paths = oneOfPaths(walker, (take) => {
      for (const definition of this.defined.get(name) ?? []) {
        if (this.running.has(definition)) continue;
        if (walker.recorder.hasRoom() || walker.recorder.origin.isFromDisk) {
          this.unwalked.delete(definition);
          take(() => staying(this.walkBody(definition, args, from, [folder], streams)));
        } else this.unwalked.set(definition, union(this.unwalked.get(definition) ?? [], [folder]));
      }
    });
    return either(paths);
  }

  /** Walks, with unknown arguments, each function that no call has led to. */
  walkTheRest(): void {
    const { walker } = this;
    const walked = new Set<Definition>();
    for (const [definition, folders] of this.unwalked) {
      if (walked.has(definition)) continue;
      walked.add(definition);
      const unknown = Array<string>(9).fill(UNKNOWN);
      walker.recorder.variables.trial(() => this.walkBody(definition, unknown, [], folders, {}));
    }
    this.unwalked.clear();
  }

  private walkBody(
    definition: Definition,
    args: string[],
    from: ProgramRun[],
    folders: string[],
    streams: Streams,
  ): string[] {
    const { walker } = this;
    const walk = (): string[] => either(walker.walk(definition.body, folders, streams));
    const reached = this.inside(definition, () => walker.recorder.variables.withArguments(args, from, walk));
    // A body that always exits reaches no folder. What follows the call is judged all the same.
    return reached.length > 0 ? reached : folders;
  }

  private inside(key: Definition | string, action: () => string[]): string[] {
    this.running.add(key);
    try {
      return action();
    } finally {
      this.running.delete(key);
    }
  }
}
