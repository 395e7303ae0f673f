// Mandates from a file, or from the Mandate plugin's own database. Each arrives as a pending version.
import { messageOf, Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { parseMandate, renderMandate, requireMandate } from '../../../engine/mandate/format.ts';
import type { Mandate } from '../../../engine/mandate/mandate.ts';
import { withTerms } from '../../../engine/mandate/terms.ts';
import { formatProblem } from '../../../engine/text/problem.ts';
import type { Handlers } from '../../gate/command.ts';
import type { FoundMandate, ImportedJob } from '../../protocol/mandates.ts';
import type { CommandHelpers } from './command-helpers.ts';
import type { JobHost } from './job-host.ts';
import type { JobRecords } from './records.ts';
import { addedRisks } from './views.ts';
import { isWatched, type FoundJob } from './watching.ts';

type PluginMandate = Pick<FoundMandate, 'profile' | 'id' | 'name' | 'problem'> & { mandate?: Mandate };

/** The founder may have added terms on approving it, and it is still the same mandate. */
const rulesText = (mandate: Mandate): string =>
  renderMandate(withTerms(mandate, { confine: false, ships: [] }));

function pluginMandatesOf(host: JobHost, profile: string): PluginMandate[] {
  try {
    return host.pluginMandates(profile).map(({ id, name, yaml, sha256: pinned }) => {
      const job = { profile, id, name: name ?? id };
      if (sha256(yaml) !== pinned)
        return { ...job, problem: 'It no longer matches the SHA-256 that was approved.' };
      const reading = parseMandate(yaml);
      if (reading.ok) return { ...job, mandate: reading.mandate };
      return { ...job, problem: reading.problems.map((found) => formatProblem(job.name, found)).join(' ') };
    });
  } catch (error) {
    return [{ profile, id: '', name: 'mandate.db', problem: messageOf(error) }];
  }
}

export function importCommands({ jobs, versions }: JobRecords, helpers: CommandHelpers, host: JobHost) {
  const { finder, views, announceAndShow } = helpers;
  const findAll = (): PluginMandate[] => host.profiles().flatMap((name) => pluginMandatesOf(host, name));

  /** The plugin gives a job that has not run yet the id `name:NAME`. */
  function jobFor({ profile, id, name }: PluginMandate): FoundJob {
    const isByName = id.startsWith('name:');
    const scheduled = host.jobsOf(profile)?.find((job) => (isByName ? job.name === name : job.id === id));
    const found =
      scheduled ?? (isByName ? { profile, id: name, name, awaited: true } : { profile, id, name });
    return (isByName ? jobs.match(found) : jobs.get(profile, id)) ?? found;
  }

  function describe(found: PluginMandate): FoundMandate {
    const { mandate, ...facts } = found;
    if (!mandate) return { ...facts, rules: 0, risks: [] };
    const [job, text] = [jobFor(found), rulesText(mandate)];
    const isImported =
      isWatched(job) &&
      [...job.approvals, job.pending].some((pin) => {
        const version = versions.read(job, pin);
        return version && rulesText(version.mandate) === text;
      });
    const importedAs = isImported ? job.key : undefined;
    return { ...facts, rules: mandate.rules.length, risks: addedRisks(undefined, mandate), importedAs };
  }

  function importFor(found: FoundJob, mandate: Mandate, keepEdits = false): ImportedJob {
    const job = finder.requireWatched(found);
    const source = versions.pending(job)?.source ?? 'proposed';
    if (keepEdits && source !== 'proposed') return { ...views.summaryOf(job), risks: [], keptEdits: true };
    versions.setFresh(job, mandate, { source: 'imported' });
    return { ...announceAndShow(job), risks: addedRisks(undefined, mandate) };
  }

  return {
    'mandate.found': () => findAll().map(describe),
    'mandate.importFound'(wanted) {
      const found = findAll().find(({ profile, id }) => profile === wanted.profile && id === wanted.id);
      if (found?.mandate) return importFor(jobFor(found), found.mandate, wanted.keepEdits);
      throw new Refusal('not_found', found?.problem ?? 'Mandate has no approved mandate for that job.');
    },
    'mandate.import'({ file, text, job, keepEdits }, caller) {
      const mandate = requireMandate(file, text);
      const reference = job ?? mandate.job;
      if (!reference) throw new Refusal('invalid_input', `${file} names no job. Say which job it is for.`);
      return importFor(finder.existingOrAwaited(reference, caller), mandate, keepEdits);
    },
  } satisfies Handlers;
}
