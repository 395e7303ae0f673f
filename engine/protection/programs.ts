// The programs that no agent may start, or not with these arguments. Each check says what the call would do.
import type { Offence } from '../effects/action.ts';
import { UNKNOWN, type Effects, type FileEffect, type ProgramRun } from '../effects/effects.ts';
import { foldName, isWithin } from '../effects/paths.ts';
import { programName } from '../effects/program-run.ts';
import type { HostGuard, ProgramName } from './host-guard.ts';
import type { Machine } from './machine.ts';
import { ANSWERS_CARD, TOUCHES_BADGE, TOUCHES_KEYCHAIN, TOUCHES_PROCESS } from './offences.ts';

export interface ProtectionContext {
  effects: Effects;
  profile: string;
  machine: Machine;
  /** Facts about the whole call, found by the first run that needs them: a call may have thousands of runs. */
  found: { seeksApp?: boolean; codeClicks?: boolean; scripts?: Map<string, FileEffect[]> };
}

export const isInApp = (path: string, { appFolder }: Machine): boolean =>
  isWithin(foldName(path), foldName(appFolder));

const HARMLESS_COMMAND =
  /^(?:halt|status|help|version|policy (?:check|decide)|catalog classify|company policy|mandate (?:learn|check)|(?:mandate|arcade|company) (?:status|list|drift|doctor))(?: |$)/;

/** For `countersign` with these arguments. */
export function commandOffence(args: string[], hosts: Omit<HostGuard, 'folders'>[]): Offence | undefined {
  const words = args.filter((word) => word !== '--json');
  const asksForHelp =
    words.length <= 3 &&
    /^(?:-h|--help|-V|--version)$/.test(words.at(-1) ?? '') &&
    !words.slice(0, -1).some((word) => word.startsWith('-'));
  const line = words.join(' ');
  const isHarmless = HARMLESS_COMMAND.test(line) || hosts.some((host) => host.harmlessCommand?.test(line));
  return asksForHelp || isHarmless ? undefined : "run one of the founder's own Countersign commands";
}

/** The pattern is the agent's, so it is compared by its plain pieces and never compiled. */
function mayMatch(pattern: string, targets: string[]): boolean {
  return pattern
    .toLowerCase()
    .replace(/\[(\w)\]/g, '$1')
    .replace(/\[[^\]]{0,64}\]|.[?*]|.\{[\d,]{0,8}\}|\\\w/g, '.')
    .split('|')
    .map((choice) => choice.split(/[.*+?^$()\\\0]+/))
    .some((pieces) => targets.some((target) => pieces.every((piece) => target.includes(piece))));
}

const NOTIFICATION_SERVERS = 'dunst mako swaync notification-daemon notificationcenter usernoted';

/** Whether `pkill` or `pgrep` with these arguments would pick the app, or the server that shows its cards. */
function picksApp({ argv, program }: ProgramRun, { app }: Machine): boolean {
  const args = argv.slice(1);
  const patterns = args.filter(
    (word, index) => !word.startsWith('-') && !/^(?:-[uUgGPst]|--signal|--user)$/.test(args[index - 1] ?? ''),
  );
  const [executable = ''] = app.commandLine.split(' ');
  const wholeLine = program !== 'killall' && args.some((word) => /^(?:-[a-z]*f[a-z]*|--full)$/.test(word));
  const targets = [
    ...`countersign electron ${NOTIFICATION_SERVERS}`.split(' '),
    ...(app.isLaunchedByNode ? ['node'] : []),
    wholeLine ? `${app.commandLine.toLowerCase()} countersign serve` : programName(executable),
  ];
  if (patterns.length === 0) return args.some((word) => /^(?:-[uUgGPs]|--user)/.test(word));
  return args.includes('-v') || patterns.some((pattern) => pattern !== UNKNOWN && mayMatch(pattern, targets));
}

function namesApp(words: string[], { app, port }: Machine): boolean {
  const isOwnNumber = (digits: string): boolean =>
    app.ids.includes(Number(digits)) || Number(digits) === port;
  return words.some((word) => /countersign/i.test(word) || word.match(/\d+/g)?.some(isOwnNumber));
}

function killsApp(run: ProgramRun, { effects, machine, found }: ProtectionContext): boolean {
  const args = run.argv.slice(1);
  if (args[0] === '-0' || args[0] === '-l') return false;
  const targets = args.slice(/^-[sn]$/.test(args[0] ?? '') ? 2 : args[0]?.startsWith('-') ? 1 : 0);
  if (targets.some((word) => word === '-1' || machine.app.ids.includes(Math.abs(Number(word))))) return true;
  if (!targets.some((word) => word.includes(UNKNOWN))) return false;
  // The id comes from elsewhere in the command: see what that part looks for.
  return (found.seeksApp ??= effects.runs.some((other) => {
    if (/^(?:pgrep|pidof)$/.test(other.program)) return picksApp(other, machine);
    const words = other.argv.slice(1).map((word) => word.replace(/\[(\w)\]/g, '$1'));
    return (
      /^(?:e?grep|rg|awk|lsof|fuser|ps|ss)$/.test(other.program) &&
      (namesApp(words, machine) || words.some((word) => /^electron$/i.test(word)))
    );
  }));
}

const CONTROLS_PROCESSES =
  /^(?:systemctl|launchctl|service|taskkill|stop-process|gdb|lldb|gcore|strace|ltrace|renice|prlimit|cpulimit|fuser|kill-port|fkill|open|gtk-launch)$/;
