// How a command finds the job that it names. A badge finds only the jobs of its own profile.
import { Refusal } from '../../../engine/errors.ts';
import { suggest } from '../../../engine/text/suggest.ts';
import type { Badges } from '../../gate/badges.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import type { JobHost } from './job-host.ts';
import { JOBS_PER_PROFILE, type Jobs, type WatchedJob } from './jobs.ts';
import { isWatched, type FoundJob, type JobWatcher } from './watching.ts';

export type JobFinder = ReturnType<typeof createJobFinder>;

export function createJobFinder(jobs: Jobs, watcher: JobWatcher, host: JobHost, badges: Badges) {
  const seenBy = (caller: Caller): WatchedJob[] =>
    jobs
      .list(askingProfile(caller))
      .sort((one, other) => one.name.localeCompare(other.name) || one.profile.localeCompare(other.profile));

  function candidatesFor(caller: Caller): FoundJob[] {
    const own = askingProfile(caller);
    const unwatched = (own === undefined ? host.profiles() : [own])
      .filter((profile) => !watcher.badgeOf(profile)?.remote)
      .flatMap(watcher.followHost)
      .filter((job) => !jobs.match(job));
    return [...seenBy(caller), ...unwatched];
  }

  /** It starts watching nothing. */
  function lookUp(reference: string, caller: Caller): FoundJob | undefined {
    const byKey = jobs.list(askingProfile(caller)).find(({ key }) => key === reference);
    if (byKey) return byKey;
    const candidates = candidatesFor(caller);
    const matching = (field: 'id' | 'name'): FoundJob[] =>
      candidates.filter((job) => [job[field], `${job.profile}/${job[field]}`].includes(reference));
    const all = [...new Set([...matching('id'), ...matching('name')])];
    // A job that was removed and created again has the same name. The old one is still found by its id.
    const present = all.filter((job) => !(isWatched(job) && job.inHermes === 'removed'));
    const found = present.length > 0 ? present : all;
    if (found.length <= 1) return found[0];
    const choices = found.map(({ profile, id }) => `${profile}/${id}`).join(', ');
    throw new Refusal('invalid_input', `More than one job is called "${reference}". Use one of: ${choices}.`);
  }

  function requireLocal(profile: string): void {
    if (watcher.badgeOf(profile)?.remote)
      throw new Refusal('remote', `${profile} runs on another machine, so no mandate can apply to it.`);
  }

  /** Starts watching the job if need be, or says why it cannot be watched. */
  function requireWatched(found: FoundJob): WatchedJob {
    if (isWatched(found)) return found;
    const { profile } = found;
    requireLocal(profile);
    const job = watcher.watch(found);
    if (job) return job;
    throw new Refusal('overflow', `${profile} has ${JOBS_PER_PROFILE} jobs already. Forget some first.`);
  }

  /** A job that is watched, or that its host lists. */
  function existing(reference: string, caller: Caller): FoundJob {
    const found = lookUp(reference, caller);
    if (found) return found;
    const advice = suggest(reference, [...new Set(candidatesFor(caller).map(({ name }) => name))]) ?? '';
    throw new Refusal('not_found', `There is no job "${reference}". ${advice}`.trim());
  }

  /** A watched job. If every scheduled job is to be watched, one that the host has just been given is added. */
  function watched(reference: string, caller: Caller): WatchedJob {
    const found = existing(reference, caller);
    if (isWatched(found) || jobs.settings.values.observe_all_cron) return requireWatched(found);
    throw new Refusal(
      'not_found',
      `The job "${reference}" is not watched. Start with: mandate watch ${reference}`,
    );
  }

  /** The job that `reference` names, or else one of that name to wait for. */
  function existingOrAwaited(reference: string, caller: Caller): FoundJob {
    const found = lookUp(reference, caller);
    if (found) return found;
    const own = askingProfile(caller);
    const profiles = own === undefined ? badges.list().map(({ profile }) => profile) : [own];
    const named = profiles.find((name) => reference.startsWith(`${name}/`) && reference !== `${name}/`);
    const name = named === undefined ? reference : reference.slice(named.length + 1);
    const profile = named ?? (profiles.length === 1 ? profiles[0] : 'default');
    if (profile === undefined || (profiles.length > 1 && !profiles.includes(profile)))
      throw new Refusal(
        'invalid_input',
        `There is no job "${name}" yet. Say whose it will be: PROFILE/${name}.`,
      );
    return { profile, id: name, name, awaited: true };
  }

  return { seenBy, lookUp, existing, watched, existingOrAwaited, requireLocal, requireWatched };
}
