// Watches what the programs of an unconfined job touch, for its next proposal. Nothing here holds up a call.
import type { Call } from '../../../engine/call.ts';
import { isSentToBackground } from '../../../engine/confinement/watching.ts';
import { BY_PRODUCT } from '../../../engine/confinement/program-files.ts';
import { HOUR, MINUTE } from '../../../engine/durations.ts';
import type { Disk } from '../../../engine/effects/disk.ts';
import { isChange } from '../../../engine/effects/effects.ts';
import { absolute, isWithin, nameOf } from '../../../engine/effects/paths.ts';
import type { CallFootprint, FileFootprint } from '../../../engine/mandate/footprint.ts';
import { runsUnknownCode } from '../../../engine/mandate/learn-programs.ts';
import { changesFiles } from '../../../engine/mandate/mandate.ts';
import { mayOfferHost, mayOfferPath } from '../../../engine/mandate/offered.ts';
import { placeOfRule } from '../../../engine/mandate/path-rules.ts';
import type { Sighting } from '../../../engine/mandate/program-use.ts';
import { watchedFolders } from '../../../engine/mandate/watched-folders.ts';
import type { Machine } from '../../../engine/protection/machine.ts';
import { isLitter } from '../../../engine/safeguards/files/disposable.ts';
import { SCRATCH_FOLDERS } from '../../../engine/safeguards/files/known-folders.ts';
import type { CommandListener } from '../../gate/ports.ts';
import type { Clock } from '../../system/clock.ts';
import { logError } from '../../system/log.ts';
import { changesSince, listFolders, type Listing, type Look } from './disk-changes.ts';
import type { WatchedJob } from './jobs.ts';
import type { JobRecords } from './records.ts';
import type { JobRun } from './runs.ts';

interface Watch {
  job: WatchedJob;
  run: JobRun;
  footprint: CallFootprint;
  store(sighting: Sighting): void;
  /** By the system's clock, which the files' times come from. */
  since: number;
  /** What the jobs' own calls have changed since, this one included. */
  explained: FileFootprint[];
  begun: Promise<{ look: Look; before: Listing }>;
  sighting: Sighting;
  /** The newest look, which waits for the one before it. */
  looking?: Promise<void>;
  /** A later call does not show that the command has ended. */
  outlastsCalls: boolean;
  timers: (() => void)[];
}

const MOST_OPEN = 16;
const MOST_IN_A_RUN = 40;
const MOST_HOSTS = 50;
/** Only so many of the kept runs go through the proxy, since a job may be watched for ever. */
const RUNS_WITH_HOSTS = 5;
/** The kernel stamps files from a clock that can lag by this much. */
const CLOCK_LAG_MS = 10;
/** Calls that come this close together were sent side by side. */
const SIDE_BY_SIDE_MS = 200;

const keyOf = ({ profile, id }: Pick<Call, 'profile' | 'id'>): string => `${profile} ${id}`;

/** The sandbox lets programs write these, and keeps or drops them by itself. */
const needsNoRule = (path: string, workdir: string, disk: Disk): boolean =>
  BY_PRODUCT.test(path) ||
  isLitter(nameOf(path)) ||
  (SCRATCH_FOLDERS.find(path, disk)?.value === 'cache' && !isWithin(path, workdir));

function explains(
  { access, path, tree }: FileFootprint,
  changed: string,
  what: 'file' | 'gone' | 'folder',
): boolean {
  if (what === 'folder' && isWithin(path, changed)) return true;
  return (access === 'delete') === (what === 'gone') && (tree ? isWithin(changed, path) : changed === path);
}

export type ProgramWatch = ReturnType<typeof createProgramWatch>;

