// Checks everything that a job's mandate rests on.
import { messageOf } from '../../../engine/errors.ts';
import { plural } from '../../../engine/text/visible.ts';
import type { Handlers } from '../../gate/command.ts';
import type { EndpointAddress } from '../../gate/endpoint/address.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import { isConfined } from '../../protocol/confinement.ts';
import type { HealthCheck } from '../../protocol/mandates.ts';
import type { JobHost } from './job-host.ts';
import type { JobTerms } from './job-terms.ts';
import { titleOf } from './jobs.ts';
import type { JobRecords } from './records.ts';
import type { JobWatcher } from './watching.ts';

const passed = (text: string): HealthCheck => ({ ok: true, text });
const failed = (text: string): HealthCheck => ({ ok: false, text });

export function doctorCommand(
  { jobs, versions }: JobRecords,
  watcher: JobWatcher,
  host: JobHost,
  endpoint: EndpointAddress,
  terms: JobTerms,
  gapsSeenBy: (caller: Caller) => string[],
) {
  function checkStore(): HealthCheck {
    try {
      jobs.settings.set({});
      return passed('The store can be read and written.');
    } catch (error) {
      return failed(`The store cannot be written: ${messageOf(error)}`);
    }
  }

  async function checkPlugin(only: string | undefined): Promise<HealthCheck[]> {
    const profiles = host.profiles().filter((name) => (only ?? name) === name && host.jobsOf(name)?.length);
    if (profiles.length === 0) return [passed('Hermes has no cron job.')];
    const gaps = await host.coverageGaps(profiles);
    return gaps.length > 0
      ? gaps.map(failed)
      : [passed('The plugin is on in every profile with a cron job.')];
  }

  /** A job that must be confined and cannot be is among the gaps. */
  function checkConfinement(only: string | undefined): HealthCheck {
    const confined = jobs.list(only).filter((job) => isConfined(terms.confinement(job)));
    const names = confined.map((job) => `${titleOf(job)} (${job.profile})`).join(', ');
    return passed(names ? `Shell commands are confined in ${names}.` : 'No job is confined.');
  }

  return {
    async 'mandate.doctor'(_, caller) {
      const [store, own] = [checkStore(), askingProfile(caller)];
      if (store.ok) watcher.discover(own);
      const intact = jobs.list(own).filter((job) => versions.approved(job)).length;
      return [
        store,
        endpoint.url
          ? passed('The gate is running.')
          : failed('The gate is not running, so every call of a governed agent is blocked.'),
        ...(await checkPlugin(own)),
        passed(`Jobs with no mode of their own: ${jobs.modeOf()}.`),
        passed(`${plural(intact, 'approved mandate matches its', 'approved mandates match their')} SHA-256.`),
        checkConfinement(own),
        ...gapsSeenBy(caller).map(failed),
      ];
    },
  } satisfies Handlers;
}
