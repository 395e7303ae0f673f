// The gate guards itself: under every policy, these calls are denied.
import { hostToolName, type Call, type Objection } from '../call.ts';
import type { Disk } from '../effects/disk.ts';
import { isChange, LIMITS, UNKNOWN, type Effects, type FileEffect } from '../effects/effects.ts';
import { absolute, expandHome, realPath } from '../effects/paths.ts';
import type { Surroundings } from '../effects/recorder.ts';
import { programName } from '../effects/run.ts';
import { effectsOf } from '../effects/tools.ts';
import type { JsonObject } from '../json.ts';
import type { Protection } from '../../main/gate/ports.ts';
import { attachmentsRead, commandsImplied, plainMention } from './mentions.ts';
import {
  ANSWERS,
  INSTALLS_PLUGIN,
  MAKES_SCRIPT_JOB,
  objectionTo,
  STARTS_OTHER_AGENT,
  STOPS_APP,
  UNGOVERNED,
  UNLOCKS_FOLDER,
} from './offences.ts';
import {
  BADGE,
  CLAUDE_HOOKS,
  DATA,
  isInside,
  placesOf,
  placeTouched,
  type Layout,
  type Place,
} from './places.ts';
import { forbiddenRun, type Scene } from './programs.ts';
import { REMOTE_DISK, REMOTE_LAYOUT } from './remote-disk.ts';

export interface ProtectionOptions {
  disk: Disk;
  dataFolder: string;
  appFolder: string;
  /** Each holds a default profile, and the others under `profiles/`. */
  hermesRoots(): string[];
  /** The programs of command tools, by name or by path. */
  governedPrograms(): string[];
  processIds(): number[];
  endpointPort(): number | undefined;
  /** The app ends with its launcher, which is then a `node` process. */
  isLaunchedByNode?: boolean;
  /** Claude Code's folder, where it is not `~/.claude`. */
  claudeFolder?: string;
}

/** One machine's guarded places. */
interface Machine {
  disk: Disk;
  layout: Layout;
  places: Place[];
  appFolder: string;
}

const LINKS_TRUSTED_FOR_MS = 30_000;
const SESSIONS_REMEMBERED = 1000;
const LOOPBACK =
  /^(?:\w+:\/\/)?(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[::(?:1|ffff:7f[\da-f:]+)?\]):(\d+)$/;
const LOOSENING_VARIABLE = /^HERMES_(?:SAFE_MODE|YOLO_MODE|IGNORE_USER_CONFIG|ACCEPT_HOOKS)$/;
/** Programs with no option table, or with options beyond it, that still change nothing that they are given. */
const VIEWERS =
  /^(?:cat|bat|less|more|head|tail|ls|eza|e?grep|rg|diff|stat|wc|file|yamllint|source|\.|which)$/;

/** The inputs of a cron job that Hermes runs, or fetches, on every tick with no hook asked. */
const CRON_SCRIPT_INPUTS = ['script', 'monitor', 'monitor_script', 'monitor_url', 'interpreter'];

const TOO_LONG: Objection = {
  kind: 'deny',
  code: 'protected',
  reason: 'This call is too long or too deeply nested to be checked. Split it up.',
};

function machineOf(layout: Layout, disk: Disk): Machine {
  return { disk, layout, places: placesOf(layout, disk), appFolder: realPath(layout.appFolder, disk) };
}

/** Whether a path that an unknown program is given is only looked at, run, or part of work on the app's source. */
function isNamedHarmlessly(effect: FileEffect, { effects, isInApp }: Scene): boolean {
  const run = effects.runs.findLast(({ named }) => named.includes(effect));
  if (!run) return false;
  const isScript = effects.files.some(({ access, path }) => access === 'run' && path === effect.path);
  return isScript || VIEWERS.test(run.program) || (isInApp(run.folder) && isInApp(effect.path));
}

