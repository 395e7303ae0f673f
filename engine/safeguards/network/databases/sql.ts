// What SQL changes. CQL and Cypher are close enough to be read the same way.
import { UNKNOWN } from '../../../effects/effects.ts';
import { destruction, shownName, UNKNOWN_CHANGE, write, type Change } from './change.ts';
import { LITERAL, statementsIn } from './sql-tokens.ts';

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

const OBJECTS =
  setOf(`TABLE TABLES DATABASE SCHEMA KEYSPACE VIEW INDEX SEQUENCE FUNCTION PROCEDURE TRIGGER TYPE EXTENSION
  USER ROLE OWNED POLICY DOMAIN TABLESPACE DICTIONARY PUBLICATION SUBSCRIPTION MEASUREMENT WAREHOUSE STAGE CATALOG`);
/** Words that may stand between a verb and the name that it acts on. */
const QUALIFIERS =
  setOf(`IF NOT EXISTS ONLY FROM INTO TABLE CONCURRENTLY MATERIALIZED FOREIGN EXTERNAL IGNORE LOW_PRIORITY
  QUICK OR REPLACE COLUMN BY`);
const WRITING_VERBS =
  setOf(`INSERT UPSERT REPLACE MERGE CREATE ALTER GRANT REVOKE RENAME CALL EXEC EXECUTE LOAD IMPORT
  RESTORE REFRESH REINDEX KILL COMMENT REASSIGN SHUTDOWN .IMPORT`);
/** What ALTER can drop without losing any data. */
const RULES = setOf('DEFAULT NOT CONSTRAINT INDEX KEY FOREIGN PRIMARY CHECK IDENTITY EXPRESSION');
/** After these, UPDATE and DELETE name an event or a lock. */
const NAMES_EVENT = setOf('ON FOR DO KEY OR BEFORE AFTER OF');
const DEFINES_CODE = setOf('TRIGGER FUNCTION PROCEDURE RULE POLICY');
const LOOKAHEAD = 8;

/** One statement, as it was written and in upper case. */
interface Statement {
  words: string[];
  keys: string[];
}

