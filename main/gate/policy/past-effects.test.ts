// Previews of safeguards and effect rules on history.
import { readFileSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome, writeFiles } from '../../../test/support/everyday-home.ts';
import { startService } from '../../../test/support/service.ts';
import { starterPolicy } from './starter-policy.ts';

const FIRST_STARTER = readFileSync('test/fixtures/first-starter.yaml', 'utf8');
const FROM_TODAY = expect.stringMatching(/^What 1 call did was worked out from your files as they are now/);

let fixture;
beforeAll(() => void (fixture = everydayHome()));
afterAll(() => fixture.remove());

async function start(policy: string) {
  const app = await startService({ policy, env: { HOME: fixture.home } });
  const call = (command: string, call_id = command.replace(/\W/g, '').slice(0, 40)) =>
    app.agent().call('terminal', { command }, { cwd: fixture.project, call_id });
  return { app, call, preview: (text: string) => app.invoke('policy.preview', { text }) };
}

test('calls are judged by what they did at the time, and each change shows an example', async () => {
  const { call, preview } = await start(FIRST_STARTER);
  writeFiles(fixture.home, 'gone.md');
  for (const command of ['rm ~/gone.md', 'cat .env', 'git commit -m "git push later"', 'git push', 'ls'])
    await call(command);
  rmSync(`${fixture.home}/gone.md`);
  expect(await preview(starterPolicy())).toMatchObject({
    changes: [
      { before: 'runs', after: 'card', count: 1, example: 'Deletes ~/gone.md' },
      { before: 'runs', after: 'card', count: 1, example: 'Reads .env' },
      { before: 'card', after: 'runs', count: 1, example: 'git commit -m "git push later"' },
    ],
    caveats: [],
  });
});

test('a receipt with no effects is analysed again, in its folder, and an erased one is not judged', async () => {
  const { app, call, preview } = await start(FIRST_STARTER);
  await call('ls', 'old');
  await app.agent().report('old', 'ok');
  const receipt = app.core.receipts.ofCall('default', 'old');
  const input = { command: 'rm -r ../Documents', workdir: '..' };
  app.core.receipts.amend(receipt, { input, cwd: `${fixture.home}/code`, effects: null });
  expect(await preview(starterPolicy())).toMatchObject({
    changes: [{ after: 'card', example: expect.stringMatching(/^Deletes .*~\/Documents$/) }],
    caveats: [FROM_TODAY],
  });
  await app.invoke('receipts.erase', { ids: [receipt.id] });
  expect(await preview(`${FIRST_STARTER}safeguards: { destroys: card }`)).toMatchObject({
    changes: [],
    unjudged: 1,
  });
  expect(await preview(`${FIRST_STARTER}# Only a comment.`)).toMatchObject({ unjudged: 0, caveats: [] });
});

test('a receipt with no folder is not taken to come from the home folder, nor said to be unchanged', async () => {
  const { app, call, preview } = await start(FIRST_STARTER);
  for (const command of ['cat .env', 'ls']) {
    const { call_id } = await call(command);
    app.core.receipts.amend(app.core.receipts.ofCall('default', call_id), { cwd: null, effects: null });
  }
  expect(await preview(`${starterPolicy()}effect_rules: [{ deny: read, outside: project }]`)).toMatchObject({
    changes: [{ after: 'card', count: 1, example: 'Reads .env' }],
    unjudged: 1,
    caveats: [expect.anything(), 'No folder was recorded for 2 of those, so an empty project stood in.'],
  });
});

test('a call is not said to be unchanged where the files that would tell are gone', async () => {
  const { app, call, preview } = await start(FIRST_STARTER);
  writeFiles(fixture.project, 'keys/site.pem');
  await call('rm -r keys');
  rmSync(`${fixture.project}/keys`, { recursive: true });
  const unknown = { changes: [], unjudged: 1, caveats: [FROM_TODAY] };
  expect(await preview(`${FIRST_STARTER}effect_rules: [{ deny: delete, path: '*.pem' }]`)).toMatchObject(
    unknown,
  );

  const receipt = app.core.receipts.ofCall('default', 'rmrkeys');
  app.core.receipts.amend(receipt, { input: { command: 'rm ~/gone.md' }, effects: null });
  expect(await preview(starterPolicy())).toMatchObject(unknown);
});

test('a rule is tried on the effects that a receipt had no room for', async () => {
  const { call, preview } = await start(starterPolicy());
  await call(`cat ${Array.from({ length: 120 }, (_, index) => `f${index}`).join(' ')}`);
  expect(await preview(`${starterPolicy()}effect_rules: [{ deny: read, path: f119 }]`)).toMatchObject({
    changes: [{ after: 'denied', example: 'Reads f119' }],
  });
});

test('a change of the program tables is tried on the calls that it concerns', async () => {
  const { call, preview } = await start(starterPolicy());
  for (const command of ['frobnicate now', 'ls']) await call(command);
  expect(await preview(`${starterPolicy()}programs: { frobnicate: publishes }`)).toMatchObject({
    changes: [{ before: 'runs', after: 'card', count: 1 }],
    caveats: [FROM_TODAY],
  });
});

test("a grant's preview counts the cards that a safeguard raised", async () => {
  const { app, call } = await start(starterPolicy());
  await call('git push', 'first');
  await app.answer(false);
  await call('git push', 'second');
  const terms = { card_id: app.core.cards.list()[0].id, lasts: { kind: 'hour' } };
  expect(await app.invoke('grants.preview', terms)).toMatchObject({ covered: 1, refused: 1 });
});
