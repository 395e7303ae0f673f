// Hermes's profiles on this machine, and their ties to this app's badges.
import { Refusal } from '../../../engine/errors.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { Badges } from '../../gate/badges.ts';
import type { Events } from '../../gate/events.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { ProfileCoverage } from '../../protocol/hermes.ts';
import { filesIn, type Environment } from '../../system/paths.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { coverageOf } from './coverage.ts';
import { hermesRoot, listProfiles, type HermesProfile } from './home.ts';
import {
  checkInstallable,
  installInProfile,
  readBadgeFile,
  refuseToRedirect,
  uninstallFromProfile,
} from './install.ts';
import { hermesRelease } from './program.ts';
import { findHermesProcesses } from './running.ts';

export interface ProfilesOptions {
  env: Environment;
  /** The data folder. */
  home: string;
  badges: Badges;
  receipts: Receipts;
  events: Events;
  gate: { listTools(): ToolListing[] };
}

export function hermesProfiles({ env, home, badges, receipts, events, gate }: ProfilesOptions) {
  const root = hermesRoot(env);
  const list = (): HermesProfile[] => listProfiles(root);
  const announceChange = (): void => events.changed('hermes', 'status');

  /** The profile's own badge, if it holds one that is still good. */
  function heldBadge(profile: HermesProfile): string | undefined {
    const badge = readBadgeFile(profile)?.badge;
    return badge && badges.holderOf(badge)?.profile === profile.name ? badge : undefined;
  }

  /** Throws what would stop `govern`, so that it is known before a badge is issued or a card raised. */
  function checkGovernable(profile: HermesProfile): void {
    checkInstallable(profile);
    const sameName = badges.list().find((badge) => badge.profile === profile.name);
    if (sameName?.remote && !heldBadge(profile)) {
      throw new Refusal(
        'name_taken',
        `The badge "${profile.name}" belongs to an agent on another machine. Give that agent a badge with another name, and revoke this one.`,
      );
    }
  }

  return {
    env,
    root,
    list,
    announceChange,
    heldBadge,
    checkGovernable,

    /** The coverage of the named profiles, or of every profile. */
    async coverage(names?: string[]): Promise<ProfileCoverage[]> {
      const app = { dataFolder: home, holderOf: (badge: string) => badges.holderOf(badge)?.profile };
      const all = list();
      const wanted = all.filter(({ name }) => names?.includes(name) ?? true);
      if (wanted.length === 0) return [];
      const [processes, release] = [await findHermesProcesses(all), hermesRelease(env)];
      return mapInTurns(wanted, (profile) =>
        coverageOf(profile, app, { release, processes: processes.get(profile.name) }),
      );
    },

    /** Anyone can make a folder that looks like a profile, so only a good badge makes it this app's. */
    isOurs(profile: HermesProfile): boolean {
      const asksThisApp = readBadgeFile(profile)?.endpoint_file === filesIn(home).endpoint;
      return asksThisApp && heldBadge(profile) !== undefined;
    },

    /** Throws unless `badge` can be put in the profile with no card. */
    checkGivenBadge(profile: HermesProfile, badge: string): void {
      const holder = badges.holderOf(badge);
      const refusal = (cause: string): Refusal =>
        new Refusal('wrong_badge', `The badge given for ${profile.name} ${cause}.`);
      if (!holder) throw refusal(`was not issued by ${home}, or was revoked`);
      if (holder.profile !== profile.name) throw refusal(`belongs to ${holder.profile}`);
      // Mandates do not hold an agent on another machine, so its badge would free this profile from them.
      if (holder.remote) throw refusal('is for an agent on another machine');
      refuseToRedirect(profile, filesIn(home).endpoint);
      checkInstallable(profile);
    },

    /** Installs the plugin. Unless a badge is given or held it issues one, which needs the founder's word. */
    govern(profile: HermesProfile, given?: string): void {
      if (!given) checkGovernable(profile);
      const badge = given ?? heldBadge(profile) ?? badges.issue(profile.name, { host: 'hermes' });
      installInProfile(profile, { badge, app: { dataFolder: home }, tools: gate.listTools() });
      receipts.record('install_plugin', { input: { profile: profile.name } });
      announceChange();
    },

    /** Uninstalls the plugin, and revokes the profile's badge. */
    release(profile: HermesProfile): void {
      const hadBadge = heldBadge(profile) !== undefined;
      receipts.record('uninstall_plugin', { input: { profile: profile.name } });
      uninstallFromProfile(profile);
      if (hadBadge) badges.revoke(profile.name);
      announceChange();
    },
  };
}

export type HermesProfiles = ReturnType<typeof hermesProfiles>;
