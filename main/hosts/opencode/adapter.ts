// OpenCode's tools as actions, and under the names that policies, mandates and receipts use.
import { tableOf } from '../../../engine/table.ts';
import { fromText, type HostAdapter } from '../../gate/host-adapter.ts';
import type { Environment } from '../../system/paths.ts';
import {
  FETCH_TOOL,
  fileTool,
  globTool,
  grepTool,
  listTool,
  patchTool,
  translateBy,
  withinSession,
  type HostTool,
} from '../common/tool-table.ts';
import { GUARD } from './adapter-guard.ts';
import { openCodeFolder } from './folders.ts';

const TOOLS = tableOf<HostTool>({
  bash: {
    action: (input) => fromText(input, ['command', 'workdir'], (texts) => ({ kind: 'shell', ...texts })),
    tool: 'terminal',
    needs: 'command',
  },
  'read lsp': fileTool('read', 'read_file', 'filePath'),
  write: fileTool('write', 'write_file', 'filePath'),
  'edit multiedit': {
    ...fileTool('write', 'patch', 'filePath'),
    rename: { filePath: 'path', oldString: 'old_string', newString: 'new_string', replaceAll: 'replace_all' },
    add: () => ({ mode: 'replace' }),
  },
  'apply_patch patch': patchTool('patchText'),
  glob: globTool('path'),
  list: listTool('path'),
  grep: grepTool('path', 'include'),
  webfetch: FETCH_TOOL,
  'websearch codesearch': { tool: 'web_search' },
  task: { tool: 'delegate_task', rename: { prompt: 'goal' } },
  'todowrite todoread': { tool: 'todo' },
  skill: { tool: 'skill_view' },
  question: { tool: 'clarify' },
});

export const isBuiltIn = (tool: string): boolean => TOOLS.has(tool);

/** `invalid` is how OpenCode tells the model of a call that it could not read. */
const WITHIN_SESSION = /^(?:plan_(?:enter|exit)|invalid)$/;

export function openCodeAdapter(env: Environment): HostAdapter {
  return {
    name: 'opencode',
    title: 'OpenCode',
    translate(name, input) {
      if (name === 'batch')
        return {
          code: 'invalid_input',
          reason: 'The calls in a batch reach no plugin. Make them one by one.',
        };
      return WITHIN_SESSION.test(name) ? withinSession(name, input) : translateBy(TOOLS, name, input);
    },
    // A policy that version 0.1.0 stored must still load, so a rule with one of these names is not refused.
    toolNames: new Map(),
    guard: {
      ...GUARD,
      folders: [openCodeFolder(env), openCodeFolder({ ...env, XDG_CONFIG_HOME: undefined })],
    },
  };
}
