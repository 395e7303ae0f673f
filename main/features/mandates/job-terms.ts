// A job's confinement and named ships: what is in force, what the founder is offered, and what a choice would mean.
import type { Call } from '../../../engine/call.ts';
import type { ConfinedBy } from '../../../engine/confinement/confinement.ts';
import { ANY_COMMAND, confinementOf, type Confinement } from '../../../engine/confinement/in-force.ts';
import { supposedCall } from '../../../engine/decide.ts';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { renderMandate } from '../../../engine/mandate/format.ts';
import {
  isProgramFamily,
  type MadeShip,
  type Mandate,
  type NamedShip,
} from '../../../engine/mandate/mandate.ts';
import { mergeShips } from '../../../engine/mandate/ships.ts';
import { withTerms } from '../../../engine/mandate/terms.ts';
import type { Role } from '../../../engine/policy/policy.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import { visible } from '../../../engine/text/visible.ts';
import type { Mandates } from '../../gate/ports.ts';
import type { MandateVersion, ShipView, TermsChoice, TermsView } from '../../protocol/mandates.ts';
import { timesARun, updateAdvice } from '../../protocol/wording/confinement.ts';
import { titleOf, type WatchedJob } from './jobs.ts';
import type { JobRecords } from './records.ts';
import { NO_LONGER_CONFINED } from './term-changes.ts';
import type { JobWatcher } from './watching.ts';

export type JobTerms = ReturnType<typeof createJobTerms>;

interface TermsUses {
  enforcer: Pick<Mandates, 'stateOf'>;
  roleOf(profile: string): Role | undefined;
  sandboxObstacle(by: ConfinedBy): string | undefined;
}

type SeenShip = MadeShip & Pick<ShipView, 'seen'>;

const CONFINED =
  'Its shell commands will run confined. Its own scripts and code that cannot be analysed may then run, in the sandbox.';
const NOTHING_LEARNED =
  'Nothing was learned of what its programs change or contact, so the sandbox may refuse a build, an install or a commit. ' +
  'If it runs such programs, observe a run and propose again.';
const ONLY_WHEN_ENFORCED = 'Its confinement and named ships apply only once it is enforced.';

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

