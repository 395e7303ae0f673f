// Claude Code's tools under Hermes's names and inputs, so that one set of rules covers both.
import type { Denial } from '../../../engine/call.ts';
import { isObject, type Json, type JsonObject } from '../../../engine/json.ts';
import type { ResolvedTool } from '../../gate/ports.ts';
import { commandLine } from '../../../engine/tools/command-line.ts';

/** The hook's name for a call that will reach the gate again through `countersign mcp`, and is decided then. */
export const ON_ITS_WAY = 'countersign_relay';

/** Starts the id of every call that the hook sends. */
export const CALL_ID_PREFIX = 'cc-';
/** The toolkit of Claude Code's own ships. */
export const CLAUDE_TOOLKIT = 'claude-code';

interface Translation {
  tool: string;
  /** Claude Code's input name → Hermes's. Other inputs are kept as they are. */
  rename?: Record<string, string>;
  /** Hermes's inputs that must be text: without them there is nothing to judge. */
  needs?: string[];
  add?: (input: JsonObject) => JsonObject;
}

/** A glob can climb out of its folder, or be absolute, so the folder is taken from the glob's fixed start. */
function searchedFolder({ path, pattern }: JsonObject): Json {
  const base = typeof path === 'string' && path !== '' ? path : '.';
  const steps = String(pattern).split('/');
  const firstWild = steps.findIndex((step) => /[*?[{]/.test(step));
  const fixed = steps.slice(0, firstWild);
  if (/\.\.|[{,]\//.test(steps.slice(fixed.length).join('/'))) return '/';
  if (fixed.length === 0) return base;
  const start = fixed.join('/') || '/';
  return /^(?:[/~]|[a-z]:)/i.test(start) ? start : `${base}/${start}`;
}

const shell: Translation = {
  tool: 'terminal',
  rename: { run_in_background: 'background' },
  needs: ['command'],
};
const edit: Translation = {
  tool: 'patch',
  rename: { file_path: 'path', notebook_path: 'path', new_source: 'new_string' },
  needs: ['path'],
  add: () => ({ mode: 'replace' }),
};
const read: Translation = {
  tool: 'read_file',
  rename: { file_path: 'path', notebook_path: 'path' },
  needs: ['path'],
};
const delegate: Translation = { tool: 'delegate_task', rename: { prompt: 'goal' } };
const todo: Translation = { tool: 'todo' };
const withAction = (tool: string, action: string, rename?: Translation['rename']): Translation => ({
  tool,
  rename,
  add: () => ({ action }),
});

const TRANSLATIONS = new Map(
  Object.entries<Translation>({
    Bash: shell,
    Monitor: shell,
    // The shell parser reads POSIX syntax, so PowerShell is shown to it as inline code of another interpreter.
    PowerShell: {
      ...shell,
      add: ({ command }) => ({ command: commandLine(['pwsh', '-Command', String(command)]) }),
    },
    BashOutput: withAction('process', 'poll'),
    TaskOutput: withAction('process', 'poll'),
    KillShell: withAction('process', 'kill'),
    TaskStop: withAction('process', 'kill'),
    Read: read,
    NotebookRead: read,
    Write: { tool: 'write_file', rename: { file_path: 'path' }, needs: ['path'] },
    Edit: edit,
    MultiEdit: edit,
    NotebookEdit: edit,
    Glob: {
      tool: 'search_files',
      needs: ['pattern'],
      add: (input) => ({ target: 'files', hidden: true, path: searchedFolder(input) }),
    },
    LS: { tool: 'search_files', needs: ['path'], add: () => ({ target: 'files', pattern: '*' }) },
    Grep: {
      tool: 'search_files',
      rename: { glob: 'file_glob' },
      needs: ['pattern'],
      // Unlike Hermes's search, Claude Code's goes into hidden folders.
      add: () => ({ target: 'content', hidden: true }),
    },
    WebFetch: { tool: 'web_extract', needs: ['url'], add: ({ url = null }) => ({ urls: [url] }) },
    WebSearch: { tool: 'web_search' },
    Task: delegate,
    Agent: delegate,
    TodoWrite: todo,
    TodoRead: todo,
    TaskCreate: todo,
    TaskGet: todo,
    TaskList: todo,
    TaskUpdate: todo,
    ToolSearch: { tool: 'tool_search' },
    AskUserQuestion: { tool: 'clarify' },
    CronCreate: withAction('cronjob', 'create', { cron: 'schedule' }),
    CronDelete: withAction('cronjob', 'remove', { id: 'job_id' }),
    CronList: withAction('cronjob', 'list'),
  }),
);

/** True for every value of `key` but these, so that an action which is added later asks first. */
const unless =
  (key: string, harmless: string[]) =>
  (input: JsonObject): boolean =>
    !harmless.some((action) => action === input[key]);
const isRemote = ({ isolation }: JsonObject): boolean => isolation === 'remote';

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
    Agent: isRemote,
    Task: isRemote,
  }),
);

/** Undefined for a tool that Hermes has no counterpart of: it is judged under its own name. */
export function translateClaudeTool(name: string, given: JsonObject): ResolvedTool | Denial | undefined {
  if (SHIPS.get(name)?.(given))
    return { tool: name, input: given, defaults: { toolkit: CLAUDE_TOOLKIT, verb: 'ship' } };
  if (name === 'Monitor' && isObject(given.ws) && given.command === undefined) {
    return translateClaudeTool('WebFetch', given.ws);
  }
  const translation = TRANSLATIONS.get(name);
  if (!translation) return undefined;
  const { tool, rename = {}, needs = [], add } = translation;
  const renamed = (key: string): string => (Object.hasOwn(rename, key) ? (rename[key] ?? key) : key);
  const input = Object.fromEntries(Object.entries(given).map(([key, value]) => [renamed(key), value]));
  // With both `file_path` and `path`, one would be judged and the other used.
  if (Object.keys(input).length < Object.keys(given).length) {
    return { code: 'invalid_input', reason: `${name} was given the same input under two names.` };
  }
  const missing = needs.find((key) => typeof input[key] !== 'string');
  if (missing) return { code: 'invalid_input', reason: `${name} was given no ${missing} to judge.` };
  return { tool, input: { ...input, ...add?.(input) } };
}
