import { messageOf } from '../../../engine/errors.ts';
import { plural } from '../../../engine/text/visible.ts';
import { askingProfile } from '../../gate/callers.ts';
import type { Core } from '../../gate/core.ts';
import type { Feature } from '../../gate/feature.ts';
import type { ProfileCoverage } from '../../protocol/hermes.ts';
import { BlockedCalls } from './blocked-calls.ts';
import { hermesCommands } from './commands.ts';
import { gapLines, stateSentence } from './coverage.ts';
import { coverageOfAll, isOurs, profilesOf } from './govern.ts';
import { hermesRoot, type HermesProfile } from './home.ts';
import { writeTools } from './install.ts';

export function hermesFeature(core: Core) {
  const blockedCalls = new BlockedCalls(core);
  const roots = [...new Set([hermesRoot(core.env), hermesRoot({ ...core.env, HERMES_HOME: undefined })])];
  let unsubscribe: (() => void) | undefined;

  function inEachOfOurs(work: (profile: HermesProfile) => void): void {
    for (const profile of profilesOf(core)) {
      try {
        if (isOurs(core, profile)) work(profile);
      } catch (error) {
        console.error(`The Hermes profile ${profile.name} was skipped: ${messageOf(error)}`);
      }
    }
  }

  function refreshTools(): void {
    const tools = core.gate.listTools();
    inEachOfOurs((profile) => writeTools(profile, tools));
  }

  const feature = {
    commands: hermesCommands(core),
    async gaps(caller) {
      const sentencesOf = (profile: ProfileCoverage): string[] =>
        [stateSentence(profile) ?? [], profile.gaps].flat();
      const [all, asker] = [await coverageOfAll(core), askingProfile(caller)];
      const own = all.filter(({ name }) => name === (asker ?? name));
      const others = all.filter(
        (profile) => !own.includes(profile) && sentencesOf(profile).length > 0,
      ).length;
      return [
        ...gapLines(own, sentencesOf),
        ...(others > 0
          ? [`${plural(others, 'other profile has', 'other profiles have')} gaps, which Setup lists.`]
          : []),
      ];
    },
    start() {
      unsubscribe = core.events.subscribe((event) => {
        if (event.type === 'changed' && event.topic === 'tools') refreshTools();
        if (event.type === 'activity' && event.activity.kind === 'unreachable')
          blockedCalls.record(event.activity);
      });
      refreshTools();
      inEachOfOurs((profile) => blockedCalls.collectFrom(profile));
    },
    stop() {
      unsubscribe?.();
      blockedCalls.stop();
    },
  } satisfies Feature;
  /** For self-protection: the Hermes in use, and the usual place, which an agent may have been started in. */
  return { ...feature, hermesRoots: (): string[] => roots };
}
