// Every call is only evaluated.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { starterPolicy } from '../../main/gate/policy/starter-policy.ts';
import { runCli } from '../support/cli.ts';
import { everydayHome } from '../support/everyday-home.ts';
import { startService } from '../support/service.ts';

test('audit prints each command with its effects, and finds it by path, host and kind', async () => {
  const { home, project, remove } = everydayHome();
  onTestFinished(remove);
  const app = await startService({ policy: starterPolicy(), env: { HOME: home } });
  const long = `echo ${'word '.repeat(100)}> docs/new.md`;
  for (const command of ['git status', long, 'curl https://api.example.com/v1', 'git push origin main'])
    await app.agent().call('terminal', { command }, { cwd: project });
  const audit = async (...args) =>
    (await runCli(['audit', ...args], { env: app.env, cwd: join(project, 'docs') })).stdout;
  const commands = async (...args) => (await audit(...args)).match(/(?<=\$ ).*?(?= {2}→)/g);

  expect(await audit('--kind', 'publishes')).toMatch(
    /^\S+ +waiting .* \$ git push origin main {2}→ Pushes to origin\/main · Runs: git push origin main.*\n$/,
  );
  expect(await commands('--path', './new.md', '--kind', 'change')).toEqual([long]);
  expect(await commands('--path', '~/code/shop/docs')).toContain(long);
  expect(await commands('--host', 'https://example.com/')).toEqual(['curl https://api.example.com/v1']);
  expect((await runCli(['audit', '--kind', 'publish'], { env: app.env })).stderr).toContain(
    'publishes, destroys',
  );
});
