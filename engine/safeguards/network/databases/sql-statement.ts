// The names and conditions in one SQL statement.
import { UNKNOWN } from '../../../effects/effects.ts';
import { setOf } from '../../../table.ts';
import { shownName } from './change.ts';

/** One statement's words, as they were written and in upper case. */
export interface Statement {
  words: string[];
  keys: string[];
}

/** How many words are searched for a name or a keyword. */
export const LOOKAHEAD = 8;

export const OBJECTS =
  setOf(`TABLE TABLES DATABASE SCHEMA KEYSPACE VIEW INDEX SEQUENCE FUNCTION PROCEDURE TRIGGER TYPE EXTENSION
  USER ROLE OWNED POLICY DOMAIN TABLESPACE DICTIONARY PUBLICATION SUBSCRIPTION MEASUREMENT WAREHOUSE STAGE CATALOG`);
/** Words that may stand between a verb and the name that it acts on. */
const QUALIFIERS =
  setOf(`IF NOT EXISTS ONLY FROM INTO TABLE CONCURRENTLY MATERIALIZED FOREIGN EXTERNAL IGNORE LOW_PRIORITY
  QUICK OR REPLACE COLUMN BY`);

export function nameAfter({ words, keys }: Statement, at: number): string {
  const offset = keys.slice(at + 1, at + LOOKAHEAD).findIndex((key) => !QUALIFIERS.has(key));
  const first = at + 1 + Math.max(0, offset);
  const names = [words[first]];
  for (let next = first + 1; words[next] === ',' && names.length < LOOKAHEAD; next += 2)
    names.push(words[next + 1]);
  return shownName(names.map((name = UNKNOWN) => name.replace(/["`[\]]/g, '')).join(', '));
}

/** `WHERE 1=1` limits nothing, and nor does a WHERE inside brackets. */
export function hasCondition({ keys }: Statement, from: number): boolean {
  let depth = 0;
  for (let at = from; at < keys.length && depth >= 0; at++) {
    if (keys[at] === '(') depth++;
    else if (keys[at] === ')') depth--;
    else if (depth === 0 && keys[at] === 'WHERE')
      return !/^(?:1(?:=1)?|TRUE)$/.test(keys.slice(at + 1, at + 5).join(''));
  }
  return false;
}
