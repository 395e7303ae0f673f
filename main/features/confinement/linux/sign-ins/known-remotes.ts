// The remotes to which git may take the founder's sign-in. A job can rewrite a repository's settings, so only those
// count that it has had no chance to change: in this run for a mandate, and in this command for a role.
import { statSync } from 'node:fs';
import { workplaceOf } from '../../../../../engine/confinement/confinement.ts';
import { addressesOf, remotesIn, type Remote } from '../../../../../engine/confinement/git-remotes.ts';
import type { Disk } from '../../../../../engine/effects/disk.ts';
import { UNKNOWN, type ProgramRun } from '../../../../../engine/effects/effects.ts';
import { absolute } from '../../../../../engine/effects/paths.ts';
import { readGit } from '../../../../../engine/safeguards/git/command.ts';
import { commonGitFolder } from '../../../../../engine/safeguards/git/repository.ts';
import { readGitConfig, type GitConfig } from '../../../../../engine/safeguards/indirect/git-config.ts';
import { orUndefined } from '../../../../system/or-undefined.ts';
import type { ConfinedCommand } from '../../part.ts';

const folderOf = ({ program, argv, folder }: ProgramRun): string =>
  program === 'git' ? absolute(readGit(argv.slice(1)).folder, folder) : folder;

export class KnownRemotes {
  readonly #disk: Disk;
  readonly #since = Date.now();
  /** By git folder. */
  readonly #configs = new Map<string, GitConfig>();
  /** Those that a permitted command has added in plain sight, by git folder. */
  readonly #added = new Map<string | undefined, Remote[]>();
  /** What permitted calls have cloned in this session. */
  readonly #cloned: Remote[];

  constructor(disk: Disk, cloned: Remote[]) {
    this.#disk = disk;
    this.#cloned = cloned;
  }

  /** Call before a command starts. */
  prepare(command: ConfinedCommand): void {
    const runs = command.effects.runs.filter(({ program }) => /^(?:git|gh|glab)$/.test(program));
    const folders = new Set([workplaceOf(command) ?? command.cwd, command.cwd, ...runs.map(folderOf)]);
    for (const folder of folders) if (!folder.includes(UNKNOWN)) this.configAt(folder);
    for (const run of runs) {
      const { subcommand, operands } = readGit(run.argv.slice(1));
      const [action = '', name = '', url = ''] = operands;
      if (subcommand !== 'remote' || !/^(?:add|set-url)$/.test(action) || !command.inner.isParentChecked())
        continue;
      const folder = folderOf(run);
      const added = addressesOf(url, this.configAt(folder) ?? readGitConfig('/', this.#disk)).map(
        (address) => ({ name, address }),
      );
      const key = commonGitFolder(folder, this.#disk);
      this.#added.set(key, [...(this.#added.get(key) ?? []), ...added]);
    }
  }

  /** Undefined where there is no repository, or its settings may be the job's. */
  configAt(folder: string): GitConfig | undefined {
    const repository = commonGitFolder(folder, this.#disk);
    if (!repository) return undefined;
    if (!this.#configs.has(repository)) {
      const config = readGitConfig(folder, this.#disk);
      // After the reading, so that a change between the two cannot go unnoticed.
      const changedAt = orUndefined(() => statSync(`${repository}/config`).ctimeMs) ?? Infinity;
      if (changedAt <= this.#since) this.#configs.set(repository, config);
    }
    return this.#configs.get(repository);
  }

  at(folder: string): Remote[] {
    const config = this.configAt(folder);
    // A repository that the command is about to make had no git folder yet.
    const keys = config ? [commonGitFolder(folder, this.#disk)] : [...this.#added.keys()];
    return [
      ...(config ? remotesIn(config) : this.#cloned),
      ...keys.flatMap((key) => this.#added.get(key) ?? []),
    ];
  }

  noteClone(remote: Remote): void {
    this.#cloned.push(remote);
  }
}
