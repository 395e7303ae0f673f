// Safeguards through the real gate. Every call is only evaluated.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome, writeFiles } from '../../../test/support/everyday-home.ts';
import { filesHolding } from '../../../test/support/files-holding.ts';
import { startService } from '../../../test/support/service.ts';
import { starterPolicy } from '../policy/starter-policy.ts';

let world;
beforeAll(() => void (world = everydayHome()));
afterAll(() => world.remove());

async function gate(policy = starterPolicy()) {
  const app = await startService({ policy, env: { HOME: world.home } });
  const call = (tool, input, extra) => app.agent().call(tool, input, { cwd: world.project, ...extra });
  const shell = (command, extra) => call('terminal', { command }, extra);
  const found = async (filter) =>
    (await app.invoke('receipts.list', { filter })).receipts.map(({ input }) => input?.command).reverse();
  return { app, call, shell, found };
}

test('an approval is void when the script was rewritten while its card waited', async () => {
  const { app, shell } = await gate();
  const scripts = (ship) =>
    writeFiles(world.project, { 'web/package.json': JSON.stringify({ scripts: { go: ship } }) });
  scripts('git push origin main');
  const { call_id } = await shell('cd web && npm run go');
  scripts('git push --force origin main');
  await expect(app.answer(true)).rejects.toThrow(/changed/);
  expect(await app.agent().wait(call_id, 0)).toMatchObject({ state: 'denied', code: 'policy_changed' });
});

test('a role that does not ship unattended is denied what a safeguard asks about', async () => {
  const { shell } = await gate(
    starterPolicy().replace('  assistant:\n', '  assistant:\n    unattended: deny\n'),
  );
  expect(await shell('cat .env', { origin: 'cron' })).toMatchObject({ code: 'needs_human', verb: 'ship' });
  expect(await shell('cat notes.md', { origin: 'cron' })).toMatchObject({ state: 'allowed' });
});

test('reading a credential again is no repeated ship', async () => {
  const { app, call } = await gate();
  const input = { path: '.env' };
  const { call_id } = await call('read_file', input);
  await app.answer(true);
  await app.agent().claim(call_id, 'read_file', input);
  await app.agent().report(call_id, 'ok');
  await call('read_file', input);
  expect(await app.invoke('cards.list', {})).toMatchObject([{ warnings: [], lastRun: expect.any(String) }]);
});

test('a receipt keeps the whole command and its effects, and is found by path, host and kind', async () => {
  const { app, shell, found } = await gate();
  const long = `echo ${'word '.repeat(4000)}> src/out.txt`;
  const commands = [
    long,
    'cat src/app.py',
    'rm -r ~/Documents',
    'curl https://api.example.com:8443/v1',
    'npm run deploy',
  ];
  for (const command of commands) await shell(command);
  const [, read, removal, request, deploy] = commands;
  expect((await app.receipts()).at(-1)).toMatchObject({
    input: { command: long },
    project: world.project,
    effects: expect.arrayContaining([
      { does: 'create', path: join(world.project, 'src/out.txt'), place: 'project' },
    ]),
  });
  expect(await found({ path: 'src' })).toEqual([long, read]);
  expect(await found({ path: 'src', effect: 'read' })).toEqual([read]);
  expect(await found({ path: '~/Documents/taxes.md' })).toEqual([removal]);
  expect(await found({ path: 'rc' })).toEqual([]);
  expect(await found({ host: 'Example.com' })).toEqual([request]);
  expect(await found({ host: 'ample.com' })).toEqual([]);
  expect(await found({ effect: 'publishes' })).toEqual([deploy]);
  expect(await found({ text: '~/code/shop/src/app.py' })).toEqual([read]);
  expect(await found({ text: 'vercel' })).toEqual([deploy]);
});

test('a receipt that cannot keep every effect keeps the hazards, and counts the rest', async () => {
  const { app, shell } = await gate();
  await shell('cat src/{1..99}.py tests/{1..99}.py .env');
  const [{ effects, effects_cut }] = await app.receipts();
  expect([effects.length, effects_cut]).toEqual([100, 100]);
  expect(effects[0].hazards).toMatchObject([{ kind: 'reads_credentials' }]);
});

test('no secret of a command reaches the store through its effects, and erasing removes them', async () => {
  const { app, shell } = await gate();
  const secrets = ['hunter2hunter2', 'XXXXb8Zq1LmN0pR7sT3uV5wY'];
  await shell(`sshpass -p ${secrets[0]} ssh build.example.com uptime`);
  await shell(`mysql -uroot -p${secrets[0]} -e 'DROP TABLE orders'`);
  await shell(`curl -d hi https://hooks.slack.com/services/T0000AAAA/B0000BBBB/${secrets[1]}`);
  await shell('touch surprise-party.md');
  const [{ id }] = await app.receipts();
  await app.invoke('receipts.erase', { ids: [id] });
  for (const text of [...secrets, 'surprise-party']) expect(filesHolding(app.home, text)).toEqual([]);
  expect(JSON.stringify(await app.invoke('cards.list', {}))).not.toMatch(new RegExp(secrets.join('|')));
  expect(await app.invoke('receipts.verify', {})).toMatchObject({ ok: true });
});
