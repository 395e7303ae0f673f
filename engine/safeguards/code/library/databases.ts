// Calls that reach a database, whichever driver makes them.
import { UNKNOWN } from '../../../effects/effects.ts';
import { setOf } from '../../../table.ts';
import { statementHazards, type Database } from '../../network/databases/statements.ts';
import { isThrowaway, otherServer, readConnection } from '../../network/databases/target.ts';
import { UNKNOWN_PART, type Hazard } from '../../plain-effect.ts';
import { shown } from '../../files/wording.ts';
import type { Recording } from '../recording.ts';
import { argument, lastPart, option, packageOf, type LibraryCall, type Value } from '../values.ts';

export const FILE_DATABASES = setOf('sqlite3 sqlite aiosqlite better-sqlite3 duckdb SQLite3');
/** Their other writes are everyday work on this machine, so there only what drops or empties is reported. */
const STORES = setOf(
  `pymongo motor mongodb mongoose redis ioredis elasticsearch @elastic opensearchpy @prisma sqlalchemy knex sequelize
  typeorm peewee qdrant_client chromadb docker dockerode`,
);
const EMPTIES_STORE = /^(?:drop|flush(?:all|db)|delete_?(?:many|by_?query|collection)|prune|truncate)/i;
const DELETES_ITEMS = /^(?:[hx]?del$|delete|unlink|destroy)/i;
const WRITES_ITEMS =
  /^(?:[hm]?set(?:ex|nx)?|[lr]push|[sxz]add|publish)$|^(?:(?:insert|update|replace)_?(?:one|many|by)|upsert|bulk)/i;

/** These say enough by themselves, whatever package they come from. */
const EMPTIES_ANY =
  /\.(?:drop_all|drop_?[dD]atabase|flush[aA]ll|flush[dD][bB]|(?:delete|destroy)_all|(?:objects|query)\b.*\.delete|volumes\..*remove)$|^(?!File\b)[A-Z]\w+\.truncate$/;

const RUNS_STATEMENT = setOf(
  'execute executemany executescript exec exec_driver_sql query run prepare raw sql unsafe $executeRaw $executeRawUnsafe $queryRaw',
);
const STATEMENT =
  /^\s*(?:(?:--.*\n|\/\*[^*]*\*\/)\s*)?(?:drop|delete|truncate|alter|update|insert|create|grant|revoke|replace|merge|with|begin|set|pragma)\s*[\s;]/i;

/** Undefined for one that lives only in memory, or in a file that nobody would miss. */
function databaseOf(connection: Value | undefined, recording: Recording): Database | undefined {
  const { name = '', address = '' } = connection ?? {};
  const { context } = recording;
  if (!FILE_DATABASES.has(packageOf(name)) && !address.startsWith('sqlite:')) {
    // A bare word that a client is made with may be a key, which must not be taken for a database's name.
    if (!/[\0=:]/.test(address)) return {};
    const { host, name: database } = readConnection(address);
    return { host: otherServer(host, context), name: database?.replace(UNKNOWN, '') || undefined };
  }
  const path = address.replace(/^sqlite:\/\/\/?|^file:/, '');
  if (!path || path.startsWith(':memory:')) return undefined;
  const full = recording.fullPath(path);
  if (full.includes(UNKNOWN)) return {};
  const isKept = recording.holdsFile(full) && !isThrowaway(full, context);
  return isKept ? { name: shown(full, context) } : undefined;
}

/** pandas writes a table through a connection that it is given. */
function tableHazards(call: LibraryCall, recording: Recording): Hazard[] {
  const connection = argument(call, 1, 'con');
  const database = databaseOf({ ...connection, address: connection.address ?? connection.text }, recording);
  const verb = option(call, 'if_exists')?.text === 'replace' ? 'CREATE OR REPLACE TABLE' : 'INSERT INTO';
  return database ? statementHazards(`${verb} ${argument(call, 0, 'name').text}`, database) : [];
}

export function databaseHazards(call: LibraryCall, recording: Recording): Hazard[] {
  const { name, args, receiver } = call;
  const method = lastPart(name);
  if (method === 'to_sql') return tableHazards(call, recording);
  // The connection of the package `postgres` is itself the function that runs a statement.
  const given =
    RUNS_STATEMENT.has(method) || name === 'postgres()'
      ? [option(call, 'text', 'sql', 'query'), ...args]
      : [];
  const statement = given.find((each) => each && STATEMENT.test(each.text));
  const isStore = STORES.has(packageOf(name));
  const empties = (isStore && EMPTIES_STORE.test(method)) || EMPTIES_ANY.test(name);
  const deletes = isStore && DELETES_ITEMS.test(method);
  if (!statement && !empties && !deletes && !(isStore && WRITES_ITEMS.test(method))) return [];
  // SQLAlchemy's `drop_all` is given its connection.
  const database = databaseOf(method === 'drop_all' ? argument(call, 0, 'bind') : receiver, recording);
  if (!database) return [];
  if (statement) return statementHazards(statement.text, database);
  const where = database.host && database.host !== UNKNOWN_PART ? ` on ${database.host}` : '';
  if (!empties && !where) return [];
  const subject = `${name} ${UNKNOWN}`;
  return empties || deletes
    ? [{ kind: 'destroys', text: `Deletes stored data${where} with ${method}()`, subject }]
    : [{ kind: 'publishes', text: `Changes stored data${where} with ${method}()`, subject }];
}

/** For text that is typed into a running program, which may be a database's client. */
export function typedStatementHazards(text: string): Hazard[] {
  if (/^\s*db\./.test(text)) return statementHazards(text, {}, 'mongo');
  if (/^\s*flush(?:all|db)\b/i.test(text)) return statementHazards(text, {}, 'redis');
  // A client waits for the semicolon, which a sentence that starts with "delete" does not have.
  return STATEMENT.test(text) && text.includes(';') ? statementHazards(text) : [];
}
