// Reads the input of a tool that no adapter knows by the names of its keys, at any depth.
import { isObject, type Json, type JsonObject } from '../json.ts';
import { LIMITS } from './effects.ts';
import { OverLimit, type Intent, type Recorder } from './recorder.ts';
import { ShellWalker } from './shell.ts';
import { HAS_SCHEME } from './urls.ts';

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

export function recordByKeys(tool: string, input: JsonObject, recorder: Recorder): void {
  const [folder = '/'] = recorder.effects.startsIn;
  const named = input.method;
  const method = typeof named === 'string' && /^[a-z]{3,7}$/i.test(named) ? named.toUpperCase() : 'GET';
  const visit = (value: Json, key: string, depth: number): void => {
    if (depth > LIMITS.nesting) throw new OverLimit();
    if (Array.isArray(value)) for (const item of value) visit(item, key, depth + 1);
    else if (isObject(value)) {
      for (const [name, member] of Object.entries(value)) {
        visit(member, name.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase(), depth + 1);
      }
    } else if (typeof value !== 'string' || value === '' || value.startsWith('data:image/')) return;
    // A host may read a string as JSON where its schema asks for a list.
    else if (key === 'urls' && value.startsWith('['))
      for (const [url] of value.matchAll(/[^\s"[\],]+/g)) visit(url, 'url', depth + 1);
    else if (ADDRESS_KEY.test(key) || (PATH_KEY.test(key) && HAS_SCHEME.test(value)))
      recorder.toolAddress(method, value);
    else if (PATH_KEY.test(key) && value.length <= LIMITS.pathLength && !value.includes('\n')) {
      const intent = intentOf(tool, key);
      // A destination may as well be a city or an account.
      const isDoubtful =
        MAY_BE_NO_PATH.test(key) && !/[/.~]/.test(value) && !recorder.locate(value, folder).kind;
      if (isDoubtful) return recorder.guessing(() => recorder.toolFile(intent, value));
      const descends = intent === 'delete' || /search|grep|copy|zip/.test(tool);
      recorder.toolFile(intent, value, descends ? {} : undefined);
      if (intent === 'read' && !ONLY_LOOKS.test(tool))
        recorder.guessing(() => recorder.toolFile('write', value));
    } else if (key === 'command' || key === 'cmd')
      new ShellWalker(recorder).script(value, recorder.effects.startsIn);
    else if (key === 'code' || key === 'script') recorder.effects.code.push(value);
  };
  visit(input, '', 0);
}
