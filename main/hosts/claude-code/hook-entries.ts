// The entries that put the hook into Claude Code's settings: writing them, and judging those that are there.
import { existsSync } from 'node:fs';
import { commandLine } from '../../../engine/text/words.ts';
import { launchOf, type LaunchCommand } from '../../system/launch.ts';
import { badgeFileOf } from '../common/badge.ts';
import { areAlike, optionsOf, ourHooks, wordsIn, type Hook, type Hooks } from '../common/hook-groups.ts';
import { CAN_RUN_SCRIPT, scriptLine, scriptOf, type HookMode } from '../common/hook-script.ts';
import type { HookState } from '../common/status.ts';

const HOST = 'claude-code';
/** The hook itself gives up before this, so that it can say why. */
const ANSWER_SECONDS = 600;
const SESSION_START_SECONDS = 10;
const FOUNDERS_KEYS = ['timeout', 'statusMessage'];

/** `script` is a POSIX command line. `args` starts Countersign itself with no shell, which on Windows may be PowerShell. */
export type HookForm = 'script' | 'args';

function entriesFor(hookFor: (mode: HookMode) => Hook, timeout: unknown = ANSWER_SECONDS): Hooks {
  const ask = [{ matcher: '*', hooks: [{ ...hookFor('ask'), timeout, onFailure: 'block' }] }];
  const report = [{ matcher: '*', hooks: [hookFor('report')] }];
  return {
    PreToolUse: ask,
    PreSkillShellCommand: ask,
    PostToolUse: report,
    PostToolUseFailure: report,
    SessionStart: [{ hooks: [{ ...hookFor('start'), timeout: SESSION_START_SECONDS }] }],
  };
}

const scriptHook =
  (home: string, options: string[]) =>
  (mode: HookMode): Hook => ({ type: 'command', command: scriptLine(home, HOST, mode, options) });

const ownArguments = (home: string): string[] => ['hook', HOST, '--badge-file', badgeFileOf(home, HOST)];

/** This form cannot set variables, so Electron runs the entry as an app. That is slow, so no result is waited for. */
const programHook =
  ({ command, args }: LaunchCommand, home: string, options: string[]) =>
  (mode: HookMode): Hook => ({
    type: 'command',
    command,
    args: [...args, ...ownArguments(home), ...options, '--data-folder', home],
    ...(mode === 'report' && { async: true }),
  });

/** What version 0.1.0 installed. */
function releasedEntries({ command, args, env }: LaunchCommand, home: string, isLine: boolean): Hooks {
  const variables = Object.entries({ ...env, COUNTERSIGN_HOME: home }).map(
    ([name, value]) => `${name}=${commandLine([value])}`,
  );
  const line = [...variables, commandLine([command, ...args, ...ownArguments(home)])].join(' ');
  const lineHook = (mode: HookMode): Hook =>
    mode === 'ask'
      ? { type: 'command', command: `${line} || exit 2` }
      : { type: 'command', command: line, async: true };
  const all = entriesFor(isLine ? lineHook : programHook({ command, args, env }, home, []));
  const { PreSkillShellCommand, SessionStart, ...released } = all;
  return released;
}

/** The part of a hook that starts Countersign, with no arguments of its own. */
function programOf(hook: Hook): LaunchCommand {
  const words = wordsIn(hook);
  const first = words.findIndex((word) => !/^\w+=/.test(word));
  const end = words.lastIndexOf(HOST, words.indexOf('--badge-file')) - 1;
  const variables = words.slice(0, first).map((word) => word.split(/=(.*)/s, 2) as [string, string]);
  return {
    command: words[first] ?? '',
    args: words.slice(first + 1, end),
    env: Object.fromEntries(variables),
  };
}

/** The executable, then the script that it is given, if any. */
const filesOf = ({ command, args }: LaunchCommand): string[] => [
  command,
  ...args.filter((word) => !word.startsWith('--')),
];

/** The hook that is asked before each call. */
const askingHookIn = (hooks: Hooks): Hook | undefined => ourHooks(HOST, hooks).PreToolUse?.[0]?.hooks[0];

export function conditionOf(hooks: Hooks, home: string): Pick<HookState, 'condition' | 'problem'> {
  const ours = ourHooks(HOST, hooks);
  const asking = askingHookIn(hooks);
  if (!asking) return { condition: Object.keys(ours).length === 0 ? 'absent' : 'edited' };
  const are = (entries: Hooks): boolean => areAlike(ours, entries, FOUNDERS_KEYS);
  if (are(entriesFor(scriptHook(home, []))))
    return { condition: existsSync(scriptOf(home)) ? 'current' : 'moved' };

  const program = programOf(asking);
  const isReleased = are(releasedEntries(program, home, !asking.args));
  if (!isReleased && !are(entriesFor(programHook(program, home, [])))) return { condition: 'edited' };
  if (!filesOf(program).every((file) => existsSync(file))) return { condition: 'moved' };
  if (!isReleased && filesOf(program).at(-1) === filesOf(launchOf(home)).at(-1))
    return { condition: 'current' };
  const problem = isReleased
    ? 'The hook is from an earlier version. It works, but slowly, and shell commands inside skills get past it until it is updated.'
    : 'The hook starts another installation of Countersign.';
  return { condition: 'outdated', problem };
}

/** This installation's entries, with the options and the timeout that the founder gave those in `hooks`. */
export function ourEntries(
  hooks: Hooks,
  home: string,
  form: HookForm = CAN_RUN_SCRIPT ? 'script' : 'args',
): Hooks {
  const earlier = askingHookIn(hooks);
  const options = optionsOf(earlier);
  const hookFor = form === 'script' ? scriptHook(home, options) : programHook(launchOf(home), home, options);
  return entriesFor(hookFor, earlier?.timeout);
}
