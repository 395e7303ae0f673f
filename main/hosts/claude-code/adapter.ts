// Claude Code's tools as actions, and under the names that policies, mandates and receipts use.
import type { Denial } from '../../../engine/call.ts';
import type { Action } from '../../../engine/effects/action.ts';
import { isObject, type JsonObject } from '../../../engine/json.ts';
import { tableOf } from '../../../engine/table.ts';
import { commandLine } from '../../../engine/text/words.ts';
import type { HostAdapter, Translation } from '../../gate/host-adapter.ts';
import type { Environment } from '../../system/paths.ts';
import {
  FETCH_TOOL,
  globTool,
  grepTool,
  listTool,
  translateBy,
  withAction,
  withinSession,
  type HostTool,
} from '../common/tool-table.ts';
import { GUARD } from './adapter-guard.ts';
import { claudeFolder } from './folders.ts';

const TOOLKIT = 'claude-code';
const AS_SHIP = { toolkit: TOOLKIT, verb: 'ship' } as const;

const shell = (commandOf: (given: string) => string): HostTool => ({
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

const file = (kind: 'read' | 'write', tool: string): HostTool => ({
  action: (input) => ({ kind, paths: [String(input.file_path ?? input.notebook_path ?? input.path)] }),
  tool,
  rename: { file_path: 'path', notebook_path: 'path', new_source: 'new_string' },
  needs: 'path',
});

const changesJobs =
  (does: 'create' | 'remove') =>
  ({ cron }: JsonObject): Action => ({
    kind: 'none',
    unanalysable: 'changes scheduled jobs',
    outcome: { reaches: 'schedule', does, target: typeof cron === 'string' ? cron : undefined },
  });

const TOOLS = tableOf<HostTool>({
  'Bash Monitor': shell((command) => command),
  // The shell parser reads POSIX syntax, so PowerShell is shown to it as inline code of another interpreter.
  PowerShell: shell((command) => commandLine(['pwsh', '-Command', command])),
  'BashOutput TaskOutput': withAction('process', 'poll'),
  'KillShell TaskStop': withAction('process', 'kill'),
  'Read NotebookRead': file('read', 'read_file'),
  Write: file('write', 'write_file'),
  'Edit MultiEdit NotebookEdit': { ...file('write', 'patch'), add: () => ({ mode: 'replace' }) },
  Glob: globTool('path'),
  LS: { ...listTool('path'), needs: 'path' },
  Grep: grepTool('path', 'glob'),
  WebFetch: FETCH_TOOL,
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
  if (SHIPS.get(name)?.(given))
    return { tool: name, input: given, action: { kind: 'unknown' }, defaults: AS_SHIP };
  // A call of these that does not ship only reads, or arranges what the founder alone sees.
  if (WITHIN_SESSION.test(name) || (SHIPS.has(name) && !TOOLS.has(name))) return withinSession(name, given);
  if (name === 'Monitor' && isObject(given.ws) && given.command === undefined)
    return translate('WebFetch', given.ws);
  return translateBy(TOOLS, name, given);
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
