// How each database client is told its statements and its server.
import { optionTable, type OptionTable } from '../../../effects/options.ts';
import { tableOf } from '../../../table.ts';
import type { Language } from './statements.ts';

/** Each list of options is separated by spaces. */
interface ClientRow {
  language?: Language;
  /** The words before its statements, where the program does other things too. `|` separates alternatives. */
  subcommand?: string;
  /** The options whose value is a statement, a file of statements, the server and the database. */
  statement?: string;
  script?: string;
  host?: string;
  database?: string;
  /** The other options that take a value, as `optionTable` reads them. */
  others?: string;
  /** What each operand is. The last kind goes on for all the rest, and `words` make up one statement. */
  operands?: ('database' | 'file' | 'host' | 'statement' | 'script' | 'words' | 'other')[];
  /** The variable that names the server. */
  hostVariable?: string;
  /** The service that holds the data, if that is never this machine, or only with the option `remoteWith`. */
  service?: string;
  remoteWith?: string;
  /** Its long options may have one dash. They are listed with two. */
  hasOneDash?: boolean;
  /** Without its `statement` option it has subcommands, which the program tables know. */
  hasOtherUses?: boolean;
}

const ROWS: Record<string, ClientRow> = {
  'psql pgcli usql': {
    statement: '-c --command',
    script: '-f --file',
    host: '-h --host',
    database: '-d --dbname',
    others:
      '-pUvoLPFRT= --port= --username= --set= --variable= --output= --pset= --log-file= --field-separator=',
    operands: ['database', 'other'],
    hostVariable: 'PGHOST',
  },
  'mysql mariadb mycli mysqlsh': {
    statement: '-e --execute --init-command',
    script: '--file',
    host: '-h --host --uri',
    database: '-D --database',
    others: '-uPS= -p? --user= --port= --socket= --protocol= --login-path= --default-character-set=',
    operands: ['database', 'other'],
    hostVariable: 'MYSQL_HOST',
  },
  'sqlite sqlite3 sqlcipher duckdb': {
    statement: '--cmd --c --s',
    script: '--init --f',
    others: '--separator= --newline= --nullvalue= --vfs= --mmap= --maxsize=',
    operands: ['file', 'statement'],
    hasOneDash: true,
  },
  influx: {
    statement: '--execute',
    host: '--host',
    database: '--database',
    hasOneDash: true,
    hasOtherUses: true,
  },
  litecli: { statement: '-e --execute', operands: ['file', 'other'] },
  'mongosh mongo': {
    language: 'mongo',
    statement: '--eval',
    script: '-f --file',
    host: '-h --host',
    others:
      '-up= --port= --username= --password= --authenticationDatabase= --authenticationMechanism= --tlsCAFile=',
    operands: ['database', 'script'],
  },
  'redis-cli valkey-cli keydb-cli': {
    language: 'redis',
    host: '-h -u',
    database: '-n',
    others: '-psarid= --user= --pass= --cacert= --cert= --key= --sni= --pattern= --count= --rdb= --eval=',
    operands: ['words'],
  },
  'clickhouse-client clickhouse': {
    statement: '-q --query',
    script: '--queries-file',
    host: '-h --host',
    database: '-d --database',
  },
  cqlsh: {
    statement: '-e --execute',
    script: '-f --file',
    database: '-k --keyspace',
    others: '-up=',
    operands: ['host', 'other'],
  },
  'sqlcmd osql': {
    statement: '-Q -q --query',
    script: '-i --input-file',
    host: '-S --server',
    database: '-d',
  },
  'cypher-shell': {
    script: '-f --file',
    host: '-a --address',
    database: '-d',
    others: '-up=',
    operands: ['statement'],
  },
  'trino presto': { statement: '--execute', script: '-f --file', host: '--server' },
  sqlplus: { operands: ['database', 'other'] },
  cockroach: {
    subcommand: 'sql',
    statement: '-e --execute',
    script: '-f --file',
    host: '--host --url',
    database: '-d --database',
  },
  snowsql: {
    statement: '-q --query',
    script: '-f --filename',
    database: '-d --dbname',
    service: 'Snowflake',
  },
  snow: { subcommand: 'sql', statement: '-q --query', script: '-f --filename', service: 'Snowflake' },
  bq: {
    subcommand: 'query',
    others: '--project_id= --location= --format= -n=',
    operands: ['words'],
    service: 'BigQuery',
  },
  wrangler: {
    subcommand: 'd1 execute',
    statement: '--command',
    script: '--file',
    others: '-ec= --env= --config=',
    operands: ['database', 'other'],
    service: 'Cloudflare D1',
    remoteWith: '--remote',
  },
  turso: { subcommand: 'db shell', operands: ['database', 'statement'], service: 'Turso' },
  heroku: {
    subcommand: 'pg:psql|psql',
    statement: '-c --command',
    script: '-f --file',
    database: '-a --app',
    service: 'Heroku',
  },
  prisma: { subcommand: 'db execute', script: '--file', host: '--url' },
  rails: { subcommand: 'dbconsole|db', others: '-e=' },
  'manage.py django-admin': { subcommand: 'dbshell', statement: '-c -e' },
};

export type DatabaseClient = ClientRow & { options: OptionTable };

function compile(row: ClientRow): DatabaseClient {
  const named = [row.statement, row.script, row.host, row.database].join(' ').replace(/\S+/g, '$&=');
  return { ...row, options: optionTable(`${named} ${row.others ?? ''}`) };
}

export const DATABASE_CLIENTS = tableOf(
  Object.fromEntries(Object.entries(ROWS).map(([names, row]) => [names, compile(row)])),
);