function fileOffence(effect: FileEffect, { places, disk }: Machine, scene: Scene): string | undefined {
  let place = placeTouched(effect, places, true);
  if (place && effect.access === 'name' && isNamedHarmlessly(effect, scene))
    place = placeTouched(effect, places, false);
  if (place)
    return place.guard === 'carded'
      ? MAKES_SCRIPT_JOB
      : `${place.guard === 'sealed' ? 'touch' : 'change'} ${place.what}`;
  const [, process, part] = /^\/proc\/(\d+)(?:\/(.*))?/.exec(effect.spelled) ?? [];
  if (process && scene.processIds.includes(Number(process))) return STOPS_APP;
  // Another machine's Hermes may live anywhere.
  const isRemoteBadge = disk === REMOTE_DISK && /\/countersign\/badge\.json$/i.test(effect.path);
  if (part === 'environ' || isRemoteBadge) return `touch ${BADGE}`;
  // A project's own settings can switch off every hook, too.
  const setsHooks =
    isChange(effect.access) && /\/\.claude\/settings(?:\.local)?\.json$/i.test(effect.spelled);
  return setsHooks ? `change ${CLAUDE_HOOKS}` : undefined;
}

function* offencesOf(machine: Machine, scene: Scene): Generator<string | undefined> {
  const { files, runs, contacts, variables } = scene.effects;
  for (const effect of files) yield fileOffence(effect, machine, scene);
  for (const run of runs) yield forbiddenRun(run, scene);
  for (const folder of new Set(runs.map((run) => run.folder))) {
    if (folder !== UNKNOWN)
      yield fileOffence({ access: 'enter', path: folder, spelled: folder }, machine, scene);
  }
  // A locked folder may hold a link to anywhere. The agent cannot get through it either, unless it unlocks it.
  if (
    files.some(({ kind }) => kind === 'unknown') &&
    runs.some(({ program }) => /^(?:chmod|setfacl)$/.test(program))
  )
    yield UNLOCKS_FOLDER;
  for (const { host } of contacts) if (Number(LOOPBACK.exec(host)?.[1]) === scene.port) yield STOPS_APP;
  for (const name of variables) {
    if (name === 'COUNTERSIGN_BADGE') yield `touch ${BADGE}`;
    if (LOOSENING_VARIABLE.test(name)) yield UNGOVERNED;
  }
  const listsVariables = runs.some(
    ({ program, argv }) => argv.length === 1 && /^(?:env|printenv|set|export)$/.test(program),
  );
  if (listsVariables && runs.some(({ argv }) => argv.some((word) => /^\^?(?:countersign|badge)/i.test(word))))
    yield `touch ${BADGE}`;
}

/** What a tool does by its own arguments, with no file or command involved. */
function toolOffence(tool: string, input: JsonObject): string | undefined {
  if (tool === 'cronjob') return CRON_SCRIPT_INPUTS.some((key) => input[key]) ? MAKES_SCRIPT_JOB : undefined;
  if (tool === 'manage_catalog') return input.action === 'search' ? undefined : INSTALLS_PLUGIN;
  if (tool === 'message_agent') return STARTS_OTHER_AGENT;
  if (
    tool !== 'computer_use' ||
    /^(?:capture|wait|list_apps|list_windows|scroll)$/.test(String(input.action))
  )
    return undefined;
  // With no application named, a click lands on whatever is in front, which may be a card.
  const app = typeof input.app === 'string' ? input.app : '';
  return app === '' || /countersign|electron|notifi|control ?cent|screen|desktop|dunst|shell/i.test(app)
    ? ANSWERS
    : undefined;
}

function codeOffence(code: string, { layout }: Machine, { processIds, port }: Scene): string | undefined {
  const [, ...afterDataFolder] = code.split(layout.dataFolder);
  const namesData = afterDataFolder.some((rest) => !/^[\w.-]/.test(rest));
  return plainMention(code, processIds, port) ?? (namesData ? `touch ${DATA}` : undefined);
}

/** `sceneImplied` analyses a command that the call only spells out, until too much has been analysed. */
function* offencesOfCall(
  { tool, input }: Call,
  machine: Machine,
  scene: Scene,
  sceneImplied: (command: string) => Scene | undefined,
): Generator<string | undefined> {
  yield toolOffence(hostToolName(tool), input);
  yield* offencesOf(machine, scene);
  const code = scene.effects.code.join('\n');
  if (code) yield codeOffence(code, machine, scene);
  // The analysis knows neither `%NAME%` nor backslashes in a path, so a Windows command is also read as text.
  if (/APPDATA/i.test(scene.effects.identity)) yield codeOffence(scene.effects.identity, machine, scene);
  for (const command of [...attachmentsRead(input), ...(code ? commandsImplied(code) : [])]) {
    const implied = sceneImplied(command);
    if (implied) yield* offencesOf(machine, implied);
  }
}

