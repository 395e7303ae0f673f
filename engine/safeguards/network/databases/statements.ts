// The hazards of statements that are sent to a database.
import { UNKNOWN_PART, type Hazard } from '../../plain-effect.ts';
import { shownName, UNKNOWN_CHANGE, type Change } from './change.ts';
import { mongoChanges } from './mongo.ts';
import { redisChanges } from './redis.ts';
import { sqlChanges } from './sql.ts';

const READERS = { sql: sqlChanges, mongo: mongoChanges, redis: redisChanges };
export type Language = keyof typeof READERS;

export interface Database {
  /** The database's name, or its file as a sentence shows it. */
  name?: string;
  /** Another machine, or the service that holds the data. `…` is one that is only known when the call runs. */
  host?: string;
}

const LONGEST_TEXT = 256_000;
const MOST_HAZARDS = 20;

function hazardOf({ does, text, outline }: Change, { name, host }: Database): Hazard | undefined {
  const place = [host, name && shownName(name)].filter(Boolean).join('/');
  const subject = place ? `${outline} in ${place}` : outline;
  const isNamed = host !== undefined && host !== UNKNOWN_PART;
  const where = isNamed ? ` on ${host}` : '';
  if (does === 'destroy') return { kind: 'destroys', text: text + where, subject };
  if (does === 'unknown') {
    const statements = 'with statements that cannot be read beforehand';
    return host
      ? { kind: 'publishes', text: `May change a database${where}, ${statements}`, subject }
      : {
          kind: 'destroys',
          text: `May overwrite ${name ? shownName(name) : 'a database'}, ${statements}`,
          subject,
        };
  }
  if (!host) return undefined;
  return {
    kind: 'publishes',
    text: text + (where || ', in a database that may be on another machine'),
    subject,
  };
}

/** `text` may hold UNKNOWN. What destroys comes first. */
export function statementHazards(
  text: string,
  database: Database = {},
  language: Language = 'sql',
): Hazard[] {
  const changes = READERS[language](text.slice(0, LONGEST_TEXT));
  if (text.length > LONGEST_TEXT) changes.push(UNKNOWN_CHANGE);
  const distinct = [...new Map(changes.map((change) => [change.outline, change])).values()];
  const hazards = distinct
    .flatMap((change) => hazardOf(change, database) ?? [])
    .sort((first, second) => Number(second.kind === 'destroys') - Number(first.kind === 'destroys'));
  // The rest are summed up under a subject that no rule can allow.
  const rest = hazards.splice(MOST_HAZARDS);
  const kinds = new Set(rest.map(({ kind }) => kind));
  return [
    ...hazards,
    ...[...kinds].map((kind) => ({
      kind,
      text: 'Makes further changes to the database',
      subject: UNKNOWN_PART,
    })),
  ];
}
