// The commands of one run or chat share a network and a list of processes, so that one can reach a server that another
// left running. An idle bubblewrap holds those namespaces, and ending it ends every process in them.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readlinkSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { orUndefined } from '../../../system/or-undefined.ts';
import type { SandboxPrograms } from './findings.ts';
import { bashRunning } from '../bash.ts';
import { Session, type Started } from '../session.ts';

const NAMESPACES = [
  ...['--unshare-user', '--unshare-net', '--unshare-pid', '--unshare-ipc', '--die-with-parent'],
  ...['--dev-bind', '/', '/', '--proc', '/proc', '--info-fd', '3'],
];
/** It lasts until its input closes, as it does when the gate dies. */
const IDLE = bashRunning('echo; read');

export class LinuxSession extends Session {
  readonly ended: Promise<void>;
  readonly programs: SandboxPrograms;
  readonly #holder: ChildProcess;
  readonly #firstProcess: number;

  private constructor(programs: SandboxPrograms, folder: string, holder: ChildProcess, firstProcess: number) {
    super(folder);
    this.programs = programs;
    this.#holder = holder;
    this.#firstProcess = firstProcess;
    this.ended = once(holder, 'exit').then(() => undefined);
  }

  /** `mounts` are bubblewrap's options for what the session's commands share. */
  static async start(
    programs: SandboxPrograms,
    folder: string,
    mounts: string[] = [],
  ): Promise<LinuxSession> {
    mkdirSync(folder, { recursive: true });
    const holder = spawn(programs.bwrap, [...NAMESPACES, ...mounts, ...IDLE], {
      env: {},
      cwd: '/',
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    const errors = text(holder.stderr);
    const info = json(holder.stdio[3] as Readable).catch(() => undefined);
    const isReady = await Promise.race([
      once(holder.stdout, 'data').then(() => true),
      once(holder, 'close').then(() => false),
    ]);
    if (!isReady) throw new Error((await errors).trim());
    return new LinuxSession(programs, folder, holder, ((await info) as { 'child-pid': number })['child-pid']);
  }

  override get isOver(): boolean {
    return super.isOver || this.#holder.exitCode !== null || this.#holder.signalCode !== null;
  }

  /** The start of a command line that runs a program in the session's namespaces, with the whole disk in reach. */
  get entrance(): string[] {
    const target = String(this.#firstProcess);
    return [this.programs.nsenter, '-t', target, '-U', '-m', '-n', '-p', '-i', '--preserve-credentials'];
  }

  /** The folder in /proc of a process, by the number that it has inside the session. */
  processFolder(id: number | string = ''): string {
    return `/proc/${this.#firstProcess}/root/proc/${id}`;
  }

  /** The mount namespaces that some process is in. Each command has one of its own. */
  namespacesInUse(): Set<string | undefined> {
    const ids = orUndefined(() => readdirSync(this.processFolder()))?.filter((name) => /^\d+$/.test(name));
    return new Set(ids?.map((id) => this.namespaceOf(id)));
  }

  namespaceOf(id: number | string): string | undefined {
    return orUndefined(() => readlinkSync(`${this.processFolder(id)}/ns/mnt`));
  }

  follow(shell: number): Started {
    const namespace = this.namespaceOf(shell);
    return {
      root: `${this.processFolder(shell)}/root`,
      hasProcesses: () => namespace !== undefined && this.namespacesInUse().has(namespace),
    };
  }

  protected killAll(): void {
    orUndefined(() => process.kill(this.#firstProcess, 'SIGKILL'));
  }
}
