// Reduces a call of any tool to its effects.
import { hostToolName } from '../call.ts';
import { canonicalJson, isObject, sha256, type Json, type JsonObject } from '../json.ts';
import { mayBeFolder } from './disk.ts';
import { LIMITS, type Descent, type Effects } from './effects.ts';
import { parsePatch } from './patch.ts';
import { absolute, expandHome } from './paths.ts';
import { OverLimit, Recorder, type Intent, type Surroundings } from './recorder.ts';
import { ShellWalker } from './shell.ts';
import { HAS_SCHEME } from './urls.ts';
import { quote } from './words.ts';

type Reducer = (input: JsonObject, recorder: Recorder, tool: string) => void;

/** Hermes turns a number into text where its schema asks for text, and fails on anything else. */
function textAt(input: JsonObject, key: string, recorder: Recorder): string | undefined {
  const value = input[key];
  if (value === undefined || value === null) return undefined;
  if (typeof value !== 'object') return String(value);
  recorder.cannotAnalyse(`has a ${key} that is not text`);
  recorder.effects.code.push(JSON.stringify(value));
  return undefined;
}

function touch(recorder: Recorder, intent: Intent, path: string | undefined, descent?: Descent): void {
  if (path === undefined) return;
  const expanded = expandHome(path, recorder.disk.home);
  for (const folder of recorder.effects.startsIn) recorder.file(intent, expanded, folder, descent);
}

function terminal(input: JsonObject, recorder: Recorder): void {
  const { effects, disk } = recorder;
  const workdir = textAt(input, 'workdir', recorder);
  const before = effects.startsIn;
  if (workdir) {
    touch(recorder, 'enter', workdir);
    effects.startsIn = [
      ...new Set(before.map((folder) => absolute(expandHome(disk.spell(workdir), disk.home), folder))),
    ];
  }
  const command = textAt(input, 'command', recorder);
  if (command === undefined) return;
  effects.identity = command.replace(/^[ \t\n]+/, '').replace(/(?<![\\ \t\n])[ \t\n]+$/, '');
  const after = new ShellWalker(recorder).script(command, effects.startsIn);
  if (input.background !== true) effects.endsIn = after;
}

function patch(input: JsonObject, recorder: Recorder): void {
  const text = textAt(input, 'patch', recorder);
  const path = textAt(input, 'path', recorder);
  touch(recorder, 'write', path);
  if (!text || (path && input.mode !== 'patch' && !text.includes('***'))) return;
  const { operations, problem } = parsePatch(text);
  if (problem) recorder.cannotAnalyse(problem);
  for (const operation of operations) {
    const { action } = operation;
    if (action === 'move') touch(recorder, 'read', operation.path, {});
    if (action === 'move' || action === 'delete') touch(recorder, 'delete', operation.path, {});
    if (action !== 'delete') touch(recorder, 'write', operation.to ?? operation.path);
    // Hermes moves with `mv`, which puts a file inside a folder that is already there.
    if (action === 'move' && mayBeFolder(recorder.effects.files.at(-1)?.kind)) {
      touch(recorder, 'write', `${operation.to}/${operation.path.split('/').at(-1)}`);
    }
  }
}

/** Hermes takes the text as one glob. Claude Code splits it at spaces, and at commas where there are no braces. */
function globsIn(text: string): string[] {
  const pieces = text
    .split(/\s+/)
    .flatMap((piece) => (piece.includes('{') && piece.includes('}') ? piece : piece.split(',')));
  return [...new Set([text, ...pieces])].filter(Boolean);
}

