// The entries that put the hook into Claude Code's settings: writing them, and judging those that are there.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { canonicalJson } from '../../../engine/json.ts';
import { commandLine, splitWords } from '../../../engine/text/words.ts';
import { notesWord } from '../../system/claude-files.ts';
import { launchOf, type LaunchCommand } from '../../system/launch.ts';

/** The hook itself gives up before this, so that it can say why. */
const ANSWER_SECONDS = 600;
const SESSION_START_SECONDS = 10;
const SUBCOMMAND = ['hook', 'claude-code'];
/** Exit status 2 blocks a call even in a Claude Code that does not know `onFailure`. */
const OR_BLOCK = ' || exit 2';
const FOUNDERS_OPTION = /^--(?:job|wait)(=|$)/;
/** Version 0.1.0 installed the hook for these events only. */
const FIRST_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];

const hookShape = z.looseObject({
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  timeout: z.unknown().optional(),
});
export const hooksShape = z.record(z.string(), z.array(z.looseObject({ hooks: z.array(hookShape) })));
type Hook = z.output<typeof hookShape>;
export type Hooks = z.output<typeof hooksShape>;

/** `line` is a POSIX command line. `args` needs no shell, which on Windows may be PowerShell. */
export type HookForm = 'line' | 'args';

export type HookCondition =
  | 'absent'
  | 'edited'
  | 'moved'
  /** In the last three, the hook works. */
  | 'earlier_version'
  | 'other_installation'
  | 'current';

/** It is in the data folder, which no agent may read. */
export const badgeFileOf = (home: string): string => join(home, 'claude-code.badge');

const isOurs = ({ command = '', args = [] }: Hook): boolean =>
  /\bhook claude-code\b/.test([command, ...args].join(' '));

/** The hooks for which `keep` holds, without the entries and events that are left empty by it. */
function filterHooks(hooks: Hooks, keep: (hook: Hook) => boolean): Hooks {
  const events = Object.entries(hooks).map(([event, entries]): [string, Hooks[string]] => [
    event,
    entries
      .map((entry) => ({ ...entry, hooks: entry.hooks.filter(keep) }))
      .filter((entry) => entry.hooks.length > 0),
  ]);
  return Object.fromEntries(events.filter(([, entries]) => entries.length > 0));
}

export const withoutOurHooks = (hooks: Hooks): Hooks => filterHooks(hooks, (hook) => !isOurs(hook));

/** `program` starts Countersign with no arguments of its own. */
function commandFor(program: LaunchCommand, home: string, form: HookForm, options: string[]): Hook {
  const args = [...program.args, ...SUBCOMMAND, '--badge-file', badgeFileOf(home), ...options];
  // This form cannot set variables. Electron then runs the same entry as an app, not as Node.
  if (form === 'args')
    return { type: 'command', command: program.command, args: [...args, '--data-folder', home] };
  const variables = Object.entries({ ...program.env, COUNTERSIGN_HOME: home }).map(
    ([name, value]) => `${name}=${commandLine([value])}`,
  );
  return { type: 'command', command: [...variables, commandLine([program.command, ...args])].join(' ') };
}

/**
 * Claude Code stops waiting for a hook that prints this. It must wait in a session that has confined commands, so that
 * the model is told with a command's result what the sandbox refused.
 */
const waitsOnlyIfConfined = (home: string): string =>
  `[ -d ${notesWord(home)} ] || { echo '{"async":true}'; exec >/dev/null; }; `;

/** With no `reportPrefix`, Claude Code never waits for the hook that reports a result. */
function entriesFor(hook: Hook, reportPrefix?: string, timeout: unknown = ANSWER_SECONDS): Hooks {
  const command = hook.args ? hook.command : hook.command + OR_BLOCK;
  const ask = [{ matcher: '*', hooks: [{ ...hook, command, timeout, onFailure: 'block' }] }];
  const reporting = reportPrefix && !hook.args ? { command: reportPrefix + hook.command } : { async: true };
  const report = [{ matcher: '*', hooks: [{ ...hook, ...reporting }] }];
  return {
    PreToolUse: ask,
    PreSkillShellCommand: ask,
    PostToolUse: report,
    PostToolUseFailure: report,
    SessionStart: [{ hooks: [{ ...hook, timeout: SESSION_START_SECONDS }] }],
  };
}

