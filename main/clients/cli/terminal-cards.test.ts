import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { startService } from '../../../test/support/service.ts';
import { SHOP } from '../../../test/support/shop.ts';
import { starterPolicy } from '../../gate/policy/starter-policy.ts';
import { answerCardsInTerminal } from './terminal-cards.ts';

test('cards are shown as text, one at a time, and an answer never lands on another card', async () => {
  const app = await startService({ policy: SHOP, founderAt: 'terminal' });
  const [keys, screen] = [new PassThrough(), new PassThrough()];
  let shown = '';
  screen.on('data', (text) => (shown += text));
  onTestFinished(answerCardsInTerminal(app.service.founder, keys, screen));
  const sees = (text: string) => expect.poll(() => shown, { timeout: 20_000 }).toContain(text);
  const agent = app.agent();

  const first = await agent.call('Shop.Send', { body: 'hi\x1b[2J\u202e' });
  const second = await agent.call('Shop.Send', { body: 'second' });
  await sees('"hi\\u001b[2J\\u202e"');
  keys.write('y\ny\n');
  await sees('No card was waiting for that answer.');
  expect((await agent.wait(first.call_id)).state).toBe('approved');
  await sees('"second"');
  keys.write('n too soon\n');
  expect((await agent.wait(second.call_id)).reason).toContain('too soon');
  keys.write('halt\n');
  await sees('All agents are halted.');
  expect((await agent.call('terminal')).code).toBe('halted');
});

test('an edit of the policy is shown with its diff, and what it would have changed', async () => {
  const app = await startService({ policy: SHOP, founderAt: 'terminal' });
  await app.agent().call('Shop.Note');
  const screen = new PassThrough();
  onTestFinished(answerCardsInTerminal(app.service.founder, new PassThrough(), screen));
  writeFileSync(app.core.policy.path, 'version: 1\n');
  expect(String(await once(screen, 'data'))).toMatch(
    /changed 1 of the last 1 call[^]*ops Shop.Note: runs → denied[^]*\+version: 1/,
  );
});

test('profiles take turns', async () => {
  const app = await startService({ policy: SHOP, profiles: ['default', 'flexible'], founderAt: 'terminal' });
  for (const n of [1, 2, 3]) await app.agent().call('Shop.Send', { n });
  await app.agent('flexible').call('Shop.Send');
  const [keys, screen] = [new PassThrough(), new PassThrough()];
  let shown = '';
  screen.on('data', (text) => (shown += text));
  onTestFinished(answerCardsInTerminal(app.service.founder, keys, screen));
  const askers = () => shown.match(/\w+(?= wants)/g);
  await expect.poll(askers).toEqual(['ops']);
  keys.write('n\n');
  await expect.poll(askers, { timeout: 20_000 }).toEqual(['ops', 'flexible']);
});

test('a call with a masked part can be approved only once it is revealed', async () => {
  const app = await startService({ policy: SHOP, founderAt: 'terminal' });
  const { call_id } = await app.agent().call('Shop.Send', { password: 'hunter2-hunter2' });
  const [keys, screen] = [new PassThrough(), new PassThrough()];
  let shown = '';
  screen.on('data', (text) => (shown += text));
  onTestFinished(answerCardsInTerminal(app.service.founder, keys, screen));
  await expect.poll(() => shown).toContain('[r/n]');
  keys.write('y\n');
  await expect.poll(() => shown).toContain('Type r to see it');
  expect(shown).not.toContain('hunter2');
  keys.write('r\n');
  await expect.poll(() => shown).toMatch(/hunter2[^]*\[y\/n\]/);
  keys.write('y\n');
  expect((await app.agent().wait(call_id)).state).toBe('approved');
});

test('a safeguard’s card says what will happen, and "always" shows its rule before anything is added', async () => {
  const app = await startService({ policy: starterPolicy(), founderAt: 'terminal' });
  const push = () => app.agent().call('terminal', { command: 'git status\ngit push origin main' });
  const { call_id } = await push();
  const [keys, screen] = [new PassThrough(), new PassThrough()];
  let shown = '';
  screen.on('data', (text) => (shown += text));
  onTestFinished(answerCardsInTerminal(app.service.founder, keys, screen));
  async function type(line: string, expected: string | RegExp) {
    shown = '';
    keys.write(`${line}\n`);
    await expect.poll(() => shown).toMatch(expected);
  }

  await expect
    .poll(() => shown)
    .toMatch(
      /^\n│ ▶ Pushes to origin\/main.*\n│ assistant wants to run terminal\n[^]*│ \$ git status\n│ │ git push/,
    );
  await type('raw', '"command": "git status\\ngit push origin main"');
  await type('confirm', 'Type always or never first');
  await type('always go on', /\+ For .*origin\/main[^]*\[confirm\/y\/n\]/);
  expect(app.core.policy.text).not.toContain('origin/main');
  await type('confirm', 'Approved, and added to your policy.');
  expect(await app.agent().wait(call_id)).toMatchObject({ state: 'approved', note: 'go on' });
  expect((await push()).state).toBe('allowed');
});