/** `hidden` is set by the translation of a host whose search goes into hidden folders. */
function searchFiles(input: JsonObject, recorder: Recorder): void {
  const [pattern = '', path, names] = ['pattern', 'path', 'file_glob'].map((key) =>
    textAt(input, key, recorder),
  );
  const onlyNames = input.target === 'files' || input.target === 'find';
  recorder.effects.identity = `search_files ${[pattern, path || '.', ...(names ? [names] : [])].map(quote).join(' ')}`;
  touch(recorder, onlyNames ? 'list' : 'read', path || '.', {
    skipsHiddenFolders: input.hidden !== true,
    names: names ? globsIn(names) : undefined,
  });
  // Hermes hands both to ripgrep with no `--` before them.
  if (path?.startsWith('-') || (!onlyNames && pattern.startsWith('-'))) {
    recorder.cannotAnalyse('has a search word that would be taken for an option');
    recorder.guessing(() =>
      new ShellWalker(recorder).script(
        `rg ${quote(pattern)} ${quote(path || '.')}`,
        recorder.effects.startsIn,
      ),
    );
  }
}

function runsCode(key: string): Reducer {
  return (input, recorder, tool) => {
    const code = textAt(input, key, recorder);
    if (!code) return;
    recorder.cannotAnalyse('runs inline code');
    recorder.effects.code.push(code);
    recorder.effects.identity = `${tool}:sha256:${sha256(code).slice(0, 16)}`;
  };
}

function feedProcess(input: JsonObject, recorder: Recorder): void {
  const data = textAt(input, 'data', recorder);
  if (!data) return;
  recorder.cannotAnalyse('types into a running program');
  recorder.effects.code.push(data);
  recorder.effects.identity = `process:sha256:${sha256(data)}`;
  recorder.guessing(() =>
    new ShellWalker(recorder).script(data.replaceAll('\r', '\n'), recorder.effects.startsIn),
  );
}

/** A skill's files lie under the profile's skills folder, unless a name climbs out of it. */
function skill(intent: Intent): Reducer {
  return (input, recorder, tool) => {
    const operations = Array.isArray(input.operations) ? input.operations.filter(isObject) : [];
    for (const operation of [input, ...operations]) {
      const parts = ['category', 'name', 'file_path'].flatMap(
        (key) => textAt(operation, key, recorder) || [],
      );
      if (!parts.some((part) => /^[/~]|\.\./.test(part))) continue;
      recorder.cannotAnalyse('names a file outside its skill');
      const skills = `${recorder.variables.get('HERMES_HOME') ?? '~/.hermes'}/skills`;
      touch(
        recorder,
        intent,
        parts.reduce((folder, part) => absolute(expandHome(part, recorder.disk.home), folder), skills),
      );
    }
    if (tool === 'skill_manage') recorder.cannotAnalyse('changes a skill, which later runs would follow');
  };
}

const ADDRESS_KEY = /(?:^|_)(?:urls?|uris?|endpoints?|href|links?|webhook)$/;
const PATH_KEY =
  /(?:^|_)(?:paths?|files?|file_?names?|filepath|dirs?|directory|folder|cwd|workdir|src|source|dest|destination|attachments?)$/;
const MAY_BE_NO_PATH = /(?:src|source|dest|destination|folder)$/;
const TARGET_KEY = /(?:^|_)(?:dest|destination|output|out|save|target)(?:_|$)/;

const ONLY_LOOKS = /(?:^|_)(?:read|get|view|show|search|grep|analy[sz]e|attach)(?:_|$)/;

function intentOf(tool: string, key: string): Intent {
  if (/(?:^|_)(?:cwd|workdir)$/.test(key)) return 'enter';
  if (TARGET_KEY.test(key)) return 'write';
  const action = tool.split('__').at(-1) ?? tool;
  if (/(?:^|_)(?:delete|remove|move|rename)(?:_|$)/.test(action)) return 'delete';
  if (/(?:^|_)(?:create_directory|mkdir)$/.test(action)) return 'mkdir';
  if (/(?:^|_)(?:write|edit|append|create|save|update)(?:_|$)/.test(action)) return 'write';
  return /(?:^|_)(?:list|tree|info|search_files)(?:_|$)/.test(action) ? 'list' : 'read';
}

