import { expect, test } from 'vitest';
import { startService } from '../../../test/support/service.ts';
import { SHOP } from '../../../test/support/shop.ts';

const payer = SHOP.roles.auto;
const policyWith = (roles: object, profile_roles: object = {}) => ({ ...SHOP, roles, profile_roles });

async function pausedAfterSpending() {
  const policy = policyWith({ finance: payer, other: payer }, { bot: 'finance' });
  const app = await startService({ policy, profiles: ['bot', 'other'] });
  const { call_id } = await app.agent().call('Shop.Pay', { amount: 60 });
  await app.agent().claim(call_id, 'Shop.Pay', { amount: 60 });
  await app.invoke('role.pause', { role: 'finance', reason: 'too keen' });
  const save = (next: object) => app.core.policy.accept(JSON.stringify(next));
  async function stops() {
    const { paused, roles } = await app.invoke('status', {});
    return {
      paused: paused.map(({ role, reason, inPolicy }) => [role, reason, inPolicy]),
      spent: Object.fromEntries(roles.map(({ name, spentToday }) => [name, spentToday])),
    };
  }
  return { app, save, stops };
}

const renamed = policyWith({ money: payer, other: payer }, { bot: 'money' });

test.each<[string, object[]]>([
  ['with its profile', [renamed]],
  ['before its profile is moved', [policyWith({ money: payer, other: payer }), renamed]],
  [
    'by copying it first',
    [policyWith({ finance: payer, money: payer, other: payer }, { bot: 'money' }), renamed],
  ],
  ['by removing it first', [policyWith({ other: payer }), renamed]],
  [
    'there and back and there again',
    [renamed, policyWith({ finance: payer, other: payer }, { bot: 'finance' }), renamed],
  ],
])('a role that is renamed %s keeps its pause and its spend, after a restart too', async (_, policies) => {
  const { app, save, stops } = await pausedAfterSpending();
  policies.forEach(save);
  const expected = { paused: [['money', 'too keen', true]], spent: { money: '60', other: '0' } };
  expect(await stops()).toEqual(expected);
  await app.restart();
  expect(await stops()).toEqual(expected);
  expect((await app.agent().call('Shop.Send')).code).toBe('paused');
  await app.invoke('role.resume', { role: 'money' });
  expect((await app.agent().call('Shop.Pay', { amount: 41 })).code).toBe('per_day');
});

test('a role that is added beside a rename inherits nothing', async () => {
  const { save, stops } = await pausedAfterSpending();
  save(policyWith({ money: payer, fresh: payer, other: payer }, { bot: 'money' }));
  expect(await stops()).toEqual({
    paused: [['money', 'too keen', true]],
    spent: { money: '60', fresh: '0', other: '0' },
  });
});

test('the pause of a removed role is shown as holding nobody, and holds again when the role returns', async () => {
  const { app, save, stops } = await pausedAfterSpending();
  save(policyWith({ other: payer }));
  expect((await stops()).paused).toEqual([['finance', 'too keen', false]]);
  save(policyWith({ finance: payer, other: payer }, { bot: 'finance' }));
  expect((await app.agent().call('Shop.Send')).code).toBe('paused');
});
