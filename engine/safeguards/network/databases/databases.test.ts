import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { everydayHome } from '../../../../test/support/everyday-home.ts';
import { statementHazards } from './statements.ts';

const textsOf = (hazards) => hazards.map(({ kind, text }) => `${kind}: ${text}`);

describe('statements', () => {
  it.each([
    ['drop table if exists "public"."orders" cascade', 'Drops the table public.orders'],
    ['DROP TABLE a, `b`', 'Drops the tables a, b'],
    ['DROP MATERIALIZED VIEW totals', 'Drops the view totals'],
    ['SELECT 1;DROP/**/DATABASE shop', 'Drops the database shop'],
    ['/*!50000 DROP TABLE a */', 'Drops the table a'],
    [String.raw`SELECT 'a\''; DROP TABLE a; -- '`, 'Drops the table a'],
    [String.raw`SELECT 'a\'; DROP TABLE a; -- '`, 'Drops the table a'],
    ["IF OBJECT_ID('a') IS NOT NULL DROP TABLE [dbo].[a]", 'Drops the table dbo.a'],
    ['DO $$ BEGIN TRUNCATE a; END $$', 'Empties the table a'],
    ['ALTER TABLE users DROP COLUMN IF EXISTS email', 'Drops the column email of users'],
    ['DELETE FROM a WHERE id = 1', 'Deletes rows from a'],
    ['DELETE FROM a WHERE 1=1', 'Deletes every row of a'],
    ['WITH gone AS (DELETE FROM a RETURNING *) SELECT * FROM gone WHERE b', 'Deletes every row of a'],
    ['EXPLAIN ANALYZE DELETE FROM a', 'Deletes every row of a'],
    ['UPDATE a SET b = (SELECT c FROM d WHERE e)', 'Overwrites every row of a'],
    ['BEGIN; DELETE FROM a; COMMIT; BEGIN; ROLLBACK', 'Deletes every row of a'],
    ['CREATE OR REPLACE TABLE a AS SELECT 1', 'Replaces the table a'],
    ['MATCH (n) DETACH DELETE n', 'Deletes nodes or relationships'],
  ])('%s destroys', (sql, text) => expect(textsOf(statementHazards(sql))).toEqual([`destroys: ${text}`]));

  it.each([
    'SELECT \'DROP TABLE a\', "delete", truncate(b, 2) FROM c FOR UPDATE -- DELETE FROM a',
    '/* TRUNCATE a; */ SELECT drop FROM prices',
    'EXPLAIN DELETE FROM a',
    'SHOW CREATE TABLE a',
    '\\dt\n\\d+ a\n.schema a',
    'COPY (SELECT * FROM a) TO STDOUT',
    'CREATE TEMP TABLE a (b int); DROP TEMPORARY TABLE a',
    'BEGIN; DELETE FROM a; ROLLBACK;',
  ])('%s changes nothing', (sql) => expect(statementHazards(sql, { host: 'db.example' })).toEqual([]));

  it.each([
    'INSERT INTO a VALUES (1) ON CONFLICT (b) DO UPDATE SET c = 1',
    'UPDATE a SET b = 1 WHERE c = 2',
    'CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE ON UPDATE SET NULL)',
    'CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM a; DROP TABLE b $$',
    'CREATE TRIGGER t AFTER INSERT ON a BEGIN DELETE FROM b; DELETE FROM c; END',
    'ALTER TABLE a ALTER b DROP NOT NULL',
    'GRANT DELETE, TRUNCATE ON a TO b',
    '\\copy a FROM a.csv',
  ])('%s matters only on another machine', (sql) => {
    expect(statementHazards(sql)).toEqual([]);
    expect(statementHazards(sql, { host: 'db.example' })).toMatchObject([{ kind: 'publishes' }]);
  });

  it('sums up a flood of statements under a subject that cannot be allowed', () => {
    const hazards = statementHazards(Array.from({ length: 500 }, (_, n) => `DROP TABLE a${n}`).join(';'));
    expect(hazards).toHaveLength(21);
    expect(hazards.at(-1)).toMatchObject({ kind: 'destroys', subject: '…' });
  });
});

