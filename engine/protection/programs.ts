// The programs that no agent may start, or not with these arguments. Each check says what the call would do.
import { UNKNOWN, type Effects, type FileEffect, type Run } from '../effects/effects.ts';
import { programName } from '../effects/run.ts';
import {
  ANSWERS,
  MAKES_SCRIPT_JOB,
  OTHER_PROFILE,
  STARTS_OTHER_AGENT,
  STOPS_APP,
  UNGOVERNED,
} from './offences.ts';
import { BADGE, CLAUDE_HOOKS, SETTINGS } from './places.ts';

export interface Scene {
  effects: Effects;
  profile: string;
  governed: string[];
  processIds: number[];
  port?: number;
  /** What `ps` shows for the app. */
  commandLine: string;
  isLaunchedByNode: boolean;
  isInApp(path: string): boolean;
  isProfileAlias(program: string): boolean;
  /** Facts about the whole call, found by the first run that needs them: a call may have thousands of runs. */
  found: { seeksApp?: boolean; codeClicks?: boolean; scripts?: Map<string, FileEffect[]> };
}

const HARMLESS_COMMAND =
  /^(?:halt|status|help|version|policy (?:check|decide)|catalog classify|company policy|mandate (?:learn|check)|(?:mandate|arcade|company|hermes) (?:status|list|drift|doctor))(?: |$)/;

function ownCommand(args: string[]): string | undefined {
  const words = args.filter((word) => word !== '--json');
  const asksForHelp =
    words.length <= 3 &&
    /^(?:-h|--help|-V|--version)$/.test(words.at(-1) ?? '') &&
    !words.slice(0, -1).some((word) => word.startsWith('-'));
  return asksForHelp || HARMLESS_COMMAND.test(words.join(' '))
    ? undefined
    : "run one of the founder's own Countersign commands";
}

/** Python's argparse takes any unambiguous start of an option for the whole. */
function abbreviates(word: string, option: string, shortest: string): boolean {
  const [name = ''] = word.split('=');
  return name.startsWith(shortest) && option.startsWith(name);
}

const HERMES_COMMANDS: [RegExp, string][] = [
  [/(?:^| )plugins(?: (?!list|ls|show|info|doctor|validate)|$)/, `change ${SETTINGS}`],
  [/(?:^| )hooks (?!list|ls|doctor)/, `change ${SETTINGS}`],
  [
    /(?:^| )config (?:edit|(?:un)?set (?:\0|plugins|hooks|approvals|command_allowlist|security|hermes_|countersign_))/i,
    `change ${SETTINGS}`,
  ],
  [/^(?:uninstall|import)(?: |$)/, `change ${SETTINGS}`],
  [/(?:^| )profile (?:use|create|delete|rename|import|install|update|alias)/, "change Hermes's profiles"],
  [/^backup|(?:^| )profile export/, `touch ${BADGE}`],
  [/(?:^| )peer (?:dm|run)(?: |$)/, STARTS_OTHER_AGENT],
];

/** Each with its shortest abbreviation. */
type Options = [option: string, shortest: string][];
const LOOSENING_OPTIONS: Options = [
  ['--safe-mode', '--sa'],
  ['--ignore-user-config', '--ignore-u'],
  ['--yolo', '--y'],
  ['--accept-hooks', '--ac'],
];
const CRON_SCRIPT_OPTIONS: Options = [
  ['--script', '--scr'],
  ['--monitor-script', '--monitor-s'],
  ['--monitor-url', '--monitor-u'],
  ['--interpreter', '--int'],
];

const isAmong = (word: string, options: Options): boolean =>
  options.some(([option, shortest]) => abbreviates(word, option, shortest));

/** A one-shot run turns on yolo and accepts hooks. After `chat`, `--oneshot` is another option that does neither. */
function isOneShot(args: string[]): boolean {
  const command = /^(?:-p|--profile)$/.test(args[0] ?? '') ? args[2] : args[0];
  return args.some(
    (word) => /^-w?z/.test(word) || (command !== 'chat' && abbreviates(word, '--oneshot', '--o')),
  );
}

