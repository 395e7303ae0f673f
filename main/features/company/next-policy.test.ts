import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { generatePolicy } from '../../../engine/company/generate.ts';
import { grantsOfRole, takeOver, withInheritance } from '../../../engine/company/inherit.ts';
import { readSpec } from '../../../engine/company/spec.ts';
import { SAFEGUARDS } from '../../../engine/safeguards/kinds.ts';
import { companyOf, shopCatalog, specFrom, templateText } from '../../../test/support/company.ts';
import { CONFINED_ROLE } from '../../../test/support/confined.ts';
import { startService } from '../../../test/support/service.ts';
import { starterPolicy } from '../../gate/policy/starter-policy.ts';

const SHOP = templateText('shirt-shop');
const FIRST_STARTER = readFileSync('test/fixtures/first-starter.yaml', 'utf8');

async function start(policy?: string) {
  const app = await startService({ policy, profiles: ['default', 'stranger'], env: { PATH: '' } });
  app.core.policy.useSyncedCatalog(shopCatalog);
  return {
    app,
    /** The policy's part of founding. */
    found(spec = SHOP, setting = undefined) {
      const { foundings } = companyOf(app);
      const { change } = foundings.prepare(foundings.targetOf(spec, setting));
      companyOf(app).changes.apply(change);
      return change;
    },
    /** As the first release left a company: it has no safeguards, and its record neither inheritance nor naming. */
    async foundAsReleased(text: string, previous = '') {
      const { spec } = readSpec(text, shopCatalog, { naming: 'dropped' });
      const generated = generatePolicy(spec, 'roles', shopCatalog).replace(/^safeguards:\n(?: .*\n)+\n/m, '');
      const { inheritance } = takeOver(previous, generated, grantsOfRole(previous, 'assistant'));
      await app.invoke('policy.save', { text: withInheritance(generated, inheritance) });
      companyOf(app).records.founded.set({ spec: text, slug: spec.slug, setting: 'roles', generated });
    },
    edit: (from, to) => app.invoke('policy.save', { text: app.core.policy.text.replace(from, to) }),
    run: async (command: string) => (await app.agent().call('terminal', { command })).state,
    dial: async () => (await app.invoke('company.status', {})).company,
    editsAt: async (setting) => (await app.invoke('company.preview', { setting })).edits,
  };
}

describe('the shell', () => {
  test('gets the starter rules where it had none, and keeps them at each setting', async () => {
    const { app, found, run, editsAt } = await start();
    expect(found().warnings).toContainEqual(expect.stringMatching(/denied the shell: stranger\.$/));
    for (const setting of ['strict', 'founder', 'roles']) {
      expect(await editsAt(setting)).toEqual([]);
      await app.invoke('company.mode', { setting });
      const states = await Promise.all(['ls', 'git push', 'gh pr merge 1', 'npm publish'].map(run));
      expect(states).toEqual(['allowed', 'waiting', 'waiting', 'waiting']);
    }
  });

  test('is not loosened where the policy was stricter', async () => {
    const { found, run } = await start('unlisted_host_tools: deny');
    found();
    expect(await run('ls')).toBe('denied');
  });

  test('stays free once the founder has removed its rules and its safeguard', async () => {
    const { app, found, edit, run } = await start();
    found();
    await edit(/.*(tool: terminal|toolkit: shell|publishes:).*\n/g, '');
    await app.invoke('company.mode', { setting: 'strict' });
    expect(await run('git push')).toBe('allowed');
  });

  test('of a company that the first release founded is gated at the next update', async () => {
    const { app, foundAsReleased, run } = await start();
    await foundAsReleased(SHOP);
    expect(await run('git push')).toBe('allowed');
    await app.invoke('company.mode', { setting: 'roles' });
    expect(await run('git push')).toBe('waiting');
  });
});

