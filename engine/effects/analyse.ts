// Works out the effects of a call from its action. Self-protection and mandates both judge the result.
import { sha256 } from '../hashes.ts';
import { canonicalJson, type JsonObject } from '../json.ts';
import { quote } from '../text/words.ts';
import { hostToolName } from '../tool-name.ts';
import type { Action } from './action.ts';
import { LIMITS, UNKNOWN, type Effects } from './effects.ts';
import { attachmentsRead, commandsInCode } from './implied.ts';
import { recordPatch } from './patch.ts';
import { absolute, expandHome, fullPath } from './paths.ts';
import { OverLimit, Recorder, TOO_LONG, type Surroundings } from './recorder.ts';
import { ShellWalker } from './shell.ts';
import { recordByKeys } from './unknown-tools.ts';

/** `tool` and `input` are in the policy's spelling. */
interface AdaptedCall {
  tool: string;
  input: JsonObject;
  action: Action;
  cwd?: string;
}

type ActionOf<Kind> = Extract<Action, { kind: Kind }>;

export function recordShell(
  action: ActionOf<'shell'>,
  recorder: Recorder,
  walker = new ShellWalker(recorder),
): void {
  const { command, workdir, background } = action;
  const { effects, disk } = recorder;
  if (!action.unanalysable) effects.shell = { action, folders: effects.startsIn };
  if (workdir) {
    recorder.toolFile('enter', workdir);
    effects.startsIn = [...new Set(effects.startsIn.map((folder) => fullPath(workdir, folder, disk)))];
  }
  if (command === undefined) return;
  effects.identity = command.replace(/^[ \t\n]+/, '').replace(/(?<![\\ \t\n])[ \t\n]+$/, '');
  const after = walker.script(command, effects.startsIn);
  if (!background) effects.endsIn = after;
}

function guessShell(command: string, recorder: Recorder): void {
  recorder.guessing(() => new ShellWalker(recorder).script(command, recorder.effects.startsIn));
}

function recordFiles(action: ActionOf<'read' | 'write'>, recorder: Recorder): void {
  const { kind, paths, relativeTo, patch } = action;
  const base = relativeTo && (recorder.variables.get(relativeTo) ?? UNKNOWN);
  for (const path of paths)
    recorder.toolFile(kind, base ? absolute(expandHome(path, recorder.disk.home), base) : path);
  if (patch) recordPatch(patch, recorder, (...file) => recorder.toolFile(...file));
}

/** One host takes the text as one glob. Another splits it at spaces, and at commas where there are no braces. */
function globsIn(text: string): string[] {
  const pieces = text
    .split(/\s+/)
    .flatMap((piece) => (piece.includes('{') && piece.includes('}') ? piece : piece.split(',')));
  return [...new Set([text, ...pieces])].filter(Boolean);
}

function recordSearch(tool: string, search: ActionOf<'search'>, recorder: Recorder): void {
  const { pattern, path, glob, onlyNames, skipsHiddenFolders } = search;
  recorder.effects.identity = `${tool} ${[pattern, path, ...(glob ? [glob] : [])].map(quote).join(' ')}`;
  const names = glob ? globsIn(glob) : undefined;
  recorder.toolFile(onlyNames ? 'list' : 'read', path, { skipsHiddenFolders, names });
  // A host may hand both to ripgrep with no `--` before them.
  if (path.startsWith('-') || (!onlyNames && pattern.startsWith('-'))) {
    recorder.cannotAnalyse('has a search word that would be taken for an option');
    guessShell(`rg ${quote(pattern)} ${quote(path)}`, recorder);
  }
}

export function recordAction({ tool, input, action }: AdaptedCall, recorder: Recorder): void {
  const { effects } = recorder;
  if (action.unanalysable) recorder.cannotAnalyse(action.unanalysable);
  effects.code.push(...(action.unread ?? []));
  switch (action.kind) {
    case 'shell':
      return recordShell(action, recorder);
    case 'read':
    case 'write':
      return recordFiles(action, recorder);
    case 'search':
      return recordSearch(tool, action, recorder);
    case 'fetch':
      return recorder.toolAddress('GET', action.url);
    case 'code':
      recorder.cannotAnalyse('runs inline code');
      effects.code.push(action.code);
      effects.identity = `${tool}:sha256:${sha256(action.code).slice(0, 16)}`;
      return;
    case 'keystrokes':
      recorder.cannotAnalyse('types into a running program');
      effects.code.push(action.text);
      effects.identity = `${tool}:sha256:${sha256(action.text)}`;
      return guessShell(action.text.replaceAll('\r', '\n'), recorder);
    case 'unknown':
      return recordByKeys(tool, input, recorder);
    case 'remote':
    case 'prompt':
    case 'batch':
    case 'none':
      return;
    default:
      return action satisfies never;
  }
}

function giveUp(effects: Effects): void {
  effects.overLimit = true;
  effects.unanalysable = TOO_LONG;
}

function record(call: AdaptedCall, recorder: Recorder): Effects {
  try {
    recordAction(call, recorder);
  } catch (error) {
    // A RangeError is the stack or an argument list giving out before one of our own limits.
    if (!(error instanceof OverLimit || error instanceof RangeError)) throw error;
    giveUp(recorder.effects);
  }
  return recorder.effects;
}

function impliedActions({ action, input }: AdaptedCall, code: string): Action[] {
  if (action.kind === 'batch' || (action.kind === 'remote' && action.hostMayRun))
    return [{ kind: 'unknown' }];
  if (action.kind === 'remote' || action.kind === 'prompt') return [];
  const commands = [...attachmentsRead(input), ...(code ? commandsInCode(code) : [])];
  return commands.map((command) => ({ kind: 'shell', command }));
}

/** Never throws for any input. */
export function analyse({ tool, input, action, cwd }: AdaptedCall, around: Surroundings): Effects {
  const call = { tool: hostToolName(tool), input, action };
  const { disk, folders } = around;
  const surroundings = cwd ? { ...around, folders: [fullPath(cwd, folders[0] ?? disk.home, disk)] } : around;
  const effects = record(call, new Recorder(surroundings));
  const code = effects.code.join('\n');
  if (code.length > LIMITS.codeLength) giveUp(effects);
  if (effects.overLimit) return effects;

  if (effects.unanalysable || effects.runs.length > 0 || effects.files.some(({ descent }) => descent))
    effects.identity ||= `${call.tool}:sha256:${sha256(canonicalJson(input))}`;
  const sharedWork = { steps: 0 };
  for (const implied of impliedActions(call, code)) {
    const found = record({ ...call, action: implied }, new Recorder(surroundings, sharedWork));
    effects.implied.push(found);
    // A guess at a command may be cut short, but the call's own input must be read to its end.
    if (sharedWork.steps <= LIMITS.steps && !(found.overLimit && implied.kind === 'unknown')) continue;
    giveUp(effects);
    break;
  }
  return effects;
}