export function createProgramWatch(
  { jobs, versions, runs }: JobRecords,
  clock: Clock,
  machine: () => Machine,
) {
  const open = new Map<string, Watch>();
  /** The looks that a proposal must wait for, whether or not their watches are still open. */
  const looks = new Set<Promise<void>>();
  let isStopped = false;

  async function begin(
    command: string,
    { job, run, footprint, explained }: Omit<Watch, 'begun'>,
  ): Watch['begun'] {
    // The answer to the call leaves first.
    await new Promise((resume) => setImmediate(resume));
    const own = machine();
    const { disk } = own;
    const { base, mandate } = versions.inForce(job) ?? {};
    const workdir = base?.workdir ?? disk.home;
    const named = (mandate?.rules ?? [])
      .filter(({ family }) => changesFiles(family) || family === 'program_writes')
      .flatMap(({ text }) =>
        base ? absolute(placeOfRule(text, base).replace(/[^/]*[*?<].*/s, ''), workdir) : [],
      );
    const unwatched = [own.dataFolder, ...own.hosts.flatMap(({ folders }) => folders)].map(
      (path) => disk.locate(path).path,
    );
    const isHostsOwn = (path: string): boolean =>
      unwatched.some(
        (folder) =>
          isWithin(path, folder) &&
          !(isWithin(path, workdir) && isWithin(workdir, folder) && workdir !== folder),
      );
    const isSkipped = (path: string): boolean =>
      isHostsOwn(path) || needsNoRule(path, workdir, disk) || !mayOfferPath(path, workdir, own);
    const look: Look = {
      disk,
      folders: watchedFolders({ command, footprint, workdir, named }, disk).filter(
        ({ path }) => path === disk.home || !isSkipped(path),
      ),
      isSkipped,
      isExplained: (path, what) =>
        (what === 'file' && run.state.changed.has(path)) ||
        explained.some((file) => explains(file, path, what)),
    };
    return { look, before: await listFolders(look) };
  }

  function record(watch: Watch, seen: Sighting): void {
    watch.sighting = { ...watch.sighting, ...seen };
    try {
      if (!isStopped) watch.store(watch.sighting);
    } catch (error) {
      logError(error);
    }
  }

  /** Each look covers the whole time since the command began, and replaces the one before. */
  function lookAt(watch: Watch): void {
    const looking = (async () => {
      await watch.looking;
      const { look, before } = await watch.begun;
      record(watch, await changesSince(watch.since, before, look));
    })().catch(logError);
    watch.looking = looking;
    looks.add(looking);
    void looking.then(() => looks.delete(looking));
  }

  function close(key: string): void {
    for (const cancel of open.get(key)?.timers ?? []) cancel();
    open.delete(key);
  }

  function end(key: string): void {
    const watch = open.get(key);
    if (watch) lookAt(watch);
    close(key);
  }

  function start(
    call: Call,
    command: string,
    known: Pick<Watch, 'job' | 'run' | 'footprint' | 'store' | 'explained'>,
  ): void {
    const { run } = known;
    const key = keyOf(call);
    const [oldest] = open.keys();
    if (oldest && open.size >= MOST_OPEN) close(oldest);
    run.watchedCalls = (run.watchedCalls ?? 0) + 1;
    const facts = {
      ...known,
      sighting: {},
      since: Date.now() - CLOCK_LAG_MS,
      outlastsCalls: isSentToBackground(call.input),
      // The last command of a run has no later call to end it, and its host may send no result.
      timers: [clock.after(MINUTE, () => lookAt(watch)), clock.after(HOUR, () => close(key))],
    };
    const watch: Watch = { ...facts, begun: begin(command, facts) };
    watch.begun.catch(() => undefined);
    open.set(key, watch);
  }

  const isConfined = (job: WatchedJob): boolean =>
    jobs.modeOf(job) === 'enforce' && versions.inForce(job)?.mandate.confine === true;

  return {
    /** Keeps a call of a job for its next proposal, at the moment when it runs. */
    observe(call: Call, job: WatchedJob, run: JobRun, footprint: CallFootprint): void {
      const store = runs.observe(job, run, footprint);
      const changed = footprint.files.filter(({ access }) => isChange(access) || access === 'mkdir');
      for (const [key, watch] of open) {
        watch.explained.push(...changed);
        if (watch.run !== run || watch.outlastsCalls) continue;
        if (Date.now() - watch.since > SIDE_BY_SIDE_MS) end(key);
      }
      const command = call.action.kind === 'shell' ? call.action.command : undefined;
      if (!store || command === undefined || !runsUnknownCode(footprint) || isConfined(job)) return;
      if ((run.watchedCalls ?? 0) < MOST_IN_A_RUN && process.platform !== 'win32')
        start(call, command, { job, run, footprint, store, explained: changed });
    },

    onResult(call: Pick<Call, 'profile' | 'id'>): void {
      const watch = open.get(keyOf(call));
      // The result of a command that was sent to the background comes at once.
      if (watch && !(watch.outlastsCalls && !watch.sighting.hosts)) end(keyOf(call));
    },

    /** Undefined unless the hosts that the call's programs contact are to be watched. */
    listenerFor(
      call: Call,
      job: WatchedJob,
      run: JobRun,
      footprint: CallFootprint,
    ): CommandListener | undefined {
      const watched = runs.observed(job).filter((other) => other !== run && other.hasHosts);
      if (run.kind !== 'live' || jobs.modeOf(job) !== 'observe' || watched.length >= RUNS_WITH_HOSTS)
        return undefined;
      if (!runsUnknownCode(footprint) || (run.watchedCalls ?? 0) > MOST_IN_A_RUN) return undefined;
      let watch: Watch | undefined;
      return {
        onStart() {
          watch = open.get(keyOf(call));
          if (!watch) return;
          watch.outlastsCalls = true;
          run.hasHosts = true;
          record(watch, { hosts: [] });
        },
        onContact(host) {
          const hosts = watch?.sighting.hosts ?? [];
          if (watch && !hosts.includes(host) && hosts.length < MOST_HOSTS && mayOfferHost(host, machine()))
            record(watch, { hosts: [...hosts, host] });
        },
        onEnd: () => end(keyOf(call)),
      };
    },

    /** Before a proposal: looks at what has not been looked at yet. */
    async settle(job: WatchedJob): Promise<void> {
      for (const watch of open.values()) if (watch.job === job && !watch.looking) lookAt(watch);
      await Promise.all(looks);
    },

    stop(): void {
      isStopped = true;
      for (const key of [...open.keys()]) close(key);
    },
  };
}
