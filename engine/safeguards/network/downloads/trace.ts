// Follows what a call downloads through its pipes, substitutions and files, to any run that executes it.
import { isChange, UNKNOWN, type FileEffect, type ProgramRun } from '../../../effects/effects.ts';
import { childOf, nameOf } from '../../../effects/paths.ts';
import type { Hazard } from '../../plain-effect.ts';
import { remembered, type CallScope } from '../call-scope.ts';
import { executedAddress, executedFiles, executesInput, executesWords } from './execution.ts';
import { downloadHazard, type Origin } from './hazards.ts';
import { downloadsOf, originAt } from './sources.ts';

/** These unpack into the folder that they run in, unless an option names another. */
const UNPACKERS = new Set(['tar', 'bsdtar', 'unzip', '7z', '7za', 'unrar', 'cpio']);
const COPIERS = new Set(['cp', 'mv', 'install', 'ln']);
/** What lies in these was put there by a package manager, whatever folder holds them. */
const INSTALLED = /\/(?:\.?venv|node_modules)\//;

class DownloadTrace {
  private readonly scope: CallScope;
  /** The runs whose output holds something downloaded. */
  private readonly printing = new Map<ProgramRun, Origin>();
  /** The downloaded files, and the folders into which something downloaded was cloned or unpacked. */
  private readonly saved = new Map<string, Origin>();
  /** The downloaded files that lie in a folder of programs, by their names. */
  private readonly programs = new Map<string, Origin>();
  /** The files into which the call writes text of its own. */
  private readonly authored = new Set<string>();

  constructor(scope: CallScope) {
    this.scope = scope;
  }

  private save(path: string, origin: Origin): void {
    this.saved.set(path, origin);
    if (/\/s?bin\/[^/]+$/.test(path)) this.programs.set(nameOf(path), origin);
  }

  /** In a folder that something was unpacked into, only a file that is not there yet comes from it. */
  private originOfFile({ path, kind }: Pick<FileEffect, 'path' | 'kind'>): Origin | undefined {
    const own = kind === 'folder' ? undefined : this.saved.get(path);
    if (own || kind || INSTALLED.test(path) || this.authored.has(path)) return own;
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const origin = this.saved.get(path.slice(0, end));
      if (origin) return origin;
    }
    return undefined;
  }

  private firstOfFiles(files: Pick<FileEffect, 'path' | 'kind'>[]): Origin | undefined {
    return files
      .values()
      .map((file) => this.originOfFile(file))
      .find(Boolean);
  }

  private firstOfRuns(runs: ProgramRun[]): Origin | undefined {
    const run = runs.findLast((each) => this.printing.has(each));
    return run && this.printing.get(run);
  }

  /** xargs turns its input into the arguments of what it starts, which may be a shell. */
  private inWords({ wordsFrom, startedBy }: ProgramRun): Origin | undefined {
    const xargs = [startedBy, startedBy?.startedBy].find((run) => run?.program === 'xargs');
    return this.firstOfRuns(wordsFrom) ?? this.firstOfRuns(xargs?.pipedFrom ?? []);
  }

  /** Where the code that the run executes was downloaded from, if it was. */
  executedBy(run: ProgramRun): Origin | undefined {
    if (this.printing.size + this.saved.size === 0) return undefined;
    const [piped, worded] = [this.firstOfRuns(run.pipedFrom), this.inWords(run)];
    const makefile = run.program === 'make' ? [this.scope.disk.locate(childOf(run.folder, 'Makefile'))] : [];
    return (
      (piped && executesInput(run) ? piped : undefined) ??
      (worded && executesWords(run) ? worded : undefined) ??
      this.firstOfFiles([...executedFiles(run), ...makefile]) ??
      this.programs.get(run.argv[0] ?? '')
    );
  }

  /** Notes where the run puts whatever it downloads, or is handed from a download. */
  follow(run: ProgramRun): void {
    const downloads = downloadsOf(run, this.scope);
    for (const download of downloads)
      for (const path of download.savedAs) this.save(this.scope.pathOf(path, run), download);
    const printed = downloads.find(({ savedAs }) => savedAs.length === 0);
    if (!printed && (downloads.length > 0 || this.printing.size + this.saved.size === 0)) return;
    const inputs = run.files.filter(({ access }) => access === 'read' || access === 'name');
    const origin =
      printed ??
      this.firstOfRuns(run.pipedFrom) ??
      this.inWords(run) ??
      this.firstOfFiles(inputs) ??
      this.namedArchive(run);
    if (!origin) {
      for (const { access, path } of run.redirected) if (access === 'create') this.authored.add(path);
      return;
    }
    this.printing.set(run, origin);
    for (const path of this.outputsOf(run)) this.save(path, origin);
  }

  private namedArchive(run: ProgramRun): Origin | undefined {
    if (!UNPACKERS.has(run.program) && run.program !== 'ln') return undefined;
    const paths = run.argv.slice(1, 20).map((word) => this.scope.pathOf(word.replace(/^--file=/, ''), run));
    return paths.map((path) => this.saved.get(path)).find(Boolean);
  }

  private outputsOf(run: ProgramRun): string[] {
    const written = run.files
      .filter(({ access }) => isChange(access) && access !== 'delete')
      .map(({ path }) => path);
    if (COPIERS.has(run.program)) return [...written, ...this.copyTarget(run)];
    return UNPACKERS.has(run.program) && written.length === 0 ? [run.folder] : written;
  }

  private copyTarget(run: ProgramRun): string[] {
    const path = this.scope.pathOf(run.argv.at(-1) ?? UNKNOWN, run);
    return path.includes(UNKNOWN) || this.scope.disk.locate(path).kind === 'folder' ? [] : [path];
  }
}

function fetchedByRunner(run: ProgramRun, { disk }: CallScope): Origin | undefined {
  const address = executedAddress(run);
  return address === undefined ? undefined : originAt(address, disk);
}

/** The hazard of each run that executes something which the call downloads. */
export const downloadsRunIn = remembered((scope: CallScope): Map<ProgramRun, Hazard> => {
  const trace = new DownloadTrace(scope);
  const hazards = new Map<ProgramRun, Hazard>();
  for (const run of scope.touched.runs) {
    const origin = trace.executedBy(run) ?? fetchedByRunner(run, scope);
    if (origin) hazards.set(run, downloadHazard(origin));
    trace.follow(run);
  }
  return hazards;
});
