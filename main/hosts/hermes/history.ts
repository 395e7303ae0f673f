// Reads the tool calls of past runs from Hermes's own records.
import { readdirSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { Database } from 'better-sqlite3';
import { SECOND } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import { isObject, parseObject, type Json, type JsonObject } from '../../../engine/json.ts';
import { readTextFile } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { hasTable, readDatabase } from './database.ts';
import { isFolder, type HermesProfile } from './home.ts';

interface PastCall {
  tool: string;
  input: JsonObject;
}

interface PastRun {
  /** As the plugin would have named the run. */
  id: string;
  startedAt: number;
  calls: PastCall[];
  /** Calls that were blocked or cannot be read. */
  skipped: number;
}

interface CronSession {
  session: string;
  run: string;
  /** In seconds. */
  startedAt: number;
  toolCalls: number;
}

const LARGEST_TRANSCRIPT = 64 * 2 ** 20;
const BLOCKED = /MANDATE BLOCKED|Countersign (?:denied|blocked|did not run) this call/;
/** Only a result's start is searched for a refusal. Further on, the same words could be text that a tool had read. */
const REFUSAL_LENGTH = 100;

/** Hermes stores JSON within JSON as text. */
function decoded(value: Json | undefined): Json | undefined {
  return typeof value === 'string' ? orUndefined(() => JSON.parse(value || '{}') as Json) : value;
}

/** History records a wrapper, but the gate judges the tool inside it. Undefined stands for a malformed call. */
function unwrap(entry: Json | undefined, depth = 0): (PastCall | undefined)[] {
  if (!isObject(entry) || depth > 2) return [undefined];
  const { name: tool, arguments: given } = isObject(entry.function) ? entry.function : entry;
  const input = decoded(given ?? {});
  if (typeof tool !== 'string' || !tool || !isObject(input)) return [undefined];
  if (tool === 'arcade_execute')
    return unwrap({ name: input.tool ?? null, arguments: input.input ?? {} }, depth + 1);
  if (tool !== 'tool_call') return [{ tool, input }];
  return (Array.isArray(input.calls) ? input.calls : [input]).flatMap((inner) => unwrap(inner, depth + 1));
}

function callsIn(messages: (JsonObject | undefined)[]): Pick<PastRun, 'calls' | 'skipped'> {
  const isRefusal = ({ role, content }: JsonObject): boolean =>
    role === 'tool' && typeof content === 'string' && BLOCKED.test(content.slice(0, REFUSAL_LENGTH));
  const blocked = new Set(
    messages.flatMap((message) => (message && isRefusal(message) && message.tool_call_id) || []),
  );
  const seen = new Set<string>();
  const calls = messages.flatMap((message) => {
    if (!message) return [undefined];
    if (message.role !== 'assistant' || !message.tool_calls) return [];
    const entries = decoded(message.tool_calls);
    return (Array.isArray(entries) ? entries : [null]).flatMap((entry) => {
      const id = isObject(entry) ? entry.id : undefined;
      if (!id) return unwrap(entry);
      // Compaction stores a call again. The id alone cannot tell, as some models number calls anew in each session.
      const identity = JSON.stringify(entry);
      if (seen.has(identity)) return [];
      seen.add(identity);
      return blocked.has(id) ? [undefined] : unwrap(entry);
    });
  });
  const usable = calls.filter((call) => call !== undefined);
  return { calls: usable, skipped: calls.length - usable.length };
}

/** Newest first. Hermes 0.19 names the job in the session's id; later ones record it with the admission. */
export function cronSessions(database: Database, jobId: string, most: number): CronSession[] {
  const columns = 'id AS session, started_at AS startedAt, tool_call_count AS toolCalls';
  const named = `SELECT ${columns}, id AS run FROM sessions
    WHERE id > @named AND id < @named || '~' AND substr(id, length(@named) + 1) GLOB '[0-9]*'`;
  const admitted = `SELECT ${columns}, run FROM sessions JOIN (
      SELECT target_session_id, substr(request_id, length(@admitted) + 1) AS run FROM session_admissions
      WHERE substr(request_id, 1, length(@admitted)) = @admitted
    ) ON id = target_session_id`;
  const both = hasTable(database, 'session_admissions') ? `${admitted} UNION ALL ${named}` : named;
  const sessions = database
    .prepare<object, CronSession>(`${both} ORDER BY startedAt DESC LIMIT @most`)
    .all({ named: `cron_${jobId}_`, admitted: `cron:${jobId}:`, most });
  return [...new Map(sessions.map((found) => [found.session, found])).values()];
}

function runsInDatabase(database: Database, jobId: string, most: number): PastRun[] {
  const messagesUnder = database.prepare<[string], JsonObject>(`
    WITH RECURSIVE family(id) AS (
      VALUES (?) UNION SELECT sessions.id FROM sessions JOIN family ON parent_session_id = family.id
    )
    SELECT role, tool_calls, tool_call_id, substr(content, 1, ${REFUSAL_LENGTH}) AS content
    FROM messages WHERE session_id IN family ORDER BY id`);
  return cronSessions(database, jobId, most).map(({ session, run, startedAt }) => ({
    id: run,
    startedAt: startedAt * SECOND,
    ...callsIn(messagesUnder.all(session)),
  }));
}

function runInTranscript(path: string): PastRun {
  const { size, mtimeMs } = statSync(path);
  if (size > LARGEST_TRANSCRIPT) throw new Refusal('unreadable_file', `${path} is larger than 64 MB.`);
  const lines = readTextFile(path).split('\n');
  const messages = lines.filter((line) => line.trim()).map(parseObject);
  return { id: basename(path, '.jsonl'), startedAt: Math.round(mtimeMs), ...callsIn(messages) };
}

function runsInFolder(folder: string, most: number, prefix = ''): PastRun[] {
  if (!isFolder(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.startsWith(prefix) && entry.name.endsWith('.jsonl'))
    .map(({ name }) => join(folder, name))
    .sort()
    .slice(-most)
    .map(runInTranscript);
}

export function cronHistory({ home }: HermesProfile, jobId: string, most: number): PastRun[] {
  const stored =
    readDatabase(join(home, 'state.db'), (database) => runsInDatabase(database, jobId, most)) ?? [];
  const transcripts = runsInFolder(join(home, 'sessions'), most, `cron_${jobId}_`);
  return [...new Map([...transcripts, ...stored].map((run) => [run.id, run])).values()];
}

/** A session's `.jsonl` file, or a folder of them. */
export function transcriptHistory(given: string, most: number, home: string): PastRun[] {
  const path = given.replace(/^~(?=\/|$)/, () => home);
  if (!isAbsolute(path)) throw new Refusal('invalid_input', `Give the whole path of ${given}.`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return runsInFolder(path, most);
  if (stats?.isFile()) return [runInTranscript(path)];
  throw new Refusal(
    'unreadable_file',
    `There is no file ${path}. Learn from history, cron:JOB, a session's .jsonl file or a folder of them.`,
  );
}
