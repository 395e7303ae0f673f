// Says whether a profile is governed, and what in it Countersign does not cover.
import { messageOf } from '../../engine/errors.ts';
import type { Json } from '../../engine/json.ts';
import { filesIn } from '../service/places.ts';
import { readConfig } from './config.ts';
import { readCronJobs, type CronJob } from './cron.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile } from './profile-files.ts';
import { DISABLED, ENABLED, isInstalled, listAt, readBadgeFile } from './install.ts';
import { PLUGIN_NAME, pluginState } from './plugin-files.ts';
import { valueAt } from './yaml-edit.ts';

/**
 * - `ungoverned`: its calls run unseen, or under another profile's name.
 * - `blocked`: the plugin loads but cannot get an answer from this app, so no call runs.
 * - `elsewhere`: the plugin asks another Countersign.
 */
type ProfileState = 'governed' | 'outdated' | 'ungoverned' | 'blocked' | 'elsewhere';

export interface ProfileCoverage extends HermesProfile {
  state: ProfileState;
  /** Why it is not simply governed: a phrase. */
  cause?: string;
  /** Installing would make it governed. */
  installHelps: boolean;
  /** Some of the plugin is there, to be uninstalled. */
  installed: boolean;
  /** Sentences without their full stop. */
  gaps: string[];
}

interface ThisApp {
  dataFolder: string;
  /** The profile that a badge is good for. */
  holderOf(badge: string): string | undefined;
}

type Variables = Map<string, string>;
type Finding = Pick<ProfileCoverage, 'state' | 'cause'> & { installHelps?: false };

const YES = ['1', 'true', 'yes', 'on'];
const APPROVES = ['approve', 'off', 'allow', 'yes'];
const SKIPS_PROMPT = 'runs the commands that Hermes flags as dangerous without asking';

const RISKY_SETTINGS: [key: string, values: string[], consequence: string][] = [
  ['approvals.mode', ['off', 'false', 'no'], `every session ${SKIPS_PROMPT}`],
  ['approvals.cron_mode', APPROVES, `a cron job ${SKIPS_PROMPT}`],
  ['approvals.single_query_mode', APPROVES, `a single query ${SKIPS_PROMPT}`],
  ['approvals.unattended_mode', APPROVES, `a webhook or API session ${SKIPS_PROMPT}`],
  ['delegation.subagent_auto_approve', YES, `a subagent ${SKIPS_PROMPT}`],
  ['model.openai_runtime', ['codex_app_server'], "Codex runs its own tools, outside Hermes's hooks"],
];
const REPLACED_PLUGINS = ['arcade-for-hermes', 'mandate'];

const setting = (config: Json, key: string): string =>
  String(valueAt(config, key.split('.')) ?? '').toLowerCase();
const isOn = (variables: Variables, name: string): boolean =>
  YES.includes(variables.get(name)?.toLowerCase() ?? '');

function readVariables(profile: HermesProfile): Variables {
  const assignment = /^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]*)/gm;
  const found = (readProfileFile(profile, '.env') ?? '').matchAll(assignment);
  return new Map(found.map(([, name = '', value = '']) => [name, value]));
}

function whyNotLoaded(profile: HermesProfile, config: Json): string | undefined {
  if (!listAt(config, ENABLED).includes(PLUGIN_NAME)) return 'the plugin is not in plugins.enabled';
  if (listAt(config, DISABLED).includes(PLUGIN_NAME)) return 'the plugin is in plugins.disabled';
  return readProfileFile(profile, `plugins/${PLUGIN_NAME}/plugin.yaml`) ? undefined : 'the plugin is damaged';
}

function examine(profile: HermesProfile, config: Json, variables: Variables, app: ThisApp): Finding {
  const plugin = pluginState(profile);
  const notLoaded = plugin === 'missing' ? 'the plugin is not installed' : whyNotLoaded(profile, config);
  if (notLoaded) return { state: 'ungoverned', cause: notLoaded };
  if (isOn(variables, 'HERMES_SAFE_MODE')) {
    return { state: 'ungoverned', cause: 'HERMES_SAFE_MODE in .env skips every plugin', installHelps: false };
  }
  if (setting(config, 'plugins.isolation') === 'host') {
    return { state: 'ungoverned', cause: 'plugins.isolation must be in_process', installHelps: false };
  }

  const held = readBadgeFile(profile);
  if (!held) return { state: 'blocked', cause: 'it has no badge' };
  if ((held.profile ?? profile.name) !== profile.name) {
    return { state: 'blocked', cause: `it holds a copy of ${held.profile}'s badge` };
  }
  if (held.endpoint_file !== filesIn(app.dataFolder).endpoint) {
    return { state: 'elsewhere', cause: `it asks the Countersign at ${held.endpoint_file ?? held.url}` };
  }
  const holder = app.holderOf(held.badge);
  if (!holder) return { state: 'blocked', cause: 'its badge was revoked or replaced' };
  if (holder !== profile.name) return { state: 'ungoverned', cause: `it acts with the badge of ${holder}` };
  if (plugin === 'outdated') return { state: 'outdated', cause: "its plugin differs from this app's" };
  return { state: 'governed' };
}