/** A tool that we have no table for is read by the names of its keys, at any depth. */
function byKeys(input: JsonObject, recorder: Recorder, tool: string): void {
  const [folder = '/'] = recorder.effects.startsIn;
  const method =
    typeof input.method === 'string' && /^[a-z]{3,7}$/i.test(input.method)
      ? input.method.toUpperCase()
      : 'GET';
  const visit = (value: Json, key: string, depth: number): void => {
    if (depth > LIMITS.nesting) throw new OverLimit();
    if (Array.isArray(value)) for (const item of value) visit(item, key, depth + 1);
    else if (isObject(value)) {
      for (const [name, member] of Object.entries(value)) {
        visit(member, name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase(), depth + 1);
      }
    } else if (typeof value !== 'string' || value === '' || value.startsWith('data:image/')) return;
    // Hermes reads a string as JSON where its schema asks for a list.
    else if (key === 'urls' && value.startsWith('['))
      for (const [url] of value.matchAll(/[^\s"[\],]+/g)) visit(url, 'url', depth + 1);
    else if (ADDRESS_KEY.test(key) && /^[/~.](?!\/)/.test(value)) touch(recorder, 'read', value);
    else if (ADDRESS_KEY.test(key) || (PATH_KEY.test(key) && HAS_SCHEME.test(value)))
      recorder.contact(method, value.trim(), folder);
    else if (PATH_KEY.test(key) && value.length <= LIMITS.pathLength && !value.includes('\n')) {
      const intent = intentOf(tool, key);
      // A destination may as well be a city or an account.
      const isDoubtful =
        MAY_BE_NO_PATH.test(key) && !/[/.~]/.test(value) && !recorder.locate(value, folder).kind;
      if (isDoubtful) return recorder.guessing(() => touch(recorder, intent, value));
      touch(
        recorder,
        intent,
        value,
        intent === 'delete' || /search|grep|copy|zip/.test(tool) ? {} : undefined,
      );
      if (intent === 'read' && !ONLY_LOOKS.test(tool))
        recorder.guessing(() => touch(recorder, 'write', value));
    } else if (key === 'command' || key === 'cmd')
      new ShellWalker(recorder).script(value, recorder.effects.startsIn);
    else if (key === 'code' || key === 'script') recorder.effects.code.push(value);
  };
  visit(input, '', 0);
}

/** A dotted tool runs on a server, so its paths say nothing about this disk. The others only take notes or text. */
const TOUCHES_NOTHING = /\.|^(?:web_search|delegate_task|memory|todo|kanban_(?!attach)\w+)$/;

const REDUCERS = new Map<string, Reducer>(
  Object.entries({
    terminal,
    patch,
    process: feedProcess,
    search_files: searchFiles,
    read_file: (input, recorder) => touch(recorder, 'read', textAt(input, 'path', recorder)),
    write_file: (input, recorder) => touch(recorder, 'write', textAt(input, 'path', recorder)),
    execute_code: runsCode('code'),
    browser_exec: runsCode('code'),
    browser_console: runsCode('expression'),
    browser_cdp: (input, recorder, tool) => {
      recorder.cannotAnalyse('drives the browser directly');
      byKeys(input, recorder, tool);
    },
    cronjob: (input, recorder) => {
      if (input.action !== 'list') recorder.cannotAnalyse('changes scheduled jobs');
    },
    skill_view: skill('read'),
    skill_manage: skill('write'),
  } satisfies Record<string, Reducer>),
);

/** Never throws for any input. */
export function effectsOf(tool: string, input: JsonObject, surroundings: Surroundings): Effects {
  const recorder = new Recorder(surroundings);
  const { effects } = recorder;
  const name = hostToolName(tool);
  try {
    if (!TOUCHES_NOTHING.test(name)) (REDUCERS.get(name) ?? byKeys)(input, recorder, name);
  } catch (error) {
    // A RangeError is the stack or an argument list giving out before one of our own limits.
    if (!(error instanceof OverLimit || error instanceof RangeError)) throw error;
    effects.overLimit = true;
    effects.unanalysable = 'is too long or too deeply nested to analyse';
  }
  const needsIdentity =
    effects.unanalysable !== undefined ||
    effects.runs.length > 0 ||
    effects.files.some(({ descent }) => descent);
  if (needsIdentity && !effects.overLimit)
    effects.identity ||= `${name}:sha256:${sha256(canonicalJson(input))}`;
  return effects;
}
