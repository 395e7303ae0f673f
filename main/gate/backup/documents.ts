// The documents of a store or a copy, across collections.
import type { Database } from 'better-sqlite3';

export type DocumentKey = Record<'collection' | 'key', string>;
/** `value` is JSON. */
export type StoredDocument = DocumentKey & { value: string };

/** Those of the named collections, or all. */
export function readDocuments(database: Database, collections?: string[]): StoredDocument[] {
  const filter = collections ? 'WHERE collection IN (SELECT value FROM json_each(?))' : '';
  return database
    .prepare<string[], StoredDocument>(`SELECT * FROM documents ${filter} ORDER BY collection, key`)
    .all(...(collections ? [JSON.stringify(collections)] : []));
}

/** A document that is there already stays as it is. */
export function addDocuments(database: Database, documents: StoredDocument[]): void {
  const insert = database.prepare('INSERT OR IGNORE INTO documents VALUES (@collection, @key, @value)');
  database.transaction(() => documents.forEach((document) => insert.run(document)))();
}

export function clearCollections(database: Database, collections: string[]): void {
  database
    .prepare('DELETE FROM documents WHERE collection IN (SELECT value FROM json_each(?))')
    .run(JSON.stringify(collections));
}
