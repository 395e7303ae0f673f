// What a database client's run does, from the statements in its arguments, its input and its scripts.
import { LIMITS, UNKNOWN, type ProgramRun } from '../../../effects/effects.ts';
import { readArguments, type Arguments } from '../../../effects/options.ts';
import { nameOf } from '../../../effects/paths.ts';
import { shown } from '../../files/wording.ts';
import type { Hazard } from '../../plain-effect.ts';
import { NO_SUCH_FILE, type CallScope } from '../call-scope.ts';
import { isSiblingContainer } from '../destination.ts';
import { DATABASE_CLIENTS, type DatabaseClient } from './client-table.ts';
import { statementHazards, type Database } from './statements.ts';
import { isThrowaway, otherServer, readConnection } from './target.ts';

type OperandKind = NonNullable<DatabaseClient['operands']>[number];

/** A run's arguments, by what they are to its client. */
interface Given {
  parsed: Arguments;
  option(names: string | undefined): string[];
  operands(kind: OperandKind): string[];
}

function readGiven(client: DatabaseClient, args: string[]): Given | undefined {
  const spelled = client.hasOneDash ? args.map((word) => word.replace(/^-(?=[a-z]+$)/, '--')) : args;
  // Redis takes everything after its options as the command, negative numbers included.
  const parsed = readArguments(spelled, client.options, client.language === 'redis');
  const subcommand = client.subcommand?.split(' ') ?? [];
  if (!subcommand.every((word, at) => word.split('|').includes(parsed.operands[at] ?? ''))) return undefined;
  const kinds = client.operands ?? [];
  const kindOf = (word: string, at: number): OperandKind | undefined =>
    client.language === 'mongo' && word.endsWith('.js') ? 'script' : (kinds[at] ?? kinds.at(-1));
  return {
    parsed,
    option: (names) => (names ? parsed.values(...names.split(' ')) : []),
    operands: (kind) =>
      parsed.operands.slice(subcommand.length).filter((word, at) => kindOf(word, at) === kind),
  };
}

/** The commands by which the clients read a further script. */
const INCLUDE =
  /^[ \t]{0,80}(?:\\ir?|\\include|\\\.|\.read|source)[ \t]+["']?([^\s;"']+)["']?;?|\bload\(["']([^"'\n]{1,500})["']\)/gim;

function statementsOf(client: DatabaseClient, given: Given, run: ProgramRun, scope: CallScope): string {
  const words = given.operands('words');
  const spelt = [
    ...given.option(client.statement),
    ...given.operands('statement'),
    ...(words.length > 0 ? [words.join(' ')] : []),
  ];
  const scripts = [...given.option(client.script), ...given.operands('script')];
  // Beside a statement, input is data, as for COPY or INSERT … FORMAT. Only SQLite's -cmd runs before it.
  const readsInput = (spelt.length === 0 || given.parsed.has('--cmd')) && scripts.length === 0;
  const texts = [
    ...spelt.map((text) => scope.argument(text, run)),
    ...scripts.map((path) => scope.fileText(path, run)),
    readsInput || given.parsed.has('--init') ? (scope.input(run) ?? '') : '',
  ];
  return texts
    .join(client.language === 'redis' ? '\n' : '\n;\n')
    .replace(
      INCLUDE,
      (_, path?: string, loaded?: string) => `\n${scope.fileText(path ?? loaded ?? UNKNOWN, run)}\n;`,
    );
}

/** Undefined for a database whose loss costs nothing. */
function databaseInFile(
  given: Given,
  statements: string,
  run: ProgramRun,
  scope: CallScope,
): Database | undefined {
  const written = given.operands('file')[0] ?? /^\.open +(\S+)/m.exec(statements)?.[1];
  if (!written || /^:memory:|^file::memory:|[?&]mode=(?:memory|ro)\b/.test(written)) return undefined;
  if (written.startsWith('md:')) return { host: 'MotherDuck', name: written.slice(3).split('?')[0] };
  if (written === UNKNOWN && run.wordsFrom.some(({ program }) => program === 'mktemp')) return undefined;
  const path = scope.pathOf(written.replace(/^file:([^?]*).*/s, '$1'), run);
  if (run.isContained) return { name: nameOf(path) };
  // A script that sets a new database up drops each table before it makes it.
  const isNew = !path.includes(UNKNOWN) && path.length <= LIMITS.pathLength && !scope.disk.locate(path).kind;
  if (isNew && /^\0|\bcreate table\b/i.test(statements)) return undefined;
  return isThrowaway(path, scope.context) ? undefined : { name: shown(path, scope.context) };
}

function databaseOnServer(client: DatabaseClient, given: Given, run: ProgramRun, scope: CallScope): Database {
  const named = readConnection(
    [...given.operands('database'), ...given.option(client.database)].at(-1) ?? '',
  );
  const option = [...given.operands('host'), ...given.option(client.host)].at(-1);
  const server = option?.includes('://') ? readConnection(option) : { host: option };
  const name = named.name || server.name;
  const isServed = client.service && (!client.remoteWith || given.parsed.has(client.remoteWith));
  if (isServed && !named.host) return { name, host: client.service };
  const host = otherServer(
    server.host ?? named.host ?? run.variables[client.hostVariable ?? ''],
    scope.context,
  );
  return { name, host: host && isSiblingContainer(host, run) ? undefined : host };
}

/** Undefined for a run that is no database client's. */
export function databaseHazards(run: ProgramRun, scope: CallScope): Hazard[] | undefined {
  const isDjango = run.argv[2] === 'dbshell';
  const client = DATABASE_CLIENTS.get(isDjango ? nameOf(run.argv[1] ?? '') : run.program);
  const given =
    client &&
    readGiven(
      client,
      run.argv.slice(isDjango ? 2 : 1).filter((word) => !isDjango || word !== '--'),
    );
  if (!client || !given || (client.hasOtherUses && given.option(client.statement).length === 0))
    return undefined;
  if (given.parsed.has('--help', '--version', '--readonly', '--dry_run') || run.argv[1] === 'local')
    return [];
  const text = statementsOf(client, given, run, scope);
  const database =
    client.operands?.[0] === 'file'
      ? databaseInFile(given, text, run, scope)
      : databaseOnServer(client, given, run, scope);
  if (!database) return [];
  // A script that is not there most likely fails, which is reason enough to let it be on this machine.
  return statementHazards(
    database.host ? text : text.replaceAll(NO_SUCH_FILE, ''),
    database,
    client.language,
  );
}
