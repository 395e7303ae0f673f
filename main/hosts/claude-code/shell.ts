// Has Claude Code's shell run the gate's command in place of the agent's. A hook's `updatedInput` could do that too, but
// Claude Code would then hold its own permission rules against the wrapper. assets/confine/claude-swap.sh is the other side.
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MINUTE } from '../../../engine/durations.ts';
import { commandLine } from '../../../engine/text/words.ts';
import { PRIVATE, replaceFile } from '../../system/files.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { bundledPath, type Environment } from '../../system/paths.ts';
import { claudeFolder } from './folders.ts';
import {
  holdsSwapLine,
  pathsIn,
  sessionScriptsFolder,
  SWAP_SCRIPT,
  swapLine,
  swapsFolder,
} from './swap-files.ts';

export interface Swap {
  callId: string;
  original: string;
  replacement: string;
  /** The original must not run. */
  isRequired: boolean;
  /** Where the call's result will be written, and under which id. */
  transcript: string;
  toolUseId: string;
}

/** Claude Code runs only scripts that are named as a hook's would be. */
const LATE_SCRIPT = 'sessionstart-hook-999.sh';
const ABANDONED_AFTER = 60 * MINUTE;

const statOf = (path: string): fs.Stats | undefined => fs.statSync(path, { throwIfNoEntry: false });

/** The shell of the Claude Code process that started this hook. */
export class ClaudeShell {
  readonly #home: string;
  readonly #scripts: string;
  readonly #notes: string;

  private constructor(home: string, scripts: string, notes: string) {
    this.#home = home;
    this.#scripts = scripts;
    this.#notes = notes;
  }

  /** Undefined for a payload that comes from anywhere else, or from a Claude Code too old to name itself. */
  static of(env: Environment, home: string, session: unknown): ClaudeShell | undefined {
    const { CLAUDE_PID: id = '', CLAUDE_CODE_SESSION_ID: named = '' } = env;
    if (process.platform === 'win32' || !/^\d+$/.test(id) || !/^[\w-]+$/.test(named) || named !== session)
      return undefined;
    // The variables are the word of whoever holds the badge, so the gate makes no folder on it.
    if (!fs.existsSync(claudeFolder(env))) return undefined;
    return new ClaudeShell(home, join(sessionScriptsFolder(env), named), join(swapsFolder(home), id));
  }

  /** For `SessionStart`. `script` is the file that Claude Code offers to that hook. */
  onSessionStart(script: string | undefined, source: unknown): void {
    // After compacting, Claude Code goes on with the scripts that it read before.
    if (!script || source === 'compact' || dirname(script) !== this.#scripts) return;
    // These would be the notes of an earlier process with the same id.
    if (source === 'startup') fs.rmSync(this.#notes, { recursive: true, force: true });
    if (!holdsSwapLine(script, this.#home)) fs.appendFileSync(script, `\n${swapLine(this.#home)}`);
  }

  /**
   * Whether the session's commands will pass the swap. Claude Code reads a session's scripts once, and makes their
   * folder as it does. So while there is no such folder, a hook with no `SessionStart` entry can still add its own.
   */
  prepare(): boolean {
    if (!fs.existsSync(this.#scripts)) {
      const draft = `${this.#scripts}.${process.pid}`;
      orUndefined(() => {
        replaceFile(join(draft, LATE_SCRIPT), swapLine(this.#home));
        fs.renameSync(draft, this.#scripts);
      });
      fs.rmSync(draft, { recursive: true, force: true });
    }
    const isInPlace = pathsIn(this.#scripts).some((script) => holdsSwapLine(script, this.#home));
    return isInPlace && !fs.existsSync(join(this.#notes, 'bypassed'));
  }

  /** Once it has, a command that runs as it is needs a note too, or the shell may take it for a changed one. */
  get hasSwapped(): boolean {
    return fs.existsSync(join(this.#notes, SWAP_SCRIPT));
  }

  leave({ callId, original, replacement, isRequired, transcript, toolUseId }: Swap): void {
    if (!this.hasSwapped) {
      this.#removeAbandonedNotes();
      replaceFile(
        join(this.#notes, SWAP_SCRIPT),
        fs.readFileSync(bundledPath('assets/confine/claude-swap.sh')),
      );
    }
    const fields = {
      required: isRequired ? '1' : '',
      original,
      replacement,
      transcript,
      offset: String((statOf(transcript)?.size ?? 0) + 1),
      result: `"tool_use_id":${JSON.stringify(toolUseId)}`,
    };
    const lines = Object.entries(fields).map(([name, value]) => `${name}=${commandLine([value])}\n`);
    const note = join(this.#notes, `${Number.MAX_SAFE_INTEGER - Date.now()}-${callId}`);
    // The shell of another command may be reading the notes.
    fs.writeFileSync(`${note}.draft`, lines.join(''), { mode: PRIVATE });
    fs.renameSync(`${note}.draft`, `${note}.note`);
  }

  /** For a call whose shell has ended. True if that shell never passed the swap, though it had to. */
  wasBypassed(callId: string): boolean {
    const note = this.#noteOf(callId);
    if (!note || !fs.readFileSync(note, 'utf8').startsWith('required=1')) return false;
    if ((statOf(join(this.#notes, 'reached'))?.mtimeMs ?? 0) >= fs.statSync(note).mtimeMs) return false;
    fs.writeFileSync(join(this.#notes, 'bypassed'), '');
    return true;
  }

  /** An unused note stays, because a command in the background may be yet to start. */
  removeUsedNote(callId: string): void {
    const note = this.#noteOf(callId);
    if (note && statOf(note)?.size === 0)
      for (const path of [note, `${note}.taken`]) fs.rmSync(path, { force: true });
  }

  #noteOf(callId: string): string | undefined {
    return pathsIn(this.#notes).find((path) => path.endsWith(`-${callId}.note`));
  }

  #removeAbandonedNotes(): void {
    for (const folder of pathsIn(dirname(this.#notes))) {
      const isRunning = orUndefined(() => process.kill(Number(basename(folder)), 0));
      if (!isRunning && Date.now() - (statOf(folder)?.mtimeMs ?? 0) > ABANDONED_AFTER)
        fs.rmSync(folder, { recursive: true, force: true });
    }
  }
}