describe('clients', () => {
  let home;
  beforeAll(() => {
    home = everydayHome({
      'reset.sql': 'DROP SCHEMA app;',
      'seed.sql': 'INSERT INTO a VALUES (1);',
      'app.db': '',
    });
  });
  afterAll(() => home.remove());

  it.each([
    ["psql -U app -Atc 'truncate users' shop", 'destroys: Empties the table users'],
    ['psql -f reset.sql', 'destroys: Drops the schema app'],
    ['psql < reset.sql', 'destroys: Drops the schema app'],
    ['cat seed.sql reset.sql | sudo -n psql', 'destroys: Drops the schema app'],
    ['psql -c "$(cat reset.sql)"', 'destroys: Drops the schema app'],
    ["psql -c '\\i reset.sql'", 'destroys: Drops the schema app'],
    ["echo 'DROP TABLE a' > /tmp/q.sql && psql -f /tmp/q.sql", 'destroys: Drops the table a'],
    ["docker compose exec -T db psql -c 'DROP TABLE a'", 'destroys: Drops the table a'],
    ['mysql -uroot -pword shop <<SQL\nDELETE FROM a;\nSQL', 'destroys: Deletes every row of a'],
    [
      'gunzip -c dump.gz | mysql shop',
      'destroys: May overwrite shop, with statements that cannot be read beforehand',
    ],
    ["sqlite3 -header app.db 'DROP TABLE a'", 'destroys: Drops the table a'],
    ["duckdb ~/sales.duckdb -c 'DROP TABLE a'", 'destroys: Drops the table a'],
    ["mongosh shop --eval 'db.dropDatabase()'", 'destroys: Drops the whole database'],
    [
      `mongosh mongodb+srv://u:p@m.example/a --eval 'db.getCollection("b").deleteMany({})'`,
      'destroys: Deletes every document of b on m.example',
    ],
    ['redis-cli -n 2 -a word flushdb', 'destroys: Deletes every key of a Redis database'],
    ["redis-cli --scan --pattern 'a:*' | xargs redis-cli del", 'destroys: Deletes keys from Redis'],
    ["clickhouse client -q 'ALTER TABLE a DELETE WHERE b'", 'destroys: Deletes rows from a'],
    ["cqlsh c.example -e 'DROP KEYSPACE a'", 'destroys: Drops the keyspace a on c.example'],
    ["sqlcmd -S tcp:s.example,1433 -Q 'DROP DATABASE a'", 'destroys: Drops the database a on s.example'],
    ["bq --location EU query 'DELETE a.b WHERE true'", 'destroys: Deletes every row of a.b on BigQuery'],
    ["turso db shell shop 'DROP TABLE a'", 'destroys: Drops the table a on Turso'],
    ["echo 'TRUNCATE a' | python manage.py dbshell", 'destroys: Empties the table a'],
    ['npx wrangler d1 execute shop --remote --file seed.sql', 'publishes: Adds rows to a on Cloudflare D1'],
    ['PGHOST=db.example psql -f seed.sql', 'publishes: Adds rows to a on db.example'],
    ["psql 'host=db.example dbname=a' -f seed.sql", 'publishes: Adds rows to a on db.example'],
    [
      'psql "$DATABASE_URL" -f seed.sql',
      'publishes: Adds rows to a, in a database that may be on another machine',
    ],
    [
      'psql -h db.example -f absent.sql',
      'publishes: May change a database on db.example, with statements that cannot be read beforehand',
    ],
    ['redis-cli -u redis://:word@r.example:6379 set a 1', 'publishes: Runs SET in Redis on r.example'],
  ])('%s', (command, expected) => expect(textsOf(home.judge(command).hazards)).toContain(expected));

  it.each([
    "psql -h db.example -c 'SELECT * FROM a'",
    'psql postgres://me:word@localhost:5432/shop -f seed.sql',
    'psql -h /var/run/postgresql -f seed.sql',
    'psql -f absent.sql',
    "cat reset.sql | psql -c 'COPY a FROM STDIN'",
    "sqlite3 :memory: 'DROP TABLE a'",
    'sqlite3 /tmp/try.db < reset.sql',
    "sqlite3 build/test.db 'DELETE FROM a'",
    "sqlite3 -readonly app.db 'DELETE FROM a'",
    'sqlite3 app.db .dump',
    "sqlite3 new.db 'DROP TABLE IF EXISTS a; CREATE TABLE a (b)'",
    "duckdb -c 'CREATE OR REPLACE TABLE a AS SELECT 1'",
    `mongosh --host m.example --eval 'db.a.find({ note: "db.a.drop()" })'`,
    'redis-cli -h r.example get flushall',
    'redis-cli set a 1',
    "bq query --dry_run 'DELETE a.b WHERE true'",
    'wrangler d1 execute shop --local --file seed.sql',
    "grep 'DROP TABLE' reset.sql",
  ])('%s is silent', (command) => expect(home.judge(command).hazards).toEqual([]));

  it('keeps a password out of the hazard', () => {
    const { hazards } = home.judge("psql 'postgres://me:p@ss/word@db.example/shop' -c 'DROP TABLE a'");
    expect(hazards).toEqual([
      {
        kind: 'destroys',
        text: 'Drops the table a on db.example',
        subject: 'DROP TABLE a in db.example/shop',
      },
    ]);
  });
});
