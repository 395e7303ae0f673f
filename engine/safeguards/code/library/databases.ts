// Calls that reach a database, whichever driver makes them.
import { words } from '../../../catalog/vocabulary.ts';
import { UNKNOWN } from '../../../effects/effects.ts';
import { statementHazards, type Database } from '../../network/databases/statements.ts';
import { isThrowaway, otherServer, readConnection } from '../../network/databases/target.ts';
import type { Hazard } from '../../plain-effect.ts';
import { shownPath } from '../../sentences.ts';
import type { Recording } from '../recording.ts';
import { lastPart, packageOf, type LibraryCall } from '../values.ts';

export const FILE_DATABASES = words('sqlite3 sqlite aiosqlite better-sqlite3 duckdb SQLite3');
/** Their other writes are everyday work on a development database, so only what drops or empties is told. */
const STORES = words(
  'pymongo motor mongodb mongoose redis ioredis elasticsearch @elastic @prisma sqlalchemy docker dockerode',
);
const EMPTIES_STORE = /^(?:drop|flush(?:all|db)|delete_?(?:many|by_?query)|prune|truncate)/i;

/** These say enough by themselves, whatever package they come from. */
const EMPTIES_ANY =
  /\.(?:drop_all|drop_?database|flushall|flushdb|(?:delete|destroy)_all|objects\..*delete)$/i;

const RUNS_STATEMENT = words(
  'execute executemany executescript exec exec_driver_sql query run prepare raw sql unsafe $executeRaw $executeRawUnsafe $queryRaw',
);
const STATEMENT =
  /^\s*(?:(?:--.*\n|\/\*[^*]*\*\/)\s*)?(?:drop|delete|truncate|alter|update|insert|create|grant|revoke|replace|merge|with|begin|set|pragma)\s*[\s;]/i;

/** Undefined for one that lives only in memory, or in a file that nobody would miss. */
function databaseOf({ name, receiver }: LibraryCall, recording: Recording): Database | undefined {
  const { address = '' } = receiver ?? {};
  const { context } = recording;
  if (!FILE_DATABASES.has(packageOf(name)) && !address.startsWith('sqlite:')) {
    const { host, name: database } = readConnection(address);
    return { host: otherServer(host, context), name: database?.replace(UNKNOWN, '') || undefined };
  }
  const path = address.replace(/^sqlite:\/\/\/?|^file:/, '');
  if (!path || path.startsWith(':memory:')) return undefined;
  const full = recording.fullPath(path);
  if (full.includes(UNKNOWN)) return {};
  const { disk } = context.machine;
  const isKept = recording.holdsFile(full) && !isThrowaway(full, context);
  return isKept ? { name: shownPath(full, { ...context, disk }) } : undefined;
}

export function databaseHazards(call: LibraryCall, recording: Recording): Hazard[] {
  const { name, args } = call;
  const method = lastPart(name);
  const statement = RUNS_STATEMENT.has(method) ? args.find(({ text }) => STATEMENT.test(text)) : undefined;
  const empties = (STORES.has(packageOf(name)) && EMPTIES_STORE.test(method)) || EMPTIES_ANY.test(name);
  if (!statement && !empties) return [];
  const database = databaseOf(call, recording);
  if (!database) return [];
  if (statement) return statementHazards(statement.text, database);
  return [{ kind: 'destroys', text: `Deletes stored data with ${method}()`, subject: `${name} ${UNKNOWN}` }];
}

/** For text that is typed into a running program, which may be a database's client. */
export function typedStatementHazards(text: string): Hazard[] {
  if (/^\s*db\./.test(text)) return statementHazards(text, {}, 'mongo');
  if (/^\s*flush(?:all|db)\b/i.test(text)) return statementHazards(text, {}, 'redis');
  // A client waits for the semicolon, which a sentence that starts with "delete" does not have.
  return STATEMENT.test(text) && text.includes(';') ? statementHazards(text) : [];
}
