import type { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import { plural } from '../../../engine/text/visible.ts';
import { askingProfile } from '../../gate/callers.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Core } from '../../gate/core.ts';
import { mapInTurns } from '../../system/yielding.ts';
import type { choice, Outcome, ProfileCoverage } from '../../protocol/hermes.ts';
import { gapLines } from './coverage.ts';
import {
  checkGivenBadge,
  checkGovernable,
  coverageOfAll,
  governProfile,
  heldBadge,
  isOurs,
  profilesOf,
  releaseProfile,
} from './govern.ts';
import { findProfile, hermesRoot, type HermesProfile } from './home.ts';
import { isInstalled } from './install.ts';
import { CAN_FIND_CHATS } from './processes.ts';
import { loadPluginInGateways, reloadGateways } from './restart.ts';

type Choice = z.output<typeof choice>;

const namesOf = (profiles: HermesProfile[]): string[] => profiles.map(({ name }) => name);
const phraseFor = (profiles: HermesProfile[]): string =>
  profiles.length > 3 ? plural(profiles.length, 'profile') : namesOf(profiles).join(', ');

const outcome = (profiles: HermesProfile[], summary: string, advice: string[] = []): Outcome => ({
  profiles: namesOf(profiles),
  summary,
  message: [summary, ...advice].join(' '),
});

/** What the founder still has to restart before these profiles are governed. */
function restartAdvice(profiles: ProfileCoverage[]): string[] {
  const waiting = profiles.filter(({ restartHelps }) => restartHelps);
  const chats = profiles
    .flatMap(({ processes }) => processes)
    .filter(({ gatewayOf, plugin }) => !gatewayOf && plugin !== 'current')
    .map(({ pid }) => `process ${pid}`);
  return [
    waiting.length > 0 &&
      `The gateway that runs ${phraseFor(waiting)} has yet to load the plugin. Run \`countersign hermes restart\`.`,
    chats.length > 0 && `Close and reopen the Hermes that is open (${chats.join(', ')}).`,
  ].filter((sentence) => sentence !== false);
}

export function hermesCommands(core: Core) {
  const root = hermesRoot(core.env);

  function chosen({ profiles }: Choice): HermesProfile[] {
    const found = profiles ? [...new Set(profiles)].map((name) => findProfile(root, name)) : profilesOf(core);
    if (found.length > 0) return found;
    throw new Refusal('no_hermes', `No Hermes was found in ${root}. Run Hermes once, or set HERMES_HOME.`);
  }

  function installed(input: Choice): HermesProfile[] {
    const found = chosen(input).filter(isInstalled);
    if (found.length > 0) return found;
    throw new Refusal('not_installed', `The plugin is not installed in ${phraseFor(chosen(input))}.`);
  }

  async function coverageIn(profiles: HermesProfile[]): Promise<ProfileCoverage[]> {
    const names = new Set(namesOf(profiles));
    return (await coverageOfAll(core)).filter(({ name }) => names.has(name));
  }

  async function finishInstalling(profiles: HermesProfile[]): Promise<Outcome> {
    await reloadGateways(core, namesOf(profiles));
    core.events.changed('hermes', 'status');
    const unseen = CAN_FIND_CHATS ? '' : ' Close and reopen any Hermes chat that is open.';
    return outcome(
      profiles,
      `Installed in ${phraseFor(profiles)}.${unseen}`,
      restartAdvice(await coverageIn(profiles)),
    );
  }

  return {
    async 'hermes.status'(_, caller) {
      const asker = askingProfile(caller);
      const profiles = (await coverageOfAll(core)).filter(({ name }) => name === (asker ?? name));
      return { root, profiles, gaps: gapLines(profiles, ({ gaps }) => gaps) };
    },

    'hermes.install': {
      describe(input) {
        const fresh = chosen(input).filter((profile) => !isOurs(core, profile));
        if (fresh.length === 0) return undefined;
        for (const profile of fresh) checkGovernable(core, profile);
        const known = new Set(core.badges.list().map(({ profile }) => profile));
        const roleOf = (name: string): string => core.policy.current.roleOf(name)?.name ?? 'none';
        return {
          title: `Install the Hermes plugin in ${phraseFor(fresh)}`,
          lines: fresh.map(({ name, home }) => `${name} gets a badge (role: ${roleOf(name)}), in ${home}`),
          warnings: fresh
            .filter((profile) => known.has(profile.name) && !heldBadge(core, profile))
            .map(({ name }) => `The earlier badge of ${name} will stop working.`),
        };
      },
      async run(input) {
        const profiles = chosen(input);
        // Read before any pause: with no card, a badge that is revoked meanwhile must not be issued anew.
        const held = new Map(profiles.map((profile) => [profile, heldBadge(core, profile)]));
        await mapInTurns(profiles, (profile) => checkGovernable(core, profile));
        await mapInTurns(profiles, (profile) => governProfile(core, profile.name, held.get(profile)));
        return finishInstalling(profiles);
      },
    },

    /** Issues nothing, so it needs no card: each profile gets the badge that the caller already holds for it. */
    async 'hermes.installWithBadges'({ badges }) {
      const profiles = chosen({ profiles: Object.keys(badges) });
      await mapInTurns(profiles, (profile) => checkGivenBadge(core, profile, badges[profile.name] ?? ''));
      await mapInTurns(profiles, ({ name }) => governProfile(core, name, badges[name]));
      return finishInstalling(profiles);
    },

    /** Touches only a gateway that has yet to load the plugin, so it can only tighten and needs no card. */
    async 'hermes.restart'(input) {
      const profiles = installed(input);
      const names = await loadPluginInGateways(core, namesOf(profiles));
      const helped = profiles.filter(({ name }) => names.includes(name));
      const coverage = await coverageIn(profiles);
      const faulty = coverage.filter(({ installHelps, state }) => installHelps && state !== 'elsewhere');
      const summary =
        helped.length > 0
          ? `The gateway has loaded the plugin for ${phraseFor(helped)}.`
          : 'No gateway was restarted, because that would change nothing.';
      const advice = [
        ...(faulty.length > 0 ? [`Install the plugin again in ${phraseFor(faulty)} first.`] : []),
        ...restartAdvice(coverage),
      ];
      return { ...outcome(helped, summary, advice), ok: advice.length === 0 };
    },

    'hermes.uninstall': {
      describe: (input) => ({
        title: `Uninstall the Hermes plugin from ${phraseFor(installed(input))}`,
        lines: installed(input).map(({ name, home }) => `${name}, in ${home}`),
        warnings: ['Their tool calls will run with no cards, limits, halt or receipts.'],
      }),
      async run(input) {
        const profiles = installed(input);
        await mapInTurns(profiles, (profile) => releaseProfile(core, profile));
        return outcome(
          profiles,
          `Uninstalled from ${phraseFor(profiles)}. Restart any Hermes that is running.`,
        );
      },
    },
  } satisfies Handlers;
}
