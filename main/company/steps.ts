// The changes that founding makes in Hermes. Each can be made again without harm.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  planFounding,
  type PlannedJob,
  type PlannedProfile,
  type PlannedTask,
} from '../../engine/company/plan.ts';
import { MAIN_PROFILE, type Spec } from '../../engine/company/spec.ts';
import { Refusal } from '../../engine/errors.ts';
import { isObject, parseObject, sha256 } from '../../engine/json.ts';
import { redactText } from '../../engine/text/redact.ts';
import { clip } from '../../engine/text/visible.ts';
import { editConfig, readConfig } from '../hermes/config.ts';
import { readCronJobs } from '../hermes/cron.ts';
import { governProfile } from '../hermes/govern.ts';
import { hermesRoot, profileAt, type HermesProfile } from '../hermes/home.ts';
import { ENABLED, listAt } from '../hermes/install.ts';
import { runHermes } from '../hermes/run.ts';
import type { Core } from '../service/core.ts';
import { inheritModel, writeSoul } from './profile.ts';
import { boardTasks, scheduledJobs } from './records.ts';

export interface Step {
  title: string;
  run(): unknown;
}

const ROUTING_PLUGIN = 'advanced-delegation';
const ROUTES = ['delegation', 'backends', 'profile_routes', 'profiles'];

const profileNamed = (core: Core, name: string): HermesProfile => profileAt(hermesRoot(core.env), name);

/** `hermes kanban` and `hermes cron` exit with 0 when they fail, so only what they print shows success. */
async function runAndConfirm(core: Core, args: string[], sign: RegExp, profile?: string): Promise<string> {
  const output = await runHermes(core.env, args, profile);
  if (sign.test(output)) return output;
  throw new Refusal(
    'hermes_failed',
    `\`hermes ${args[0]}\` did not do it. ${clip(redactText(output.trim()), 300)}`.trim(),
  );
}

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
      // The plugin goes in before the model, so that the profile can never run ungoverned.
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

function taskStep(core: Core, board: string, { key, title, body, profile }: PlannedTask): Step {
  const flags = [`--assignee=${profile}`, `--body=${body}`, `--idempotency-key=${key}`, '--json'];
  return {
    title: `Put "${title}" on the board for ${profile}`,
    async run() {
      const output = await runAndConfirm(
        core,
        ['kanban', '--board', board, 'create', ...flags, '--', title],
        /"id":/,
      );
      boardTasks(core).set(key, String(parseObject(output)?.id));
    },
  };
}

/** Board tasks come last, because a running gateway hands them out at once. */
export function hermesSteps(core: Core, spec: Spec): Step[] {
  const { board, profiles, jobs, tasks } = planFounding(spec);
  const roleProfiles = profiles.filter(({ name }) => name !== MAIN_PROFILE);
  const hasBoard = existsSync(join(hermesRoot(core.env), 'kanban/boards', board));
  const boardStep: Step = {
    title: `Create the kanban board ${board}`,
    run: () => runAndConfirm(core, ['kanban', 'boards', 'create', `--name=${spec.name}`, board], /^Board /m),
  };
  return [
    ...profiles.map((profile) => profileStep(core, profile)),
    ...(roleProfiles.length > 0 && canRouteSubagents(core) ? [routingStep(core, roleProfiles)] : []),
    ...jobs.flatMap((job) => jobStep(core, job) ?? []),
    ...(hasBoard ? [] : [boardStep]),
    // Hermes forgets a task's key once it is archived, so finished work would come back.
    ...tasks
      .filter(({ key }) => !hasBoard || !boardTasks(core).get(key))
      .map((task) => taskStep(core, board, task)),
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