export function createJobTerms({ jobs, versions, runs }: JobRecords, watcher: JobWatcher, uses: TermsUses) {
  /** What the gate would do with a shell command from this caller now. A host that has run none is taken to be able. */
  function confinementOfCaller(
    caller: Call,
    { canConfine = true }: Partial<WatchedJob>,
  ): Confinement | undefined {
    const call = { ...caller, ...ANY_COMMAND, canConfine };
    return confinementOf(call, uses.roleOf(call.profile), uses.enforcer.stateOf(call), uses.sandboxObstacle);
  }

  /** For the founder, so an obstacle on the host's side says what to update. */
  function confinement(job: WatchedJob): Confinement | undefined {
    const { profile, id, name, canConfine } = job;
    const badge = watcher.badgeOf(profile);
    if (!badge) return undefined;
    const caller = { profile, job: { id, name }, isOnOtherMachine: badge.remote ?? false };
    const found = confinementOfCaller(supposedCall({ ...ANY_COMMAND, ...caller }), {});
    return found && !found.obstacle && canConfine === false ? { ...found, obstacle: hostAdvice(job) } : found;
  }

  /** What to install or update before the job's mandate can confine it. */
  const obstacleFor = (job: WatchedJob): string | undefined =>
    uses.sandboxObstacle('mandate') ?? (job.canConfine ? undefined : hostAdvice(job));

  function hostAdvice({ profile, canConfine }: WatchedJob): string {
    if (canConfine === undefined)
      return 'Its host has yet to offer confinement. A current plugin or hook does when the job next runs a shell command.';
    return updateAdvice(watcher.badgeOf(profile)?.host);
  }

  /** Only for a first mandate, and not for one that was approved without it and then undone. */
  const isPreselected = (job: WatchedJob, { version }: MandateVersion): boolean =>
    job.approvals.length === 0 && version > job.highestApproved && obstacleFor(job) === undefined;

  /** The ships that ran in the runs that are kept. */
  function shipsSeen(job: WatchedJob): SeenShip[] {
    const made = runs
      .observations(job)
      .flatMap(({ run, footprint }) => (footprint.ships ?? []).map((ship) => ({ run, ship })));
    const byName = Map.groupBy(made, ({ ship }) => ship.name);
    return mergeShips(made.map(({ ship }) => ship)).map((merged) => {
      const byRun = Map.groupBy(byName.get(merged.name) ?? [], ({ run }) => run);
      const counts = [...byRun.values()].map((inRun) => sum(inRun.map(({ ship }) => ship.times)));
      return {
        ...merged,
        seen: { times: sum(counts), runs: counts.length, mostInARun: Math.max(...counts) },
      };
    });
  }

  function shipWarnings(job: WatchedJob, ship: Partial<MadeShip>, mandate: Mandate): string[] {
    const role = uses.roleOf(job.profile);
    return [
      role?.unattended === 'deny' &&
        `Role ${role.name} has "unattended: deny", so this is still refused when the job runs unattended.`,
      ship.leavesSandbox &&
        (mandate.confine ?? role?.confine) &&
        'This cannot be done in the sandbox, so the whole command that does it will run unconfined.',
      ship.hasAnyInput && 'Only the name of the tool is bound, and not what the job asks of it.',
      ship.movesMoney && !(role?.perCall ?? role?.perDay) && 'It moves money, and its role has no limit.',
    ].filter((warning) => typeof warning === 'string');
  }

  /** Those that the mandate names, and those that it could. */
  function shipViews(job: WatchedJob, mandate: Mandate): ShipView[] {
    const seen = new Map(shipsSeen(job).map((ship) => [ship.name, ship]));
    const named = new Map(mandate.ships?.map((ship) => [ship.name, ship]));
    return [...new Set([...named.keys(), ...seen.keys()])].sort().map((name) => {
      const ship = { ...seen.get(name), ...named.get(name) };
      const { text, perRun = 0 } = ship;
      return { name, text, perRun, seen: ship.seen, warnings: shipWarnings(job, ship, mandate) };
    });
  }

  function chosenShips(
    job: WatchedJob,
    mandate: Mandate,
    choices: TermsChoice['ships'],
  ): NamedShip[] | undefined {
    if (!choices) return undefined;
    const ships = new Map(mandate.ships?.map((ship) => [ship.name, ship]));
    const known = [...ships.values(), ...shipsSeen(job)];
    for (const { name, perRun } of choices) {
      const alike = known.filter((ship) => ship.name === name);
      if (alike.length === 0) {
        const advice =
          suggest(
            name,
            known.map((ship) => ship.name),
          ) ?? '`mandate ships` lists those that did.';
        const message = `No watched run of ${titleOf(job)} made the ship "${name}". ${advice}`;
        throw new Refusal('not_found', visible(message));
      }
      if (ships.get(name)?.perRun === perRun) continue;
      const kinds = [...new Set(alike.flatMap((ship) => ship.kinds))].sort();
      const leavesSandbox = alike.find((ship) => ship.leavesSandbox)?.leavesSandbox;
      ships.set(name, { name, kinds, perRun, leavesSandbox });
    }
    return [...ships.values()].filter(({ perRun }) => perRun > 0);
  }

  /** The version that approving `start` with these choices gives. It is `start` itself if they change nothing. */
  function chosen(job: WatchedJob, start: MandateVersion, choice: TermsChoice): MandateVersion {
    const confine = choice.confine ?? (isPreselected(job, start) || undefined);
    const mandate = withTerms(start.mandate, {
      confine,
      ships: chosenShips(job, start.mandate, choice.ships),
    });
    const text = renderMandate(mandate);
    if (text === renderMandate(start.mandate)) return start;
    return { ...start, mandate, text, version: job.highestApproved + 1, sha256: sha256(text) };
  }

  function confinementWarnings(job: WatchedJob, before: Mandate | undefined, after: Mandate): string[] {
    if (!after.confine) return before?.confine ? [NO_LONGER_CONFINED] : [];
    const obstacle = obstacleFor(job);
    const isLearned = after.rules.some(({ family }) => isProgramFamily(family));
    const runsPrograms = after.rules.some(({ family }) => family === 'commands');
    return [
      ...(obstacle
        ? [`Its shell commands are denied for as long as they cannot be confined. ${obstacle}`]
        : []),
      ...(!before?.confine && !isLearned && (before || runsPrograms) ? [NOTHING_LEARNED] : []),
    ];
  }

  /** What a card says of the terms of `after`. */
  function describe(job: WatchedJob, before: Mandate | undefined, after: Mandate, isEnforced: boolean) {
    const ships = after.ships ? shipViews(job, after).filter(({ perRun }) => perRun > 0) : [];
    const obstacle = !before && !after.confine && obstacleFor(job);
    return {
      lines: [
        ...(after.confine && !before?.confine ? [CONFINED] : []),
        ...(obstacle ? [`Confinement is not offered. ${obstacle}`] : []),
        ...ships.map(({ name, perRun }) => `Without a card, ${timesARun(perRun)}: ${name}`),
        ...(before?.ships ?? []).flatMap(({ name }) =>
          ships.some((ship) => ship.name === name) ? [] : `Needs a card again: ${name}`,
        ),
        ...(!isEnforced && (after.confine ?? after.ships) ? [ONLY_WHEN_ENFORCED] : []),
      ],
      warnings: [
        ...confinementWarnings(job, before, after),
        ...ships.flatMap(({ name, warnings }) => warnings.map((warning) => `${name}: ${warning}`)),
      ],
    };
  }

  function viewOf(job: WatchedJob, mandate: Mandate): TermsView {
    return {
      confine: mandate.confine ?? false,
      obstacle: obstacleFor(job),
      warnings: confinementWarnings(job, versions.approved(job)?.mandate, mandate),
      ships: shipViews(job, mandate),
    };
  }

  /** For the list of what is not covered. */
  function uncarded(job: WatchedJob): string[] {
    const ships = jobs.modeOf(job) === 'enforce' ? versions.inForce(job)?.mandate.ships : undefined;
    const named = ships?.map(({ name, perRun }) => `${name} (${timesARun(perRun)})`).join('; ');
    return named ? [`${job.name} (${job.profile}) ships with no card: ${named}.`] : [];
  }

  return { uncarded, confinement, confinementOfCaller, chosen, describe, viewOf };
}