describe('safeguards', () => {
  const settings = async (app) => (await app.invoke('safeguards.show', {})).everyone;

  test('hold even at yolo, and a role that may not ship in the shell is denied what they ask about', async () => {
    const { app, found, run } = await start(starterPolicy());
    found(SHOP, 'yolo');
    expect([(await settings(app)).open, await run('git push')]).toEqual([[], 'waiting']);
    const careful = await start(starterPolicy().replace('draft, ship', 'draft'));
    careful.found();
    expect([await careful.run('ls'), await careful.run('git push')]).toEqual(['allowed', 'denied']);
  });

  test("that held for the main profile are taken over, and another role's are named as lost", async () => {
    const { app, found, editsAt } =
      await start(`${starterPolicy().replace('destroys: card', 'destroys: deny')}\
    safeguards: { publishes: allow }
    effect_rules: [{ deny: read, path: .env }]
  other: { safeguards: { publishes: deny } }
effect_rules: [{ card: request, method: POST }]
programs: { shipit: publishes }
`);
    expect(found().edits.filter(({ fate }) => fate === 'lost')).toMatchObject([
      { place: 'roles.other.safeguards' },
    ]);
    expect(await editsAt('strict')).toEqual([]);
    await app.invoke('company.mode', { setting: 'strict' });
    expect(await settings(app)).toMatchObject({
      inEffect: { publishes: 'allow', destroys: 'deny', discards_work: 'card' },
      rules: [{ sentence: 'Never read .env' }, { sentence: 'Ask before sending any POST request' }],
    });
    expect(app.core.policy.current.file.programs).toHaveProperty('shipit');
  });

  test('that were edited survive the dial and a new spec, in a company of the first release too', async () => {
    const { app, found, foundAsReleased, dial } = await start();
    await foundAsReleased(SHOP);
    expect(await dial()).toMatchObject({ setting: 'roles' });
    const changes = [
      { kind: 'set', safeguard: 'destroys', setting: 'deny' },
      { kind: 'add-rule', role: 'support', rule: { setting: 'deny', topics: ['run'] } },
    ];
    await app.invoke('policy.save', await app.invoke('safeguards.edit', { changes }));
    found(`${SHOP}# Changed.\n`);
    await app.invoke('company.mode', { setting: 'founder' });
    const { everyone, roles } = await app.invoke('safeguards.show', {});
    expect(everyone).toMatchObject({ inEffect: { destroys: 'deny' }, open: [] });
    expect(roles.find(({ name }) => name === 'support').rules).toHaveLength(1);
  });
});

describe('hand edits', () => {
  test('what was taken over from the earlier policy is not called an edit', async () => {
    const starter = starterPolicy('Asia/Tokyo');
    const fresh = await start(starter);
    expect(fresh.found().edits.map(({ inherited }) => inherited)).toEqual([true, true, true]);
    const released = await start();
    await released.foundAsReleased(SHOP, FIRST_STARTER.replace('UTC', 'Asia/Tokyo'));
    const diffOf = async ({ app }) =>
      (await app.invoke('company.preview', { setting: 'roles' })).preview.diff;
    expect(await diffOf(fresh)).toBe('');
    expect((await diffOf(released)).match(/^[+-](?![+-]).+/gm)).toEqual([
      '+safeguards:',
      ...SAFEGUARDS.map((kind) => `+  ${kind}: card`),
    ]);
    for (const { app, editsAt } of [fresh, released]) {
      expect(await editsAt('yolo')).toEqual([]);
      await app.invoke('company.mode', { setting: 'yolo' });
      expect(await editsAt('strict')).toEqual([]);
      expect(app.core.policy.current.timezone).toBe('Asia/Tokyo');
    }
  });

  test('a later change of the spec wins over an edit in the same place, and says so', async () => {
    const { app, found, edit } = await start();
    found();
    await edit('per_day: 300', 'per_day: 250');
    await edit('  default: manager\n', '  default: manager\n  intern: support\n');
    const { edits } = found(SHOP.replace('per_day: 300', 'per_day: 100'), 'strict');
    expect(edits).toEqual([
      {
        place: 'roles.manager.limits.per_day',
        change: 'changed to 250, but the spec now says 100',
        fate: 'lost',
      },
      expect.objectContaining({ place: 'profile_roles.intern', fate: 'kept' }),
    ]);
    expect(app.core.policy.current.roles.get('manager').perDay.toFixed()).toBe('100');
  });
});