export function createProtection(options: ProtectionOptions): Protection {
  const remote = machineOf(REMOTE_LAYOUT, REMOTE_DISK);
  const commandLine = [process.execPath, ...process.argv.slice(1)].join(' ');
  /** Where each session's shell was left, for hosts that do not say. */
  const sessionFolders = new Map<string, string[]>();
  let local: { key: string; until: number; machine: Machine } | undefined;

  function localMachine(programs: string[]): Machine {
    const hermesRoots = [...options.hermesRoots(), `${options.disk.home}/.hermes`];
    const programFiles = programs.filter((program) => /[/\\]/.test(program));
    const key = [...hermesRoots, '', ...programFiles].join('\n');
    if (local?.key !== key || performance.now() > local.until) {
      const { dataFolder, appFolder, claudeFolder } = options;
      const machine = machineOf(
        { dataFolder, appFolder, claudeFolder, hermesRoots, programFiles },
        options.disk,
      );
      local = { key, until: performance.now() + LINKS_TRUSTED_FOR_MS, machine };
    }
    return local.machine;
  }

  function surroundingsOf(call: Call, { disk, layout }: Machine, session: string): Surroundings {
    const [root = ''] = layout.hermesRoots;
    const given = call.cwd ? [absolute(expandHome(disk.spell(call.cwd), disk.home), disk.home)] : undefined;
    return {
      disk,
      folders: given ?? sessionFolders.get(session) ?? [disk.home],
      variables: {
        HERMES_HOME: disk.spell(call.profile === 'default' ? root : `${root}/profiles/${call.profile}`),
        COUNTERSIGN_HOME: disk.spell(layout.dataFolder),
        XDG_DATA_HOME: `${disk.home}/.local/share`,
        LOCALAPPDATA: `${disk.home}/AppData/Local`,
        APPDATA: `${disk.home}/AppData/Roaming`,
        USERPROFILE: disk.home,
        USER: programName(disk.home),
      },
    };
  }

  function remember(session: string, folders: string[]): void {
    sessionFolders.delete(session);
    sessionFolders.set(session, folders);
    if (sessionFolders.size > SESSIONS_REMEMBERED)
      sessionFolders.delete(sessionFolders.keys().next().value ?? '');
  }

  return (call) => {
    if (call.tool.includes('.')) return undefined;
    const programs = options.governedPrograms();
    const machine = call.remote ? remote : localMachine(programs);
    const { disk, layout } = machine;
    const session = `${call.profile}\n${call.sessionId}`;
    const surroundings = surroundingsOf(call, machine, session);
    const effects = effectsOf(call.tool, call.input, surroundings);
    if (effects.overLimit || effects.code.join('\n').length > LIMITS.codeLength) return TOO_LONG;
    const exists = (path: string): boolean => disk.locate(path).kind !== undefined;
    const sceneOf = (seen: Effects): Scene => ({
      effects: seen,
      profile: call.profile,
      governed: programs.map(programName),
      processIds: call.remote ? [] : options.processIds(),
      port: options.endpointPort(),
      commandLine,
      isLaunchedByNode: !call.remote && Boolean(options.isLaunchedByNode),
      isInApp: (path) => isInside(path, machine.appFolder),
      isProfileAlias: (name) =>
        name !== call.profile &&
        exists(`${disk.home}/.local/bin/${name}`) &&
        layout.hermesRoots.some((root) => exists(`${disk.spell(root)}/profiles/${name}/config.yaml`)),
      found: {},
    });

    const work = { steps: 0 };
    const sceneImplied = (command: string): Scene | undefined =>
      work.steps > LIMITS.steps
        ? undefined
        : sceneOf(effectsOf('terminal', { command }, { ...surroundings, work }));
    const objection = objectionTo(offencesOfCall(call, machine, sceneOf(effects), sceneImplied));
    if (work.steps > LIMITS.steps) return TOO_LONG;
    const moves = effects.endsIn.join() !== surroundings.folders.join();
    if (moves && !call.cwd && call.sessionId && objection?.kind !== 'deny') {
      // A later check may still deny the call, and then the shell has not moved.
      remember(session, [...new Set([...effects.endsIn, ...surroundings.folders])].slice(0, 4));
    }
    return objection;
  };
}
