// Gemini CLI's tools as actions, and under the names that policies, mandates and receipts use.
import { fileURLToPath } from 'node:url';
import type { JsonObject } from '../../../engine/json.ts';
import { tableOf } from '../../../engine/table.ts';
import { fromText, type HostAdapter } from '../../gate/host-adapter.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import type { Environment } from '../../system/paths.ts';
import { textOf } from '../common/payload.ts';
import {
  fileTool,
  globTool,
  grepTool,
  listTool,
  search,
  searchedFolder,
  translateBy,
  withAction,
  withinSession,
  type HostTool,
} from '../common/tool-table.ts';
import { GUARD } from './adapter-guard.ts';
import { geminiFolder } from './folders.ts';

/**
 * Gemini CLI drops NULs from a path, takes a `file:` address for one, and undoes its percent signs, in some
 * tools twice.
 */
function readingsOf(written: string): string[] {
  const plain = written.replaceAll('\0', '');
  const readings = [orUndefined(() => fileURLToPath(plain)) ?? plain];
  for (const reading of readings) {
    const decoded = orUndefined(() => decodeURIComponent(reading)) ?? reading;
    if (decoded !== reading && readings.length < 4) readings.push(decoded);
  }
  return readings;
}

export const pathMeant = (written: string): string => readingsOf(written).at(-1) ?? written;

/** It also drops an `@` from the start, unless a file is named so. */
const file = (kind: 'read' | 'write', tool: string, more: JsonObject = {}): HostTool => ({
  ...fileTool(kind, tool, 'file_path'),
  action({ file_path }) {
    const readings = readingsOf(String(file_path));
    return {
      kind,
      paths: [...new Set([...readings, ...readings.map((path) => path.replace(/^@[\\/]*/, ''))])],
    };
  },
  add: ({ file_path }) => ({ ...more, path: pathMeant(String(file_path)) }),
});

/** One folder that holds whatever these globs or paths may match. */
function folderOfAll({ include }: JsonObject): string {
  const folders = [include ?? []].flat().map((each) => searchedFolder('.', `${pathMeant(String(each))}/*`));
  if (new Set(folders).size === 1) return folders[0] ?? '.';
  return folders.every((folder) => folder.startsWith('.') && !folder.includes('..')) ? '.' : '/';
}

/** It fetches every word of the prompt that is an address. */
const addressesIn = ({ prompt, url }: JsonObject): string[] =>
  `${textOf(url)} ${textOf(prompt)}`.split(/\s+/).filter((word) => word.includes('://'));

const TOOLS = tableOf<HostTool>({
  run_shell_command: {
    action: (input) =>
      fromText(input, ['command', 'dir_path'], ({ command, dir_path: workdir }) => {
        return { kind: 'shell', command, workdir, background: input.is_background === true };
      }),
    tool: 'terminal',
    rename: { dir_path: 'workdir', is_background: 'background' },
    needs: 'command',
  },
  'list_background_processes read_background_output': withAction('process', 'poll'),
  read_file: file('read', 'read_file'),
  write_file: file('write', 'write_file'),
  replace: file('write', 'patch', { mode: 'replace' }),
  read_many_files: {
    action: (input) => search({ path: folderOfAll(input) }, false),
    tool: 'search_files',
    add: (input) => ({ target: 'content', hidden: true, pattern: '*', path: folderOfAll(input) }),
  },
  glob: globTool('dir_path'),
  list_directory: listTool('dir_path'),
  'grep_search search_file_content': grepTool('dir_path', 'include_pattern'),
  web_fetch: {
    action: () => ({ kind: 'unknown' }),
    tool: 'web_extract',
    add: (input) => ({ urls: addressesIn(input) }),
  },
  google_web_search: { tool: 'web_search' },
  invoke_agent: { tool: 'delegate_task', rename: { prompt: 'goal' } },
  'write_todos update_topic': { tool: 'todo' },
  'activate_skill get_internal_docs': { tool: 'skill_view' },
  list_mcp_resources: { tool: 'tool_search' },
  ask_user: { tool: 'clarify' },
});

const WITHIN_SESSION = /^(?:(?:enter|exit)_plan_mode|complete_task|tracker_\w+)$/;

/** A folder is read as a file's path is. */
function withFolderMeant(input: JsonObject): JsonObject {
  return typeof input.dir_path === 'string' ? { ...input, dir_path: pathMeant(input.dir_path) } : input;
}

export function geminiAdapter(env: Environment): HostAdapter {
  return {
    name: 'gemini',
    title: 'Gemini CLI',
    translate(name, input) {
      if (WITHIN_SESSION.test(name)) return withinSession(name, input);
      return translateBy(TOOLS, name, name === 'run_shell_command' ? input : withFolderMeant(input));
    },
    // A policy that version 0.1.0 stored must still load, so a rule with one of these names is not refused.
    toolNames: new Map(),
    guard: { ...GUARD, folders: [geminiFolder(env)] },
  };
}
