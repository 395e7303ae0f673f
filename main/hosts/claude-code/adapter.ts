// Claude Code's tools as actions, and under the names that policies, mandates and receipts use.
import type { Denial } from '../../../engine/call.ts';
import type { Action } from '../../../engine/effects/action.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { tableOf } from '../../../engine/table.ts';
import { commandLine } from '../../../engine/text/words.ts';
import { fromText, type HostAdapter, type Translation } from '../../gate/host-adapter.ts';
import { RELAYED_CALL } from '../../protocol/claude-hook.ts';
import { claudeFolder } from '../../system/claude-files.ts';
import type { Environment } from '../../system/paths.ts';
import { GUARD } from './adapter-guard.ts';

const TOOLKIT = 'claude-code';
const AS_SHIP = { toolkit: TOOLKIT, verb: 'ship' } as const;
/** By the policy's names. */
const HARMLESS_TOOL = /^(?:read_file|search_files|web_search|todo|tool_search|clarify)$/;

/** Both functions are given the input as Claude Code sent it. */
interface ClaudeTool {
  /** Absent for a tool that touches no file, program or address. */
  action?(input: JsonObject): Action;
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

const shell = (commandOf: (given: string) => string): ClaudeTool => ({
  action: (input) => ({
    kind: 'shell',
    command: commandOf(String(input.command)),
    background: input.run_in_background === true,
  }),
  tool: 'terminal',
  rename: { run_in_background: 'background' },
  add: ({ command }) => ({ command: commandOf(String(command)) }),
  needs: 'command',
});

const file = (kind: 'read' | 'write', tool: string): ClaudeTool => ({
  action: (input) => ({ kind, paths: [String(input.file_path ?? input.notebook_path ?? input.path)] }),
  tool,
  rename: { file_path: 'path', notebook_path: 'path', new_source: 'new_string' },
  needs: 'path',
});

const search = (input: JsonObject, onlyNames: boolean): Action =>
  fromText(input, ['pattern', 'path', 'glob'], ({ pattern = '*', path, glob }) => {
    return { kind: 'search', pattern, path: path || '.', glob, onlyNames, skipsHiddenFolders: false };
  });

const withAction = (tool: string, action: string): ClaudeTool => ({ tool, add: () => ({ action }) });
const changesJobs =
  (does: 'create' | 'remove') =>
  ({ cron }: JsonObject): Action => ({
    kind: 'none',
    unanalysable: 'changes scheduled jobs',
    outcome: { reaches: 'schedule', does, target: typeof cron === 'string' ? cron : undefined },
  });

const TOOLS = tableOf<ClaudeTool>({
  'Bash Monitor': shell((command) => command),
  // The shell parser reads POSIX syntax, so PowerShell is shown to it as inline code of another interpreter.
  PowerShell: shell((command) => commandLine(['pwsh', '-Command', command])),
  'BashOutput TaskOutput': withAction('process', 'poll'),
  'KillShell TaskStop': withAction('process', 'kill'),
  'Read NotebookRead': file('read', 'read_file'),
  Write: file('write', 'write_file'),
  'Edit MultiEdit NotebookEdit': { ...file('write', 'patch'), add: () => ({ mode: 'replace' }) },
  Glob: {
    action: (input) => search({ ...input, path: searchedFolder(input) }, true),
    tool: 'search_files',
    add: (input) => ({ target: 'files', hidden: true, path: searchedFolder(input) }),
    needs: 'pattern',
  },
  LS: {
    action: ({ path = null }) => search({ path }, true),
    tool: 'search_files',
    add: () => ({ target: 'files', pattern: '*' }),
    needs: 'path',
  },
  Grep: {
    action: (input) => search(input, false),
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
  WebSearch: { tool: 'web_search' },
  'Task Agent': { tool: 'delegate_task', rename: { prompt: 'goal' } },
  'TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate': { tool: 'todo' },
  ToolSearch: { tool: 'tool_search' },
  AskUserQuestion: { tool: 'clarify' },
  CronCreate: {
    ...withAction('cronjob', 'create'),
    action: changesJobs('create'),
    rename: { cron: 'schedule' },
  },
  CronDelete: { ...withAction('cronjob', 'remove'), action: changesJobs('remove'), rename: { id: 'job_id' } },
  CronList: withAction('cronjob', 'list'),
});

/** True for every value of `key` but those in `harmless`, so that an action which is added later asks first. */
const unless =
  (key: string, harmless: string) =>
  (input: JsonObject): boolean =>
    !harmless.split(' ').some((action) => action === input[key]);

/** Calls that publish, or that start an agent in the cloud, where no hook sees it. */
const SHIPS = tableOf<(input: JsonObject) => boolean>({
  Artifact: unless('action', 'list read list_types watch unwatch status list_assets read_asset pin unpin'),
  RemoteTrigger: unless('action', 'list get list_runs get_run_log'),
  Projects: unless(
    'method',
    'project_info project_read project_search project_memory_list project_memory_read',
  ),
  'Agent Task': ({ isolation }) => isolation === 'remote',
});

/** Their names sound as if they acted elsewhere, but they reach only the session, its subagents and the founder. */
const WITHIN_SESSION =
  /^(?:Send(?:User\w+|Message)|PushNotification|Team(?:Create|Delete)|ScheduleWakeup|(?:Enter|Exit)\w+|Skill|SlashCommand)$/;

function translate(name: string, given: JsonObject): Translation | Denial | undefined {
  if (name === RELAYED_CALL) return { tool: name, input: given, action: { kind: 'none' }, harmless: true };
  if (SHIPS.get(name)?.(given))
    return { tool: name, input: given, action: { kind: 'unknown' }, defaults: AS_SHIP };
  // A call of these that does not ship only reads, or arranges what the founder alone sees.
  if (WITHIN_SESSION.test(name) || (SHIPS.has(name) && !TOOLS.has(name)))
    return { tool: name, input: given, action: { kind: 'unknown', outcome: { reaches: 'workspace' } } };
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
  const action = known.action?.(given) ?? { kind: 'none' };
  if (HARMLESS_TOOL.test(tool)) action.isHarmless = true;
  return { tool, input: { ...input, ...known.add?.(given) }, action };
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
