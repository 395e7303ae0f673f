// Says whether a profile is governed, and what in it Countersign does not cover.
import { messageOf } from '../../../engine/errors.ts';
import type { Json } from '../../../engine/json.ts';
import type { HermesProcess, ProfileCoverage } from '../../protocol/hermes.ts';
import { filesIn } from '../../system/paths.ts';
import { DISABLED, ENABLED, listAt, readSettings, setting, YES, type ProfileSettings } from './config.ts';
import { findGaps } from './gaps.ts';
import type { HermesProfile } from './home.ts';
import { isInstalled, readBadgeFile } from './install.ts';
import { PLUGIN_NAME, pluginState } from './plugin-files.ts';
import { readProfileFile } from './profile-files.ts';

interface ThisApp {
  dataFolder: string;
  /** The profile that a badge is good for. */
  holderOf(badge: string): string | undefined;
}

interface ThisHermes {
  release?: '0.19' | 'later';
  processes?: HermesProcess[];
}

type StateOfFiles = Pick<ProfileCoverage, 'state' | 'cause'> & { installHelps?: false };

function whyNotLoaded(profile: HermesProfile, config: Json): string | undefined {
  if (!listAt(config, ENABLED).includes(PLUGIN_NAME)) return 'the plugin is not in plugins.enabled';
  if (listAt(config, DISABLED).includes(PLUGIN_NAME)) return 'the plugin is in plugins.disabled';
  return readProfileFile(profile, `plugins/${PLUGIN_NAME}/plugin.yaml`) ? undefined : 'the plugin is damaged';
}

function stateOfFiles(profile: HermesProfile, settings: ProfileSettings, app: ThisApp): StateOfFiles {
  const { config, variables } = settings;
  const plugin = pluginState(profile);
  const notLoaded = plugin === 'missing' ? 'the plugin is not installed' : whyNotLoaded(profile, config);
  if (notLoaded) return { state: 'ungoverned', cause: notLoaded };
  if (YES.includes(variables.get('HERMES_SAFE_MODE') ?? '')) {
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

function describeStale({ pid, gatewayOf, plugin }: HermesProcess, profile: HermesProfile): string {
  const gateway = gatewayOf === profile.name ? 'its gateway' : `the gateway of ${gatewayOf}`;
  const who = `${gatewayOf ? gateway : 'an open Hermes'} (process ${pid})`;
  return plugin === 'earlier'
    ? `${who} still runs an earlier copy of the plugin`
    : `${who} has not said that it loaded the plugin`;
}

/** A profile's files show only what the next Hermes to start will do. This adds what the running ones are doing. */
function withProcesses(ofFiles: StateOfFiles, profile: HermesProfile, processes: HermesProcess[]) {
  const { state, cause, installHelps = state !== 'governed' } = ofFiles;
  const stale = processes.filter(({ plugin }) => plugin !== 'current');
  if (stale.length === 0 || state === 'ungoverned')
    return { state, cause, installHelps, restartHelps: false };
  const causes = [cause ?? [], stale.map((each) => describeStale(each, profile))].flat().join(', and ');
  const mayRunUnseen = stale.some(({ plugin }) => plugin === 'unreported');
  return {
    // A bad badge blocks only a Hermes that has loaded the plugin.
    state: state === 'governed' || (state === 'blocked' && mayRunUnseen) ? 'needs_restart' : state,
    cause: mayRunUnseen ? `${causes}, so calls may run unseen` : causes,
    installHelps,
    restartHelps: state === 'governed' && stale.some(({ gatewayOf }) => gatewayOf),
  } as const;
}

export function coverageOf(
  profile: HermesProfile,
  app: ThisApp,
  { release, processes = [] }: ThisHermes = {},
): ProfileCoverage {
  try {
    const settings = readSettings(profile);
    return {
      ...profile,
      ...withProcesses(stateOfFiles(profile, settings, app), profile, processes),
      processes,
      installed: isInstalled(profile),
      gaps: [...findGaps(profile, settings, release === 'later')],
    };
  } catch (error) {
    // Hermes falls back to its defaults on a config that it cannot read, and those enable no plugin.
    const cause = messageOf(error).replace(/\.$/, '');
    const nothingHelps = { installHelps: false, restartHelps: false };
    return { ...profile, state: 'ungoverned', cause, ...nothingHelps, processes, installed: false, gaps: [] };
  }
}

const STATE_SENTENCES: Record<Exclude<ProfileCoverage['state'], 'governed'>, string> = {
  needs_restart: 'Needs a restart',
  ungoverned: 'Not governed',
  blocked: 'Every call is blocked',
  elsewhere: 'Not governed by this app',
  outdated: 'Needs an update',
};

export function stateSentence({ state, cause, restartHelps }: ProfileCoverage): string | undefined {
  if (state === 'governed') return undefined;
  const remedy = restartHelps ? '. Restart the gateway in Setup, or with `countersign hermes restart`' : '';
  return `${STATE_SENTENCES[state]}, because ${cause}${remedy}`;
}

/** One line for each different sentence, with the profiles that it is true of. */
export function gapLines(
  profiles: ProfileCoverage[],
  sentencesOf: (profile: ProfileCoverage) => (string | undefined)[],
): string[] {
  const pairs = profiles.flatMap((profile) =>
    sentencesOf(profile).flatMap((sentence) => (sentence ? { sentence, name: profile.name } : [])),
  );
  return [...Map.groupBy(pairs, ({ sentence }) => sentence)].map(
    ([sentence, group]) => `${group.map(({ name }) => name).join(', ')}: ${sentence}.`,
  );
}