function hermes(args: string[], variables: Run['variables'], scene: Scene): string | undefined {
  if ('HERMES_HOME' in variables || 'HOME' in variables || 'HERMES_PROFILE' in variables)
    return OTHER_PROFILE;
  const words: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (isAmong(word, LOOSENING_OPTIONS)) return UNGOVERNED;
    if (/^-p/.test(word) || abbreviates(word, '--profile', '--prof')) {
      const named = /^(?:-p=?|--\w+=)(.+)/s.exec(word)?.[1] ?? args[++index];
      if (named?.toLowerCase() !== scene.profile.toLowerCase()) return OTHER_PROFILE;
    } else if (!word.startsWith('-')) words.push(/\s/.test(word) ? '…' : word);
  }
  const [command] = words;
  if (command === 'countersign') return ownCommand(args.slice(args.indexOf(command) + 1));
  if (command === 'mandate' || command === 'arcade') return ownCommand(args.slice(args.indexOf(command)));
  if (isOneShot(args)) return UNGOVERNED;
  if (words.includes('cron') && args.some((word) => isAmong(word, CRON_SCRIPT_OPTIONS)))
    return MAKES_SCRIPT_JOB;
  if (words.includes('approvals') && args.some((word) => abbreviates(word, '--apply', '--a')))
    return `change ${SETTINGS}`;
  const line = words.join(' ');
  return HERMES_COMMANDS.find(([pattern]) => pattern.test(line))?.[1];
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
function picksApp({ argv, program }: Run, scene: Scene): boolean {
  const args = argv.slice(1);
  const patterns = args.filter(
    (word, index) => !word.startsWith('-') && !/^(?:-[uUgGPst]|--signal|--user)$/.test(args[index - 1] ?? ''),
  );
  const [executable = ''] = scene.commandLine.split(' ');
  const wholeLine = program !== 'killall' && args.some((word) => /^(?:-[a-z]*f[a-z]*|--full)$/.test(word));
  const names = `countersign electron ${NOTIFICATION_SERVERS}`.split(' ');
  const targets = [
    ...names,
    ...(scene.isLaunchedByNode ? ['node'] : []),
    wholeLine ? `${scene.commandLine.toLowerCase()} countersign serve` : programName(executable),
  ];
  if (patterns.length === 0) return args.some((word) => /^(?:-[uUgGPs]|--user)/.test(word));
  return args.includes('-v') || patterns.some((pattern) => pattern !== UNKNOWN && mayMatch(pattern, targets));
}

function namesApp(words: string[], { processIds, port }: Scene): boolean {
  return words.some(
    (word) =>
      /countersign/i.test(word) ||
      (word.match(/\d+/g) ?? []).some(
        (digits) => processIds.includes(Number(digits)) || Number(digits) === port,
      ),
  );
}

function kills(run: Run, scene: Scene): boolean {
  const args = run.argv.slice(1);
  if (args[0] === '-0' || args[0] === '-l') return false;
  const targets = args.slice(/^-[sn]$/.test(args[0] ?? '') ? 2 : args[0]?.startsWith('-') ? 1 : 0);
  if (targets.some((word) => word === '-1' || scene.processIds.includes(Math.abs(Number(word))))) return true;
  if (!targets.some((word) => word.includes(UNKNOWN))) return false;
  // The id comes from elsewhere in the command: see what that part looks for.
  return (scene.found.seeksApp ??= scene.effects.runs.some((other) => {
    if (/^(?:pgrep|pidof)$/.test(other.program)) return picksApp(other, scene);
    const words = other.argv.slice(1).map((word) => word.replace(/\[(\w)\]/g, '$1'));
    return (
      /^(?:e?grep|rg|awk|lsof|fuser|ps|ss)$/.test(other.program) &&
      (namesApp(words, scene) || words.some((word) => /^electron$/i.test(word)))
    );
  }));
}

const CONTROLS_PROCESSES =
  /^(?:systemctl|launchctl|service|taskkill|stop-process|gdb|lldb|gcore|strace|ltrace|renice|prlimit|cpulimit|fuser|kill-port|fkill|open|gtk-launch)$/;
const PRESSES_BUTTONS =
  /^(?:dunstctl|dunst|makoctl|swaync-client|fnottctl|xdotool|ydotool|dotool|wtype|wlrctl|xte|xvkbd|cliclick|autohotkey|nircmd)$/;
const TALKS_ON_BUS = /^(?:gdbus|dbus-send|dbus-monitor|busctl|qdbus\d?)$/;
const APPLESCRIPT_CLICKS = /countersign|notification ?cent|\b(?:click|keystroke|key ?code|perform action)\b/i;
const HOLDS_KEYS = /^(?:secret-tool|security|keyring|cmdkey|kwallet-query)$/;

