import { expect, test } from 'vitest';
import { defineTool, SAMPLE_TOOLS } from '../../../test/stand-ins/arcade-tools.ts';
import { ACME, startWithArcade } from '../../../test/support/arcade.ts';

test("with no catalog a call is denied with the cause; a sync brings one's own toolkits, and is kept", async () => {
  const own = Array.from({ length: 230 }, (_, n) => defineTool(`Warehouse.GetShelf${n}`));
  const { app, arcade, execute } = await startWithArcade({
    synced: false,
    arcade: { tools: [...SAMPLE_TOOLS, ...own] },
  });
  expect((await execute('sales', 'Gmail.ListEmails')).reason).toContain('no Arcade catalog');
  expect(await app.invoke('catalog.sync', {})).toMatchObject({ tools: SAMPLE_TOOLS.length + 230, held: [] });

  arcade.options.tools = [];
  await expect(app.invoke('catalog.sync', {})).rejects.toThrow('lists no tools');
  await app.restart();
  expect((await execute('sales', 'Gmail.ListEmails')).receipt.rule).toBe('catalog:look');
  expect((await app.invoke('catalog.list', { text: 'shelf' })).found).toBe(230);
  expect((await app.invoke('catalog.list', { text: 'gmail send' })).rows).toMatchObject([
    {
      name: 'Gmail.SendEmail',
      verb: 'ship',
      reason: expect.stringContaining('"send"'),
      roles: ['support', 'night'],
    },
  ]);
});

test('a sync tightens at once, and loosens only when the founder accepts', async () => {
  const listing = (risky: string) =>
    ['Gmail.GetOld', 'Gmail.GetNew'].map((name) =>
      defineTool(name, { behavior: { destructive: name === risky } }),
    );
  const { app, arcade, execute, notices } = await startWithArcade({
    arcade: { tools: listing('Gmail.GetOld') },
  });
  arcade.options.tools = listing('Gmail.GetNew');
  const { held, stricter } = await app.invoke('catalog.sync', {});
  expect([held, stricter, notices.length]).toEqual([
    [{ tool: 'Gmail.GetOld', from: 'ship', to: 'look' }],
    1,
    1,
  ]);
  expect((await execute('sales', 'Gmail.GetNew')).code).toBe('no_grant');

  expect((await app.service.request('catalog.accept', { changes: held }, { kind: 'cli' })).state).toBe(
    'waiting',
  );
  await app.restart();
  expect((await execute('sales', 'Gmail.GetOld')).code).toBe('no_grant');
  expect(app.core.cards.list()).toMatchObject([{ lines: ['Gmail.GetOld: ship → look'] }]);
  await app.answer(true);
  expect((await execute('sales', 'Gmail.GetOld')).outcome).toBe('ok');
});

test('an import from the command line waits for the founder, and a bad file is named', async () => {
  const { app, execute } = await startWithArcade({ synced: false });
  const ask = (text: string) => app.service.request('catalog.import', { text }, { kind: 'cli' });
  await expect(ask('{"verbs": {"Gmail.ListEmails": "read"}}')).rejects.toThrow('Gmail.ListEmails is wrong');
  await expect(ask('{"verbs": {"terminal": "look"}}')).rejects.toThrow('"terminal" is not a name like');
  await ask('{"verbs": {"Gmail.ListEmails": "look", "Gmail.Triage": "look"}}');
  expect((await execute('sales', 'Gmail.ListEmails')).state).toBe('denied');
  expect(app.core.cards.list()).toMatchObject([{ lines: [expect.anything(), 'Gmail.Triage: ship → look'] }]);
  await app.answer(true);
  expect((await execute('sales', 'Gmail.ListEmails')).outcome).toBe('ok');
});

test('a granted money tool with no amount rule is warned about', async () => {
  const { app } = await startWithArcade();
  const warnings = async () => (await app.invoke('status.gaps', {})).filter((gap) => gap.includes('money'));
  expect(await warnings()).toEqual([]);
  app.core.policy.accept(JSON.stringify({ ...ACME, rules: ACME.rules.slice(1) }));
  expect(await warnings()).toEqual([
    'Stripe.CreateRefund can move money for treasurer, but no rule with an amount covers it, so no limit counts it.',
  ]);
});

test('a toolkit that leaves the catalog and returns is not taken for a new one', async () => {
  const { app, arcade } = await startWithArcade();
  const usual = arcade.options.tools;
  const syncWith = (...tools: typeof usual) => {
    arcade.options.tools = [...usual, ...tools];
    return app.invoke('catalog.sync', {});
  };
  await syncWith(defineTool('Own.Frobnicate'));
  await syncWith();
  const { held } = await syncWith(defineTool('Own.Frobnicate', { behavior: { read_only: true } }));
  expect(held).toEqual([{ tool: 'Own.Frobnicate', from: 'ship', to: 'look' }]);
});