function nameAfter({ words, keys }: Statement, at: number): string {
  const offset = keys.slice(at + 1, at + LOOKAHEAD).findIndex((key) => !QUALIFIERS.has(key));
  const first = at + 1 + Math.max(0, offset);
  const names = [words[first]];
  for (let next = first + 1; words[next] === ',' && names.length < LOOKAHEAD; next += 2)
    names.push(words[next + 1]);
  return shownName(names.map((name = UNKNOWN) => name.replace(/["`[\]]/g, '')).join(', '));
}

/** `WHERE 1=1` limits nothing, and nor does a WHERE inside brackets. */
function hasCondition({ keys }: Statement, from: number): boolean {
  let depth = 0;
  for (let at = from; at < keys.length && depth >= 0; at++) {
    if (keys[at] === '(') depth++;
    else if (keys[at] === ')') depth--;
    else if (depth === 0 && keys[at] === 'WHERE')
      return !/^(?:1(?:=1)?|TRUE)$/.test(keys.slice(at + 1, at + 5).join(''));
  }
  return false;
}

function dropped(statement: Statement, at: number): Change | undefined {
  const { keys } = statement;
  const next = keys[at + 1] ?? '';
  if (keys[0] === 'ALTER') {
    if (RULES.has(next)) return undefined;
    const table = nameAfter(statement, 1);
    const part = next === 'PARTITION' ? 'a partition' : `the column ${nameAfter(statement, at)}`;
    return destruction(`Drops ${part} of ${table}`, `ALTER ${table} DROP ${part.replace(/^\w+ /, '')}`);
  }
  const kindAt = OBJECTS.has(next) ? at + 1 : at + 2;
  const kind = keys[kindAt] ?? '';
  if (next.startsWith('TEMP') || (!OBJECTS.has(kind) && at > 0)) return undefined;
  const name = nameAfter(statement, OBJECTS.has(kind) ? kindAt : at + 1);
  if (kind === 'OWNED') return destruction(`Drops everything that ${name} owns`, `DROP OWNED BY ${name}`);
  const noun = (OBJECTS.has(kind) ? kind : shownName(next)).replace('TABLES', 'TABLE');
  return destruction(
    `Drops the ${noun.toLowerCase()}${name.includes(',') ? 's' : ''} ${name}`,
    `DROP ${noun} ${name}`,
  );
}

function changeAt(statement: Statement, at: number): Change | undefined {
  const { keys } = statement;
  const [previous = '', verb, next = ''] = [keys[at - 1], keys[at], keys[at + 1]];
  if (verb === 'DROP') return dropped(statement, at);
  if (NAMES_EVENT.has(previous) || next === '(') return undefined;
  const name = nameAfter(statement, keys[0] === 'ALTER' ? 1 : at);
  if (verb === 'TRUNCATE' && (at === 0 || keys[0] !== 'SELECT' || next === 'TABLE'))
    return destruction(`Empties the table ${name}`, `TRUNCATE ${name}`);
  if (verb === 'DELETE' && keys[0] === 'MATCH')
    return destruction('Deletes nodes or relationships', 'MATCH DELETE');
  if (verb === 'DELETE' && keys[0] === 'MERGE')
    return destruction(
      `Deletes rows from ${nameAfter(statement, 0)}`,
      `MERGE ${nameAfter(statement, 0)} DELETE`,
    );
  if (verb === 'DELETE' && (at === 0 || next === 'FROM' || keys[0] === 'ALTER'))
    return hasCondition(statement, at)
      ? destruction(`Deletes rows from ${name}`, `DELETE FROM ${name} WHERE`)
      : destruction(`Deletes every row of ${name}`, `DELETE FROM ${name}`);
  if (
    verb === 'UPDATE' &&
    previous !== 'THEN' &&
    (at === 0 || keys.slice(at, at + LOOKAHEAD).includes('SET'))
  )
    return hasCondition(statement, at)
      ? write(`Updates rows of ${name}`, `UPDATE ${name} WHERE`)
      : destruction(`Overwrites every row of ${name}`, `UPDATE ${name}`);
  if (verb === 'INSERT' && next === 'OVERWRITE')
    return destruction(
      `Overwrites the table ${nameAfter(statement, at + 1)}`,
      `OVERWRITE ${nameAfter(statement, at + 1)}`,
    );
  return verb === 'INSERT' && next === 'INTO'
    ? write(`Adds rows to ${name}`, `INSERT INTO ${name}`)
    : undefined;
}

const ROW_VERBS = setOf('DROP TRUNCATE DELETE UPDATE INSERT');
const MOST_VERBS = 50;

function otherChange(statement: Statement): Change | undefined {
  const { keys } = statement;
  const [verb = '', second = ''] = keys;
  if (verb.startsWith(UNKNOWN)) return UNKNOWN_CHANGE;
  if (verb === '.RESTORE') return destruction('Replaces all data with a backup', verb);
  if (keys.slice(0, 4).join(' ') === 'CREATE OR REPLACE TABLE')
    return destruction(
      `Replaces the table ${nameAfter(statement, 3)}`,
      `REPLACE TABLE ${nameAfter(statement, 3)}`,
    );
  const writes =
    (WRITING_VERBS.has(verb) && !second.startsWith('TEMP')) ||
    (/^\\?COPY$/.test(verb) && second !== '(' && keys.includes('FROM')) ||
    (verb === 'SET' && /^(?:GLOBAL|PERSIST|PASSWORD)$/.test(second)) ||
    (verb === 'MATCH' && keys.some((key) => /^(?:SET|CREATE|MERGE|REMOVE)$/.test(key))) ||
    keys.includes('PG_TERMINATE_BACKEND');
  const outline = OBJECTS.has(second) ? `${verb} ${second} ${nameAfter(statement, 1)}` : verb;
  return writes ? write(verb === 'SELECT' ? 'Ends sessions' : `Runs ${outline}`, outline) : undefined;
}

const definesCode = ({ keys }: Statement): boolean =>
  keys[0] === 'CREATE' && keys.slice(0, LOOKAHEAD).some((key) => DEFINES_CODE.has(key));

/** The statements between a trigger's or a routine's BEGIN and END are stored, and not run. */
function withoutBodies(statements: Statement[]): Statement[] {
  const lastEnd = statements.findLastIndex(({ keys }) => keys[0]?.startsWith('END'));
  let isInBody = false;
  return statements.filter((statement, index) => {
    const { keys } = statement;
    const wasInBody = isInBody;
    isInBody = wasInBody
      ? !keys[0]?.startsWith('END')
      : index < lastEnd && definesCode(statement) && keys.includes('BEGIN') && !keys.includes('END');
    return !wasInBody;
  });
}

function changesOf(statement: Statement): Change[] {
  const { keys } = statement;
  const [verb = ''] = keys;
  if (
    verb === 'SHOW' ||
    (verb === 'EXPLAIN' && !keys.slice(0, LOOKAHEAD).some((key) => /^ANALY[SZ]E$/.test(key)))
  )
    return [];
  // These only name other statements, to permit them or to keep them for later.
  const onlyNames = /^(?:GRANT|REVOKE|[.\\].*)$/.test(verb) || definesCode(statement);
  const places = onlyNames ? [] : [...keys.keys()].filter((at) => ROW_VERBS.has(keys[at] ?? ''));
  const found = places.slice(0, MOST_VERBS).flatMap((at) => changeAt(statement, at) ?? []);
  if (places.length > MOST_VERBS) found.push(UNKNOWN_CHANGE);
  if (verb === 'EXECUTE' && keys.includes(LITERAL)) found.push(UNKNOWN_CHANGE);
  return found.length > 0 ? found : [otherChange(statement) ?? []].flat();
}

export function sqlChanges(text: string): Change[] {
  const statements = statementsIn(text).map((words) => ({
    words,
    keys: words.map((word) => word.toUpperCase()),
  }));
  const changes = withoutBodies(statements).flatMap(changesOf);
  const verbs = statements.map(({ keys }) => keys.slice(0, 2).join(' '));
  const ends = verbs.filter((verb) => /^(?:COMMIT|END|ROLLBACK|ABORT)\b/.test(verb));
  const isTriedOut =
    /^(?:BEGIN|START)\b/.test(verbs[0] ?? '') && verbs.at(-1) === 'ROLLBACK' && ends.length === 1;
  // MySQL commits at any statement that changes a table's shape, so only changes of rows are surely rolled back.
  return isTriedOut && changes.every(({ outline }) => /^(?:DELETE|UPDATE|INSERT) /.test(outline))
    ? []
    : changes;
}
