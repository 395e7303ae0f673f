import { SECOND } from '../../engine/durations.ts';
import type { Disk } from '../../engine/effects/disk.ts';
import { programName } from '../../engine/effects/run.ts';
import type { HostGuard } from '../../engine/protection/host-guard.ts';
import { assumedVariables, guardedDisk, standInDisk } from '../../engine/protection/machine.ts';
import type { AppProcess, GuardedDisk, Machine } from '../../engine/protection/machine.ts';
import { bundledPath } from '../system/paths.ts';
import type { EndpointAddress } from './endpoint/address.ts';

interface MachineSources {
  disk: Disk;
  dataFolder: string;
  appFolder: string;
  guards: HostGuard[];
  /** The programs of command tools, by name or by path. */
  governedPrograms(): string[];
  endpoint: EndpointAddress;
}

const LINKS_TRUSTED_FOR = 30 * SECOND;

const THIS_PROCESS: AppProcess = {
  // The app ends with its launcher, so ending that ends the gate too.
  ids: [process.pid, process.ppid],
  commandLine: [process.execPath, ...process.argv.slice(1)].join(' '),
  isLaunchedByNode: !bundledPath('dist').includes('.asar'),
};

/** Gathers the facts that the analysis and self-protection need about the machine that a profile runs on. */
export class Machines {
  readonly #sources: MachineSources;
  readonly #app: AppProcess;
  #own?: { programs: string; until: number; guarded: GuardedDisk };
  #standIn?: GuardedDisk;

  constructor(sources: MachineSources, app = THIS_PROCESS) {
    this.#sources = sources;
    this.#app = app;
  }

  of({ profile, remote }: { profile: string; remote: boolean }): Machine {
    const { governedPrograms, guards, endpoint } = this.#sources;
    const programs = governedPrograms();
    const guarded = remote ? (this.#standIn ??= standInDisk(guards)) : this.#ownDisk(programs);
    return {
      ...guarded,
      variables: assumedVariables(guarded, profile),
      governed: programs.map(programName),
      app: remote ? { ...this.#app, ids: [], isLaunchedByNode: false } : this.#app,
      port: Number(endpoint.url?.split(':').at(-1)) || undefined,
    };
  }

  #ownDisk(governedPrograms: string[]): GuardedDisk {
    const { disk, dataFolder, appFolder, guards } = this.#sources;
    const programFiles = governedPrograms.filter((program) => /[/\\]/.test(program));
    const programs = programFiles.join('\n');
    if (this.#own?.programs !== programs || performance.now() > this.#own.until) {
      const guarded = guardedDisk(disk, { dataFolder, appFolder, programFiles, hosts: guards });
      this.#own = { programs, until: performance.now() + LINKS_TRUSTED_FOR, guarded };
    }
    return this.#own.guarded;
  }
}
