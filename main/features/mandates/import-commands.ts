// Mandates from the Mandate plugin: its files, and its own database. Each arrives as a pending version.
import { join } from 'node:path';
import { z } from 'zod';
import { formatProblem } from '../../../engine/document.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/json.ts';
import { parseMandate, renderMandate } from '../../../engine/mandate/format.ts';
import type { Mandate } from '../../../engine/mandate/mandate.ts';
import { profilesOf } from '../../hosts/hermes/govern.ts';
import type { HermesProfile } from '../../hosts/hermes/home.ts';
import { command } from '../../gate/command.ts';
import { readDatabase } from './foreign-database.ts';
import { cronJobOf, cronJobsOf } from './hermes-jobs.ts';
import { jobReference } from './job-commands.ts';
import type { WatchedJob } from './jobs.ts';
import { announceChange, type Parts } from './parts.ts';
import { addedRisks, summaryOf, type JobSummary } from './views.ts';
import { awaitedJob, requireWatched, sightOrAwait, type Sighting } from './watching.ts';

interface Found {
  profile: string;
  /** Mandate's id for the job. Empty when its whole database cannot be read. */
  id: string;
  name: string;
  mandate?: Mandate;
  problem?: string;
}

export interface FoundMandate extends Omit<Found, 'mandate'> {
  rules: number;
  risks: string[];
  /** The job's key, once this mandate is its pending or an approved version. */
  importedAs?: string;
}

interface Imported extends JobSummary {
  risks: string[];
  /** Nothing was imported, because `keepEdits` was set and the job has a pending version that the founder made. */
  keptEdits?: true;
}

const DATABASE = 'plugin-data/mandate/mandate.db';
const APPROVED = `SELECT jobs.job_id AS id, job_name AS name, yaml, sha256
  FROM jobs JOIN policies ON policies.job_id = jobs.job_id AND version = active_version ORDER BY name, id`;
const approvedRow = z.object({
  id: z.string(),
  name: z.string().nullable(),
  yaml: z.string(),
  sha256: z.string(),
});

function readMandate(file: string, text: string): Mandate {
  const reading = parseMandate(text);
  if (reading.ok) return reading.mandate;
  throw new Refusal(
    'invalid_mandate',
    reading.problems.map((problem) => formatProblem(file, problem)).join('\n'),
  );
}

function foundIn({ name: profile, home }: HermesProfile): Found[] {
  try {
    const rows = readDatabase(join(home, DATABASE), (database) =>
      approvedRow.array().parse(database.prepare(APPROVED).all()),
    );
    return (rows ?? []).map(({ id, name, yaml, sha256: pinned }) => {
      const job = { profile, id, name: name ?? id };
      if (sha256(yaml) !== pinned)
        return { ...job, problem: 'It no longer matches the SHA-256 that was approved.' };
      const reading = parseMandate(yaml);
      if (reading.ok) return { ...job, mandate: reading.mandate };
      return {
        ...job,
        problem: reading.problems.map((problem) => formatProblem(job.name, problem)).join(' '),
      };
    });
  } catch (error) {
    return [{ profile, id: '', name: 'mandate.db', problem: messageOf(error) }];
  }
}

/** Mandate files a job that has not run yet under `name:NAME`. */
function sightingOf(parts: Parts, { profile, id, name }: Found): Sighting | WatchedJob {
  const isByName = id.startsWith('name:');
  const cron = isByName
    ? cronJobsOf(parts, profile).find((job) => job.name === name)
    : cronJobOf(parts, { profile, id });
  const sighting = cron ?? (isByName ? { profile, id: name, name, awaited: true } : { profile, id, name });
  return (
    parts.jobs.get(profile, sighting.id) ??
    (isByName ? awaitedJob(parts, profile, name) : undefined) ??
    sighting
  );
}

export function importCommands(parts: Parts) {
  const findAll = (): Found[] => profilesOf(parts.core).flatMap(foundIn);

  function describe(found: Found): FoundMandate {
    const { mandate, ...facts } = found;
    if (!mandate) return { ...facts, rules: 0, risks: [] };
    const [job, hash] = [sightingOf(parts, found), sha256(renderMandate(mandate))];
    const isImported = 'key' in job && [...job.approvals, job.pending].some((pin) => pin?.sha256 === hash);
    return {
      ...facts,
      rules: mandate.rules.length,
      risks: addedRisks(undefined, mandate),
      importedAs: isImported ? job.key : undefined,
    };
  }

  function bringIn(found: Sighting | WatchedJob, mandate: Mandate, keepEdits = false): Imported {
    const job = requireWatched(parts, found);
    const source = parts.versions.pending(job)?.source;
    if (keepEdits && source && source !== 'proposed')
      return { ...summaryOf(parts, job), risks: [], keptEdits: true };
    parts.versions.setPending(job, mandate, { source: 'imported' });
    announceChange(parts);
    return { ...summaryOf(parts, job), risks: addedRisks(undefined, mandate) };
  }

  return {
    'mandate.found': command({
      access: 'local',
      input: z.strictObject({}),
      run: () => findAll().map(describe),
    }),
    'mandate.importFound': command({
      access: 'local',
      input: z.strictObject({ profile: z.string(), id: z.string(), keepEdits: z.boolean().optional() }),
      run(wanted) {
        const found = findAll().find(({ profile, id }) => profile === wanted.profile && id === wanted.id);
        if (!found?.mandate)
          throw new Refusal('not_found', found?.problem ?? 'Mandate has no approved mandate for that job.');
        return bringIn(sightingOf(parts, found), found.mandate, wanted.keepEdits);
      },
    }),
    'mandate.import': command({
      access: 'local',
      /** `file` only names it in errors. */
      input: z.strictObject({
        file: z.string().max(4096),
        text: z.string(),
        job: jobReference.optional(),
        keepEdits: z.boolean().optional(),
      }),
      run({ file, text, job, keepEdits }, caller) {
        const mandate = readMandate(file, text);
        const reference = job ?? mandate.job;
        if (!reference) throw new Refusal('invalid_input', `${file} names no job. Say which job it is for.`);
        return bringIn(sightOrAwait(parts, reference, caller), mandate, keepEdits);
      },
    }),
  };
}