/** A monitor's address is not shown, because it may hold a secret. */
function unhookedWork({ script, monitor }: CronJob): string[] {
  const work = script ? [`runs the script ${script}`] : [];
  if (!monitor) return work;
  return [
    ...work,
    'script' in monitor ? `runs the monitor script ${monitor.script}` : 'fetches a monitor URL',
  ];
}

function findGaps(profile: HermesProfile, config: Json, variables: Variables): string[] {
  const backend = setting(config, 'terminal.backend');
  const allowlisted = listAt(config, ['command_allowlist']).length;
  return [
    ...RISKY_SETTINGS.filter(([key, values]) => values.includes(setting(config, key))).map(
      ([key, , consequence]) => `${key} is ${setting(config, key)}, so ${consequence}`,
    ),
    ['', 'smart'].includes(setting(config, 'approvals.mode')) &&
      'approvals.mode is smart, so a model can approve the commands that Hermes flags as dangerous',
    isOn(variables, 'HERMES_YOLO_MODE') && `HERMES_YOLO_MODE is on in .env, so every session ${SKIPS_PROMPT}`,
    allowlisted > 0 && "command_allowlist lets some dangerous commands past Hermes's own prompt",
    variables.get('ARCADE_API_KEY') &&
      'ARCADE_API_KEY is still in .env, where an agent can read it and call Arcade past the gate',
    !['', 'local'].includes(backend) &&
      `terminal.backend is ${backend}, but Countersign judges paths on this computer's disk`,
    ...REPLACED_PLUGINS.filter((name) => listAt(config, ENABLED).includes(name)).map(
      (name) => `The ${name} plugin is still enabled, and decides calls by its own rules too`,
    ),
    ...readCronJobs(profile)
      .filter((job) => job.enabled)
      .flatMap((job) =>
        unhookedWork(job).map((work) => `The cron job "${job.name}" ${work}, outside every hook`),
      ),
  ].filter((gap): gap is string => Boolean(gap));
}

export function coverageOf(profile: HermesProfile, app: ThisApp): ProfileCoverage {
  try {
    const [config, variables] = [readConfig(profile), readVariables(profile)];
    const finding = examine(profile, config, variables, app);
    return {
      ...profile,
      installHelps: finding.state !== 'governed',
      ...finding,
      installed: isInstalled(profile),
      gaps: findGaps(profile, config, variables),
    };
  } catch (error) {
    // Hermes falls back to its defaults on a config that it cannot read, and those enable no plugin.
    const cause = messageOf(error).replace(/\.$/, '');
    return { ...profile, state: 'ungoverned', cause, installHelps: false, installed: false, gaps: [] };
  }
}

const STATE_SENTENCES: Record<Exclude<ProfileState, 'governed'>, string> = {
  ungoverned: 'Not governed',
  blocked: 'Every call is blocked',
  elsewhere: 'Not governed by this app',
  outdated: 'Needs an update',
};

export const stateSentence = ({ state, cause }: ProfileCoverage): string | undefined =>
  state === 'governed' ? undefined : `${STATE_SENTENCES[state]}, because ${cause}`;

/** One line for each different sentence, with the profiles that it is true of. */
export function gapLines(
  profiles: ProfileCoverage[],
  sentencesOf: (profile: ProfileCoverage) => (string | undefined)[],
): string[] {
  const pairs = profiles.flatMap((profile) =>
    sentencesOf(profile).flatMap((sentence) => (sentence ? [{ sentence, name: profile.name }] : [])),
  );
  return [...Map.groupBy(pairs, ({ sentence }) => sentence)].map(
    ([sentence, group]) => `${group.map(({ name }) => name).join(', ')}: ${sentence}.`,
  );
}
