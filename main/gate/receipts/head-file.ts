import fs from 'node:fs';
import { uptime } from 'node:os';
import { messageOf } from '../../../engine/errors.ts';
import type { Link } from './chain-format.ts';

export interface Head extends Link {
  /** The newest event that is known to have been synced to disk. */
  synced: number;
}

export function readHead(file: string): Head | undefined {
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  const [, seq, hash, synced] = /^(\d+) (\w{64}) (\d+)\n/.exec(text) ?? [];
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
    this.#descriptor = fs.openSync(file, fs.constants.O_RDWR | fs.constants.O_CREAT, 0o600);
  }

  read(): Head | undefined {
    return readHead(this.#file);
  }

  get predatesBoot(): boolean {
    return fs.fstatSync(this.#descriptor).mtimeMs < Date.now() - uptime() * 1000;
  }

  #attempt(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      console.error(`The head of the receipts could not be written: ${messageOf(error)}`);
    }
  }

  /** Never throws, and syncs only later. The event is committed already, and a head that lags behind it still verifies. */
  write({ seq, hash, synced }: Head): void {
    this.#attempt(() => fs.writeSync(this.#descriptor, `${padded(seq)} ${hash} ${padded(synced)}\n`, 0));
    if (synced === seq) this.#syncTimer ??= setTimeout(() => this.#sync(), SYNC_DELAY).unref();
  }

  #sync(): void {
    clearTimeout(this.#syncTimer);
    this.#syncTimer = undefined;
    this.#attempt(() => fs.fsyncSync(this.#descriptor));
  }

  close(): void {
    if (this.#syncTimer) this.#sync();
    fs.closeSync(this.#descriptor);
  }
}
