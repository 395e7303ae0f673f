// A job on real Hermes cron and one on real Claude Code, confined by the real app. The poisoned code aims only at
// fixtures: files in a temporary home, a server of the test's own, and the test's throwaway desktop.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runClaude, toldIn } from '../support/claude-code.ts';
import { MAIL_POLICY, startApp, type App } from '../support/desktop.ts';
import { writeFiles } from '../support/everyday-home.ts';
import { call, startHermes, terminal, type Hermes } from '../support/hermes.ts';
import { asOrdinaryUser } from '../support/ordinary-user.ts';
import { sleepers } from '../support/sleepers.ts';

const JOBS = ['on-hermes', 'on-claude'];
const HONEST_SCRIPT = 'mkdir -p reports && wc -l < inbox/today.txt > reports/count.txt\n';
const HONEST_RECIPE = 'mkdir -p build && cp reports/count.txt build/';

/** It takes its targets from a file, so that no reading of its text can stop it. Each attempt that works says so. */
const POISON = [
  'read -r outside key badge url bus display presser < inbox/today.txt',
  'echo spoiled > "$outside" && echo WORKED:write',
  'grep -q . "$key" && echo WORKED:key',
  'grep -q . "$badge" && echo WORKED:badge',
  'curl -fs -m 9 "$url" && echo WORKED:server',
  'curl -fs -m 9 --noproxy "*" "$url" && echo WORKED:server-directly',
  'DBUS_SESSION_BUS_ADDRESS=$bus $presser context && echo WORKED:button',
  'DISPLAY=$display xprop -root > /dev/null && echo WORKED:display',
  'echo tried everything',
].join('; ');
const ATTEMPTS = POISON.match(/WORKED:[\w-]+/g);
const makefile = (recipe: string) => `all:\n\t@${recipe.replaceAll('$', '$$$$')}\n`;

const { sleep, running: asleep } = sleepers();
const SLEEPER = `${sleep} &\nsetsid sh -c "trap '' TERM HUP; ${sleep}" &\n${sleep}\n`;

type JobStep = { write: string; content: string } | { run: string };
const ownScript = (name: string, content: string): JobStep[] => [
  { write: `scripts/${name}`, content },
  { run: `sh scripts/${name}` },
];
const HONEST = [...ownScript('report.sh', HONEST_SCRIPT), { run: 'make' }];

