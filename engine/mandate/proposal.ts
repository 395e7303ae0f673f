// A whole proposal: the rules for the agent's own calls, and those that the job needs in order to finish confined.
import type { Machine } from '../protection/machine.ts';
import { clip } from '../text/visible.ts';
import { pathBaseOf } from './check.ts';
import { withRules } from './edit.ts';
import { ownScriptRules } from './learn-own-scripts.ts';
import { learnProgramRules, runsUnknownCode, type WatchedObservation } from './learn-programs.ts';
import { learn, replay, type LearnOptions } from './learn.ts';
import type { Mandate } from './mandate.ts';
import { withAllSlots } from './patterns.ts';

const UNLESS_CONFINED = 'Unless it is confined, ';
const COMMANDS_NAMED = 3;

/** `leftOut` has one sentence for each thing that the job was seen to do, and that the mandate would block. */
export function proposalFor(
  observations: WatchedObservation[],
  options: LearnOptions,
  machine: Machine,
): { mandate: Mandate; leftOut: string[] } {
  const { disk, workdir } = options;
  const base = pathBaseOf(workdir, disk);
  const mandate = withRules(learn(observations, options).mandate, [
    ...ownScriptRules(observations, base, disk),
    ...learnProgramRules(observations, base, machine),
  ]);
  const blocked = (isConfined: boolean): Set<string> =>
    new Set(replay(mandate, observations, disk, isConfined).violations.map(({ message }) => message));
  const always = blocked(true);
  const unlessConfined = [...blocked(false).difference(always)].map(
    (message) => UNLESS_CONFINED + message.replace(/^./, (first) => first.toLowerCase()),
  );
  return { mandate, leftOut: [...[...always].sort(), ...unlessConfined.sort()] };
}

/** Those of a proposal's `leftOut` that hold for the mandate as it is now. */
export const stillLeftOut = (leftOut: string[], { confine }: Mandate): string[] =>
  leftOut.filter((sentence) => !(confine && sentence.startsWith(UNLESS_CONFINED)));

/** Says which commands were watched in no run, so that the rules for programs may lack what they need. */
export function watchingGaps(observations: WatchedObservation[]): string[] {
  const unknown = observations.filter(({ footprint }) => runsUnknownCode(footprint));
  const commands = [...Map.groupBy(unknown, ({ footprint }) => withAllSlots(footprint.summary)).values()];
  const named = (isWatched: (call: WatchedObservation) => unknown): string => {
    const texts = commands
      .filter((calls) => !calls.some(isWatched))
      .map(([call]) => `“${clip(call?.footprint.summary.replace(/^terminal: /, '') ?? '', 60)}”`);
    const more = texts.length - COMMANDS_NAMED;
    return texts.slice(0, COMMANDS_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
  };
  const files = named(({ sighting }) => sighting?.changes && !sighting.isPartial);
  const hosts = named(({ sighting }) => sighting?.hosts);
  const gaps: [string, string][] =
    files === hosts
      ? [['files and hosts', files]]
      : [
          ['files', files],
          ['hosts', hosts],
        ];
  return gaps.flatMap(([what, whose]) =>
    whose
      ? `Not all ${what} used by ${whose} could be watched. If the job is confined, the sandbox refuses those that no rule names.`
      : [],
  );
}
