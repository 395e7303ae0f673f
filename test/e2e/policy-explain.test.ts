import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';
import { isolatedEnv } from '../support/service.ts';

const NO_ENV = 'effect_rules: [{ deny: read, path: .env }]';

function terminal() {
  const home = scratch({ 'shop/.git/HEAD': 'ref: refs/heads/main\n', 'shop/mine.yaml': NO_ENV });
  const env = isolatedEnv(home);
  return { env, run: (...args: string[]) => runCli(args, { env, cwd: `${home}/shop` }) };
}

test('policy explain needs no app and no data folder, and says which policy it used', async () => {
  const { env, run } = terminal();
  const { stdout, code } = await run('policy', 'explain', 'git push --force origin main');
  expect(stdout).toMatch(
    /^Gets a card\. Force-pushes to origin\/main\.\nDecided by: The safeguard “Publishes/,
  );
  expect(stdout).toContain(
    'Judged by the starter policy, since none has been accepted, as role assistant, in ~/shop.',
  );
  expect([code, existsSync(env.COUNTERSIGN_HOME)]).toEqual([0, false]);

  const byFile = await run(
    'policy',
    'explain',
    '--policy=mine.yaml',
    '--tool=read_file',
    '--json',
    '{"path":".env"}',
  );
  expect(JSON.parse(byFile.stdout)).toMatchObject({
    policy: 'file',
    verdict: 'deny',
    rule: 'effect_rules[0]',
  });
  for (const unquoted of ['git push', 'rm -rf a'])
    expect((await run('policy', 'explain', ...unquoted.split(' '))).stderr).toContain('in quotes');
  expect((await run('policy', 'check', 'mine.yaml')).stdout).toContain('1 effect rule');
});

test('status names the safeguards that are off, and the upgrade waits for the founder', async () => {
  const { run } = terminal();
  await run('init', '--policy', 'mine.yaml', '--profile', 'default');
  expect((await run('policy', 'upgrade')).stderr).toContain('Not done yet');
  expect((await run('status')).stdout).toMatch(
    /These safeguards are off: publishes or acts elsewhere; [^]*countersign policy upgrade/,
  );
});
