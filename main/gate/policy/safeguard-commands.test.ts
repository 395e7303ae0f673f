import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SAFEGUARDS } from '../../../engine/safeguards/kinds.ts';
import { startService } from '../../../test/support/service.ts';

const FIRST_STARTER = readFileSync('test/fixtures/first-starter.yaml', 'utf8');
const NO_ENV = { setting: 'deny', topics: ['read'], path: ['.env'] };
const CLI = { kind: 'cli' };

const TWO_ROLES = `safeguards: { publishes: card, destroys: card }
roles:
  default: { approval: mandate, safeguards: { destroys: allow } }
  ops: { effect_rules: [{ name: posts, ask: request, method: POST }] }
`;

test("the view gives each role's settings in effect, what is open, and its rules in words", async () => {
  const app = await startService({ policy: TWO_ROLES });
  const { everyone, roles, unset } = await app.invoke('safeguards.show', {});
  expect([everyone.open, unset]).toEqual([SAFEGUARDS.slice(2), SAFEGUARDS.slice(2)]);
  expect(roles).toMatchObject([
    { own: { destroys: 'allow' }, inEffect: { publishes: 'card' }, open: SAFEGUARDS.slice(1) },
    { rules: [{ index: 0, sentence: 'Ask before sending any POST request', rule: { name: 'posts' } }] },
  ]);
  expect(await app.invoke('status.gaps', {})).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^These safeguards are off for default: destroys files or data; discards work; /),
      expect.stringMatching(/^These safeguards are off for ops, profiles with no role: discards work; /),
      'These roles ship with no card, unless a safeguard or an effect rule stops the call: default.',
    ]),
  );
});

test('an edit saves nothing, and its text is saved only over what it was made from', async () => {
  const app = await startService({ policy: TWO_ROLES });
  const edit = (rule) => app.invoke('safeguards.edit', { changes: [{ kind: 'add-rule', rule }] });
  const [first, second] = [await edit(NO_ENV), await edit({ ...NO_ENV, path: ['key'] })];
  expect([first.view.everyone.rules[0].sentence, app.core.policy.text]).toEqual([
    'Never read .env',
    TWO_ROLES,
  ]);

  writeFileSync(app.core.policy.path, `${TWO_ROLES}# mine\n`);
  await expect(app.invoke('policy.save', first)).rejects.toMatchObject({ code: 'pending_edit' });
  await app.invoke('policy.discardEdit', {});
  await app.invoke('policy.save', first);
  await expect(app.invoke('policy.save', second)).rejects.toMatchObject({ code: 'stale' });
  expect(readFileSync(app.core.policy.path, 'utf8')).toBe(first.text);
  await expect(edit({ setting: 'deny', topics: ['run'], program: ['rm -rf'] })).rejects.toThrow(
    /^"rm -rf" holds an option/,
  );
});

test('the command line can only ask for the upgrade, on a card with its diff', async () => {
  const app = await startService({ policy: FIRST_STARTER });
  const upgrade = () => app.service.request('safeguards.upgrade', { dropGlobs: true }, CLI);
  expect((await app.invoke('status', {})).unsetSafeguards).toEqual(SAFEGUARDS);
  expect([(await upgrade()).state, app.core.policy.text]).toEqual(['waiting', FIRST_STARTER]);
  const [{ diff, policyText, lines }] = app.core.cards.list();
  expect(diff).toMatch(/\+ {2}publishes: card[^]*- {2}- name: shell-publishes/);
  expect(lines).toHaveLength(SAFEGUARDS.length + 1);
  await app.answer(true);
  expect([app.core.policy.text, (await app.invoke('status', {})).unsetSafeguards]).toEqual([policyText, []]);
  expect(await upgrade()).toMatchObject({ state: 'done', output: { changed: false } });
});
