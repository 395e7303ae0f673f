// Reads a SQLite file page by page, as https://www.sqlite.org/fileformat2.html describes it. The bundled SQLite has
// neither the recovery extension nor sqlite_dbpage, and cannot reach the rows below a page that is damaged.
import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { devNull } from 'node:os';

/** Text stays bytes, so that it is copied exactly. */
export type Value = number | Buffer | null;

export interface Row {
  /** Absent on the entry of an index. */
  rowid?: number;
  values: Value[];
}

interface TreePage {
  rows: Row[];
  children: number[];
  /** False if some row could not be read. */
  isWhole: boolean;
}

const DEFAULT_PAGE_SIZE = 4096;
const PAGE_TYPES = { table: { interior: 5, leaf: 13 }, index: { interior: 2, leaf: 10 } };
export type TreeKind = keyof typeof PAGE_TYPES;

const FILE_HEADER = 100;
const WAL_HEADER = 32;
const FRAME_HEADER = 24;
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8];

export const isSqlite = (start: Buffer): boolean => start.toString('latin1', 0, 16) === 'SQLite format 3\0';

/** The newest committed image of each page in a write-ahead log. */
function readLog(file: string): Map<number, Buffer> {
  const committed = new Map<number, Buffer>();
  const log = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  if (log.length < WAL_HEADER || log.readUInt32BE(0) >>> 1 !== 0x377f0682 >>> 1) return committed;
  const isBigEndian = log.readUInt32BE(0) % 2 === 1;
  const word = (at: number): number => (isBigEndian ? log.readUInt32BE(at) : log.readUInt32LE(at));
  let [low, high] = [0, 0];
  function addToChecksum(start: number, end: number): void {
    for (let at = start; at < end; at += 8) {
      low = (low + word(at) + high) >>> 0;
      high = (high + word(at + 4) + low) >>> 0;
    }
  }
  addToChecksum(0, 24);
  const frameSize = FRAME_HEADER + log.readUInt32BE(8);
  const uncommitted: [number, Buffer][] = [];
  for (let at = WAL_HEADER; at + frameSize <= log.length; at += frameSize) {
    addToChecksum(at, at + 8);
    addToChecksum(at + FRAME_HEADER, at + frameSize);
    if (low !== log.readUInt32BE(at + 16) || high !== log.readUInt32BE(at + 20)) break;
    uncommitted.push([log.readUInt32BE(at), log.subarray(at + FRAME_HEADER, at + frameSize)]);
    const endsTransaction = log.readUInt32BE(at + 4) > 0;
    if (endsTransaction) for (const [number, image] of uncommitted.splice(0)) committed.set(number, image);
  }
  return committed;
}

