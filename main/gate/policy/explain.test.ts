import { existsSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome } from '../../../test/support/everyday-home.ts';
import { startService } from '../../../test/support/service.ts';
import { starterPolicy } from './starter-policy.ts';

let fixture;
beforeAll(() => void (fixture = everydayHome()));
afterAll(() => fixture.remove());

const POLICY = `${starterPolicy()}  reader:
    grants: [{ toolkit: shell, verbs: [look, draft] }]
effect_rules:
  - { deny: read, path: .env }
  - { allow: publishes, only: git push origin/spike }
`;

async function start() {
  const app = await startService({ policy: POLICY, env: { HOME: fixture.home } });
  const explain = (command: string, more = {}) =>
    app.invoke('policy.explain', { input: { command }, cwd: '~/code/shop', ...more });
  return { app, explain };
}

test('it answers as the gate does, names what decides, and leaves no trace', async () => {
  const { app, explain } = await start();
  const deciders = {
    ls: 'The rule “shell”',
    'rm -rf ~/Documents': 'The safeguard “Destroys files or data”',
    'cat .env': 'Your rule “Never read .env”',
    [`rm ${app.home}/policy.yaml`]: 'Self-protection',
  };
  const explained = await Promise.all(Object.keys(deciders).map((command) => explain(command)));
  expect(explained.map(({ because }) => because)).toEqual(Object.values(deciders));
  expect([await app.receipts(), app.core.cards.list(), existsSync(`${fixture.home}/Documents`)]).toEqual([
    [],
    [],
    true,
  ]);
  for (const [index, command] of Object.keys(deciders).entries()) {
    const { state, reason } = await app.agent().call('terminal', { command }, { cwd: fixture.project });
    const verdict = { allowed: 'allow', waiting: 'card', denied: 'deny' }[state];
    expect(explained[index]).toMatchObject({ policy: 'accepted', project: fixture.project, verdict, reason });
  }
});

test('it says why a hazard is let through', async () => {
  const { explain } = await start();
  const judgements = async (...asked) => (await explain(...asked)).effects.flatMap((each) => each.judgements);
  expect(await judgements('git push origin spike')).toMatchObject([
    { safeguard: 'publishes', setting: 'allow', because: 'Your rule “Always allow “git push origin/spike””' },
  ]);
  expect(await judgements('git push', { text: '{}' })).toMatchObject([
    { setting: 'allow', because: 'The safeguard “Publishes or acts elsewhere” is off' },
  ]);
});

test('it takes a role, a folder and any tool, and says what is wrong with them', async () => {
  const { app, explain } = await start();
  expect(await explain('git push', { role: 'reader' })).toMatchObject({
    verdict: 'deny',
    because: 'The grants of role reader',
  });
  const read = { tool: 'Read', input: { file_path: `${fixture.project}/.env` } };
  expect(await app.invoke('policy.explain', read)).toMatchObject({ tool: 'read_file', code: 'safeguard' });
  expect((await explain('ls', { cwd: '~/none' })).warnings).toEqual([
    `There is no folder ${fixture.home}/none.`,
  ]);
  await expect(explain('ls', { role: 'raeder' })).rejects.toThrow('Did you mean "reader"?');
  await expect(explain('ls', { cwd: 'shop' })).rejects.toThrow('Give the whole path');
});

test('`policy decide` applies safeguards in the folder given, and no self-protection', async () => {
  const { app } = await start();
  const decide = (command: string, cwd?: string) =>
    app.invoke('policy.decide', {
      policy: { text: POLICY },
      role: 'assistant',
      tool: 'terminal',
      input: { command },
      cwd,
    });
  expect(await decide('rm -r Documents')).toMatchObject({
    requires_approval: true,
    rule: 'safeguard:destroys',
  });
  expect(await decide('rm -r Documents', fixture.project)).toMatchObject({ requires_approval: false });
  expect(await decide('cat .env')).toMatchObject({ allowed: false, code: 'safeguard' });
  expect(await decide(`ls ${app.home}`)).toMatchObject({ allowed: true });
});
