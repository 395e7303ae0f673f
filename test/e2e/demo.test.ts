import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launcher, runCli } from '../support/cli.ts';
import { stopProcess } from '../support/desktop-session.ts';
import { startApp } from '../support/desktop.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { isolatedEnv } from '../support/service.ts';

test('with no display and no terminal, the demo ends by itself and leaves nothing behind', async () => {
  // Other systems always have a display.
  needs('linux');
  const env = { ...isolatedEnv(), TMPDIR: scratch() };
  const { code, stdout } = await runCli(['demo'], { env });
  expect(code).toBe(0);
  expect(stdout).toContain('This is demo data');
  expect(stdout).toContain('Gmail.SendEmail: denied (needs_human)');
  expect(stdout).toContain('Github.CreateIssueComment: denied (halted)');
  expect([existsSync(env.COUNTERSIGN_HOME), readdirSync(env.TMPDIR)]).toEqual([false, []]);
});

test('an unknown story is a wrong call, and the others are listed', async () => {
  const { code, stderr } = await runCli(['demo', 'tuor', '--terminal'], { env: isolatedEnv() });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/no demo named "tuor"[^]*swarm/)]);
});

test('in a terminal, you approve one, deny one and halt', async () => {
  needs('linux');
  // `script` gives the demo a real terminal.
  const child = spawn('script', ['-qec', `node '${launcher}' demo`, '/dev/null'], { env: isolatedEnv() });
  onTestFinished(() => stopProcess(child));
  const ended = once(child, 'close');
  let screen = '';
  child.stdout.on('data', (text) => (screen += text));
  for (const [prompt, answer] of [
    [/Step 1[^]*\[y\/n\]/, 'y'],
    [/Step 2[^]*\[y\/n\]/, 'n'],
    [/Step 3[^]*allowed/, 'halt'],
  ] as const) {
    await expect.poll(() => screen).toMatch(prompt);
    child.stdin.write(`${answer}\n`);
  }
  expect((await ended)[0]).toBe(0);
  expect(screen).toMatch(
    /SendEmail: approved[^]*CreateRefund: denied \(refused\)[^]*next comment was denied/,
  );
});

test('a fresh data folder opens on Setup, which starts the demo beside the real app', async () => {
  const TMPDIR = scratch();
  const app = await startApp({ args: [], env: { TMPDIR } });
  onTestFinished(app.close);
  const page = await app.mainWindow();
  expect(page.url()).toMatch(/#setup/);
  await page.evaluate(() => window.countersign.desktop('startDemo', {}));
  expect((await app.press('Approve', 'It ships today.')).title).toMatch(/^Demo: /);
  await app.press('Deny', '$380.00');
  await expect.poll(app.notifications).toEqual([]);

  const demoFolders = () => readdirSync(TMPDIR).filter((name) => name.startsWith('countersign-demo-'));
  const env = { ...isolatedEnv(), COUNTERSIGN_HOME: join(TMPDIR, demoFolders()[0]!, 'data') };
  const { stdout } = await runCli(['audit', '--json'], { env });
  expect(stdout).toMatch(/"code":"refused"[^]*"decision":"approved"/);
  expect((await app.invoke('receipts.list', { filter: { kind: 'call' } })).receipts).toEqual([]);

  const { run } = app.desktop;
  const window = await run('xdotool', 'search', '--onlyvisible', '--name', '^Countersign demo$');
  await run('xdotool', 'windowactivate', '--sync', window, 'key', 'ctrl+w');
  const demoRuns = () =>
    app.electron.evaluate(() => process.getActiveResourcesInfo().includes('ProcessWrap'));
  await expect.poll(demoRuns).toBe(false);
  expect(demoFolders()).toEqual([]);
});
