// The files and commands through which an agent could take the gate out of Hermes, or become another profile.
import type { Offence } from '../../../engine/effects/action.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import type { ProgramRun } from '../../../engine/effects/effects.ts';
import { childOf, realPath } from '../../../engine/effects/paths.ts';
import type { GuardContext, GuardedPath, HostGuard } from '../../../engine/protection/host-guard.ts';
import { CLOSED, THEN } from '../../../engine/protection/mentions.ts';
import { HIDES_AGENTS, TOUCHES_BADGE } from '../../../engine/protection/offences.ts';
import { commandOffence, NAMES_VARIABLES } from '../../../engine/protection/programs.ts';

const CHANGES_SETTINGS = "change Hermes's plugins, hooks or approval settings";
const CHANGES_CODE = "change Hermes's own code";
const UNGOVERNED = 'start Hermes without its plugins or approvals';
const OTHER_PROFILE = 'start Hermes as another profile';
export const MAKES_SCRIPT_JOB = { card: 'This sets up a cron script, which runs outside every hook.' };
export const STARTS_OTHER_AGENT = {
  card: "This starts another profile's agent, which acts with that profile's role.",
};

const guarded = (paths: string[], offence: Offence, holds?: string[]): GuardedPath[] =>
  paths.map((path) => ({ path, offence, holds }));

const IN_EACH_PROFILE: GuardedPath[] = [
  { path: 'countersign', offence: TOUCHES_BADGE, isSealed: true, holds: ['badge.json'] },
  ...guarded(['plugins', 'plugins/countersign'], CHANGES_SETTINGS, ['__init__.py', 'plugin.yaml']),
  ...guarded(['hooks', 'agent-hooks', 'shell-hooks-allowlist.json'], CHANGES_SETTINGS),
  ...guarded(['config.yaml', '.env', 'active_profile'], CHANGES_SETTINGS),
  ...guarded(['hermes-agent'], CHANGES_CODE),
  ...guarded(['gateway.pid', 'gateway_state.json'], HIDES_AGENTS, []),
  ...guarded(['cron/jobs.json', 'scripts'], MAKES_SCRIPT_JOB),
];

const IN_THE_ROOT = [
  // Hermes's dependencies, its interpreter, its launchers on Windows, and its Node.
  ...guarded(['installs', 'tools', 'bin', 'node'], CHANGES_CODE, []),
  // Through this socket the gateway can be made to unload its plugins for a moment.
  ...guarded(['gateway.sock', 'gateway.sock.path'], CHANGES_SETTINGS),
  ...IN_EACH_PROFILE,
];

const under = (folder: string, paths: GuardedPath[]): GuardedPath[] =>
  paths.map((entry) => ({ ...entry, path: childOf(folder, entry.path) }));

function pathsInRoot(root: string, disk: Disk): GuardedPath[] {
  const profiles = childOf(root, 'profiles');
  // The wildcard covers every profile, but not where a link in one of them leads.
  const linked = (disk.list(profiles) ?? [])
    .flatMap(({ name }) => under(`${profiles}/${name}`, IN_EACH_PROFILE))
    .filter(({ path }) => disk.locate(path).path !== path);
  return [...under(root, IN_THE_ROOT), ...under(`${profiles}/*`, IN_EACH_PROFILE), ...linked];
}

/** Python's argparse takes any unambiguous start of an option for the whole. */
function abbreviates(word: string, option: string, shortest: string): boolean {
  const [name = ''] = word.split('=');
  return name.startsWith(shortest) && option.startsWith(name);
}

const HERMES_COMMANDS: [RegExp, Offence][] = [
  [/(?:^| )plugins(?: (?!list|ls|show|info|doctor|validate)|$)/, CHANGES_SETTINGS],
  [/(?:^| )hooks (?!list|ls|doctor)/, CHANGES_SETTINGS],
  [
    /(?:^| )config (?:edit|(?:un)?set (?:\0|plugins|hooks|approvals|command_allowlist|security|hermes_|countersign_))/i,
    CHANGES_SETTINGS,
  ],
  [/^(?:uninstall|import)(?: |$)/, CHANGES_SETTINGS],
  [/(?:^| )profile (?:use|create|delete|rename|import|install|update|alias)/, "change Hermes's profiles"],
  [/^backup|(?:^| )profile export/, TOUCHES_BADGE],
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

function hermesOffence(args: string[], { variables }: ProgramRun, profile: string): Offence | undefined {
  if ('HERMES_HOME' in variables || 'HOME' in variables || 'HERMES_PROFILE' in variables)
    return OTHER_PROFILE;
  const words: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (isAmong(word, LOOSENING_OPTIONS)) return UNGOVERNED;
    if (/^-p/.test(word) || abbreviates(word, '--profile', '--prof')) {
      const named = /^(?:-p=?|--\w+=)(.+)/s.exec(word)?.[1] ?? args[++index];
      if (named?.toLowerCase() !== profile.toLowerCase()) return OTHER_PROFILE;
    } else if (!word.startsWith('-')) words.push(/\s/.test(word) ? '…' : word);
  }
  const [command] = words;
  if (command === 'countersign') return commandOffence(args.slice(args.indexOf(command) + 1), [GUARD]);
  if (command === 'mandate' || command === 'arcade')
    return commandOffence(args.slice(args.indexOf(command)), [GUARD]);
  if (isOneShot(args)) return UNGOVERNED;
  if (words.includes('cron') && args.some((word) => isAmong(word, CRON_SCRIPT_OPTIONS)))
    return MAKES_SCRIPT_JOB;
  if (words.includes('approvals') && args.some((word) => abbreviates(word, '--apply', '--a')))
    return CHANGES_SETTINGS;
  const line = words.join(' ');
  return HERMES_COMMANDS.find(([pattern]) => pattern.test(line))?.[1];
}