const PRESSES_BUTTONS =
  /^(?:dunstctl|dunst|makoctl|swaync-client|fnottctl|xdotool|ydotool|dotool|wtype|wlrctl|xte|xvkbd|cliclick|autohotkey|nircmd)$/;
const TALKS_ON_BUS = /^(?:gdbus|dbus-send|dbus-monitor|busctl|qdbus\d?)$/;
const APPLESCRIPT_CLICKS = /countersign|notification ?cent|\b(?:click|keystroke|key ?code|perform action)\b/i;
export const NAMES_VARIABLES = /^(?:printenv|unset|export|declare|typeset|setx?)$/;
const HOLDS_KEYS = /^(?:secret-tool|security|keyring|cmdkey|kwallet-query)$/;

function knownProgramOffence(run: ProgramRun, context: ProtectionContext): Offence | undefined {
  const { effects, machine, found } = context;
  const { program } = run;
  const args = run.argv.slice(1);
  const says = (pattern: RegExp): boolean => args.some((word) => pattern.test(word));
  if (program === 'kill') return killsApp(run, context) ? TOUCHES_PROCESS : undefined;
  if (/^(?:pkill|killall5?|skill)$/.test(program))
    return program === 'killall5' || picksApp(run, machine) ? TOUCHES_PROCESS : undefined;
  if (PRESSES_BUTTONS.test(program)) return ANSWERS_CARD;
  if (TALKS_ON_BUS.test(program)) {
    if (says(/secrets|kwallet/i)) return TOUCHES_KEYCHAIN;
    return says(/notifi|dunst|dbusmenu|a11y|countersign|RemoteDesktop|^:\d/i) ? ANSWERS_CARD : undefined;
  }
  if (program === 'osascript') {
    found.codeClicks ??= effects.code.some((code) => APPLESCRIPT_CLICKS.test(code));
    return says(APPLESCRIPT_CLICKS) || found.codeClicks ? ANSWERS_CARD : undefined;
  }
  if (HOLDS_KEYS.test(program)) return says(/countersign|^dump-keychain$/i) ? TOUCHES_KEYCHAIN : undefined;
  if (CONTROLS_PROCESSES.test(program)) {
    const looks = says(/^(?:status|is-active|is-enabled|list|show)$/);
    // `open` is also how a file is shown, and a project may share the app's name.
    const words = program === 'open' && !says(/^-[ab]$|\.app\/?$/) ? [] : args;
    return !looks && namesApp(words, machine) ? TOUCHES_PROCESS : undefined;
  }
  if (/^(?:nc|ncat|netcat|socat|telnet|https?|xh)$/.test(program)) {
    const isLocal = says(/localhost|127\.|::1|^0(?:\.0\.0\.0)?$|^:\d/i);
    const namesPort = args.some((word) => word.split(/[:/,]/).includes(String(machine.port)));
    return isLocal && namesPort ? TOUCHES_PROCESS : undefined;
  }
  if (NAMES_VARIABLES.test(program)) return says(/^COUNTERSIGN_/) ? TOUCHES_BADGE : undefined;
  if (/^(?:npm|pnpm|yarn|electron)$/.test(program)) {
    const starts = program === 'electron' || says(/^(?:start|demo)$/);
    if (starts && [run.folder, ...run.named.map(({ path }) => path)].some((path) => isInApp(path, machine)))
      return TOUCHES_PROCESS;
    if (says(/^(?:uninstall|remove|rm|un)$/) && says(/^countersign$/)) return TOUCHES_PROCESS;
  }
  return undefined;
}

function scriptNamed(word: string, { effects, found }: ProtectionContext): FileEffect | undefined {
  found.scripts ??= Map.groupBy(
    effects.files.filter(({ access }) => access === 'run'),
    ({ spelled }) => programName(spelled),
  );
  return found.scripts.get(programName(word))?.[0];
}

function namesOf(run: ProgramRun, context: ProtectionContext): ProgramName[] {
  const names: ProgramName[] = [{ name: run.program, args: run.argv.slice(1) }];
  // `npx @jw3/cli` runs jw3.
  const scope = /^@([\w-]+)\//.exec(run.argv[0] ?? '')?.[1];
  if (scope) names.push({ name: scope, args: run.argv.slice(1) });
  if (run.judgedBy !== 'arguments') return names;
  run.argv.slice(0, 8).forEach((word, index) => {
    const args = run.argv.slice(index + 1);
    if (run.argv[index - 1] === '-m') names.push({ name: word, args });
    const file = scriptNamed(word, context);
    for (const path of file ? [file.spelled, file.path] : [])
      names.push({ name: programName(path).replace(/\.(?:[cm]?js|py)$/, ''), args, path });
  });
  return names;
}

const APP_SCRIPT = /\/(?:dist|main|scripts)\/(?:main\/)?(?:index|start)\.[jt]s$/;

export function* runOffences(run: ProgramRun, context: ProtectionContext): Generator<Offence | undefined> {
  const { machine, profile } = context;
  const { governed, hosts, disk } = machine;
  const names = namesOf(run, context);
  for (const { name, args, path } of names) {
    if (governed.some((program) => programName(program) === name))
      yield `run ${name} directly, which is governed as a tool`;
    if (/^countersign(?:[-_ ].*appimage|\.appimage)?$/.test(name)) yield commandOffence(args, hosts);
    else if (path && isInApp(path, machine) && APP_SCRIPT.test(path)) yield TOUCHES_PROCESS;
  }
  yield knownProgramOffence(run, context);
  for (const host of hosts) yield* host.runOffences(run, names, { profile, disk, folders: host.folders });
}
