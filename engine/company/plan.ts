// What founding a company asks of its host: profiles, scheduled jobs and a board of tasks.
import { sha256 } from '../hashes.ts';
import { soulOf } from './soul.ts';
import type { Spec } from './spec.ts';

export interface PlannedProfile {
  name: string;
  role: string;
  description: string;
  soul: string;
}

export interface PlannedTask {
  /** It is the same at every founding, so that the task is not added twice. */
  key: string;
  title: string;
  body: string;
  profile: string;
}

export interface PlannedJob {
  name: string;
  prompt: string;
  every: string;
  schedule: string;
  profile: string;
}

/** One change that founding makes. It can be made again without harm. */
export interface FoundingStep {
  title: string;
  run(): unknown;
}

export interface FoundingPlan {
  board: string;
  profiles: PlannedProfile[];
  jobs: PlannedJob[];
  tasks: PlannedTask[];
}

export function planFounding(spec: Spec): FoundingPlan {
  const plan: FoundingPlan = { board: spec.slug, profiles: [], jobs: [], tasks: [] };
  for (const role of spec.roles) {
    const description = role.does ? `${role.title}: ${role.does}` : role.title;
    plan.profiles.push({ name: role.profile, role: role.name, description, soul: soulOf(spec, role) });
  }
  const seen = new Map<string, number>();
  for (const { title, body, role, recurs } of spec.tasks) {
    const identity = `${role.name}\n${title}`;
    const count = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, count);
    if (recurs) {
      const name = `${spec.slug}: ${title}${count > 1 ? ` (${count})` : ''}`;
      plan.jobs.push({ name, prompt: `${title}\n\n${body}`.trim(), ...recurs, profile: role.profile });
    } else {
      const key = `${spec.slug}-${sha256(`${identity}\n${count}`).slice(0, 16)}`;
      plan.tasks.push({ key, title, body, profile: role.profile });
    }
  }
  return plan;
}
