// The commands of one run or chat. They share temporary files, and are ended together.

/** A command whose shell has started. */
export interface Started {
  /** While the command runs, this folder shows the files as it sees them. */
  root: string;
  /** Whether any process of the command is left. */
  hasProcesses(): boolean;
  /** The host has killed the command's launcher. */
  onAbandoned?(): void;
}

export abstract class Session {
  /** Its own folder, in the data folder. It is removed when the session ends. */
  readonly folder: string;
  /** How many of its commands are running, or have left a process running. */
  running = 0;
  /** What the agent is told about a command that was ended with the session. */
  endedBecause?: string;
  /** Resolves when every process of the session has gone. */
  abstract readonly ended: Promise<void>;

  protected constructor(folder: string) {
    this.folder = folder;
  }

  get isOver(): boolean {
    return this.endedBecause !== undefined;
  }

  /** `shell` is the process id that the command's shell knows itself by. */
  abstract follow(shell: number): Started;

  protected abstract killAll(): void;

  end(because: string): void {
    if (this.isOver) return;
    this.endedBecause = because;
    this.killAll();
  }
}
