// What SQL changes. CQL and Cypher are close enough to be read the same way.
import { UNKNOWN } from '../../../effects/effects.ts';
import { setOf } from '../../../table.ts';
import { destruction, UNKNOWN_CHANGE, write, type Change } from './change.ts';
import { ROW_VERBS } from './sql-rows.ts';
import { LOOKAHEAD, nameAfter, OBJECTS, type Statement } from './sql-statement.ts';
import { LITERAL, statementsIn } from './sql-tokens.ts';

const WRITING_VERBS =
  setOf(`INSERT UPSERT REPLACE MERGE CREATE ALTER GRANT REVOKE RENAME CALL EXEC EXECUTE LOAD IMPORT
  RESTORE REFRESH REINDEX KILL COMMENT REASSIGN SHUTDOWN .IMPORT`);
const DEFINES_CODE = setOf('TRIGGER FUNCTION PROCEDURE RULE POLICY');
const MOST_VERBS = 50;

function otherChange(statement: Statement): Change | undefined {
  const { keys } = statement;
  const [verb = '', second = ''] = keys;
  // psql's `\gexec` runs whatever the query before it returns.
  if (verb.startsWith(UNKNOWN) || verb === '\\GEXEC') return UNKNOWN_CHANGE;
  if (verb === '.RESTORE') return destruction('Replaces all data with a backup', verb);
  if (keys.slice(0, 4).join(' ') === 'CREATE OR REPLACE TABLE') {
    const name = nameAfter(statement, 3);
    return destruction(`Replaces the table ${name}`, `REPLACE TABLE ${name}`);
  }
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
  const found = places
    .slice(0, MOST_VERBS)
    .flatMap((at) => ROW_VERBS.get(keys[at] ?? '')?.(statement, at) ?? []);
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
