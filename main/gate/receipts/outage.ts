import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import { parseObject } from '../../../engine/json.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Outage } from '../../protocol/status.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { NoticeBoard } from '../notices.ts';
import { isDiskFull, leaveFile, removeLeftFile } from '../store/reserve.ts';
import { isCorruption } from '../store/store.ts';
import type { Receipts } from './receipts.ts';

interface OutageParts extends NoticeBoard {
  home: string;
  receipts: Receipts;
  /** Has the store checked, and repaired if it is damaged. */
  onDamage: () => void;
}

const FILE = 'outage.json';
const RETRY_PAUSE = 2 * SECOND;

function causeOf(error: unknown, home: string): string {
  if (isDiskFull(error, home)) return 'the disk is full';
  if (String((error as { code?: unknown }).code).startsWith('SQLITE_BUSY'))
    return 'another program has locked the store';
  return messageOf(error);
}

/** Notices when no receipt can be stored, so that every call is denied, and records that outage once it is over. */
export class OutageMonitor {
  readonly #parts: OutageParts;
  current: Outage | undefined;
  /** The app was restarted in the outage, so its last denials may not have been counted. */
  #isCountShort = false;
  #isStarted = false;
  #cancelRetry?: () => void;

  constructor(parts: OutageParts) {
    this.#parts = parts;
    parts.receipts.chain.onFailure = (error) => this.#begin(error);
  }

  /** Takes over an outage that the last run of the app could not record. */
  start(): void {
    const { home, clock } = this.#parts;
    this.#isStarted = true;
    if (!existsSync(join(home, FILE))) return;
    const { cause, since, deniedCalls } = parseObject(readFileSync(join(home, FILE), 'utf8')) ?? {};
    this.#isCountShort = true;
    this.current = {
      cause: typeof cause === 'string' ? cause : 'the disk is full',
      since: typeof since === 'number' ? since : clock.now(),
      deniedCalls: typeof deniedCalls === 'number' ? deniedCalls : 0,
    };
    this.#tryToEnd();
  }

  /** Tries a write, so that an outage shows before an agent has run into it. */
  probe(): void {
    if (!this.#isStarted || this.current) return;
    try {
      this.#parts.store.collection<number>('starts').set('probed', this.#parts.clock.now());
    } catch (error) {
      this.#begin(error);
    }
  }

  noteDenial(): void {
    if (this.current) this.current.deniedCalls++;
  }

  #begin(error: unknown): void {
    const { home, clock, events, onDamage } = this.#parts;
    if (!this.#isStarted || this.current) return;
    const cause = causeOf(error, home);
    this.current = { cause, since: clock.now(), deniedCalls: 0 };
    this.#waitForStore();
    events.changed('status');
    if (isCorruption(error)) onDamage();
    this.#notify('Every call is being denied', `No receipt can be stored in ${home}: ${cause}.`);
  }

  #waitForStore(): void {
    this.#leaveFile();
    this.#cancelRetry = this.#parts.clock.after(RETRY_PAUSE, () => this.#tryToEnd());
  }

  /** If this fails, the outage is still recorded when it ends, unless the app ends first. */
  #leaveFile(): void {
    if (this.current) orUndefined(() => leaveFile(this.#parts.home, FILE, { ...this.current }));
  }

  /** The outage is over when its own receipt can be stored. */
  #tryToEnd(): void {
    const { home, receipts, events } = this.#parts;
    if (!this.current) return;
    const { cause, since, deniedCalls } = this.current;
    const start = `${new Date(since).toISOString().slice(0, 19)}Z`;
    const count = `${this.#isCountShort ? 'At least ' : ''}${plural(deniedCalls, 'call was', 'calls were')}`;
    const reason = `From ${start}, no receipt could be stored: ${cause}. ${count} denied with no receipt.`;
    try {
      receipts.record('outage', { reason, input: { since: start, denied_calls: deniedCalls } });
      removeLeftFile(home, FILE);
    } catch (error) {
      this.current.cause = causeOf(error, home);
      return this.#waitForStore();
    }
    this.current = undefined;
    this.#isCountShort = false;
    events.changed('status');
    this.#notify('Receipts can be stored again', reason);
  }

  #notify(title: string, body: string): void {
    this.#parts.events.emit({ type: 'notice', title, body, route: { screen: 'receipts' } });
  }

  close(): void {
    this.#isStarted = false;
    this.#cancelRetry?.();
    this.#leaveFile();
  }
}
