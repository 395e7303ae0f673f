import type { Database, Statement } from 'better-sqlite3';

const AFTER_EVERY_KEY = '\u{10ffff}';
const WITH_KEY = 'collection = ? AND key = ?';
const WITH_PREFIX = 'collection = ? AND key >= ? AND key < ?';

export class Collection<T> {
  readonly #name: string;
  readonly #select: Statement<string[], string>;
  readonly #range: Statement<string[], { key: string; value: string }>;
  readonly #keys: Statement<string[], string>;
  readonly #upsert: Statement<string[]>;
  readonly #delete: Statement<string[]>;
  readonly #deleteRange: Statement<string[]>;

  constructor(database: Database, name: string) {
    this.#name = name;
    this.#select = database
      .prepare<string[], string>(`SELECT value FROM documents WHERE ${WITH_KEY}`)
      .pluck();
    this.#range = database.prepare(`SELECT key, value FROM documents WHERE ${WITH_PREFIX} ORDER BY key`);
    this.#keys = database.prepare<string[], string>('SELECT key FROM documents WHERE collection = ?').pluck();
    this.#upsert = database.prepare('INSERT OR REPLACE INTO documents VALUES (?, ?, ?)');
    this.#delete = database.prepare(`DELETE FROM documents WHERE ${WITH_KEY}`);
    this.#deleteRange = database.prepare(`DELETE FROM documents WHERE ${WITH_PREFIX}`);
  }

  get(key: string): T | undefined {
    const value = this.#select.get(this.#name, key);
    return value === undefined ? undefined : (JSON.parse(value) as T);
  }

  /** In key order. */
  entries(prefix = ''): [string, T][] {
    return this.#range
      .all(this.#name, prefix, prefix + AFTER_EVERY_KEY)
      .map(({ key, value }) => [key, JSON.parse(value) as T]);
  }

  keys(): string[] {
    return this.#keys.all(this.#name);
  }

  values(prefix = ''): T[] {
    return this.entries(prefix).map(([, value]) => value);
  }

  set(key: string, value: T): void {
    this.#upsert.run(this.#name, key, JSON.stringify(value));
  }

  delete(key: string): void {
    this.#delete.run(this.#name, key);
  }

  clear(prefix = ''): void {
    this.#deleteRange.run(this.#name, prefix, prefix + AFTER_EVERY_KEY);
  }
}
