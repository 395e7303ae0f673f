// Copies every readable row of a damaged store into a new one, and asks the indexes about the rows that are not.
import type { Database } from 'better-sqlite3';
import { parseObject } from '../../../engine/json.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { DocumentKey } from './documents.ts';
import { SqliteFile, type Row, type TreeKind, type Value } from './sqlite-file.ts';

/** What the indexes still say of an event that cannot be read. */
export interface Trace {
  /** Known for the first event of a ship, a money call or a founder action. */
  keptAt?: number;
  callKey?: string;
  amends?: number;
}

export interface Salvage {
  documents: {
    lost: DocumentKey[];
    /** The index of keys is damaged too: others may be lost, and deleted ones may have come back. */
    isUncertain: boolean;
  };
  /** Absent when every event was read. `traces` has every lost event, by its seq, only if `isTraced`. */
  events?: { traces: Map<number, Trace>; isTraced: boolean };
}

const DOCUMENT_KEYS = 'sqlite_autoindex_documents_1';
/** The root pages to try when the schema is damaged. If a root is elsewhere, `strandedRows` finds its rows. */
const USUAL_ROOTS: Record<string, number> = { documents: 2, [DOCUMENT_KEYS]: 3, events: 4 };
const TRACES: Record<string, (value: Value) => Trace> = {
  events_amends: (value) => ({ amends: Number(value) }),
  events_call: (value) => ({ callKey: String(value) }),
  events_kept: (value) => ({ keptAt: Number(value) }),
};

const isText = (value: Value | undefined): value is Buffer => value instanceof Buffer;

export const isJson = (text: string): boolean => orUndefined((): unknown => JSON.parse(text)) !== undefined;

const isDocument = ({ values }: Row): boolean =>
  values.length === 3 && values.every(isText) && isJson(String(values[2]));

function isEvent({ values }: Row): boolean {
  const [, at, , , , kept, body, hash] = values;
  return (
    values.length === 9 &&
    [at, kept].every((value) => typeof value === 'number') &&
    isText(hash) &&
    !hash.includes(0) &&
    parseObject(String(body)) !== undefined
  );
}

class Trees {
  readonly #file: SqliteFile;
  readonly #roots = new Map([['sqlite_schema', 1]]);
  readonly #visited = new Set<number>();

  constructor(file: SqliteFile) {
    this.#file = file;
    this.walk('sqlite_schema', 'table', ({ values: [, name, , root] }) => {
      if (typeof root === 'number') this.#roots.set(String(name), root);
      return typeof root === 'number';
    });
  }

  /** Gives `take` each row in reach of the root. Returns whether that was all of them, and `take` accepted each. */
  walk(name: string, kind: TreeKind, take: (row: Row) => boolean): boolean {
    let isWhole = true;
    const pending = [this.#roots.get(name) ?? USUAL_ROOTS[name] ?? 0];
    for (let number = pending.pop(); number !== undefined; number = pending.pop()) {
      const page = this.#visited.has(number) ? undefined : this.#file.treePage(number, kind);
      if (page) this.#visited.add(number);
      const refused = page?.rows.filter((row) => !take(row));
      isWhole &&= page?.isWhole === true && refused?.length === 0;
      pending.push(...(page?.children.reverse() ?? []));
    }
    return isWhole;
  }

  /** The table rows on pages that no walk has reached: those below a damaged page. */
  *strandedRows(freePages: Set<number> | undefined): Generator<Row> {
    for (let number = 2; number <= this.#file.pageCount; number++) {
      if (!this.#visited.has(number) && !freePages?.has(number))
        yield* this.#file.treePage(number, 'table')?.rows ?? [];
    }
  }
}

const nameOf = ([collection, key]: Value[]): string => JSON.stringify([String(collection), String(key)]);

function traceLostEvents(trees: Trees, into: Database): Salvage['events'] {
  const isRead = into.prepare<[number], 1>('SELECT 1 FROM events WHERE seq = ?').pluck();
  const traces = new Map<number, Trace>();
  const walks = Object.entries(TRACES).map(([index, traceOf]) =>
    trees.walk(index, 'index', ({ values: [value = null, seq] }) => {
      if (typeof seq !== 'number') return false;
      if (!isRead.get(seq)) traces.set(seq, { ...traces.get(seq), ...traceOf(value) });
      return true;
    }),
  );
  return { traces, isTraced: walks.every(Boolean) };
}

function copyRows(file: SqliteFile, into: Database): Salvage {
  const trees = new Trees(file);
  const text = 'CAST(? AS TEXT)';
  const insertDocument = into.prepare(`INSERT OR REPLACE INTO documents VALUES (${text}, ${text}, ${text})`);
  const insertEvent = into.prepare(
    `INSERT OR IGNORE INTO events VALUES (?, ?, ?, ${text}, ${text}, ?, ${text}, ${text}, ${text})`,
  );
  const documents = new Map<string, Row>();
  function takeDocument(row: Row): boolean {
    if (!isDocument(row)) return false;
    // Each version of a document has a higher rowid than the one that it replaced.
    if ((row.rowid ?? 0) > (documents.get(nameOf(row.values))?.rowid ?? 0))
      documents.set(nameOf(row.values), row);
    return true;
  }
  const takeEvent = (row: Row): boolean =>
    isEvent(row) && insertEvent.run(row.rowid, ...row.values.slice(1)).changes > 0;

  const hasAllDocuments = trees.walk('documents', 'table', takeDocument);
  const hasAllEvents = trees.walk('events', 'table', takeEvent);
  const rowids = new Map<string, Value | undefined>();
  const hasAllKeys = trees.walk(DOCUMENT_KEYS, 'index', ({ values }) => {
    if (values.length === 3) rowids.set(nameOf(values), values[2]);
    return values.length === 3;
  });
  if (!hasAllDocuments || !hasAllEvents) {
    for (const row of trees.strandedRows(file.freePages())) {
      if (!hasAllEvents) takeEvent(row);
      const isCurrent = !hasAllKeys || rowids.get(nameOf(row.values)) === row.rowid;
      if (!hasAllDocuments && isCurrent) takeDocument(row);
    }
  }
  for (const { values } of documents.values()) insertDocument.run(...values);

  const lost = (hasAllDocuments ? [] : [...rowids.keys()])
    .filter((name) => !documents.has(name))
    .map((name) => JSON.parse(name) as [string, string])
    .map(([collection, key]) => ({ collection, key }));
  return {
    documents: { lost, isUncertain: !hasAllDocuments && !hasAllKeys },
    events: hasAllEvents ? undefined : traceLostEvents(trees, into),
  };
}

/** `into` is a new, empty store. The damaged one is only read. */
export function salvage(damaged: string, into: Database): Salvage {
  const file = new SqliteFile(damaged);
  try {
    return into.transaction(() => copyRows(file, into))();
  } finally {
    file.close();
  }
}
