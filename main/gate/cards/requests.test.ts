import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startService } from '../../../test/support/service.ts';
import { SHOP } from '../../../test/support/shop.ts';

const POLL = { timeout: 20_000 };
const LOOSER = JSON.stringify({ ...SHOP, profile_roles: { default: 'auto' } }, null, 1);

test('resume is a card that outlives a restart, and a newer halt withdraws it', async () => {
  const app = await startService();
  await app.agent().slash("halt it's late");
  expect(await app.agent().slash('resume --yes')).toMatchObject({
    exit_code: 1,
    output: expect.stringContaining('Not done yet'),
  });
  await app.agent().slash('resume');
  await app.restart();
  expect(app.core.cards.list()).toMatchObject([
    { title: 'Resume all agents', askedBy: 'default', lines: [expect.stringContaining("it's late")] },
  ]);
  await app.invoke('halt', { reason: 'worse' });
  expect(app.core.cards.list()).toEqual([]);
  await app.agent().slash('resume');
  await app.answer(true);
  expect((await app.invoke('status', {})).halted).toBe(false);
});

test('an edit on disk takes effect only when its diff is accepted', async () => {
  const app = await startService({ policy: SHOP });
  const path = join(app.home, 'policy.yaml');
  const state = async () => {
    const call = await app.agent().call('Shop.Send');
    await app.agent().withdraw(call.call_id);
    return call.state;
  };
  writeFileSync(path, 'rulez: []');
  expect((await app.invoke('policy.show', {})).edit?.problems[0]?.suggestion).toBe('Did you mean "rules"?');
  rmSync(path);
  await app.restart();
  expect(await state()).toBe('waiting');

  writeFileSync(path, LOOSER);
  await expect
    .poll(() => app.core.cards.list(), POLL)
    .toMatchObject([{ askedBy: 'a file edit', diff: expect.stringContaining('"auto"') }]);
  expect(await state()).toBe('waiting');
  expect(await app.invoke('policy.preview', { text: LOOSER })).toMatchObject({
    changes: [{ tool: 'Shop.Send', before: 'card', after: 'runs', count: 2 }],
  });
  await app.answer(true);
  expect(await state()).toBe('allowed');
});

test('a file that changes after its diff was shown is not accepted', async () => {
  const app = await startService({ policy: SHOP });
  const path = join(app.home, 'policy.yaml');
  writeFileSync(path, 'version: 1');
  await expect.poll(() => app.core.cards.list(), POLL).toHaveLength(1);
  writeFileSync(path, LOOSER);
  await expect(app.answer(true)).rejects.toThrow(/changed/);
  expect(app.core.policy.current.roleOf('default')?.name).toBe('ops');
  await app.invoke('policy.discardEdit', {});
  expect([readFileSync(path, 'utf8'), readFileSync(`${path}.unaccepted`, 'utf8')]).toEqual([
    JSON.stringify(SHOP),
    LOOSER,
  ]);
});

test("the policy's catalog file is pinned with it", async () => {
  const app = await startService({ policy: SHOP });
  const writeVerb = (verb: string) =>
    writeFileSync(join(app.home, 'verbs.json'), JSON.stringify({ verbs: { 'Mail.Send': verb } }));
  writeVerb('ship');
  await app.invoke('policy.save', { text: JSON.stringify({ ...SHOP, catalog: 'verbs.json' }) });
  await app.restart(() => writeVerb('look'));
  expect((await app.agent().call('Mail.Send')).verb).toBe('ship');
  expect((await app.invoke('policy.show', {})).edit?.diff).toContain('+Mail.Send: look');
});

test("a file write's card has its diff, masked until it is revealed", async () => {
  const app = await startService({ policy: { unlisted_host_tools: 'card' } });
  writeFileSync(join(app.env.HOME, 'a.txt'), 'one\ntwo\n');
  await app
    .agent()
    .call('write_file', { path: 'a.txt', content: 'one\npassword=hunter22\n' }, { cwd: app.env.HOME });
  const id = app.core.cards.list()[0]!.id;
  expect((await app.invoke('cards.diff', { id })).diff).toContain(' one\n-two\n+password=[redacted]\n');
  expect((await app.invoke('cards.diff', { id, reveal: true })).diff).toContain('hunter22');
});
