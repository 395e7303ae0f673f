// What founding a company changes in Hermes, and what the founder should know about that.
import { existsSync } from 'node:fs';
import {
  planFounding,
  type FoundingStep,
  type PlannedJob,
  type PlannedProfile,
} from '../../../../engine/company/plan.ts';
import { MAIN_PROFILE, type Spec } from '../../../../engine/company/spec.ts';
import { isObject } from '../../../../engine/json.ts';
import { sha256 } from '../../../../engine/hashes.ts';
import type { Store } from '../../../gate/store/store.ts';
import type { NextStep } from '../../../protocol/company.ts';
import { editConfig, ENABLED, listAt, readConfig } from '../config.ts';
import { readCronJobs } from '../cron.ts';
import { mayHaveGateway } from '../gateways.ts';
import { findProfile, profileAt } from '../home.ts';
import type { HermesProfiles } from '../profiles.ts';
import { hermesProgram, hermesRelease } from '../program.ts';
import { loadPluginInGateways } from '../restart.ts';
import { runAndConfirm, runHermes } from '../run.ts';
import { valueAt } from '../yaml-edit.ts';
import { kanbanBoards } from './board.ts';
import { inheritModel, writeSoul } from './role-profile.ts';

const ROUTING_PLUGIN = 'advanced-delegation';
const ROUTES = ['delegation', 'backends', 'profile_routes', 'profiles'];

export function hermesCompanies(profiles: HermesProfiles, store: Store) {
  const { env, root } = profiles;
  const lead = profileAt(root, MAIN_PROFILE);
  const boards = kanbanBoards(env, store);
  /** By `PROFILE/NAME`, a digest of each scheduled job as a founding last wrote it. */
  const jobDigests = store.collection<string>('company-jobs');
  const canRouteSubagents = (): boolean => listAt(readConfig(lead), ENABLED).includes(ROUTING_PLUGIN);

  function profileStep({ name, role, description, soul }: PlannedProfile): FoundingStep {
    const isNew = !existsSync(profileAt(root, name).home);
    const isMain = name === MAIN_PROFILE;
    const parts = `the plugin${isMain ? ' and a badge' : ', a badge and your model settings'}`;
    return {
      title: isNew
        ? `Create the profile ${name} for ${role}, with a SOUL.md, ${parts}`
        : `Give ${isMain ? 'your main profile' : `the existing profile ${name}`} the role ${role}: a section in its SOUL.md, ${parts}`,
      async run() {
        if (isNew)
          await runHermes(env, ['profile', 'create', '--no-alias', `--description=${description}`, name]);
        const profile = findProfile(root, name);
        // The plugin goes in before the model, so that no Hermes that starts later runs the profile ungoverned.
        profiles.govern(profile);
        writeSoul(profile, soul, isNew);
        if (!isMain) inheritModel(lead, profile);
      },
    };
  }

  function routeSubagents(planned: PlannedProfile[]): void {
    const others = listAt(readConfig(lead), ROUTES).filter(
      (route) => !planned.some(({ name }) => isObject(route) && route.name === name),
    );
    editConfig(lead, [
      [['delegation', 'backend'], 'profile_routes'],
      [ROUTES, [...others, ...planned.map(({ name, description }) => ({ name, description }))]],
    ]);
  }

  function jobStep({ name, prompt, every, schedule, profile }: PlannedJob): FoundingStep | undefined {
    const [key, digest] = [`${profile}/${name}`, sha256(`${schedule}\n${prompt}`)];
    const existing = readCronJobs(profileAt(root, profile)).find((job) => job.name === name);
    // The founder may have adjusted the job since. Only a change in the spec overrides that.
    if (existing && jobDigests.get(key) === digest) return undefined;
    const args = existing
      ? ['edit', `--schedule=${schedule}`, `--prompt=${prompt}`, existing.id]
      : ['create', `--name=${name}`, '--deliver=local', '--', schedule, prompt];
    return {
      title: `${existing ? 'Update' : 'Schedule'} "${name}" for ${profile} (${every})`,
      async run() {
        await runAndConfirm(env, ['cron', ...args], /^(Created|Updated) job/m, profile);
        jobDigests.set(key, digest);
      },
    };
  }

  /** Jobs of an earlier founding that the plan does not have. They are the founder's to remove. */
  function* leftoverJobs(planned: PlannedJob[]): Generator<string> {
    const wanted = new Set(planned.map(({ profile, name }) => `${profile}/${name}`));
    for (const [key] of jobDigests.entries().filter(([each]) => !wanted.has(each))) {
      const owner = profileAt(root, key.slice(0, key.indexOf('/')));
      for (const { profile, name, id, enabled } of readCronJobs(owner))
        if (enabled && `${profile}/${name}` === key)
          yield `"${name}" stays scheduled. To end it: hermes -p ${profile} cron remove ${id}`;
    }
  }

  return {
    name: 'Hermes',
    profileNames: (): string[] => profiles.list().map(({ name }) => name),

    obstacle(): string | undefined {
      if (!hermesProgram(env))
        return 'Founding needs Hermes, and the `hermes` program was not found. Put it on PATH or set HERMES_BIN.';
      return existsSync(root) ? undefined : `Hermes has no home at ${root}. Run \`hermes setup\` first.`;
    },

    *steps(spec: Spec): Generator<FoundingStep> {
      const plan = planFounding(spec);
      yield* plan.profiles.map(profileStep);
      const colleagues = plan.profiles.filter(({ name }) => name !== MAIN_PROFILE);
      if (colleagues.length > 0 && canRouteSubagents())
        yield {
          title: "Route the lead's subagents to the role profiles",
          run: () => routeSubagents(colleagues),
        };
      // A gateway that was started before the plugin was installed would run the company's jobs ungoverned.
      const names = plan.profiles.map(({ name }) => name);
      if (mayHaveGateway(profiles.list()))
        yield {
          title: "Have Hermes's running gateway load the plugin, restarting it if it has not",
          run: () => loadPluginInGateways(profiles, names),
        };
      yield* plan.jobs.flatMap((job) => jobStep(job) ?? []);
      // Board tasks come last, because a running gateway hands them out at once.
      yield* boards.steps(plan, spec.name);
    },

    *setupWarnings(): Generator<string> {
      if (existsSync(root) && !valueAt(readConfig(lead), ['model']))
        yield 'Your main Hermes profile has no model to pass on. Choose one with `hermes model`, then found again.';
    },

    leftoverWarnings(spec: Spec): string[] {
      const plan = planFounding(spec);
      return [...leftoverJobs(plan.jobs), ...boards.warnings(plan)];
    },

    *notes({ roles }: Spec): Generator<string> {
      if (roles.length > 1 && !canRouteSubagents())
        yield "Subagents act as the role that starts them, because Hermes's advanced-delegation plugin is not enabled. Board tasks and schedules run as their own roles.";
    },

    *nextSteps({ slug, tasks }: Spec): Generator<NextStep> {
      yield {
        text: "Start Hermes's gateway, unless it is running. It hands out the board's tasks.",
        commands: ['hermes gateway run'],
      };
      const scheduled = new Set(tasks.filter(({ recurs }) => recurs).map(({ role }) => role.profile));
      scheduled.delete(MAIN_PROFILE);
      // Later releases run one gateway for every profile, and refuse a second.
      if (scheduled.size > 0 && hermesRelease(env) === '0.19')
        yield {
          text: "A role's schedule runs only while its own gateway does.",
          commands: [...scheduled].map((profile) => `hermes -p ${profile} gateway run`),
        };
      yield { text: 'Follow the work on the board.', commands: [`hermes kanban --board ${slug} list`] };
    },
  };
}
