// A light reading of AppleScript: the shell commands that it runs, and what it tells an application to do.
import type { Hazard } from '../plain-effect.ts';
import type { Recording } from './recording.ts';
import { unescape } from './syntax/expression.ts';

const STRING = /"((?:\\[^]|[^"\\])*)"?/g;
const SHELL_COMMAND = /\b(?:do (?:shell )?script|doShellScript\(|write text)\s*"((?:\\[^]|[^"\\])*)/gi;

/** Each is matched against the script without its strings. `app` must be among the applications that it names. */
const ORDERS: (Omit<Hazard, 'subject'> & { order: RegExp; app?: RegExp })[] = [
  { order: /\bsend\b/i, app: /^(?:mail|microsoft outlook)$/i, kind: 'publishes', text: 'Sends mail' },
  { order: /\bsend\b/i, app: /^messages$/i, kind: 'publishes', text: 'Sends a message with Messages' },
  { order: /\bempty (?:the )?trash\b/i, kind: 'destroys', text: 'Empties the Trash' },
  {
    order: /\bdelete\b/i,
    app: /^(?:finder|mail|notes|photos|calendar|contacts|reminders)$/i,
    kind: 'destroys',
    text: 'Tells an application to delete something',
  },
  {
    order: /\bwith administrator privileges\b/i,
    kind: 'changes_machine',
    text: 'Runs a command as an administrator',
  },
  { order: /\bmake (?:new )?login item\b/i, kind: 'changes_machine', text: 'Adds a login item' },
  {
    order: /\b(?:shut down|restart|log out)\b/i,
    app: /^(?:system events|finder|loginwindow)$/i,
    kind: 'changes_machine',
    text: 'Shuts down, restarts or logs out',
  },
  {
    order: /\bwith hidden answer\b/i,
    kind: 'reads_credentials',
    text: 'Asks you for a password in a dialog of its own',
  },
];

export function recordAppleScript(code: string, recording: Recording): void {
  for (const [, command = ''] of code.matchAll(SHELL_COMMAND)) recording.command(unescape(command));
  const apps = [...code.matchAll(/\bapp(?:lication)?[ (]["']([^"']{1,40})/gi)].map(([, name = '']) => name);
  const orders = code.replace(STRING, '""');
  for (const { order, app, kind, text } of ORDERS) {
    const isGiven = order.test(orders) && (!app || apps.some((name) => app.test(name)));
    // What the order is about is not read, so no rule can allow it by its subject.
    if (isGiven) recording.hazards({ kind, text, subject: `osascript: ${text} …` });
  }
}
