// Hermes as a host: installing the plugin, saying what it covers, and what the features ask of Hermes.
import { messageOf } from '../../../engine/errors.ts';
import { plural } from '../../../engine/text/visible.ts';
import { askingProfile } from '../../protocol/caller.ts';
import type { Feature } from '../../gate/feature.ts';
import type { Store } from '../../gate/store/store.ts';
import type { ProfileCoverage } from '../../protocol/hermes.ts';
import { hermesAdapter } from './adapter.ts';
import { blockedCalls, type BlockedCallsOptions } from './blocked-calls.ts';
import { profilesHoldingBot } from './bot-tokens.ts';
import { hermesCommands } from './commands.ts';
import { hermesCompanies } from './company/founding.ts';
import { gapLines, stateSentence } from './coverage.ts';
import type { HermesProfile } from './home.ts';
import { writeTools } from './install.ts';
import { jobRecords } from './job-records.ts';
import { hermesJobs } from './jobs.ts';
import { hermesProfiles, type ProfilesOptions } from './profiles.ts';
import { describeRuns } from './runs.ts';

const sentencesOf = (profile: ProfileCoverage): string[] =>
  [stateSentence(profile) ?? [], profile.gaps].flat();

export function hermesHost(options: ProfilesOptions & BlockedCallsOptions & { store: Store }) {
  const { env, gate, badges, policy, store } = options;
  const profiles = hermesProfiles(options);
  const blocked = blockedCalls(options);

  function inEachOfOurs(work: (profile: HermesProfile) => void): void {
    for (const profile of profiles.list()) {
      try {
        if (profiles.isOurs(profile)) work(profile);
      } catch (error) {
        console.error(`The Hermes profile ${profile.name} was skipped: ${messageOf(error)}`);
      }
    }
  }

  function refreshTools(): void {
    const tools = gate.listTools();
    inEachOfOurs((profile) => writeTools(profile, tools));
  }

  const feature = {
    commands: hermesCommands(profiles, badges, policy),
    async gaps(caller) {
      const [all, asker] = [await profiles.coverage(), askingProfile(caller)];
      const own = all.filter(({ name }) => name === (asker ?? name));
      const others = all.filter((each) => !own.includes(each) && sentencesOf(each).length > 0).length;
      const ofOthers = `${plural(others, 'other profile has', 'other profiles have')} gaps, which Setup lists.`;
      return [...gapLines(own, sentencesOf), ...(others > 0 ? [ofOthers] : [])];
    },
    onToolsChanged: refreshTools,
    onActivity(activity) {
      if (activity.kind === 'unreachable') blocked.record(activity);
    },
    start() {
      refreshTools();
      inEachOfOurs((profile) => blocked.collectFrom(profile));
    },
    stop: blocked.stop,
  } satisfies Feature;

  const coverageGaps = async (names: string[]) =>
    gapLines(await profiles.coverage(names), (profile) => [stateSentence(profile)]);

  return {
    ...feature,
    adapter: hermesAdapter(env),
    companies: hermesCompanies(profiles, store),
    jobs: { ...hermesJobs(env), coverageGaps },
    describeRuns: (workOrders: string[], profile?: string) => describeRuns(env, workOrders, profile),
    jobRecords: (profile: string, since: number) => jobRecords(env, profile, since),
    profilesHoldingBot: (botId: string) => profilesHoldingBot(profiles.list(), env, botId),
    profileFolders: () => profiles.list().map(({ home }) => home),
  };
}
