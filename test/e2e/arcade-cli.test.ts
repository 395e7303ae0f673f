import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { defineTool } from '../stand-ins/arcade-tools.ts';
import { startArcade } from '../stand-ins/arcade.ts';
import { ACME } from '../support/arcade.ts';
import { jsonLines, parseLines, runCli, startServe } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';
import { isolatedEnv } from '../support/service.ts';

test('catalog classify prints a line for each line, names a bad one, and stores nothing', async () => {
  const env = isolatedEnv();
  const stdin = jsonLines([
    { tool: 'Gmail.ListEmails', behavior: null },
    { name: 'Gmail.ListEmails' },
    { tool: 'Chat.GetMessages', behavior: { destructive: true, idempotent: false } },
  ]);
  const { code, stdout, stderr } = await runCli(['catalog', 'classify'], { env, stdin });
  expect(parseLines(stdout).map(({ verb }) => verb)).toEqual(['look', undefined, 'ship']);
  expect([code, existsSync(env.COUNTERSIGN_HOME)]).toEqual([2, false]);
  expect(stderr).toContain('Line 2: tool');
});

test('a sync needs the app for a key from the environment, and whatever would loosen is left waiting', async () => {
  const arcade = await startArcade();
  onTestFinished(() => arcade.close());
  const cwd = scratch({
    'policy.json': JSON.stringify(ACME),
    'verbs.json': '\ufeff{"verbs": {"Own.GetThing": "look"}}',
  });
  const env = { ...isolatedEnv(), ...arcade.env };
  const run = (...args: string[]) => runCli(args, { env, cwd });
  await run('init', '--policy', join(cwd, 'policy.json'), '--profile', 'default');
  expect((await run('catalog', 'sync')).stderr).toContain('Start Countersign first');
  await startServe(env);
  expect(await run('catalog', 'sync')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('11 tools in 6 toolkits'),
  });

  arcade.options.tools = [
    ...arcade.options.tools,
    defineTool('Gmail.Triage', { behavior: { read_only: true } }),
  ];
  expect(await run('catalog', 'sync')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Gmail.Triage stays a ship until the founder accepts look.'),
  });
  expect(await run('catalog', 'import', 'verbs.json')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Not done yet'),
  });
  expect((await run('arcade', 'status')).stdout).toContain('Catalog: 12 tools');
});