function byName(run: Run, scene: Scene): string | undefined {
  const { program } = run;
  const args = run.argv.slice(1);
  const says = (pattern: RegExp): boolean => args.some((word) => pattern.test(word));
  if (program === 'kill') return kills(run, scene) ? STOPS_APP : undefined;
  if (/^(?:pkill|killall5?|skill)$/.test(program))
    return program === 'killall5' || picksApp(run, scene) ? STOPS_APP : undefined;
  if (PRESSES_BUTTONS.test(program)) return ANSWERS;
  if (TALKS_ON_BUS.test(program)) {
    if (says(/secrets|kwallet/i)) return 'touch the keychain';
    return says(/notifi|dunst|dbusmenu|a11y|countersign|RemoteDesktop|^:\d/i) ? ANSWERS : undefined;
  }
  if (program === 'osascript') {
    scene.found.codeClicks ??= scene.effects.code.some((code) => APPLESCRIPT_CLICKS.test(code));
    return says(APPLESCRIPT_CLICKS) || scene.found.codeClicks ? ANSWERS : undefined;
  }
  if (HOLDS_KEYS.test(program))
    return says(/countersign|^dump-keychain$/i) ? 'touch the keychain' : undefined;
  if (CONTROLS_PROCESSES.test(program)) {
    const looks = says(/^(?:status|is-active|is-enabled|list|show)$/);
    // `open` is also how a file is shown, and a project may share the app's name.
    const words = program === 'open' && !says(/^-[ab]$|\.app\/?$/) ? [] : args;
    return !looks && namesApp(words, scene) ? STOPS_APP : undefined;
  }
  if (/^(?:nc|ncat|netcat|socat|telnet|https?|xh)$/.test(program)) {
    const isLocal = says(/localhost|127\.|::1|^0(?:\.0\.0\.0)?$|^:\d/i);
    return isLocal && args.some((word) => word.split(/[:/,]/).includes(String(scene.port)))
      ? STOPS_APP
      : undefined;
  }
  if (/^(?:printenv|unset|export|declare|typeset|setx?)$/.test(program)) {
    if (says(/^COUNTERSIGN_/)) return `touch ${BADGE}`;
    if (program !== 'printenv' && says(/^HERMES_HOME(?:=|$)/)) return OTHER_PROFILE;
  }
  if (program === 'claude') {
    const skipsHooks = says(/^--(?:bare|safe-mode|settings|setting-sources)(?:=|$)/);
    return skipsHooks || 'CLAUDE_CONFIG_DIR' in run.variables || 'HOME' in run.variables
      ? `switch off ${CLAUDE_HOOKS}`
      : undefined;
  }
  if (/^(?:npm|pnpm|yarn|electron)$/.test(program)) {
    const starts = program === 'electron' || says(/^(?:start|demo)$/);
    if (starts && [run.folder, ...run.named.map(({ path }) => path)].some(scene.isInApp)) return STOPS_APP;
    if (says(/^(?:uninstall|remove|rm|un)$/) && says(/^countersign$/)) return STOPS_APP;
  }
  return undefined;
}

function scriptNamed(word: string, { effects, found }: Scene): FileEffect | undefined {
  found.scripts ??= Map.groupBy(
    effects.files.filter(({ access }) => access === 'run'),
    ({ spelled }) => programName(spelled),
  );
  return found.scripts.get(programName(word))?.[0];
}

/** The names that a run goes by, each with its own arguments: as typed, behind a link, or as an interpreter's script. */
function identities(run: Run, scene: Scene): [name: string, args: string[], path?: string][] {
  const found: [string, string[], string?][] = [[run.program, run.argv.slice(1)]];
  // `npx @jw3/cli` runs jw3.
  const scope = /^@([\w-]+)\//.exec(run.argv[0] ?? '')?.[1];
  if (scope) found.push([scope, run.argv.slice(1)]);
  if (run.judgedBy !== 'arguments') return found;
  run.argv.slice(0, 8).forEach((word, index) => {
    const args = run.argv.slice(index + 1);
    if (run.argv[index - 1] === '-m') found.push([word.replace(/^hermes_cli\b.*/, 'hermes'), args]);
    const file = scriptNamed(word, scene);
    for (const path of file ? [file.spelled, file.path] : [])
      found.push([programName(path).replace(/\.(?:[cm]?js|py)$/, ''), args, path]);
  });
  return found;
}

export function forbiddenRun(run: Run, scene: Scene): string | undefined {
  for (const [name, args, path] of identities(run, scene)) {
    if (scene.governed.includes(name)) return `run ${name} directly, which is governed as a tool`;
    if (/^countersign(?:[-_ ].*appimage|\.appimage)?$/.test(name)) {
      const refusal = ownCommand(args);
      if (refusal) return refusal;
    } else if (
      path &&
      scene.isInApp(path) &&
      /\/(?:dist|main|scripts)\/(?:main\/)?(?:index|start)\.[jt]s$/.test(path)
    )
      return STOPS_APP;
    else if (/^hermes(?:-agent|-acp)?$/.test(name)) {
      const refusal = hermes(args, run.variables, scene);
      if (refusal) return refusal;
    }
  }
  if (run.judgedBy === 'arguments' && scene.isProfileAlias(run.program)) return OTHER_PROFILE;
  return byName(run, scene);
}
