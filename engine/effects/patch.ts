// The V4A patch format, read the way Hermes's tools/patch_parser.py reads it.
import { mayBeFolder } from './disk.ts';
import type { Descent } from './effects.ts';
import type { Intent, Recorder } from './recorder.ts';

interface PatchOperation {
  action: 'add' | 'update' | 'delete' | 'move';
  path: string;
  /** Where a move leads. */
  to?: string;
}

interface Patch {
  operations: PatchOperation[];
  /** Set when Hermes might read the patch differently. The operations then hold every header that was seen. */
  problem?: string;
}

// Python's idea of white space takes in four separators and NEL, and leaves out the byte order mark.
const SPACE = String.raw`(?:[^\S\ufeff]|[\x1c-\x1f\x85])`;
const HEADER = new RegExp(String.raw`^\*\*\*${SPACE}*(Update|Add|Delete|Move)${SPACE}+File:(.+)`, 's');
const IS_SPACE = new RegExp(SPACE);
const BEGIN = /\*\*\* ?Begin Patch/;
const END = /\*\*\* ?End Patch/;

function strip(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && IS_SPACE.test(text.charAt(start))) start++;
  while (end > start && IS_SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function operationAt(line: string): PatchOperation | undefined {
  const [, verb, rest = ''] = HEADER.exec(line) ?? [];
  if (verb === undefined) return undefined;
  const action = verb.toLowerCase() as PatchOperation['action'];
  const named = strip(rest);
  if (action !== 'move') return { action, path: named };
  const arrow = named.indexOf('->', 1);
  if (arrow < 0) return { action, path: named, to: '' };
  return { action, path: strip(named.slice(0, arrow)), to: strip(named.slice(arrow + 2)) };
}

export function parsePatch(text: string): Patch {
  const lines = text.split('\n');
  const marked = lines.findIndex((line) => END.test(line) && !BEGIN.test(line));
  const end = marked < 0 ? lines.length : marked;
  const begin = lines.slice(0, end).findLastIndex((line) => BEGIN.test(line));
  const operations: PatchOperation[] = [];
  let problem: string | undefined;
  lines.forEach((line, index) => {
    const isInside = index > begin && index < end;
    const operation = line.startsWith('***') ? operationAt(line) : undefined;
    const last = operations.at(-1);
    if (operation) {
      operations.push(operation);
      if (!isInside) problem = 'names a file outside the markers of its patch';
      if (operation.path === '' || operation.to === '') problem = 'has a patch header with no path';
    } else if (/^\*\*\*\s*Move to:/.test(line) && last) {
      // Other readers of the format take this for a rename. Hermes 0.19 takes it for a line of context.
      operations.push({ action: 'move', path: last.path, to: strip(line.slice(line.indexOf(':') + 1)) });
    } else if (/^\*\*\*\s*\w+\s+file\s*:/i.test(line))
      problem = 'has a patch header that Hermes does not know';
  });
  return { operations, problem: operations.length === 0 ? 'has a patch that names no file' : problem };
}

/** Codex takes an indented line for a header too, where Hermes takes it for context. */
export const withPlainHeaders = (text: string): string =>
  text.replace(/^(?:[^\S\n]|\x85)+(?=\*\*\* (?:(?:Add|Update|Delete) File|Move to):)/gm, '');

export function recordPatch(
  text: string,
  recorder: Recorder,
  file: (intent: Intent, path: string, descent?: Descent) => unknown,
): void {
  const { operations, problem } = parsePatch(text);
  if (problem) recorder.cannotAnalyse(problem);
  for (const { action, path, to = path } of operations) {
    if (action === 'move') file('read', path, {});
    if (action === 'move' || action === 'delete') file('delete', path, {});
    if (action !== 'delete') file('write', to);
    // A host may move with `mv`, which puts a file inside a folder that is already there.
    if (action === 'move' && mayBeFolder(recorder.effects.files.at(-1)?.kind))
      file('write', `${to}/${path.split('/').at(-1)}`);
  }
}
