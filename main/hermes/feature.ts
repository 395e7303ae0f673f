import { messageOf } from '../../engine/errors.ts';
import type { Core } from '../service/core.ts';
import type { Feature } from '../service/feature.ts';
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
    gaps: async () =>
      gapLines(await coverageOfAll(core), (profile) => [stateSentence(profile), ...profile.gaps]),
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