/** Reads in order through `bytes`, and throws a `RangeError` past their end. */
class Cursor {
  readonly #bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at = 0) {
    this.#bytes = bytes;
    this.at = at;
  }

  take(length: number): Buffer {
    if (this.at + length > this.#bytes.length) throw new RangeError('A record runs past its end.');
    return this.#bytes.subarray(this.at, (this.at += length));
  }

  pageNumber(): number {
    return this.take(4).readUInt32BE();
  }

  varint(): number {
    let value = 0;
    for (let count = 0; count < 8; count++) {
      const byte = this.#bytes.readUInt8(this.at++);
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
    throw new RangeError('A number is larger than any that the store holds.');
  }

  value(serialType: number): Value {
    if (serialType === 0) return null;
    if (serialType === 8 || serialType === 9) return serialType - 8;
    if (serialType >= 12) return this.take(Math.floor((serialType - 12) / 2));
    if (serialType === 7) return this.take(8).readDoubleBE();
    const length = INTEGER_BYTES[serialType];
    if (length === undefined) throw new RangeError('A value has a reserved type.');
    return length === 8 ? Number(this.take(8).readBigInt64BE()) : this.take(length).readIntBE(0, length);
  }
}

function decodeRecord(payload: Buffer): Value[] {
  const header = new Cursor(payload);
  const headerEnd = header.varint();
  const body = new Cursor(payload, headerEnd);
  const values: Value[] = [];
  while (header.at < headerEnd) values.push(body.value(header.varint()));
  if (body.at !== payload.length) throw new RangeError('A record does not fill its payload.');
  return values;
}

/** Closing a file drops this process's locks on it, so SQLite must not have it open meanwhile. */
export class SqliteFile {
  readonly pageCount: number;
  readonly #descriptor: number;
  readonly #log: Map<number, Buffer>;
  readonly #pageSize: number = DEFAULT_PAGE_SIZE;

  /** A file that is gone reads as one whose pages are all zero. */
  constructor(file: string) {
    this.#log = readLog(`${file}-wal`);
    this.#descriptor = openSync(existsSync(file) ? file : devNull, 'r');
    const stated = this.#header()?.readUInt16BE(16) ?? 0;
    if (stated >= 512 && Number.isInteger(Math.log2(stated))) this.#pageSize = stated;
    const pagesInFile = Math.ceil(fstatSync(this.#descriptor).size / this.#pageSize);
    this.pageCount = this.#log.keys().reduce((highest, number) => Math.max(highest, number), pagesInFile);
  }

  #page(number: number): Buffer {
    const logged = this.#log.get(number);
    if (logged) return logged;
    const page = Buffer.alloc(this.#pageSize);
    try {
      if (number > 0) readSync(this.#descriptor, page, 0, page.length, (number - 1) * page.length);
    } catch (error) {
      // A bad sector costs its own page only.
      if ((error as NodeJS.ErrnoException).code !== 'EIO') throw error;
    }
    return page;
  }

  #header(): Buffer | undefined {
    const page = this.#page(1);
    return isSqlite(page) ? page : undefined;
  }

  /** The pages that are not in use, and so may hold deleted rows. Undefined if their list is damaged. */
  freePages(): Set<number> | undefined {
    const header = this.#header();
    if (!header) return undefined;
    const free = new Set<number>();
    for (let trunk = header.readUInt32BE(32); trunk > 0 && !free.has(trunk);) {
      free.add(trunk);
      const cursor = new Cursor(this.#page(trunk));
      trunk = cursor.pageNumber();
      const count = cursor.pageNumber();
      if (count > this.#pageSize / 4 - 2) return undefined;
      for (let index = 0; index < count; index++) free.add(cursor.pageNumber());
    }
    return free.size === header.readUInt32BE(36) ? free : undefined;
  }

  /** A payload that is too long for its page goes on in a chain of overflow pages. */
  #payload(cell: Cursor, length: number, kind: TreeKind): Buffer {
    const size = this.#pageSize;
    const most = kind === 'table' ? size - 35 : Math.floor(((size - 12) * 64) / 255) - 23;
    if (length <= most) return cell.take(length);
    if (length > this.pageCount * size) throw new RangeError('A record is longer than the file.');
    const least = Math.floor(((size - 12) * 32) / 255) - 23;
    const remainder = least + ((length - least) % (size - 4));
    const local = remainder <= most ? remainder : least;
    const parts = [cell.take(local)];
    for (let next = cell.pageNumber(), left = length - local; left > 0; left -= size - 4) {
      if (next < 2 || next > this.pageCount) throw new RangeError('A record breaks off.');
      const page = this.#page(next);
      parts.push(page.subarray(4));
      next = page.readUInt32BE(0);
    }
    return Buffer.concat(parts, length);
  }

  /** Undefined if the page is not one of such a tree. */
  treePage(number: number, kind: TreeKind): TreePage | undefined {
    const page = this.#page(number);
    const start = number === 1 ? FILE_HEADER : 0;
    const isInterior = page[start] === PAGE_TYPES[kind].interior;
    if (!isInterior && page[start] !== PAGE_TYPES[kind].leaf) return undefined;
    const found: TreePage = { rows: [], children: [], isWhole: true };
    const pointers = start + (isInterior ? 12 : 8);
    for (let index = 0; index < page.readUInt16BE(start + 3); index++) {
      try {
        const cell = new Cursor(page, page.readUInt16BE(pointers + 2 * index));
        if (isInterior) found.children.push(cell.pageNumber());
        if (isInterior && kind === 'table') continue;
        const length = cell.varint();
        const rowid = kind === 'table' ? cell.varint() : undefined;
        found.rows.push({ rowid, values: decodeRecord(this.#payload(cell, length, kind)) });
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        found.isWhole = false;
      }
    }
    if (isInterior) found.children.push(page.readUInt32BE(start + 8));
    return found;
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}
