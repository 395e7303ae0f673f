// The SQL verbs that remove or overwrite data. They are found anywhere, as in a WITH clause or after T-SQL's IF.
import { setOf, tableOf } from '../../../table.ts';
import { destruction, shownName, write, type Change } from './change.ts';
import { hasCondition, LOOKAHEAD, nameAfter, OBJECTS, type Statement } from './sql-statement.ts';

/** Reads the verb at that place. Undefined where the word is no verb there. */
type VerbReader = (statement: Statement, at: number) => Change | undefined;

/** What ALTER can drop without losing any data. */
const RULES = setOf('DEFAULT NOT CONSTRAINT INDEX KEY FOREIGN PRIMARY CHECK IDENTITY EXPRESSION');
/** After these, UPDATE and DELETE name an event or a lock. */
const NAMES_EVENT = setOf('ON FOR DO KEY OR BEFORE AFTER OF');

function droppedPart(statement: Statement, at: number): Change | undefined {
  const next = statement.keys[at + 1] ?? '';
  if (RULES.has(next)) return undefined;
  const table = nameAfter(statement, 1);
  if (next === 'PARTITION')
    return destruction(`Drops a partition of ${table}`, `ALTER ${table} DROP PARTITION`);
  const column = nameAfter(statement, at).split(', ')[0];
  return destruction(`Drops the column ${column} of ${table}`, `ALTER ${table} DROP ${column}`);
}

const drop: VerbReader = (statement, at) => {
  const { keys } = statement;
  if (keys[0] === 'ALTER') return droppedPart(statement, at);
  const next = keys[at + 1] ?? '';
  const kindAt = [at + 1, at + 2].find((place) => OBJECTS.has(keys[place] ?? ''));
  if (next.startsWith('TEMP') || (kindAt === undefined && at > 0)) return undefined;
  const kind = shownName(keys[kindAt ?? at + 1]).replace('TABLES', 'TABLE');
  const name = nameAfter(statement, kindAt ?? at + 1);
  if (kind === 'OWNED') return destruction(`Drops everything that ${name} owns`, `DROP OWNED BY ${name}`);
  const noun = kind.toLowerCase() + (name.includes(',') ? 's' : '');
  return destruction(`Drops the ${noun} ${name}`, `DROP ${kind} ${name}`);
};

/** ALTER and MERGE name their table first. */
const tableAt = (statement: Statement, at: number): string =>
  nameAfter(statement, /^(?:ALTER|MERGE)$/.test(statement.keys[0] ?? '') ? 0 : at);

const truncate: VerbReader = (statement, at) => {
  const { keys } = statement;
  if (keys[at + 1] === '(' || (keys[0] === 'SELECT' && keys[at + 1] !== 'TABLE')) return undefined;
  const name = tableAt(statement, at);
  return destruction(`Empties the table${name.includes(',') ? 's' : ''} ${name}`, `TRUNCATE ${name}`);
};

const remove: VerbReader = (statement, at) => {
  const { keys } = statement;
  if (keys[0] === 'MATCH') return destruction('Deletes nodes or relationships', 'MATCH DELETE');
  const isVerb = at === 0 || keys[at + 1] === 'FROM' || /^(?:ALTER|MERGE)$/.test(keys[0] ?? '');
  if (!isVerb || NAMES_EVENT.has(keys[at - 1] ?? '')) return undefined;
  const name = tableAt(statement, at);
  return keys[0] === 'MERGE' || hasCondition(statement, at)
    ? destruction(`Deletes rows from ${name}`, `DELETE FROM ${name} WHERE`)
    : destruction(`Deletes every row of ${name}`, `DELETE FROM ${name}`);
};

const update: VerbReader = (statement, at) => {
  const { keys } = statement;
  const isVerb = at === 0 || keys.slice(at, at + LOOKAHEAD).includes('SET');
  if (!isVerb || NAMES_EVENT.has(keys[at - 1] ?? '')) return undefined;
  const name = tableAt(statement, at);
  return keys[0] === 'MERGE' || hasCondition(statement, at)
    ? write(`Updates rows of ${name}`, `UPDATE ${name} WHERE`)
    : destruction(`Overwrites every row of ${name}`, `UPDATE ${name}`);
};

const insert: VerbReader = (statement, at) => {
  const next = statement.keys[at + 1];
  const name = nameAfter(statement, next === 'OVERWRITE' ? at + 1 : at);
  if (next === 'OVERWRITE') return destruction(`Overwrites the table ${name}`, `OVERWRITE ${name}`);
  return next === 'INTO' ? write(`Adds rows to ${name}`, `INSERT INTO ${name}`) : undefined;
};

export const ROW_VERBS = tableOf<VerbReader>({
  DROP: drop,
  TRUNCATE: truncate,
  DELETE: remove,
  UPDATE: update,
  INSERT: insert,
});
