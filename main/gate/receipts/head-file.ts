import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  fsyncSync,
  openSync,
  readFileSync,
  writeSync,
} from 'node:fs';
import { uptime } from 'node:os';
import { messageOf } from '../../../engine/errors.ts';
import type { Link } from './link.ts';

export interface Head extends Link {
  /** The newest event that is known to have been synced to disk. */
  synced: number;
}

export function readHead(file: string): Head | undefined {
  const [, seq, hash, synced] =
    (existsSync(file) && /^(\d+) (\w{64}) (\d+)\n/.exec(readFileSync(file, 'utf8'))) || [];
  return hash === undefined ? undefined : { seq: Number(seq), hash, synced: Number(synced) };
}

const padded = (seq: number): string => String(seq).padStart(16, '0');

const SYNC_DELAY = 50;

/** The chain's newest link, in a file outside the database, so that cutting events off the end shows. */
export class HeadFile {
  readonly #file: string;
  readonly #descriptor: number;
  #syncTimer?: NodeJS.Timeout;

  constructor(file: string) {
    this.#file = file;
    this.#descriptor = openSync(file, constants.O_RDWR | constants.O_CREAT, 0o600);
  }

  read(): Head | undefined {
    return readHead(this.#file);
  }

  get predatesBoot(): boolean {
    return fstatSync(this.#descriptor).mtimeMs < Date.now() - uptime() * 1000;
  }

  #attempt(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      console.error(`The head of the receipts could not be written: ${messageOf(error)}`);
    }
  }

  /** Never throws, and syncs after the call is answered: the event is committed, and a head that lags is still true. */
  write({ seq, hash, synced }: Head): void {
    this.#attempt(() => writeSync(this.#descriptor, `${padded(seq)} ${hash} ${padded(synced)}\n`, 0));
    if (synced === seq) this.#syncTimer ??= setTimeout(() => this.#sync(), SYNC_DELAY).unref();
  }

  #sync(): void {
    clearTimeout(this.#syncTimer);
    this.#syncTimer = undefined;
    this.#attempt(() => fsyncSync(this.#descriptor));
  }

  close(): void {
    if (this.#syncTimer) this.#sync();
    closeSync(this.#descriptor);
  }
}