interface ParsedCommand {
  program: LaunchCommand;
  /** `--job` and `--wait`, which the founder may add. */
  options: string[];
  /** The other arguments, from the subcommand on. */
  rest: string[];
}

function readCommand({ command = '', args }: Hook): ParsedCommand {
  const words = args ? [command, ...args] : (splitWords(command, 'typed') ?? []);
  const first = words.findIndex((word) => !/^\w+=/.test(word));
  const start = words.lastIndexOf('claude-code', words.indexOf('--badge-file')) - 1;
  const variables = words.slice(0, first).map((word) => word.split(/=(.*)/s, 2) as [string, string]);
  const env = Object.fromEntries(variables);
  const { options = [], rest = [] } = Object.groupBy(words.slice(start), (word, index) => {
    const isValue = FOUNDERS_OPTION.exec(words[start + index - 1] ?? '')?.[1] === '';
    return isValue || FOUNDERS_OPTION.test(word) ? 'options' : 'rest';
  });
  const program = { command: words[first] ?? '', args: words.slice(first + 1, start), env };
  return { program, options, rest };
}

/** The entries as text to compare, without what the founder is free to change. */
function comparable(hooks: Hooks, events = Object.keys(hooks)): string {
  function comparableHook({ command, args, timeout, statusMessage, ...settings }: Hook): object {
    const { program, rest } = readCommand({ command, args });
    return { ...settings, program, rest };
  }
  const entriesOf = (event: string): object[] | undefined =>
    hooks[event]?.map((entry) => ({ ...entry, hooks: entry.hooks.map(comparableHook) }));
  return canonicalJson(Object.fromEntries(events.map((event) => [event, entriesOf(event)])));
}

/** The executable, then the script that it is given, if any. */
const filesOf = ({ command, args }: LaunchCommand): string[] => [
  command,
  ...args.filter((word) => !word.startsWith('--')),
];

/** The hook that is asked before each call. */
const askingHookIn = (hooks: Hooks): Hook | undefined => filterHooks(hooks, isOurs).PreToolUse?.[0]?.hooks[0];

export function conditionOf(hooks: Hooks, home: string): HookCondition {
  const ours = filterHooks(hooks, isOurs);
  const asking = askingHookIn(hooks);
  if (!asking) return Object.keys(ours).length === 0 ? 'absent' : 'edited';
  const { program } = readCommand(asking);
  const hook = commandFor(program, home, asking.args ? 'args' : 'line', []);
  const isEarlier = comparable(ours) === comparable(entriesFor(hook), FIRST_EVENTS);
  const intact = [entriesFor(hook, waitsOnlyIfConfined(home)), entriesFor(hook)];
  if (!isEarlier && !intact.some((entries) => comparable(entries) === comparable(ours))) return 'edited';
  if (!filesOf(program).every((file) => existsSync(file))) return 'moved';
  if (isEarlier) return 'earlier_version';
  return filesOf(program).at(-1) === filesOf(launchOf(home)).at(-1) ? 'current' : 'other_installation';
}

/** `hooks` with this installation's entries in place of any others of ours. The founder's options are kept. */
export function withOurHooks(
  hooks: Hooks,
  home: string,
  form: HookForm = process.platform === 'win32' ? 'args' : 'line',
): Hooks {
  const earlier = askingHookIn(hooks);
  const hook = commandFor(launchOf(home), home, form, earlier ? readCommand(earlier).options : []);
  const merged = withoutOurHooks(hooks);
  for (const [event, entries] of Object.entries(
    entriesFor(hook, waitsOnlyIfConfined(home), earlier?.timeout),
  ))
    merged[event] = [...(merged[event] ?? []), ...entries];
  return merged;
}
