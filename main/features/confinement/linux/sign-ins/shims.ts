// Writes the scripts that stand first on a confined command's PATH.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { commandLine } from '../../../../../engine/text/words.ts';
import { bundledPath } from '../../../../system/paths.ts';
import type { Mount } from '../../mounts.ts';
import { SHIM_PORT } from './callers.ts';

/** The variable in which a shim finds its key. */
export const KEY = 'COUNTERSIGN_SIGN_IN';
const HTTP_HELPERS = ['git-remote-http', 'git-remote-https'];
/** One variable may hold only 128 KiB, and no command that connects is nearly so long. */
const LONGEST_GIT_CALL = 16_000;

export class Shims {
  readonly mount: Mount;
  /** For PATH. */
  readonly programs: string;
  readonly #folder: string;

  /** Every sandbox sees them at `seenAt`, so an exported PATH still finds them in a later session. */
  constructor(folder: string, seenAt: string) {
    this.mount = { kind: 'readable', path: seenAt, from: folder };
    this.programs = join(seenAt, 'bin');
    this.#folder = folder;
    mkdirSync(join(folder, 'bin'), { recursive: true });
    copyFileSync(bundledPath('assets/confine/shim.sh'), join(folder, 'shim.sh'));
  }

  #write(path: string, lines: string[]): void {
    writeFileSync(join(this.#folder, path), ['#!/bin/bash -p', ...lines, ''].join('\n'), { mode: 0o755 });
  }

  /** `settable` are the variables that it reports. */
  add(name: string, settable: string[] = [], folder = 'bin'): void {
    this.#write(join(folder, name), [
      `port=${SHIM_PORT} settable=${commandLine([settable.join(' ')])}`,
      commandLine(['.', join(this.mount.path, 'shim.sh')]),
      `ask ${name} "$@"`,
    ]);
  }

  /**
   * Git itself stays in the sandbox, with the repository's hooks and settings. Its shim only notes the arguments, and
   * puts shims in the place of the programs through which git connects and signs. `helpers` is git's own folder of those.
   */
  async addGit(git: string, helpers: string, signers: string[]): Promise<void> {
    const ours = join(this.#folder, 'git-core');
    await mkdir(ours);
    const names = (await readdir(helpers)).filter((name) => !HTTP_HELPERS.includes(name));
    await Promise.all(names.map((name) => symlink(join(helpers, name), join(ours, name))));
    const noted = ['COUNTERSIGN_GIT_FOLDER', 'COUNTERSIGN_GIT_CALL'];
    for (const name of [...HTTP_HELPERS, ...signers]) this.add(name, noted, 'git-core');
    this.add('ssh', [...noted, 'GIT_PROTOCOL'], '.');
    const ssh = commandLine([join(this.mount.path, 'ssh')]);
    this.#write('bin/git', [
      `call="$*"`,
      // Each argument follows its length in bytes, so nothing needs quoting.
      'note() { local word LC_ALL=C; for word; do COUNTERSIGN_GIT_CALL+="${#word} $word"; done; }',
      'export COUNTERSIGN_GIT_FOLDER=$PWD COUNTERSIGN_GIT_CALL=',
      `((\${#call} > ${LONGEST_GIT_CALL})) || note "$@"`,
      `export GIT_EXEC_PATH=${commandLine([join(this.mount.path, 'git-core')])} GIT_SSH_COMMAND=${commandLine([ssh])} GIT_SSH_VARIANT=ssh`,
      `exec ${commandLine([git])} "$@"`,
    ]);
  }
}

/** The arguments that git's shim has noted. */
export function notedArguments(noted = ''): string[] {
  const bytes = Buffer.from(noted);
  const args: string[] = [];
  for (let at = 0, space; (space = bytes.indexOf(' ', at)) > at;) {
    at = space + 1 + Math.max(0, Number(bytes.toString('latin1', at, space)) || 0);
    args.push(bytes.toString('utf8', space + 1, at));
  }
  return args;
}
