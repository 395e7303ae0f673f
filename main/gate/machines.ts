import { SECOND } from '../../engine/durations.ts';
import type { Disk } from '../../engine/effects/disk.ts';
import type { Variables } from '../../engine/effects/effects.ts';
import type { HostGuard } from '../../engine/protection/host-guard.ts';
import { assumedVariables, machineOf, otherMachine } from '../../engine/protection/machine.ts';
import type { AppProcess, Machine } from '../../engine/protection/machine.ts';
import { bundledPath } from '../system/paths.ts';
import type { EndpointAddress } from './endpoint/address.ts';

interface MachinesUses {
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
  readonly #uses: MachinesUses;
  readonly #app: AppProcess;
  #known?: { key: string; until: number; own: Machine; other?: Machine };

  constructor(uses: MachinesUses, app = THIS_PROCESS) {
    this.#uses = uses;
    this.#app = app;
  }

  of(agent: { profile: string; remote: boolean }): Machine & { variables: Variables } {
    const { disk, dataFolder, appFolder, guards, governedPrograms, endpoint } = this.#uses;
    const governed = governedPrograms();
    const key = [endpoint.url, ...governed].join('\n');
    if (this.#known?.key !== key || performance.now() > this.#known.until) {
      const port = Number(endpoint.url?.split(':').at(-1)) || undefined;
      const facts = { disk, dataFolder, appFolder, hosts: guards, governed, app: this.#app, port };
      const own = machineOf({ ...facts, lacksSignInRelay: process.platform === 'darwin' });
      this.#known = { key, until: performance.now() + LINKS_TRUSTED_FOR, own };
    }
    const machine = agent.remote ? (this.#known.other ??= otherMachine(this.#known.own)) : this.#known.own;
    return { ...machine, variables: assumedVariables(machine, agent.profile) };
  }
}
