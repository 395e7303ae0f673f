// Reads code that a call spells out, such as that of `python -c`, for what it would do.
import { LIMITS } from '../../effects/effects.ts';
import { OverLimit, type Recorder } from '../../effects/recorder.ts';
import { tableOf } from '../../table.ts';
import type { ReportContext } from '../context.ts';
import type { PlainEffect } from '../plain-effect.ts';
import { recordAppleScript } from './applescript.ts';
import { recordDatabaseClient } from './database-clients.ts';
import { languageOf } from './languages.ts';
import { typedStatementHazards } from './library/databases.ts';
import { recordPowerShell } from './powershell.ts';
import { Reading } from './reading.ts';
import { Recording } from './recording.ts';

export interface InlineCode {
  text: string;
  /** The interpreter's program name, where it is known. */
  interpreter?: string;
  folder: string;
  /** The words that follow the code on its command line. */
  args?: string[];
}

/** Languages that are made of commands, and not of calls. */
const COMMAND_LANGUAGES = tableOf({
  'pwsh powershell cmd': { title: 'Windows commands', record: recordPowerShell },
  sql: { title: 'Database commands', record: recordDatabaseClient },
  osascript: { title: 'AppleScript', record: recordAppleScript },
});

/** Records the files and programs of the code, and returns whatever else it does. Throws `OverLimit` past a bound. */
export function recordCode(code: InlineCode, recorder: Recorder, context: ReportContext): PlainEffect[] {
  const { text, interpreter, folder, args = [] } = code;
  if (text.length > LIMITS.codeLength) throw new OverLimit();
  // Reading is charged to the call, so that many pieces of code share one bound.
  recorder.step(text.length >> 6);
  const commands = COMMAND_LANGUAGES.get(interpreter ?? '');
  const language = languageOf(interpreter, text);
  const recording = new Recording(recorder, context, folder, commands?.title ?? `${language?.title} code`);
  if (!interpreter) recording.hazards(...typedStatementHazards(text));
  try {
    if (language) new Reading(language, recording, args).run(text);
    else commands?.record(text, recording);
  } catch (error) {
    // A RangeError is the stack or an argument list giving out before one of our own limits.
    throw error instanceof RangeError ? new OverLimit() : error;
  }
  return recording.others;
}
