// Follows the files in which a host records its sessions, one JSON object a line, for what its hooks do not tell.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { parseObject, type JsonObject } from '../../../engine/json.ts';
import type { HookRun } from '../../gate/hooks/hook-run.ts';

const MOST_FOLLOWED = 200;
const NEW_LINE = 10;

interface Followed<Facts> {
  /** Where the first line that has not been read starts. */
  offset: number;
  facts: Facts;
  reading: Promise<void>;
}

/** `isNew` is false for a record from before the gate started, which an earlier run may have counted. */
type TakeRecord<Facts> = (record: JsonObject, facts: Facts, isNew: boolean, run: HookRun) => void;

export class Transcripts<Facts extends object> {
  readonly #followed = new Map<string, Followed<Partial<Facts>>>();
  readonly #wanted: string[];
  readonly #take: TakeRecord<Partial<Facts>>;
  /** Records from before this may have been counted already. */
  #countedUntil = Date.now();

  /** Only a line that holds one of `wanted` is parsed. */
  constructor(wanted: string[], take: TakeRecord<Partial<Facts>>) {
    this.#wanted = wanted;
    this.#take = take;
  }

  /** Reads what has been added to the payload's transcript. One that cannot be read tells nothing. */
  async catchUp(run: HookRun): Promise<Partial<Facts>> {
    const path = run.payload.transcript_path;
    if (run.badge.remote || typeof path !== 'string' || !path.endsWith('.jsonl')) return {};
    const followed = this.#followed.get(path) ?? { offset: 0, facts: {}, reading: Promise.resolve() };
    const since = this.#followed.delete(path) && followed.offset > 0 ? 0 : this.#countedUntil;
    this.#followed.set(path, followed);
    if (this.#followed.size > MOST_FOLLOWED) {
      this.#followed.delete(this.#followed.keys().next().value ?? '');
      this.#countedUntil = Date.now();
    }
    followed.reading = followed.reading.then(() => this.#read(path, followed, since, run)).catch(() => {});
    await followed.reading;
    return followed.facts;
  }

  async #read(path: string, followed: Followed<Partial<Facts>>, since: number, run: HookRun): Promise<void> {
    const file = await stat(path);
    if (!file.isFile() || file.size <= followed.offset) return;
    let pieces: Buffer[] = [];
    for await (const chunk of createReadStream(path, { start: followed.offset }) as AsyncIterable<Buffer>) {
      const end = chunk.lastIndexOf(NEW_LINE) + 1;
      if (end === 0) {
        pieces.push(chunk);
        continue;
      }
      const lines = Buffer.concat([...pieces, chunk.subarray(0, end)]);
      pieces = [chunk.subarray(end)];
      followed.offset += lines.length;
      for (const line of lines.toString().split('\n')) {
        const record = this.#wanted.some((word) => line.includes(word)) && parseObject(line);
        if (record) this.#take(record, followed.facts, Date.parse(String(record.timestamp)) >= since, run);
      }
    }
  }
}
