import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Badges } from '../../gate/badges.ts';
import type { Handlers } from '../../gate/command.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { PluginOutcome, ProfileCoverage } from '../../protocol/hermes.ts';
import { mapInTurns } from '../../system/yielding.ts';
import { gapLines } from './coverage.ts';
import { findProfile, type HermesProfile } from './home.ts';
import { isInstalled } from './install.ts';
import { CAN_FIND_CHATS } from './processes.ts';
import { readProfileFile } from './profile-files.ts';
import type { HermesProfiles } from './profiles.ts';
import { loadPluginInGateways, reloadGateways } from './restart.ts';

const namesOf = (profiles: HermesProfile[]): string[] => profiles.map(({ name }) => name);
const phraseFor = (profiles: HermesProfile[]): string =>
  profiles.length > 3 ? plural(profiles.length, 'profile') : namesOf(profiles).join(', ');

function outcome(profiles: HermesProfile[], summary: string, advice: Iterable<string>): PluginOutcome {
  return { profiles: namesOf(profiles), summary, message: [summary, ...advice].join(' ') };
}

/** What the founder still has to restart before these profiles are governed. */
function* restartAdvice(profiles: ProfileCoverage[]): Generator<string> {
  const waiting = profiles.filter(({ restartHelps }) => restartHelps);
  if (waiting.length > 0)
    yield `The gateway that runs ${phraseFor(waiting)} has yet to load the plugin. Run \`countersign hermes restart\`.`;
  const chats = profiles
    .flatMap(({ processes }) => processes)
    .filter(({ gatewayOf, plugin }) => !gatewayOf && plugin !== 'current')
    .map(({ pid }) => `process ${pid}`);
  if (chats.length > 0) yield `Close and reopen the Hermes that is open (${chats.join(', ')}).`;
}

export function hermesCommands(hermes: HermesProfiles, badges: Badges, policy: { readonly current: Policy }) {
  const { root } = hermes;

  function chosen(names?: string[]): HermesProfile[] {
    const found = names ? [...new Set(names)].map((name) => findProfile(root, name)) : hermes.list();
    if (found.length > 0) return found;
    throw new Refusal('no_hermes', `No Hermes was found in ${root}. Run Hermes once, or set HERMES_HOME.`);
  }

  /** A profile whose files cannot be read must not hold up the others, so `skipped` has a sentence for each. */
  function installed(names?: string[]): { profiles: HermesProfile[]; skipped: string[] } {
    const skipped: string[] = [];
    const profiles = chosen(names).filter((profile) => {
      try {
        readProfileFile(profile, 'config.yaml');
        return isInstalled(profile);
      } catch (error) {
        skipped.push(`The profile ${profile.name} is skipped: ${messageOf(error).replace(/\.?$/, '.')}`);
        return false;
      }
    });
    if (profiles.length > 0) return { profiles, skipped };
    if (skipped.length > 0) throw new Refusal('unreadable_file', skipped.join(' '));
    throw new Refusal('not_installed', `The plugin is not installed in ${phraseFor(chosen(names))}.`);
  }

  async function finishInstalling(profiles: HermesProfile[]): Promise<PluginOutcome> {
    await reloadGateways(hermes, namesOf(profiles));
    hermes.announceChange();
    const unseen = CAN_FIND_CHATS ? '' : ' Close and reopen any Hermes chat that is open.';
    const advice = restartAdvice(await hermes.coverage(namesOf(profiles)));
    return outcome(profiles, `Installed in ${phraseFor(profiles)}.${unseen}`, advice);
  }

  return {
    async 'hermes.status'(_, caller) {
      const asker = askingProfile(caller);
      const profiles = await hermes.coverage(asker === undefined ? undefined : [asker]);
      return { root, profiles, gaps: gapLines(profiles, ({ gaps }) => gaps) };
    },

    'hermes.install': {
      describe(input) {
        const fresh = chosen(input.profiles).filter((profile) => !hermes.isOurs(profile));
        if (fresh.length === 0) return undefined;
        for (const profile of fresh) hermes.checkGovernable(profile);
        const known = new Set(badges.list().map(({ profile }) => profile));
        const roleOf = (name: string): string => policy.current.roleOf(name)?.name ?? 'none';
        return {
          title: `Install the Hermes plugin in ${phraseFor(fresh)}`,
          lines: fresh.map(({ name, home }) => `${name} gets a badge (role: ${roleOf(name)}), in ${home}`),
          warnings: fresh
            .filter((profile) => known.has(profile.name) && !hermes.heldBadge(profile))
            .map(({ name }) => `The earlier badge of ${name} will stop working.`),
        };
      },
      async run(input) {
        const profiles = chosen(input.profiles);
        // An update has no card, so it must not issue a badge in place of one that is revoked during an `await`.
        const held = new Map(profiles.map((profile) => [profile, hermes.heldBadge(profile)]));
        await mapInTurns(profiles, (profile) => hermes.checkGovernable(profile));
        await mapInTurns(profiles, (profile) => hermes.govern(profile, held.get(profile)));
        return finishInstalling(profiles);
      },
    },

    /** This needs no card, because it issues nothing: each profile gets a badge that the caller already holds. */
    async 'hermes.installWithBadges'({ badges: given }) {
      const profiles = chosen(Object.keys(given));
      await mapInTurns(profiles, (profile) => hermes.checkGivenBadge(profile, given[profile.name] ?? ''));
      await mapInTurns(profiles, (profile) => hermes.govern(profile, given[profile.name]));
      return finishInstalling(profiles);
    },

    /** This needs no card, because it touches only a gateway that has yet to load the plugin. */
    async 'hermes.restart'(input) {
      const { profiles, skipped } = installed(input.profiles);
      const names = await loadPluginInGateways(hermes, namesOf(profiles));
      const helped = profiles.filter(({ name }) => names.includes(name));
      const coverage = await hermes.coverage(namesOf(profiles));
      const faulty = coverage.filter(({ installHelps, state }) => installHelps && state !== 'elsewhere');
      const summary =
        helped.length > 0
          ? `The gateway has loaded the plugin for ${phraseFor(helped)}.`
          : 'No gateway was restarted, because that would change nothing.';
      const advice = [
        ...(faulty.length > 0 ? [`Install the plugin again in ${phraseFor(faulty)} first.`] : []),
        ...restartAdvice(coverage),
        ...skipped,
      ];
      return { ...outcome(helped, summary, advice), ok: advice.length === 0 };
    },

    'hermes.uninstall': {
      describe(input) {
        const { profiles, skipped } = installed(input.profiles);
        return {
          title: `Uninstall the Hermes plugin from ${phraseFor(profiles)}`,
          lines: profiles.map(({ name, home }) => `${name}, in ${home}`),
          warnings: ['Their tool calls will run with no cards, limits, halt or receipts.', ...skipped],
        };
      },
      async run(input) {
        const { profiles, skipped } = installed(input.profiles);
        await mapInTurns(profiles, (profile) => hermes.release(profile));
        const summary = `Uninstalled from ${phraseFor(profiles)}. Restart any Hermes that is running.`;
        return outcome(profiles, summary, skipped);
      },
    },
  } satisfies Handlers;
}
