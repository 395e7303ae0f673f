// The changes that founding makes in Hermes. Each can be made again without harm.
import { existsSync } from 'node:fs';
import { planFounding, type PlannedJob, type PlannedProfile } from '../../../engine/company/plan.ts';
import { MAIN_PROFILE, type Spec } from '../../../engine/company/spec.ts';
import { isObject, sha256 } from '../../../engine/json.ts';
import { editConfig, readConfig } from '../../hosts/hermes/config.ts';
import { readCronJobs } from '../../hosts/hermes/cron.ts';
import { governProfile } from '../../hosts/hermes/govern.ts';
import { hermesRoot, profileAt, type HermesProfile } from '../../hosts/hermes/home.ts';
import { ENABLED, listAt } from '../../hosts/hermes/install.ts';
import { isGatewayLikelyRunning, loadPluginInGateways } from '../../hosts/hermes/restart.ts';
import { runHermes } from '../../hosts/hermes/run.ts';
import type { Core } from '../../gate/core.ts';
import { boardSteps } from './board.ts';
import { inheritModel, writeSoul } from './profile.ts';
import { scheduledJobs } from './records.ts';
import { runAndConfirm, type Step } from './step.ts';

const ROUTING_PLUGIN = 'advanced-delegation';
const ROUTES = ['delegation', 'backends', 'profile_routes', 'profiles'];

const profileNamed = (core: Core, name: string): HermesProfile => profileAt(hermesRoot(core.env), name);

function profileStep(core: Core, { name, role, description, soul }: PlannedProfile): Step {
  const profile = profileNamed(core, name);
  const isNew = !existsSync(profile.home);
  const isMain = name === MAIN_PROFILE;
  const parts = `the plugin${isMain ? ' and a badge' : ', a badge and your model settings'}`;
  return {
    title: isNew
      ? `Create the profile ${name} for ${role}, with a SOUL.md, ${parts}`
      : `Give ${isMain ? 'your main profile' : `the existing profile ${name}`} the role ${role}: a section in its SOUL.md, ${parts}`,
    async run() {
      if (isNew)
        await runHermes(core.env, ['profile', 'create', '--no-alias', `--description=${description}`, name]);
      // The plugin goes in before the model, so that no Hermes that starts later runs the profile ungoverned.
      governProfile(core, name);
      writeSoul(profile, soul, isNew);
      if (!isMain) inheritModel(profileNamed(core, MAIN_PROFILE), profile);
    },
  };
}

export function canRouteSubagents(core: Core): boolean {
  return listAt(readConfig(profileNamed(core, MAIN_PROFILE)), ENABLED).includes(ROUTING_PLUGIN);
}

function routingStep(core: Core, profiles: PlannedProfile[]): Step {
  return {
    title: "Route the lead's subagents to the role profiles",
    run() {
      const lead = profileNamed(core, MAIN_PROFILE);
      const others = listAt(readConfig(lead), ROUTES).filter(
        (route) => !profiles.some(({ name }) => isObject(route) && route.name === name),
      );
      editConfig(lead, [
        [['delegation', 'backend'], 'profile_routes'],
        [ROUTES, [...others, ...profiles.map(({ name, description }) => ({ name, description }))]],
      ]);
    },
  };
}

/** A gateway that is running has not loaded the plugin, and would run the company's jobs ungoverned. */
function gatewayStep(core: Core, profiles: PlannedProfile[]): Step {
  return {
    title: "Have Hermes's running gateway load the plugin, restarting it if it has not",
    run: () =>
      loadPluginInGateways(
        core,
        profiles.map(({ name }) => name),
      ),
  };
}

function jobStep(core: Core, { name, prompt, every, schedule, profile }: PlannedJob): Step | undefined {
  const [key, digest] = [`${profile}/${name}`, sha256(`${schedule}\n${prompt}`)];
  const existing = readCronJobs(profileNamed(core, profile)).find((job) => job.name === name);
  // The founder may have adjusted the job since. Only a change in the spec overrides that.
  if (existing && scheduledJobs(core).get(key) === digest) return undefined;
  const args = existing
    ? ['edit', `--schedule=${schedule}`, `--prompt=${prompt}`, existing.id]
    : ['create', `--name=${name}`, '--deliver=local', '--', schedule, prompt];
  return {
    title: `${existing ? 'Update' : 'Schedule'} "${name}" for ${profile} (${every})`,
    async run() {
      await runAndConfirm(core, ['cron', ...args], /^(Created|Updated) job/m, profile);
      scheduledJobs(core).set(key, digest);
    },
  };
}

/** Board tasks come last, because a running gateway hands them out at once. */
export function hermesSteps(core: Core, spec: Spec): Step[] {
  const { profiles, jobs } = planFounding(spec);
  const roleProfiles = profiles.filter(({ name }) => name !== MAIN_PROFILE);
  return [
    ...profiles.map((profile) => profileStep(core, profile)),
    ...(roleProfiles.length > 0 && canRouteSubagents(core) ? [routingStep(core, roleProfiles)] : []),
    ...(isGatewayLikelyRunning(core) ? [gatewayStep(core, profiles)] : []),
    ...jobs.flatMap((job) => jobStep(core, job) ?? []),
    ...boardSteps(core, spec),
  ];
}

/** Jobs of an earlier founding that this spec no longer has. They are the founder's to remove. */
export function leftoverJobs(core: Core, spec: Spec): string[] {
  const wanted = new Set(planFounding(spec).jobs.map(({ profile, name }) => `${profile}/${name}`));
  return scheduledJobs(core)
    .entries()
    .filter(([key]) => !wanted.has(key))
    .flatMap(([key]) =>
      readCronJobs(profileNamed(core, key.slice(0, key.indexOf('/'))))
        .filter(({ profile, name, enabled }) => enabled && `${profile}/${name}` === key)
        .map(
          ({ profile, name, id }) =>
            `"${name}" stays scheduled. To end it: hermes -p ${profile} cron remove ${id}`,
        ),
    );
}
