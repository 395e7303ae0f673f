// Adds to a call's own effects those of the scripts, aliases, wrapped commands and code that it starts.
import type { Call } from '../../call.ts';
import type { Action } from '../../effects/action.ts';
import { recordAction } from '../../effects/analyse.ts';
import type { Effects, FileEffect, ProgramRun } from '../../effects/effects.ts';
import { hostToolName } from '../../tool-name.ts';
import type { InlineCode } from '../code/record.ts';
import type { ReportContext, Touched } from '../context.ts';
import type { PlainEffect } from '../plain-effect.ts';
import { describeDisguises } from './disguise.ts';
import { Follower, isOverLimit } from './follower.ts';
import { isKnownProgram } from './wrappers.ts';

/** The code that is the call's whole point. Keystrokes may be for an interpreter or a database as well as for a shell. */
function codeIn({ action, input }: Call): Omit<InlineCode, 'folder'> | undefined {
  if (action.kind === 'code') return { text: action.code, interpreter: action.interpreter };
  if (action.kind === 'keystrokes') return { text: action.text };
  return action.kind === 'unknown' && typeof input.code === 'string' ? { text: input.code } : undefined;
}

/** What a shell gets from these keys. Ctrl-C and Ctrl-U end a line, and a backspace takes back a character. */
function typedText(keys: string): string {
  const typed: string[] = [];
  for (const key of keys) {
    if (key === '\b' || key === '\x7f') typed.pop();
    else typed.push('\r\x03\x15'.includes(key) ? '\n' : key);
  }
  return typed.join('');
}

/** Typed text may be an answer in words, as to another agent. That has no option or path, and is seldom short. */
const isSentence = ({ argv, startedBy }: ProgramRun): boolean =>
  !startedBy && argv.length > 3 && argv.every((word) => /^\p{L}[\p{L}\d,.!?'-]*$/u.test(word));

/** Any argument may be a path, but one with spaces that names nothing on the disk is a message or a line of code. */
const isText = ({ access, kind, path }: FileEffect): boolean => access === 'name' && !kind && /\s/.test(path);

function actionToFollow(action: Action): Action {
  if (action.kind === 'keystrokes') return { kind: 'shell', command: typedText(action.text) };
  // The follower starts where the call's `workdir` has led already.
  return action.kind === 'shell' ? { ...action, workdir: undefined } : action;
}

function recordAgain({ tool, input, action }: Call, direct: Effects, follower: Follower): Touched {
  const { effects } = follower;
  try {
    if (action.kind === 'shell' && action.workdir) follower.toolFile('enter', '.');
    recordAction({ tool: hostToolName(tool), input, action: actionToFollow(action) }, follower);
  } catch (error) {
    if (!isOverLimit(error)) throw error;
    // The direct analysis did get to the end, so nothing that it saw is lost.
    effects.files = effects.files.concat(direct.files);
    effects.contacts = effects.contacts.concat(direct.contacts);
    effects.runs = effects.runs.concat(direct.runs);
  }
  return effects;
}

/** `others` are the effects that are no file, request or program, such as a statement in inline code. */
export function followIndirect(
  call: Call,
  direct: Effects,
  context: ReportContext,
): { touched: Touched; others: PlainEffect[] } {
  const code = codeIn(call);
  if (direct.overLimit || (!code && direct.runs.length === 0)) return { touched: direct, others: [] };
  const follower = new Follower(direct, context);
  const { files, contacts, runs } =
    code || follower.mayFindMore(direct.runs) ? recordAgain(call, direct, follower) : direct;
  if (code) for (const folder of direct.startsIn) follower.followCode({ ...code, folder });
  // What a function does has been walked, so its name says nothing, unless a real program has it too.
  const isProgram = (run: ProgramRun): boolean =>
    isKnownProgram(run.program, context) ||
    !(run.isFunction || (call.action.kind === 'keystrokes' && isSentence(run)));
  const touched = { files: files.filter((file) => !isText(file)), contacts, runs: runs.filter(isProgram) };
  return { touched, others: [...follower.others, ...describeDisguises(runs)] };
}
