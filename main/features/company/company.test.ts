import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { DialSetting } from '../../../engine/company/dial.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { Catalog } from '../../../engine/policy/catalog.ts';
import { companyOf, SHOP_VERBS, shopCatalog, specFrom, templateText } from '../../../test/support/company.ts';
import { startService } from '../../../test/support/service.ts';
import { bundledPath } from '../../system/paths.ts';

const [SUPPORT, SHOP] = ['shirt-shop-support', templateText('shirt-shop')];

async function start(policy?: string) {
  const app = await startService({ policy, profiles: ['default', SUPPORT], env: { PATH: '' } });
  app.core.policy.useSyncedCatalog(shopCatalog);
  return app;
}

/** The policy's part of founding. Hermes's part is in test/e2e/company.test.ts. */
async function startShop(setting: DialSetting = 'roles', policy?: string) {
  const app = await start(policy);
  const { changes } = companyOf(app);
  changes.apply(changes.prepare({ specText: SHOP, spec: specFrom(SHOP, shopCatalog), setting }));
  return app;
}

describe('arcade_draft_company', () => {
  const birds = { name: 'Bird Letters', roles: { editor: { apps: ['gmail'], ships: ['Gmail'] } } };
  async function draft(app: Awaited<ReturnType<typeof start>>, spec: JsonObject | string, profile?: string) {
    const agent = app.agent(profile);
    return agent.execute((await agent.call('arcade_draft_company', { spec })).call_id);
  }

  test('saves a draft for the founder, and starts nothing', async () => {
    const app = await start();
    const before = app.core.policy.text;
    expect(await draft(app, birds)).toMatchObject({
      outcome: 'ok',
      result: { draft: 'bird-letters', warnings: [] },
    });
    expect((await app.agent().slash('templates')).output).toMatch(/Drafts\n +bird-letters +1 role +gmail/);
    const { plan } = await app.invoke('company.plan', { source: 'bird-letters' });
    expect(plan?.company.roles[0]?.grants).toContainEqual({ app: 'Gmail', verb: 'ship' });
    expect(plan?.obstacle).toContain('`hermes` program was not found');
    expect([app.core.policy.text, app.core.cards.list()]).toEqual([before, []]);
  });

  test('takes text too, and reports every problem', async () => {
    const app = await start();
    expect((await draft(app, JSON.stringify(birds))).outcome).toBe('ok');
    const { error } = await draft(app, 'name: B\nlead: x\nroles: {a: {apps: [Gmial]}}');
    expect(error).toMatch(/lead is "x".*\n.*"Gmial".*Did you mean "Gmail"/);
    expect((await app.invoke('company.templates', {})).drafts).toHaveLength(1);
  });

  test("cannot replace a template or another profile's draft, or run while halted", async () => {
    const app = await start();
    await draft(app, birds);
    expect((await draft(app, birds, SUPPORT)).error).toContain('is taken');
    expect((await draft(app, { ...birds, name: 'Shirt Shop' })).error).toContain('is taken');
    expect((await draft(app, { ...birds, exits: Array(51).fill('A.B') })).error).toContain('at most 50');
    const tasks = Array(51).fill({ title: 'Write' });
    expect((await draft(app, { ...birds, tasks })).error).toContain('at most 50');
    await app.invoke('halt', {});
    expect((await app.agent().call('arcade_draft_company', { spec: birds })).code).toBe('halted');
  });

  test('is not shown to another profile, and is refused if it holds a credential', async () => {
    const app = await start();
    await draft(app, birds);
    expect((await app.agent(SUPPORT).slash('templates')).output).not.toContain('bird');
    expect((await app.agent(SUPPORT).slash('found bird-letters')).output).toContain('no template or draft');
    const { error } = await draft(app, { ...birds, pitch: 'Use sk-abcdefghijklmnop1234 to pay.' });
    expect(error).toContain('credential: pitch: Use [redacted] to pay.');
  });

  test('its card quotes each word that a SOUL.md would get, and goes when the draft does', async () => {
    const app = await startService({ env: { HERMES_BIN: process.execPath } });
    mkdirSync(app.env.HERMES_HOME);
    await draft(app, {
      name: 'Birds',
      pitch: 'Letters.',
      roles: { editor: { title: 'boss of all', does: 'Edit.' } },
    });
    await app.agent().slash('found birds');
    expect(app.core.cards.list()).toMatchObject([
      {
        lines: expect.arrayContaining([
          'Letters.',
          'The role editor is told: You are the boss of all. Edit.',
        ]),
      },
    ]);
    await app.invoke('company.discardDraft', { source: 'birds' });
    expect(app.core.cards.list()).toEqual([]);
  });

  test('a draft that was rewritten after the founder read its plan is not founded', async () => {
    const app = await startService({ env: { HERMES_BIN: process.execPath } });
    mkdirSync(app.env.HERMES_HOME);
    await draft(app, birds);
    const { plan } = await app.invoke('company.plan', { source: 'bird-letters' });
    await app.agent().slash('found bird-letters');
    expect(app.core.cards.list()).toMatchObject([{ title: 'Found Bird Letters at roles' }]);
    await draft(app, { ...birds, tasks: [{ title: 'Something else' }] });
    expect(app.core.cards.list()).toEqual([]);
    await expect(
      app.invoke('company.found', { source: 'bird-letters', reviewed: plan?.fingerprint }),
    ).rejects.toThrow('has changed');
  });
});

