// Ties Hermes's profiles to this app's badges.
import { Refusal } from '../../../engine/errors.ts';
import type { Core } from '../../gate/core.ts';
import type { ProfileCoverage } from '../../protocol/hermes.ts';
import { filesIn } from '../../system/paths.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { coverageOf } from './coverage.ts';
import { findProfile, hermesRoot, listProfiles, type HermesProfile } from './home.ts';
import {
  checkInstallable,
  installInProfile,
  readBadgeFile,
  refuseToRedirect,
  uninstallFromProfile,
} from './install.ts';
import { hermesRelease } from './program.ts';
import { findHermesProcesses } from './running.ts';

export const profilesOf = (core: Core): HermesProfile[] => listProfiles(hermesRoot(core.env));

export async function coverageOfAll(core: Core): Promise<ProfileCoverage[]> {
  const app = { dataFolder: core.home, holderOf: (badge: string) => core.badges.holderOf(badge)?.profile };
  const profiles = profilesOf(core);
  if (profiles.length === 0) return [];
  const [processes, release] = [await findHermesProcesses(profiles), hermesRelease(core.env)];
  return mapInTurns(profiles, (profile) =>
    coverageOf(profile, app, { release, processes: processes.get(profile.name) }),
  );
}

const asksThisApp = (core: Core, profile: HermesProfile): boolean =>
  readBadgeFile(profile)?.endpoint_file === filesIn(core.home).endpoint;

/** The profile's own badge, if it holds one that is still good. */
export function heldBadge(core: Core, profile: HermesProfile): string | undefined {
  const badge = readBadgeFile(profile)?.badge;
  return badge && core.badges.holderOf(badge)?.profile === profile.name ? badge : undefined;
}

/** Anyone can make a folder that looks like a profile, so only a good badge makes it this app's. */
export function isOurs(core: Core, profile: HermesProfile): boolean {
  return asksThisApp(core, profile) && heldBadge(core, profile) !== undefined;
}

/** Throws what would stop `governProfile`, before a badge is issued or a card raised. */
export function checkGovernable(core: Core, profile: HermesProfile): void {
  checkInstallable(profile);
  const namesake = core.badges.list().find((badge) => badge.profile === profile.name);
  if (namesake?.remote && !heldBadge(core, profile)) {
    throw new Refusal(
      'name_taken',
      `The badge "${profile.name}" belongs to an agent on another machine. Give that agent a badge with another name, and revoke this one.`,
    );
  }
}

/** Throws unless `badge` can be put in the profile with no card. */
export function checkGivenBadge(core: Core, profile: HermesProfile, badge: string): void {
  const holder = core.badges.holderOf(badge);
  const refuse = (cause: string): never => {
    throw new Refusal('wrong_badge', `The badge given for ${profile.name} ${cause}.`);
  };
  if (!holder) refuse(`was not issued by ${core.home}, or was revoked`);
  else if (holder.profile !== profile.name) refuse(`belongs to ${holder.profile}`);
  // It would free a profile on this machine from its mandates.
  else if (holder.remote) refuse('is for an agent on another machine');
  refuseToRedirect(profile, filesIn(core.home).endpoint);
  checkInstallable(profile);
}

/** Installs the plugin, issuing a badge unless one is given or held. Call it only on the founder's word. */
export function governProfile(core: Core, name: string, given?: string): void {
  const profile = findProfile(hermesRoot(core.env), name);
  if (!given) checkGovernable(core, profile);
  const badge = given ?? heldBadge(core, profile) ?? core.badges.issue(name, { host: 'hermes' });
  installInProfile(profile, { badge, app: { dataFolder: core.home }, tools: core.gate.listTools() });
  core.receipts.record('install_plugin', { input: { profile: name } });
  core.events.changed('hermes', 'status');
}

export function releaseProfile(core: Core, profile: HermesProfile): void {
  const hadBadge = heldBadge(core, profile) !== undefined;
  core.receipts.record('uninstall_plugin', { input: { profile: profile.name } });
  uninstallFromProfile(profile);
  if (hadBadge) core.badges.revoke(profile.name);
  core.events.changed('hermes', 'status');
}
