// Claude Code's tools as actions, and under the names that policies, mandates and receipts use.
import type { Denial } from '../../../engine/call.ts';
import type { Action } from '../../../engine/effects/action.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { commandLine } from '../../../engine/text/words.ts';
import { fromText, type HostAdapter, type Translation } from '../../gate/host-adapter.ts';
import { RELAYED_CALL } from '../../protocol/claude-hook.ts';
import type { Environment } from '../../system/paths.ts';
import { GUARD } from './adapter-guard.ts';
import { claudeFolder } from './folders.ts';

const TOOLKIT = 'claude-code';

/** Both functions are given the input as Claude Code sent it. */
interface ClaudeTool {
  action(input: JsonObject): Action;
  /** The policy's name for the tool. */
  tool: string;
  /** The policy's names for its inputs. The others keep theirs. */
  rename?: Record<string, string>;
  /** Further inputs that rules may match. */
  add?(input: JsonObject): JsonObject;
  /** The input that must be text, by the policy's name: without it there is nothing to judge. */
  needs?: string;
}

/** A glob can climb out of its folder, or be absolute, so the folder is taken from the glob's fixed start. */
function searchedFolder({ path, pattern }: JsonObject): string {
  const base = typeof path === 'string' && path !== '' ? path : '.';
  const steps = String(pattern).split('/');
  const firstWild = steps.findIndex((step) => /[*?[{]/.test(step));
  const fixed = steps.slice(0, firstWild);
  if (/\.\.|[{,]\//.test(steps.slice(fixed.length).join('/'))) return '/';
  if (fixed.length === 0) return base;
  const start = fixed.join('/') || '/';
  return /^(?:[/~]|[a-z]:)/i.test(start) ? start : `${base}/${start}`;
}

const NONE = { kind: 'none' } as const;

function shell(commandOf: (input: JsonObject) => string): ClaudeTool {
  return {
    action: (input) => ({
      kind: 'shell',
      command: commandOf(input),
      background: input.run_in_background === true,
    }),
    tool: 'terminal',
    rename: { run_in_background: 'background' },
    add: (input) => ({ command: commandOf(input) }),
    needs: 'command',
  };
}

function file(kind: 'read' | 'write', tool: string): ClaudeTool {
  return {
    action: ({ file_path, notebook_path, path }) => ({
      kind,
      paths: [String(file_path ?? notebook_path ?? path)],
      isHarmless: kind === 'read',
    }),
    tool,
    rename: { file_path: 'path', notebook_path: 'path', new_source: 'new_string' },
    needs: 'path',
  };
}

/** Claude Code's searches go into hidden folders. */
const SEARCH = { kind: 'search', skipsHiddenFolders: false, isHarmless: true } as const;

const bash = shell(({ command }) => String(command));
const edit: ClaudeTool = { ...file('write', 'patch'), add: () => ({ mode: 'replace' }) };
const delegate: ClaudeTool = { action: () => NONE, tool: 'delegate_task', rename: { prompt: 'goal' } };
const harmless = (tool: string): ClaudeTool => ({ action: () => ({ ...NONE, isHarmless: true }), tool });
const control = (tool: string, action: string): ClaudeTool => ({
  action: () => NONE,
  tool,
  add: () => ({ action }),
});
const changesJobs = (action: string, rename: Record<string, string>): ClaudeTool => ({
  ...control('cronjob', action),
  action: () => ({ ...NONE, unanalysable: 'changes scheduled jobs' }),
  rename,
});

const TOOLS = new Map(
  Object.entries<ClaudeTool>({
    Bash: bash,
    Monitor: bash,
    // The shell parser reads POSIX syntax, so PowerShell is shown to it as inline code of another interpreter.
    PowerShell: shell(({ command }) => commandLine(['pwsh', '-Command', String(command)])),
    BashOutput: control('process', 'poll'),
    TaskOutput: control('process', 'poll'),
    KillShell: control('process', 'kill'),
    TaskStop: control('process', 'kill'),
    Read: file('read', 'read_file'),
    NotebookRead: file('read', 'read_file'),
    Write: file('write', 'write_file'),
    Edit: edit,
    MultiEdit: edit,
    NotebookEdit: edit,
    Glob: {
      action: (input) => ({
        ...SEARCH,
        pattern: String(input.pattern),
        path: searchedFolder(input),
        onlyNames: true,
      }),
      tool: 'search_files',
      add: (input) => ({ target: 'files', hidden: true, path: searchedFolder(input) }),
      needs: 'pattern',
    },
    LS: {
      action: ({ path }) => ({ ...SEARCH, pattern: '*', path: String(path) || '.', onlyNames: true }),
      tool: 'search_files',
      add: () => ({ target: 'files', pattern: '*' }),
      needs: 'path',
    },
    Grep: {
      action: (input) =>
        fromText(input, ['pattern', 'path', 'glob'], ({ pattern = '', path, glob }) => ({
          ...SEARCH,
          pattern,
          path: path || '.',
          glob,
          onlyNames: false,
        })),
      tool: 'search_files',
      rename: { glob: 'file_glob' },
      add: () => ({ target: 'content', hidden: true }),
      needs: 'pattern',
    },
    WebFetch: {
      action: ({ url }) => ({ kind: 'fetch', url: String(url) }),
      tool: 'web_extract',
      add: ({ url = null }) => ({ urls: [url] }),
      needs: 'url',
    },
    WebSearch: harmless('web_search'),
    Task: delegate,
    Agent: delegate,
    TodoWrite: harmless('todo'),
    TodoRead: harmless('todo'),
    TaskCreate: harmless('todo'),
    TaskGet: harmless('todo'),
    TaskList: harmless('todo'),
    TaskUpdate: harmless('todo'),
    ToolSearch: harmless('tool_search'),
    AskUserQuestion: harmless('clarify'),
    CronCreate: changesJobs('create', { cron: 'schedule' }),
    CronDelete: changesJobs('remove', { id: 'job_id' }),
    CronList: control('cronjob', 'list'),
  }),
);

/** True for every value of `key` but these, so that an action which is added later asks first. */
const unless =
  (key: string, harmless: string[]) =>
  (input: JsonObject): boolean =>
    !harmless.some((action) => action === input[key]);
const runsInCloud = ({ isolation }: JsonObject): boolean => isolation === 'remote';

/** Calls that publish, or that start an agent in the cloud, where no hook sees it. */
const SHIPS = new Map(
  Object.entries({
    Artifact: unless('action', [
      'list',
      'read',
      'list_types',
      'watch',
      'unwatch',
      'status',
      'list_assets',
      'read_asset',
      'pin',
      'unpin',
    ]),
    RemoteTrigger: unless('action', ['list', 'get', 'list_runs', 'get_run_log']),
    Projects: unless('method', [
      'project_info',
      'project_read',
      'project_search',
      'project_memory_list',
      'project_memory_read',
    ]),
    Agent: runsInCloud,
    Task: runsInCloud,
  }),
);

function translate(name: string, given: JsonObject): Translation | Denial | undefined {
  if (name === RELAYED_CALL) return { tool: name, input: given, action: NONE, harmless: true };
  if (SHIPS.get(name)?.(given))
    return {
      tool: name,
      input: given,
      action: { kind: 'unknown' },
      defaults: { toolkit: TOOLKIT, verb: 'ship' },
    };
  if (name === 'Monitor' && isObject(given.ws) && given.command === undefined)
    return translate('WebFetch', given.ws);
  const known = TOOLS.get(name);
  if (!known) return undefined;
  const { tool, rename = {}, needs } = known;
  const renamed = (key: string): string => (Object.hasOwn(rename, key) ? (rename[key] ?? key) : key);
  const input = Object.fromEntries(Object.entries(given).map(([key, value]) => [renamed(key), value]));
  // With both `file_path` and `path`, one would be judged and the other used.
  if (Object.keys(input).length < Object.keys(given).length)
    return { code: 'invalid_input', reason: `${name} was given the same input under two names.` };
  if (needs && typeof input[needs] !== 'string')
    return { code: 'invalid_input', reason: `${name} was given no ${needs} to judge.` };
  return { tool, input: { ...input, ...known.add?.(given) }, action: known.action(given) };
}

export function claudeCodeAdapter(env: Environment): HostAdapter {
  const names = [...TOOLS].map(([name, { tool }]) => [name, tool] as const);
  return {
    name: 'claude-code',
    title: 'Claude Code',
    translate,
    // Version 0.1.0 accepts rules that misname these tools, and a policy that it stored must still load.
    toolNames: new Map(names.filter(([, tool]) => !/^(?:process|todo|tool_search|clarify)$/.test(tool))),
    permissionSyntax: /^(?:Bash|PowerShell|Read|Write|Edit|WebFetch)\(.*\)$/is,
    toolkit: TOOLKIT,
    guard: { ...GUARD, folders: [claudeFolder(env)] },
  };
}
