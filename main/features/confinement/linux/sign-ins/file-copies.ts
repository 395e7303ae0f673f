// A program with a sign-in sees none of the job's files, because any of them could turn into a link to the sign-in.
// It gets copies of those that its arguments name, and what it saves is copied back. The shim does the reading and the
// writing, so the job's own sandbox still decides both.
import { createReadStream, createWriteStream, mkdirSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { workplaceOf } from '../../../../../engine/confinement/confinement.ts';
import { pathsNamedIn } from '../../../../../engine/confinement/sign-ins.ts';
import { expandHome, isWithin, realPath } from '../../../../../engine/effects/paths.ts';
import { messageOf } from '../../../../../engine/errors.ts';
import { commandLine } from '../../../../../engine/text/words.ts';
import type { Mount } from '../../mounts.ts';
import type { ConfinedCommand } from '../../part.ts';
import { outputOf, type Caller } from './callers.ts';

/** Stands in for a folder that cannot be replaced, such as the home folder. */
const ELSEWHERE = '/tmp/countersign/work';
/** The shim's own input, or the pipe of a `<(…)`. */
const PIPE = /(?<=^|[=@])\/dev\/(?:stdin|fd\/\d+)$/;
/** Programs and their launchers obey such files, as in .git/config and .python-version. */
const SETTINGS = /\/\.git\/|\/\.[^/]*$|\/\.?mise[^/]*$/;
const LEAVES_FOLDER = /^[/~$]|(?:^|\/)\.\.(?:\/|$)/;
const MOST_PATHS = 500;

export class FileCopies {
  /** Where the program starts. */
  readonly cwd: string;
  readonly #command: ConfinedCommand;
  readonly #caller: Caller;
  readonly #folder: string;
  /** The folders that are replaced by empty ones. */
  readonly #replaced: string[];
  /** When each copy was made. */
  readonly #copies = new Map<string, number>();

  constructor(command: ConfinedCommand, caller: Caller, folder: string) {
    const workplace = workplaceOf(command);
    this.#command = command;
    this.#caller = caller;
    this.#folder = folder;
    this.#replaced = [
      '/tmp',
      ...(workplace && !isWithin(command.machine.disk.home, workplace) ? [workplace] : []),
    ];
    const cwd = resolve('/', caller.cwd);
    this.cwd = this.#isReplaced(cwd) ? cwd : ELSEWHERE;
  }

  /** The home folder stays in sight even where it lies in a folder that is replaced. */
  #isReplaced(path: string): boolean {
    const { home } = this.#command.machine.disk;
    return this.#replaced.some(
      (folder) => isWithin(path, folder) && !(isWithin(home, folder) && isWithin(path, home)),
    );
  }

  /** Whether an argument could lead the program to one of `secrets`, or to its own process. */
  namesAny(secrets: string[]): boolean {
    const { disk } = this.#command.machine;
    const paths = this.#caller.args.flatMap(pathsNamedIn).filter((path) => LEAVES_FOLDER.test(path));
    const isUnsafe = (written: string): boolean => {
      // A wildcard or a variable can stand for anything below the folder that comes before it.
      const [fixed = ''] = expandHome(written.replace(/^(?:\$\{?HOME\}?|~[\w-]+)/, '~'), disk.home).split(
        /[^/]*[*?[{\\$]/,
        1,
      );
      const isOpen = /[*?[{\\$]/.test(written);
      if (isOpen && /\/\.\.(?:\/|$)|^\$\{?[A-Z_]+\}?\//.test(written.slice(written.search(/[*?[{\\$]/))))
        return true;
      const path = realPath(fixed.startsWith('/') ? fixed : `${this.cwd}/${fixed}`, disk);
      const isOwnProcess = /(?:^|\/)(?:proc|dev\/+fd)(?:\/|$)/.test(fixed) && !PIPE.test(written);
      return (
        isOwnProcess ||
        (isWithin(path, '/proc') && !PIPE.test(written)) ||
        secrets.some((secret) => isWithin(path, secret) || isWithin(secret, path))
      );
    };
    return paths.length > MOST_PATHS || paths.some(isUnsafe);
  }

  mounts(): Mount[] {
    for (const path of [...this.#replaced, this.cwd])
      mkdirSync(join(this.#folder, path), { recursive: true });
    return this.#replaced.map((path) => ({ kind: 'writable', path, from: join(this.#folder, path) }));
  }

  async #copyIn(code: string, path: string): Promise<void> {
    const copy = join(this.#folder, path);
    mkdirSync(dirname(copy), { recursive: true });
    const reading = await this.#caller.run(code);
    const saved = pipeline(reading.output, createWriteStream(copy, { mode: 0o600 }));
    await Promise.all([saved, outputOf({ ...reading, output: Readable.from([]) }, 0)]);
    this.#copies.set(copy, statSync(copy).mtimeMs);
  }

  /** Gives the arguments, in which a pipe has become a file. */
  async copyIn(): Promise<string[]> {
    const named = [...new Set(this.#caller.args.flatMap(pathsNamedIn))].filter((path) => {
      const whole = resolve(this.cwd, path);
      return !path.includes('\n') && this.#isReplaced(whole) && !SETTINGS.test(whole);
    });
    const asked = await this.#caller.run(
      `for path in ${commandLine(named.slice(0, MOST_PATHS))}; do [[ -f $path ]]; printf $?; done`,
    );
    const answers = (await outputOf(asked, MOST_PATHS)).toString();
    for (const path of named.filter((_, at) => answers[at] === '0'))
      await this.#copyIn(commandLine(['cat', '--', path]), resolve(this.cwd, path));

    const args = [...this.#caller.args];
    for (const [at, word] of args.entries()) {
      const [pipe] = PIPE.exec(word) ?? [];
      if (!pipe) continue;
      const copy = `${dirname(ELSEWHERE)}/input-${at}`;
      await this.#copyIn(`cat <&${/\d+$/.exec(pipe)?.[0].replace(/^0$/, '74') ?? 74}`, copy);
      args[at] = word.replace(PIPE, copy);
    }
    return args;
  }

  /** Call once the program has ended. It throws if the job's sandbox refuses a file. */
  async copyOut(): Promise<void> {
    const entries = await readdir(this.#folder, { recursive: true, withFileTypes: true });
    for (const copy of entries
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name))) {
      const { mtimeMs, size } = statSync(copy);
      const path = copy.slice(this.#folder.length);
      // Mount points are empty, and the program's own temporary files are its own.
      const isAskedFor =
        isWithin(path, this.cwd) ||
        this.#caller.args.flatMap(pathsNamedIn).some((named) => isWithin(path, resolve(this.cwd, named)));
      if (this.#copies.get(copy) === mtimeMs || !isAskedFor || size === 0) continue;
      const target = isWithin(path, this.cwd) ? `./${relative(this.cwd, path)}` : path;
      const saving = await this.#caller.run(
        `${commandLine(['mkdir', '-p', dirname(target)])} && cat >${commandLine([target])}`,
      );
      await outputOf(saving, 0, createReadStream(copy)).catch((error: unknown) => {
        throw new Error(`${target} could not be saved: ${messageOf(error).split(': ').at(-1)}.`);
      });
    }
  }
}
