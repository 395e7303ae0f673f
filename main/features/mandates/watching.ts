// How a job comes to be watched, and how a command finds the one that it names.
import { realPath } from '../../../engine/effects/paths.ts';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import { clip, visible } from '../../../engine/text/visible.ts';
import { profilesOf } from '../../hosts/hermes/govern.ts';
import type { Caller } from '../../protocol/caller.ts';
import { followHermes, storedName } from './hermes-jobs.ts';
import { JOBS_PER_PROFILE, type WatchedJob } from './jobs.ts';
import { isRemote, type Parts } from './parts.ts';

/** A job that may not be watched yet. */
export type Sighting = Pick<WatchedJob, 'profile' | 'id' | 'name' | 'awaited' | 'workdir'> & {
  prompt?: string;
};

const LONGEST_PROMPT = 20_000;

export const pinOfPrompt = (prompt: string): NonNullable<WatchedJob['prompt']> => ({
  text: redactText(prompt.slice(0, LONGEST_PROMPT)),
  sha256: sha256(prompt),
});

export const awaitedJob = (
  { jobs }: Parts,
  profile: string,
  name: string | undefined,
): WatchedJob | undefined => jobs.list(profile).find((job) => job.awaited && job.name === name);

export function forget({ jobs, scopes, inbox, runs, versions }: Parts, job: WatchedJob): void {
  for (const scope of scopes.list()) if (scope.job === job.key) scopes.delete(scope);
  for (const holder of [inbox, runs, versions]) holder.forget(job);
  jobs.delete(job);
}

/** Hermes removes a one-off job when it is done. Such a job gives up its place, unless the founder has a stake in it. */
function makeRoom(parts: Parts, profile: string): boolean {
  const { jobs, inbox } = parts;
  if (!jobs.isFull(profile)) return true;
  const isSpare = (job: WatchedJob): boolean =>
    job.inHermes === 'removed' && job.highestApproved === 0 && !job.pending && inbox.of(job).length === 0;
  const [oldest] = jobs
    .list(profile)
    .filter(isSpare)
    .sort((first, second) => first.since - second.since);
  if (oldest) forget(parts, oldest);
  return oldest !== undefined;
}

const overflowText = (profile: string, name: string): string =>
  `${profile} has ${JOBS_PER_PROFILE} watched jobs, which is the limit, so ${clip(visible(name), 60)} and any other ` +
  'new job are not watched. Forget some jobs to make room.';

function turnAway({ jobs, core }: Parts, profile: string, name: string): void {
  if (jobs.turnedAway.has(profile)) return;
  jobs.turnedAway.set(profile, storedName(name));
  const body = overflowText(profile, storedName(name));
  core.events.emit({ type: 'notice', title: 'A job is not watched', body, route: { screen: 'mandates' } });
  core.events.changed('mandate', 'status');
}

/** One sentence for each profile that has more jobs than can be watched. */
export function overflowsSeenBy({ jobs }: Parts, caller: Caller): string[] {
  return [...jobs.turnedAway]
    .filter(([profile]) => (ownProfile(caller) ?? profile) === profile)
    .map(([profile, name]) => overflowText(profile, name));
}

/** Starts watching, which pins the prompt and the workdir. Undefined when the profile has too many jobs. */
export function watch(
  parts: Parts,
  { profile, id, name, awaited, prompt, workdir }: Sighting,
): WatchedJob | undefined {
  const { jobs, core, disk } = parts;
  const known = jobs.get(profile, id) ?? awaitedJob(parts, profile, name);
  if (known && (!known.awaited || awaited)) return known;
  if (!known && !makeRoom(parts, profile)) {
    turnAway(parts, profile, name);
    return undefined;
  }
  const pinned = {
    id,
    awaited,
    prompt: prompt === undefined ? undefined : pinOfPrompt(prompt),
    workdir: known?.workdir ?? (workdir && realPath(workdir, disk)),
  };
  if (known) jobs.update(known, pinned);
  const job = known ?? jobs.add({ ...pinned, profile, name: storedName(name), since: core.clock.now() });
  core.events.changed('mandate');
  return job;
}

/** Watches each cron job of a governed profile, or only those that were asked for by name. */
export function discover(parts: Parts, only?: string): void {
  for (const { profile, remote } of parts.core.badges.list()) {
    if (remote || (only !== undefined && profile !== only)) continue;
    for (const job of followHermes(parts, profile))
      if (parts.settings.values.observe_all_cron || awaitedJob(parts, profile, job.name)) watch(parts, job);
  }
}

