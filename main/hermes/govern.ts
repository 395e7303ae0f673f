// Ties Hermes's profiles to this app's badges.
import { setImmediate as letCallsThrough } from 'node:timers/promises';
import { Refusal } from '../../engine/errors.ts';
import type { Core } from '../service/core.ts';
import { filesIn } from '../service/places.ts';
import { coverageOf, type ProfileCoverage } from './coverage.ts';
import { findProfile, hermesRoot, listProfiles, type HermesProfile } from './home.ts';
import { checkInstallable, installInProfile, readBadgeFile, uninstallFromProfile } from './install.ts';

export const profilesOf = (core: Core): HermesProfile[] => listProfiles(hermesRoot(core.env));

/** Pauses between profiles: there can be hundreds, and calls are decided on this thread. */
export async function forEachProfile<T>(
  profiles: HermesProfile[],
  work: (profile: HermesProfile) => T,
): Promise<T[]> {
  const results: T[] = [];
  for (const profile of profiles) {
    results.push(work(profile));
    await letCallsThrough();
  }
  return results;
}

export function coverageOfAll(core: Core): Promise<ProfileCoverage[]> {
  const app = { dataFolder: core.home, holderOf: (badge: string) => core.badges.holderOf(badge)?.profile };
  return forEachProfile(profilesOf(core), (profile) => coverageOf(profile, app));
}

export const asksThisApp = (core: Core, profile: HermesProfile): boolean =>
  readBadgeFile(profile)?.endpoint_file === filesIn(core.home).endpoint;

/** The profile's own badge, if it holds one that is still good. */
export function heldBadge(core: Core, profile: HermesProfile): string | undefined {
  const badge = readBadgeFile(profile)?.badge;
  return badge && core.badges.holderOf(badge)?.profile === profile.name ? badge : undefined;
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

/** Installs the plugin, issuing a badge unless one is given or held. Call it only on the founder's word. */
export function governProfile(core: Core, name: string, given?: string): void {
  const profile = findProfile(hermesRoot(core.env), name);
  if (!given) checkGovernable(core, profile);
  const badge = given ?? heldBadge(core, profile) ?? core.badges.issue(name);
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
