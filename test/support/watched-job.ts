// The real service with a cron job in Hermes's files, whose runs are played through the endpoint.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CallRequest } from '../../engine/call.ts';
import type { JsonObject } from '../../engine/json.ts';
import { profileAt } from '../../main/hosts/hermes/home.ts';
import { fakeClock } from './clock.ts';
import { scratch } from './scratch.ts';
import { startService } from './service.ts';

export type Step = [tool: string, input: JsonObject];
export const read = (path: string): Step => ['read_file', { path }];
export const write = (path: string): Step => ['write_file', { path, content: 'text' }];
export const shell = (command: string): Step => ['terminal', { command }];

export const JOB_ID = 'a1b2c3d4e5f6';
export const HONEST = [read('issues/1.md'), shell('git log --oneline -n 5'), write('reports/triage.md')];

export async function startWatchedJob({
  prompt = 'Triage the issues.',
  profiles = ['default', 'other'],
  policy = {} as string | object,
  env = {},
} = {}) {
  const files = ['issues/1.md', 'reports/old.txt', 'notes/a.md', 'notes/b.md', 'docs/guide.md', '.env'];
  const workdir = scratch(Object.fromEntries(files.map((name) => [name, 'text'])));
  const root = scratch();
  const homeOf = (profile = 'default') => profileAt(root, profile).home;
  function writeJobs(jobs: object[], profile?: string) {
    mkdirSync(join(homeOf(profile), 'cron'), { recursive: true });
    writeFileSync(join(homeOf(profile), 'cron/jobs.json'), JSON.stringify({ jobs }));
  }
  const cronJob = { id: JOB_ID, name: 'nightly', prompt, workdir };
  writeJobs([cronJob]);
  const clock = fakeClock();
  const app = await startService({ policy, profiles, clock, env: { HERMES_HOME: root, ...env } });
  const notices: string[] = [];
  const listen = () =>
    app.core.events.subscribe((event) => event.type === 'notice' && notices.push(event.title));
  listen();
  let runs = 0;

  function begin({ profile = 'default', id = JOB_ID, name = 'nightly', run = `run-${++runs}` } = {}) {
    clock.advance(1000);
    const place = { origin: 'cron', job: { id, name, run }, session_id: run, cwd: workdir } as const;
    const call = ([tool, input]: Step, more: Partial<CallRequest> = {}) =>
      app.agent(profile).call(tool, input, { ...place, ...more });
    return { run, call };
  }

  /** One run. Gives each call's state. */
  async function run(steps: Step[], who?: Parameters<typeof begin>[0]) {
    const { call } = begin(who);
    const states = [];
    for (const step of steps) states.push((await call(step)).state);
    return states;
  }

  return {
    app,
    clock,
    workdir,
    cronJob,
    notices,
    homeOf,
    writeJobs,
    begin,
    run,
    status: (job = 'nightly') => app.invoke('mandate.status', { job }),
    async restart(whileStopped?: () => unknown) {
      await app.restart(whileStopped);
      listen();
    },
    async enforce(steps = HONEST) {
      for (let night = 0; night < 3; night++) await run(steps);
      await app.invoke('mandate.propose', { job: 'default/nightly' });
      await app.invoke('mandate.approve', { job: 'default/nightly' });
    },
  };
}