/** A badge sees only its own profile. */
export const ownProfile = (caller: Caller): string | undefined =>
  caller.kind === 'badge' ? caller.profile : undefined;

export function jobsSeenBy({ jobs }: Parts, caller: Caller): WatchedJob[] {
  return jobs
    .list(ownProfile(caller))
    .sort(
      (first, second) => first.name.localeCompare(second.name) || first.profile.localeCompare(second.profile),
    );
}

function sightingsFor(parts: Parts, caller: Caller): (Sighting | WatchedJob)[] {
  const own = ownProfile(caller);
  const profiles = own === undefined ? profilesOf(parts.core).map(({ name }) => name) : [own];
  const unwatched = profiles
    .filter((profile) => !isRemote(parts, profile))
    .flatMap((profile) => followHermes(parts, profile))
    .filter(({ profile, id, name }) => !parts.jobs.get(profile, id) && !awaitedJob(parts, profile, name));
  return [...jobsSeenBy(parts, caller), ...unwatched];
}

/** `reference` is a job's id or name, alone or after `PROFILE/`. It starts watching nothing. */
export function lookUp(parts: Parts, reference: string, caller: Caller): Sighting | WatchedJob | undefined {
  const byKey = parts.jobs.list(ownProfile(caller)).find(({ key }) => key === reference);
  if (byKey) return byKey;
  const candidates = sightingsFor(parts, caller);
  const matching = (field: 'id' | 'name'): typeof candidates =>
    candidates.filter((job) => [job[field], `${job.profile}/${job[field]}`].includes(reference));
  const all = [...new Set([...matching('id'), ...matching('name')])];
  // A job that was removed and created again has the same name. The old one is still found by its id.
  const present = all.filter((job) => !('inHermes' in job && job.inHermes === 'removed'));
  const found = present.length > 0 ? present : all;
  if (found.length <= 1) return found[0];
  const choices = found.map(({ profile, id }) => `${profile}/${id}`).join(', ');
  throw new Refusal('invalid_input', `More than one job is called "${reference}". Use one of: ${choices}.`);
}

export function requireWatched(parts: Parts, found: Sighting | WatchedJob): WatchedJob {
  if ('key' in found) return found;
  if (isRemote(parts, found.profile))
    throw new Refusal('remote', `${found.profile} runs on another machine, so no mandate can apply to it.`);
  const job = watch(parts, found);
  if (!job)
    throw new Refusal(
      'overflow',
      `${found.profile} has ${JOBS_PER_PROFILE} jobs already. Forget some first.`,
    );
  return job;
}

export function findSighting(parts: Parts, reference: string, caller: Caller): Sighting | WatchedJob {
  const found = lookUp(parts, reference, caller);
  if (found) return found;
  const advice = suggest(reference, [...new Set(sightingsFor(parts, caller).map(({ name }) => name))]) ?? '';
  throw new Refusal('not_found', `There is no job "${reference}". ${advice}`.trim());
}

export function findJob(parts: Parts, reference: string, caller: Caller): WatchedJob {
  const found = findSighting(parts, reference, caller);
  if ('key' in found || parts.settings.values.observe_all_cron) return requireWatched(parts, found);
  throw new Refusal(
    'not_found',
    `The job "${reference}" is not watched. Start with: mandate watch ${reference}`,
  );
}

/** The job that `reference` names, or else one of that name to wait for. */
export function sightOrAwait(parts: Parts, reference: string, caller: Caller): Sighting | WatchedJob {
  const found = lookUp(parts, reference, caller);
  if (found) return found;
  const own = ownProfile(caller);
  const profiles = own === undefined ? parts.core.badges.list().map(({ profile }) => profile) : [own];
  const named = profiles.find(
    (profile) => reference.startsWith(`${profile}/`) && reference !== `${profile}/`,
  );
  const name = named === undefined ? reference : reference.slice(named.length + 1);
  const profile = named ?? (profiles.length === 1 ? profiles[0] : 'default');
  if (profile === undefined || (profiles.length > 1 && !profiles.includes(profile)))
    throw new Refusal(
      'invalid_input',
      `There is no job "${name}" yet. Say whose it will be: PROFILE/${name}.`,
    );
  return { profile, id: name, name, awaited: true };
}
