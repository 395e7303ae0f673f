// General rules for a call that no table lists.
import { UNKNOWN } from '../../../effects/effects.ts';
import { commandLine } from '../../../text/words.ts';
import type { Recording } from '../recording.ts';
import { argument, lastPart, option, packageOf, type LibraryCall, type Value } from '../values.ts';
import { databaseHazards, FILE_DATABASES } from './databases.ts';
import { send } from './requests.ts';
import { serviceHazards } from './services.ts';

const READS_FILE = /^(?:read|load|open|parse|slurp|foreach$|input$)|from_?(?:file|txt)|lines?$/i;
const WRITES_FILE =
  /^(?:(?:to|write)_(?:csv|excel|json|parquet|pickle|html|markdown|feather|image)|save(?:fig|txt)?|imwrite)$/;
const WEB_ADDRESS = /^https?:\/\//;
const HTTP_METHOD = /^(?:get|head|post|put|patch|delete)$/i;
const READS_ADDRESS = /^(?:read|load|fetch|download|request|urlopen)/i;
/** These stand in for a server or a library in a test, so calling them does nothing. */
const MOCKS = /mock|^(?:responses|respx|nock|msw|httpretty|aioresponses)\b/i;

/** `repo.git.reset('--hard')` and `origin.push()` are the commands of those names. */
function recordGit({ name, args, named }: LibraryCall, recording: Recording): void {
  const method = lastPart(name);
  if (method === 'reset' && named?.get('working_tree')?.text === 'true')
    return void recording.command('git reset --hard');
  if (method !== 'push' && !/^simple-git|\.git\.\w+$/.test(name)) return;
  const flags = [...(named ?? [])].filter(([, { text }]) => text === 'true').map(([flag]) => `--${flag}`);
  const operands = args.flatMap((value) => value.items ?? value).map(({ text }) => text);
  recording.command(commandLine(['git', ...(method === 'raw' ? [] : [method]), ...flags, ...operands]));
}

/** A call that is given a web address is a request if its name, or another of its arguments, says which kind. */
function recordRequest(call: LibraryCall, recording: Recording): Value | undefined {
  const [, verb, route] = /^([A-Z]+) (\/.*)/.exec(call.args[0]?.text ?? '') ?? [];
  if (verb && /octokit.*request$/i.test(call.name))
    return recording.request(verb, `https://api.github.com${route}`);
  const urlAt = [0, 1].find((at) => WEB_ADDRESS.test(argument(call, at, 'url', 'uri').text));
  // A dictionary or a set may be given an address as its key.
  if (urlAt === undefined || /^(?:Map\(\))?\.(?:get|delete)$/.test(call.name)) return undefined;
  const own = lastPart(call.name);
  const isGeneral = /request|fetch|open|send|call|needle/i.test(own);
  const given = isGeneral ? [option(call, 'method'), ...call.args].map((each) => each?.text ?? '') : [];
  const method =
    [own, ...given].find((word) => HTTP_METHOD.test(word)) ?? (READS_ADDRESS.test(own) ? 'GET' : undefined);
  return method === undefined ? undefined : send(call, recording, method, urlAt);
}

function recordFile({ name, args }: LibraryCall, recording: Recording): void {
  const path = args[0]?.text ?? UNKNOWN;
  if (/[\0\n]/.test(path) || path.length > 1000 || path.includes('://')) return;
  const method = lastPart(name);
  const opensDatabase = FILE_DATABASES.has(packageOf(name)) && !name.includes('()');
  const reads = opensDatabase || (READS_FILE.test(method) && !name.startsWith('.'));
  if (WRITES_FILE.test(method) && /\.\w+$/.test(path)) recording.file('write', path);
  else if (reads && recording.holdsFile(path)) recording.file('read', path);
}

/** Returns the answer, if the call is a request. */
export function recordUnlisted(call: LibraryCall, recording: Recording): Value | undefined {
  if (MOCKS.test(call.name)) return undefined;
  if (/^(?:git|simple-git|sh\.git)\b/.test(call.name)) return void recordGit(call, recording);
  const ofService = serviceHazards(call, recording.context.machine.disk);
  recording.hazards(...(ofService.length > 0 ? ofService : databaseHazards(call, recording)));
  recordFile(call, recording);
  return recordRequest(call, recording);
}