describe('the dial follows the policy in force', () => {
  test.each(['remembered', 'forgotten'])('an earlier policy that is saved again, %s', async (memory) => {
    const { app, found, dial, editsAt } = await start();
    const yolo = found(SHOP, 'yolo').after;
    await app.invoke('company.mode', { setting: 'roles' });
    if (memory === 'forgotten') app.core.store.collection('company-earlier').delete('shirt-shop/yolo');
    await app.invoke('policy.save', { text: yolo });
    expect([(await dial()).setting, await editsAt('strict')]).toEqual(['yolo', []]);
    await app.invoke('company.mode', { setting: 'strict' });
    expect(app.core.policy.text).not.toMatch(/approval: mandate|toolkit: "\*"/);
  });

  test("an earlier company's policy, a stranger's, and a changed word", async () => {
    const { app, found, edit, dial } = await start();
    const shop = found().after;
    found('name: Birds\nroles: { editor: { apps: [Gmail] } }');
    await app.invoke('policy.save', { text: shop });
    expect(await dial()).toMatchObject({ name: 'Shirt Shop', setting: 'roles' });
    found();
    await edit('setting: roles', 'setting: yolo');
    expect((await dial()).setting).toBe('roles');
    await app.invoke('policy.save', { text: generatePolicy(specFrom('name: Other\nroles: { a: }'), 'yolo') });
    expect(await dial()).toBeUndefined();
  });
});

describe('names outside the Latin alphabet', () => {
  const namesOf = (name: string, roles: string) => {
    const spec = specFrom(`name: ${name}\nroles: { ${roles} }`);
    return [spec.slug, ...spec.roles.map((role) => role.name)];
  };

  test('are spelt out where they can be, and kept apart where they cannot', () => {
    expect(namesOf('Книжная лавка', 'Редактор: , Бухгалтер: ')).toEqual([
      'knizhnaya-lavka',
      'redaktor',
      'bukhgalter',
    ]);
    const names = [
      ...namesOf('山田書店', '編集: , 経理: '),
      namesOf('田中書店', 'a: ')[0],
      namesOf('山田 24', 'a: ')[0],
      namesOf('田中 24', 'a: ')[0],
    ];
    expect(new Set(names).size).toBe(6);
    expect(names.join(' ')).toMatch(/^company-\w{6} role_\w{6} role_\w{6} company-\w{6} 24-\w{6} 24-\w{6}$/);
  });

  test('stay as they are for a company that the first release founded', async () => {
    const { app, found, foundAsReleased, dial } = await start();
    const spec = 'name: Лавка\nroles: { Редактор: { apps: [Gmail] } }';
    await foundAsReleased(spec);
    await app.invoke('company.mode', { setting: 'strict' });
    found(`${spec}\npitch: Книги.`);
    expect(await dial()).toMatchObject({ slug: 'company', pitch: 'Книги.', roles: [{ name: 'company' }] });
    expect(app.core.policy.current.roleOf('default').principal).toBe('company/company');
  });
});

test('a stored spec whose rule can never match still opens and moves, but cannot be founded anew', async () => {
  const { app, dial } = await start();
  const text = 'name: Old\nroles: { a: }\nrules: [{ tool: Bash, toolkit: shell, verb: ship }]';
  const generated = generatePolicy(readSpec(text, undefined, { accepted: true }).spec, 'roles');
  app.core.store.collection('policy').set('accepted', { text: generated });
  companyOf(app).records.founded.set({ spec: text, slug: 'old', setting: 'roles', generated });
  await app.restart(() => writeFileSync(app.core.policy.path, generated));
  await app.invoke('company.mode', { setting: 'founder' });
  expect((await dial()).setting).toBe('founder');
  expect((await app.invoke('company.plan', {})).problem).toContain(`spec:3: Claude Code's Bash`);
});

describe('confinement', () => {
  const confinedIn = ({ core }) =>
    [...core.policy.current.roles.values()].flatMap(({ name, confine }) => (confine ? name : []));

  test('of the main profile is given to every role, at each setting', async () => {
    const { app, found } = await start(CONFINED_ROLE);
    found();
    await app.invoke('company.mode', { setting: 'strict' });
    expect(confinedIn(app)).toEqual([...app.core.policy.current.roles.keys()]);
  });

  test('of one role outlasts the dial and a change of the spec', async () => {
    const { app, found } = await start(starterPolicy());
    found();
    const changes = [{ kind: 'confine', role: 'support', confine: true }];
    await app.invoke('policy.save', await app.invoke('safeguards.edit', { changes }));
    await app.invoke('company.mode', { setting: 'strict' });
    found(`${SHOP}\n# Changed.\n`);
    expect(confinedIn(app)).toEqual(['support']);
  });
});
