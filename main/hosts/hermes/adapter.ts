// Hermes's tools as actions. Their names and inputs are already the policy's spelling.
import type { Action, Remarks } from '../../../engine/effects/action.ts';
import { isObject, type Json, type JsonObject } from '../../../engine/json.ts';
import { ANSWERS_CARD } from '../../../engine/protection/offences.ts';
import { tableOf } from '../../../engine/table.ts';
import { hostToolName } from '../../../engine/tool-name.ts';
import { fromText, type HostAdapter } from '../../gate/host-adapter.ts';
import type { Environment } from '../../system/paths.ts';
import { GUARD, MAKES_SCRIPT_JOB, STARTS_OTHER_AGENT } from './adapter-guard.ts';
import { outcomeOf } from './adapter-outcomes.ts';
import { hermesRoot } from './home.ts';

const NONE = { kind: 'none' } as const;
/** The input is read by the names of its keys. */
const BY_KEYS = { kind: 'unknown' } as const;

/** Under this name the plugin sends Hermes's own dangerous-command prompt, with the input `{command, description}`. */
const PROMPT_TOOL = 'hermes_approval';
const HARMLESS_TOOL =
  /^(?:read_file|search_files|web_search|session_search|skills_list|skill_view|todo|clarify|tool_(?:search|describe)|kanban_(?:show|list|heartbeat|block))$/;
/** These take only notes or text, even under a key that looks like a path. */
const TOUCHES_NOTHING = /^(?:web_search|delegate_task|memory|todo|kanban_(?!attach)\w+)$/;
/** Hermes's hosted connectors are tools named `connectors__APP__TOOL`. */
const CONNECTOR = /^connectors__(?:(.+?)__(.+)$)?/is;
/** For a connection that belongs to no one app. */
const ANY_CONNECTOR: Action = { ...BY_KEYS, connector: { app: 'connectors' } };
/** The inputs of a cron job that Hermes runs, or fetches, on every tick with no hook asked. */
const CRON_SCRIPT_INPUTS = ['script', 'monitor', 'monitor_script', 'monitor_url', 'interpreter'];
const INSTALLS_PLUGIN = {
  card: "This installs a plugin or skill in Hermes. A plugin's code runs outside every hook.",
};

const file = (kind: 'read' | 'write', input: JsonObject): Action =>
  fromText(input, ['path'], ({ path }) => ({ kind, paths: path ? [path] : [] }));

const inlineCode = (key: string, interpreter: string, input: JsonObject): Action =>
  fromText(input, [key], ({ [key]: code }) => (code ? { kind: 'code', code, interpreter } : NONE));

/** A skill's files lie under the profile's skills folder. Only a path that leaves it needs analysing. */
function pathOutsideSkills(parts: string[]): string[] {
  const lastRooted = parts.findLastIndex((part) => /^(?:~[\w.-]*(?:\/|$)|\/)/.test(part));
  if (lastRooted >= 0) return [parts.slice(lastRooted).join('/')];
  return parts.some((part) => /^~|\.\./.test(part)) ? [['skills', ...parts].join('/')] : [];
}

function skill(kind: 'read' | 'write', input: JsonObject): Action {
  const operations = Array.isArray(input.operations) ? input.operations.filter(isObject) : [];
  const each: (Remarks & { paths: string[] })[] = [input, ...operations].map((operation) =>
    fromText(operation, ['category', 'name', 'file_path'], (texts) => {
      return { kind, paths: pathOutsideSkills(Object.values(texts).filter(Boolean)) };
    }),
  );
  const paths = each.flatMap((one) => one.paths);
  const unanalysable =
    each.find((one) => one.unanalysable)?.unanalysable ??
    (paths.length > 0 ? 'names a file outside its skill' : undefined) ??
    (kind === 'write' ? 'changes a skill, which later runs would follow' : undefined);
  const unread = each.flatMap((one) => one.unread ?? []);
  return { kind, paths, relativeTo: 'HERMES_HOME', unanalysable, unread };
}

/** With no application named, a click lands on whatever is in front, which may be a card. */
function mayAnswerCard({ action, app }: JsonObject): boolean {
  if (/^(?:capture|wait|list_apps|list_windows|scroll)$/.test(String(action))) return false;
  const showsCards = /^$|countersign|electron|notifi|control ?cent|screen|desktop|dunst|shell/i;
  return typeof app !== 'string' || showsCards.test(app);
}

