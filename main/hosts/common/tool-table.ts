// Turns a host's tools into actions, and into the names and inputs that policies, mandates and receipts use.
import type { Denial } from '../../../engine/call.ts';
import type { Action } from '../../../engine/effects/action.ts';
import { withPlainHeaders } from '../../../engine/effects/patch.ts';
import type { Json, JsonObject } from '../../../engine/json.ts';
import { fromText, type Translation } from '../../gate/host-adapter.ts';
import { RELAYED_CALL } from '../../protocol/relay.ts';

/** By the policy's names. */
const HARMLESS_TOOL = /^(?:read_file|search_files|web_search|todo|tool_search|clarify|skill_view)$/;

/** Both functions are given the input as the host sent it. */
export interface HostTool {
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

export const withAction = (tool: string, action: string): HostTool => ({ tool, add: () => ({ action }) });

/** A tool that reaches only the session, its subagents and the founder, whatever its name sounds like. */
export const withinSession = (tool: string, input: JsonObject): Translation => ({
  tool,
  input,
  action: { kind: 'unknown', outcome: { reaches: 'workspace' } },
});

/** A glob can climb out of its folder, or be absolute, so the folder is taken from the glob's fixed start. */
export function searchedFolder(path: Json | undefined, pattern: Json | undefined): string {
  const base = typeof path === 'string' && path !== '' ? path : '.';
  const steps = String(pattern).split('/');
  const firstWild = steps.findIndex((step) => /[*?[{]/.test(step));
  const fixed = steps.slice(0, firstWild);
  if (/\.\.|[{,]\//.test(steps.slice(fixed.length).join('/'))) return '/';
  if (fixed.length === 0) return base;
  const start = fixed.join('/') || '/';
  return /^(?:[/~]|[a-z]:)/i.test(start) ? start : `${base}/${start}`;
}

/** Every one of these hosts searches hidden folders too. */
export const search = (input: Record<string, Json | undefined>, onlyNames: boolean): Action =>
  fromText(input as JsonObject, ['pattern', 'path', 'glob'], ({ pattern = '*', path, glob }) => {
    return { kind: 'search', pattern, path: path || '.', glob, onlyNames, skipsHiddenFolders: false };
  });

/** Each of these is given the host's names for its inputs. */
export const globTool = (folder: string): HostTool => ({
  action: ({ pattern, [folder]: path }) => search({ pattern, path: searchedFolder(path, pattern) }, true),
  tool: 'search_files',
  rename: { [folder]: 'path' },
  add: ({ pattern, [folder]: path }) => ({
    target: 'files',
    hidden: true,
    path: searchedFolder(path, pattern),
  }),
  needs: 'pattern',
});

export const listTool = (folder: string): HostTool => ({
  action: ({ [folder]: path }) => search({ path }, true),
  tool: 'search_files',
  rename: { [folder]: 'path' },
  add: () => ({ target: 'files', pattern: '*' }),
});

export const grepTool = (folder: string, files: string): HostTool => ({
  action: ({ pattern, [folder]: path, [files]: glob }) => search({ pattern, path, glob }, false),
  tool: 'search_files',
  rename: { [folder]: 'path', [files]: 'file_glob' },
  add: () => ({ target: 'content', hidden: true }),
  needs: 'pattern',
});

export const fileTool = (kind: 'read' | 'write', tool: string, path: string): HostTool => ({
  action: (input) => ({ kind, paths: [String(input[path])] }),
  tool,
  rename: { [path]: 'path' },
  needs: 'path',
});

export const patchTool = (patch: string): HostTool => ({
  action: (input) => ({ kind: 'write', paths: [], patch: withPlainHeaders(String(input[patch])) }),
  tool: 'patch',
  rename: { [patch]: 'patch' },
  add: () => ({ mode: 'patch' }),
  needs: 'patch',
});

export const FETCH_TOOL: HostTool = {
  action: ({ url }) => ({ kind: 'fetch', url: String(url) }),
  tool: 'web_extract',
  add: ({ url = null }) => ({ urls: [url] }),
  needs: 'url',
};

export function translateBy(
  tools: ReadonlyMap<string, HostTool>,
  name: string,
  given: JsonObject,
): Translation | Denial | undefined {
  if (name === RELAYED_CALL) return { tool: name, input: given, action: { kind: 'none' }, harmless: true };
  const known = tools.get(name);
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