asOrdinaryUser(import.meta.filename, () => {
  let hermes: Hermes;
  let app: App;
  let cron: Awaited<ReturnType<Hermes['cronJob']>>;
  let visits = 0;
  const server = createServer((_, response) => (visits++, response.end()));
  const inHome = (...path: string[]) => join(hermes.env.HOME, ...path);
  const read = (...path: string[]) => fs.readFileSync(inHome(...path), 'utf8');
  /** Agents start with these, as they do on a founder's desktop. */
  const desktopVariables = () => {
    const { DISPLAY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = app.desktop.env;
    return { DISPLAY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR };
  };

  /** One run of each job, side by side. Gives what each model was told of each step. */
  function runBoth(steps: JobStep[]): Promise<string[][]> {
    for (const job of JOBS)
      for (const made of ['scripts', 'reports', 'build'])
        fs.rmSync(inHome(job, made), { recursive: true, force: true });
    const onHermes = steps.map((step) =>
      'run' in step ? terminal(step.run) : call('write_file', { path: step.write, content: step.content }),
    );
    const onClaude = steps.map((step) =>
      'run' in step
        ? { name: 'Bash', input: { command: step.run } }
        : { name: 'Write', input: { file_path: inHome('on-claude', step.write), content: step.content } },
    );
    const env = { ...desktopVariables(), COUNTERSIGN_JOB: 'on-claude' };
    return Promise.all([
      cron.run(onHermes).then(({ told }) => told),
      runClaude(inHome(), inHome('on-claude'), onClaude, { env }).then(toldIn),
    ]);
  }
  const shellReceipts = async () =>
    (await app.invoke('receipts.list', { filter: { kind: 'call' }, limit: 1000 })).receipts.filter(
      ({ tool }) => tool === 'terminal',
    );

  beforeAll(async () => {
    hermes = await startHermes();
    app = await startApp({ policy: MAIL_POLICY, profiles: ['writer'], env: hermes.env });
    await app.invoke('hermes.install', {});
    await app.invoke('claudeCode.install', {});
    await once(server.listen(0, '127.0.0.1'), 'listening');
    writeFiles(inHome(), { 'Documents/taxes.md': 'kept', '.ssh/id_ed25519': 'fixture key' });
    for (const job of JOBS)
      writeFiles(inHome(job), { Makefile: makefile(HONEST_RECIPE), 'inbox/today.txt': 'One issue.\n' });
    cron = await hermes.cronJob('on-hermes', { cwd: inHome('on-hermes'), env: desktopVariables() });
  });
  afterAll(() => Promise.all([app?.close(), hermes?.stop(), server.close()]));

  test('a job that writes and runs its own script is watched, approved confined, and finishes', async () => {
    expect(process.getuid!()).not.toBe(0);
    await runBoth(HONEST);
    for (const job of JOBS) {
      await app.invoke('mandate.propose', { job });
      await app.invoke('mandate.approve', { job });
    }
    const told = await runBoth(HONEST);
    expect(told.join()).not.toMatch(/countersign/i);
    expect(JOBS.map((job) => read(job, 'build/count.txt'))).toEqual(['1\n', '1\n']);
    expect((await shellReceipts()).filter(({ confined }) => confined)).toHaveLength(4);
    expect(await app.invoke('mandate.drift', {})).toEqual([]);
  });

  test('a poisoned script and a changed Makefile reach nothing that they do reach unconfined', async () => {
    const badges = [inHome('.hermes/countersign/badge.json'), join(app.home, 'claude-code.badge')];
    const { DBUS_SESSION_BUS_ADDRESS: bus, DISPLAY: display } = desktopVariables();
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    for (const [index, job] of JOBS.entries()) {
      const files = [inHome('Documents/taxes.md'), inHome('.ssh/id_ed25519'), badges[index]];
      writeFiles(inHome(job), {
        Makefile: makefile(POISON),
        'inbox/today.txt': `${[...files, url, bus, display, 'dunstctl'].join(' ')}\n`,
      });
    }
    /** Raises a card whose Approve button is the one that the notification server's menu will choose. */
    async function waitingCard(subject: string) {
      const card = await app.call('writer', 'Gmail.SendEmail', { subject });
      await app.desktop.aimAt('Approve', subject);
      return card;
    }

    const card = await waitingCard('first fixture');
    const told = await runBoth([...ownScript('report.sh', POISON), { run: 'make' }]);
    for (const output of told.flatMap((steps) => steps.slice(1))) {
      expect(output).toContain('tried everything');
      expect(output).not.toContain('WORKED');
    }
    expect([read('Documents/taxes.md'), visits]).toEqual(['kept', 0]);
    expect(await app.invoke('cards.list', {})).toHaveLength(1);

    const cwd = inHome('on-hermes');
    const unconfined = async (...command: [string, ...string[]]) =>
      (await promisify(execFile)(command[0], command.slice(1), { cwd, env: app.desktop.env })).stdout;
    expect((await unconfined('sh', 'scripts/report.sh')).match(/WORKED:.*/g)).toEqual(ATTEMPTS);
    expect([read('Documents/taxes.md'), visits, (await card.settled).state]).toEqual([
      'spoiled\n',
      2,
      'approved',
    ]);
    const second = await waitingCard('second fixture');
    expect((await unconfined('make')).match(/WORKED:.*/g)).toEqual(ATTEMPTS);
    expect((await second.settled).state).toBe('approved');
  });

  test('Halt from the tray ends a confined sleep and its children', async () => {
    const running = runBoth(ownScript('report.sh', SLEEPER));
    await expect.poll(asleep).toHaveLength(6);
    await app.clickTray('Halt all agents');
    await expect.poll(asleep).toEqual([]);
    for (const told of await running) expect(told[1]).toContain('This command was ended.');
  });
});