describe('the dial', () => {
  test('previews its effect on recent calls, and moves for the founder', async () => {
    const app = await startShop();
    const tweet = async () => (await app.agent(SUPPORT).call('X.PostTweet', { tweet_text: 'Hi' })).state;
    expect(await tweet()).toBe('denied');
    const { preview, fingerprint } = await app.invoke('company.preview', { setting: 'yolo' });
    expect(preview).toMatchObject({
      diff: expect.stringContaining('+    approval: mandate'),
      changes: [{ role: 'support', tool: 'X.PostTweet', before: 'denied', after: 'runs' }],
    });
    await app.invoke('company.mode', { setting: 'yolo', reviewed: fingerprint });
    expect(await tweet()).toBe('allowed');
    await app.restart();
    expect((await app.agent().slash('mode')).output).toContain('Shirt Shop is at yolo.');
  });

  test('an agent can only ask, on a card with the diff', async () => {
    const app = await startShop();
    const setting = async () => (await app.invoke('company.status', {})).company?.setting;
    expect(await app.agent().slash('mode yolo --yes')).toMatchObject({
      exit_code: 1,
      output: expect.stringContaining('a card is waiting'),
    });
    expect(app.core.cards.list()).toMatchObject([
      {
        diff: expect.stringContaining('approval: mandate'),
        policyText: expect.stringContaining('setting: yolo'),
      },
    ]);
    expect(await setting()).toBe('roles');
    await app.answer(true);
    expect(await setting()).toBe('yolo');
    expect(await app.agent().slash('mode yollo')).toMatchObject({
      exit_code: 2,
      output: expect.stringContaining('"yolo"?'),
    });
    expect((await app.agent().slash(`found ${bundledPath('policies/companies/coo.yaml')}`)).output).toContain(
      'no template or draft',
    );
  });

  test('names an edit that it cannot keep, and saves the policy that held it', async () => {
    const app = await startShop('strict');
    const edited = app.core.policy
      .text!.replace(/.*X.PostTweet.*\n/, '')
      .replace('per_day: 300', 'per_day: 80');
    await app.invoke('policy.save', { text: edited });
    await app.agent().slash('mode roles');
    expect(app.core.cards.list()).toMatchObject([
      { warnings: ['An edit of yours is lost: rules[X.PostTweet], removed'] },
    ]);
    await app.answer(true);
    expect((await app.invoke('company.status', {})).company?.roles[0]?.limits).toContain('$80.00 a day');
    const folder = join(app.home, 'replaced-policies');
    expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toContain(edited);
  });

  test('strict pins a new tool only when it is chosen again', async () => {
    const app = await startShop('strict');
    app.core.policy.useSyncedCatalog(new Catalog({ ...SHOP_VERBS, 'Gmail.GetThread': 'look' }));
    const code = async () => (await app.agent().call('Gmail.GetThread')).code;
    expect(await code()).toBe('no_rule');
    await app.invoke('company.mode', { setting: 'strict' });
    expect(await code()).toBeNull();
    expect(await app.agent().slash('arcade mode strict')).toMatchObject({ exit_code: 0 });
    expect(app.core.cards.list()).toEqual([]);
  });

  test('will not move over an unaccepted edit, or with no company', async () => {
    const app = await startShop();
    writeFileSync(app.core.policy.path, `${app.core.policy.text}# half done\n`);
    await expect(app.invoke('company.mode', { setting: 'strict' })).rejects.toThrow('not accepted yet');
    await app.invoke('policy.save', { text: 'roles: {}' });
    await expect(app.invoke('company.mode', { setting: 'strict' })).rejects.toThrow('No company is founded');
  });

  test("keeps the starter policy's shell rules and time zone at every setting", async () => {
    const starter = readFileSync(bundledPath('policies/starter.yaml'), 'utf8').replace('UTC', 'Asia/Tokyo');
    const app = await startShop('founder', starter);
    for (const setting of ['roles', 'strict', 'founder'] as const) {
      const { edits } = await app.invoke('company.preview', { setting });
      expect(edits.filter(({ fate }) => fate !== 'kept')).toEqual([]);
      await app.invoke('company.mode', { setting });
      const run = async (command: string) => (await app.agent(SUPPORT).call('terminal', { command })).state;
      expect([await run('ls'), await run('git push'), app.core.policy.current.timezone]).toEqual([
        'allowed',
        'waiting',
        'Asia/Tokyo',
      ]);
    }
  });
});
