// What a run is fed, as far as the command and the disk can tell.
import { isChange, LIMITS, UNKNOWN, type FileEffect, type ProgramRun } from '../../effects/effects.ts';
import { fullPath } from '../../effects/paths.ts';
import type { Disk } from '../../effects/disk.ts';
import type { ReportContext, Touched } from '../context.ts';

/** Each of the files that one call may have us read. Any more are unknown. */
const MOST_READS = 64;

/** The text of a file that is not there. It is unknown, since the call may yet make it. */
export const NO_SUCH_FILE = `${UNKNOWN}no such file`;

export const isStandardInput = (path: string): boolean => /^(?:-|\/dev\/(?:stdin|fd\/0))$/.test(path);

const readPaths = (files: FileEffect[]): string[] =>
  files.filter(({ access }) => access === 'read').map(({ path }) => path);

export const hasInput = (run: ProgramRun): boolean =>
  run.stdin !== undefined || run.pipedFrom.length > 0 || readPaths(run.redirected).length > 0;

/** One call's runs and disk. Every text that it gives holds UNKNOWN for what cannot be known. */
export class CallScope {
  readonly touched: Touched;
  readonly context: ReportContext;
  readonly disk: Disk;
  private writers?: Map<string, ProgramRun[]>;
  private readsLeft = MOST_READS;

  constructor(touched: Touched, context: ReportContext) {
    this.touched = touched;
    this.context = context;
    this.disk = context.machine.disk;
  }

  /** Where a path among the run's arguments leads. */
  pathOf(path: string, { folder }: ProgramRun): string {
    const full = fullPath(path, folder, this.disk);
    return full.includes(UNKNOWN) || full.length > LIMITS.pathLength ? full : this.disk.locate(full).path;
  }

  private writersOf(path: string): ProgramRun[] {
    if (!this.writers) {
      this.writers = new Map();
      for (const run of this.touched.runs)
        for (const file of run.files.filter(({ access }) => isChange(access) && access !== 'delete')) {
          if (!this.writers.has(file.path)) this.writers.set(file.path, []);
          this.writers.get(file.path)?.push(run);
        }
    }
    return this.writers.get(path) ?? [];
  }

  /** What is in the file now, and whatever the call itself writes there. */
  fileText(path: string, run: ProgramRun): string {
    if (isStandardInput(path)) return this.input(run) ?? '';
    if (path.includes(UNKNOWN) || this.readsLeft-- <= 0) return UNKNOWN;
    const real = this.pathOf(path, run);
    const writers = this.writersOf(real).filter((writer) => writer !== run);
    if (writers.length === 0)
      return this.disk.read(real) ?? (this.disk.locate(real).kind ? UNKNOWN : NO_SUCH_FILE);
    const isAppended = writers[0]?.files.some((file) => file.path === real && file.access === 'append');
    const before = isAppended ? [this.disk.read(real) ?? UNKNOWN] : [];
    return [...before, ...writers.map((writer) => this.output(writer))].join('\n');
  }

  private output(run: ProgramRun): string {
    if (this.readsLeft-- <= 0) return UNKNOWN;
    if (run.program === 'echo' || run.program === 'printf') {
      const words = run.argv.slice(1).filter((word) => !/^(?:-[neE]+|%s(?:\\n)?)$/.test(word));
      return words.join(' ').replaceAll('\\n', '\n');
    }
    return run.program === 'cat' || run.program === 'tee' ? (this.input(run) ?? '') : UNKNOWN;
  }

  /** Undefined if nothing is piped or redirected into the run. */
  input(run: ProgramRun): string | undefined {
    if (run.stdin !== undefined) return run.stdin;
    const files = readPaths(run.program === 'cat' ? run.files : run.redirected);
    if (files.length > 0) return files.map((path) => this.fileText(path, run)).join('\n');
    const last = run.pipedFrom.at(-1);
    return last && this.output(last);
  }

  /** An argument, or the file's text where the argument is `$(cat FILE)`. */
  argument(word: string, run: ProgramRun): string {
    const [only, ...others] = run.wordsFrom;
    return word === UNKNOWN && only && others.length === 0 ? this.output(only) : word;
  }
}

/** Makes a function that works its answer out once for each call or run. */
export function remembered<Key extends object, Rest extends unknown[], Value>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const known = new WeakMap<Key, Value>();
  return (key, ...rest) => {
    if (!known.has(key)) known.set(key, compute(key, ...rest));
    return known.get(key) as Value;
  };
}

export const scopeOf = remembered(
  (touched: Touched, context: ReportContext) => new CallScope(touched, context),
);