function isConnectorBatch(input: JsonObject): boolean {
  const entries = [input.calls ?? [], 'name' in input ? [input] : []].flat();
  const isConnector = (entry: Json): boolean =>
    isObject(entry) && typeof entry.name === 'string' && CONNECTOR.test(entry.name);
  return entries.length > 0 && entries.every(isConnector);
}

const READERS = tableOf<(input: JsonObject) => Action>({
  terminal: (input) => {
    const background = input.background === true;
    return fromText(input, ['workdir', 'command'], (texts) => ({ kind: 'shell', ...texts, background }));
  },
  process: (input) =>
    fromText(input, ['data'], ({ data }) => (data ? { kind: 'keystrokes', text: data } : NONE)),
  read_file: (input) => file('read', input),
  write_file: (input) => file('write', input),
  patch: (input) =>
    fromText(input, ['patch', 'path'], ({ patch, path }) => {
      const isReplacement = path && input.mode !== 'patch' && !patch?.includes('***');
      return { kind: 'write', paths: path ? [path] : [], patch: isReplacement ? undefined : patch };
    }),
  search_files: (input) =>
    fromText(input, ['pattern', 'path', 'file_glob'], ({ pattern = '', path, file_glob }) => ({
      kind: 'search',
      pattern,
      path: path || '.',
      glob: file_glob,
      onlyNames: input.target === 'files' || input.target === 'find',
      // Hermes has no such input, but the record of another host's search does.
      skipsHiddenFolders: input.hidden !== true,
    })),
  'execute_code browser_exec': (input) => inlineCode('code', 'python', input),
  browser_console: (input) => inlineCode('expression', 'browser', input),
  browser_cdp: () => ({ ...BY_KEYS, unanalysable: 'drives the browser directly' }),
  computer_use: (input) => (mayAnswerCard(input) ? { ...BY_KEYS, offence: ANSWERS_CARD } : BY_KEYS),
  cronjob: (input) => ({
    ...NONE,
    unanalysable: input.action === 'list' ? undefined : 'changes scheduled jobs',
    offence: CRON_SCRIPT_INPUTS.some((key) => input[key]) ? MAKES_SCRIPT_JOB : undefined,
  }),
  skill_view: (input) => skill('read', input),
  skill_manage: (input) => skill('write', input),
  manage_catalog: ({ action }) => (action === 'search' ? BY_KEYS : { ...BY_KEYS, offence: INSTALLS_PLUGIN }),
  message_agent: () => ({ ...BY_KEYS, offence: STARTS_OTHER_AGENT }),
  // Hermes takes a missing action for `status`. Every other action signs in to an app or adds a server.
  manage_connections: ({ action }) =>
    !action || (typeof action === 'string' && /^\s*status\s*$/i.test(action)) ? BY_KEYS : ANY_CONNECTOR,
  tool_call: (input) => (isConnectorBatch(input) ? { kind: 'batch' } : BY_KEYS),
});

function actionOf(tool: string, input: JsonObject): Action {
  if (tool === PROMPT_TOOL) return { kind: 'prompt', reason: 'Hermes asks before it runs this.' };
  const [isConnector, app, name] = CONNECTOR.exec(tool) ?? [];
  if (app) return { ...BY_KEYS, connector: { app, tool: name } };
  if (isConnector) return ANY_CONNECTOR;
  const known = hostToolName(tool);
  const action = READERS.get(known)?.(input) ?? (TOUCHES_NOTHING.test(known) ? NONE : BY_KEYS);
  if (HARMLESS_TOOL.test(known)) return { ...action, isHarmless: true };
  const outcome = outcomeOf(known, input);
  return outcome ? { ...action, outcome } : action;
}

export function hermesAdapter(env: Environment): HostAdapter {
  return {
    name: 'hermes',
    title: 'Hermes',
    translate: (tool, input) => ({ tool, input, action: actionOf(tool, input) }),
    toolNames: new Map(),
    // An agent may have been started in the usual place, even while HERMES_HOME names another.
    guard: { ...GUARD, folders: [hermesRoot(env), hermesRoot({ ...env, HERMES_HOME: undefined })] },
  };
}
