import { messageOf } from '../../../engine/errors.ts';
import { plural } from '../../../engine/text/visible.ts';
import { gapLines, stateSentence } from '../../hosts/hermes/coverage.ts';
import { coverageOfAll } from '../../hosts/hermes/govern.ts';
import type { Caller } from '../../protocol/caller.ts';
import { cronJobsOf } from './hermes-jobs.ts';
import type { Parts } from './parts.ts';
import { problemsOf } from './views.ts';
import { discover, jobsSeenBy, overflowsSeenBy, ownProfile } from './watching.ts';

export interface Check {
  ok: boolean;
  text: string;
}

const passed = (text: string): Check => ({ ok: true, text });
const failed = (text: string): Check => ({ ok: false, text });

function checkStore({ settings }: Parts): Check {
  try {
    settings.set({});
    return passed('The store can be read and written.');
  } catch (error) {
    return failed(`The store cannot be written: ${messageOf(error)}`);
  }
}

async function checkPlugin(parts: Parts, caller: Caller): Promise<Check[]> {
  const profiles = (await coverageOfAll(parts.core)).filter(
    ({ name }) => (ownProfile(caller) ?? name) === name && cronJobsOf(parts, name).length > 0,
  );
  const gaps = gapLines(profiles, (profile) => [stateSentence(profile)]);
  if (gaps.length > 0) return gaps.map(failed);
  return [
    passed(
      profiles.length > 0 ? 'The plugin is on in every profile with a cron job.' : 'Hermes has no cron job.',
    ),
  ];
}

export async function checkup(parts: Parts, caller: Caller): Promise<Check[]> {
  const { core, settings, versions } = parts;
  const store = checkStore(parts);
  if (store.ok) discover(parts, ownProfile(caller));
  const jobs = jobsSeenBy(parts, caller);
  const intact = jobs.filter((job) => versions.approved(job)).length;
  return [
    store,
    core.url
      ? passed('The gate is running.')
      : failed('The gate is not running, so every call of a governed agent is blocked.'),
    ...(await checkPlugin(parts, caller)),
    passed(`Jobs with no mode of their own: ${settings.values.mode}.`),
    passed(`${plural(intact, 'approved mandate matches its', 'approved mandates match their')} SHA-256.`),
    ...overflowsSeenBy(parts, caller).map(failed),
    ...jobs.flatMap((job) => problemsOf(parts, job).map(failed)),
  ];
}