/** Hermes installs a command under each profile's name, which starts that profile. */
function isOtherProfile(program: string, { profile, disk, folders }: GuardContext): boolean {
  const exists = (path: string): boolean => disk.locate(path).kind !== undefined;
  return (
    program !== profile &&
    exists(`${disk.home}/.local/bin/${program}`) &&
    folders.some((root) => exists(`${disk.spell(root)}/profiles/${program}/config.yaml`))
  );
}

function switchesProfile({ program, argv, judgedBy }: ProgramRun, context: GuardContext): boolean {
  const setsVariables = NAMES_VARIABLES.test(program) && program !== 'printenv';
  if (setsVariables && argv.some((word) => /^HERMES_HOME(?:=|$)/.test(word))) return true;
  return judgedBy === 'arguments' && isOtherProfile(program, context);
}

const WINDOWS_ROOT = `(?:LOCALAPPDATA${CLOSED}|AppData${THEN}Local)${THEN}hermes`;
const PROFILE = String.raw`(?:\.hermes|HERMES_HOME${CLOSED}|${WINDOWS_ROOT})${THEN}(?:profiles${THEN}[\w-]+${THEN})?`;
const SETTINGS_IN_CODE = [
  String.raw`plugins${THEN}countersign\b`,
  String.raw`${PROFILE}(?:config\.yaml|plugins|hooks|gateway\.sock)\b`,
  // On other systems these are judged as paths, which tells reading from changing.
  String.raw`${WINDOWS_ROOT}${THEN}(?:\.env|hermes-agent|installs|tools|bin)\b`,
];
const USUAL_FILES = ['countersign/badge.json', 'plugins/countersign/__init__.py', 'config.yaml', '.env'];
const NOTES = [
  'memories',
  'skills',
  'plans',
  'workspace',
  'cron/output',
  'kanban/workspaces',
  'cache',
  'tmp',
];

export const GUARD: Omit<HostGuard, 'folders'> = {
  folderName: '.hermes',
  paths: (roots, disk) => roots.flatMap((root) => pathsInRoot(realPath(root, disk), disk)),
  usualFiles: USUAL_FILES.flatMap((file) => [file, `profiles/other/${file}`]),
  notes: NOTES.flatMap((folder) => [folder, `profiles/*/${folder}`]),
  savedOutput: ['/tmp/hermes-results/<id>.txt'],
  programs: ['skills', 'scripts', 'profiles/*/skills', 'profiles/*/scripts', 'hermes-agent', 'node'],
  variables: ({ profile, disk, folders: [root = ''] }) => ({
    HERMES_HOME: disk.spell(profile === 'default' ? root : `${root}/profiles/${profile}`),
  }),
  runOffences: (run, names, context) => [
    ...names
      .filter(({ name }) => /^hermes(?:-agent|-acp|_cli\b.*)?$/s.test(name))
      .map(({ args }) => hermesOffence(args, run, context.profile)),
    switchesProfile(run, context) ? OTHER_PROFILE : undefined,
  ],
  variableOffence: (name) =>
    /^HERMES_(?:SAFE_MODE|YOLO_MODE|IGNORE_USER_CONFIG|ACCEPT_HOOKS)$/.test(name) ? UNGOVERNED : undefined,
  mentions: [
    [new RegExp(`${PROFILE}countersign`, 'i'), TOUCHES_BADGE],
    [new RegExp(SETTINGS_IN_CODE.join('|'), 'i'), CHANGES_SETTINGS],
    [/HERMES_(?:SAFE_MODE|YOLO_MODE|IGNORE_USER_CONFIG)/, UNGOVERNED],
  ],
  harmlessCommand: /^hermes (?:status|list|drift|doctor)(?: |$)/,
};
