import { expect, onTestFinished, test } from 'vitest';
import { ARCADE_KEY } from '../stand-ins/arcade.ts';
import { EMAIL, startWithArcade } from '../support/arcade.ts';
import { filesHolding } from '../support/files-holding.ts';
import { call, startHermes, terminal } from '../support/hermes.ts';

test('real Hermes looks, drafts and ships with no key, and a denied call never reaches Arcade', async () => {
  const hermes = await startHermes();
  onTestFinished(() => hermes.stop());
  const { app, arcade } = await startWithArcade({ env: { HERMES_HOME: hermes.root } });
  hermes.install({
    badges: { default: app.badges.default! },
    dataFolder: app.home,
    tools: app.core.gate.listTools(),
  });
  const execute = (tool: string, input = {}) => call('arcade_execute', { tool, input, work_order: 'WO-1' });

  const chat = hermes.chat([
    call('arcade_search_tools', { query: 'send email' }),
    execute('Gmail.ListEmails', { n_emails: 3 }),
    execute('Gmail.WriteDraftEmail', EMAIL),
    execute('Stripe.CreateRefund', { payment_intent: 'pi_1', amount: 100 }),
    execute('Gmail.SendEmail', EMAIL),
    terminal('echo "key=[$ARCADE_API_KEY]"'),
    call('skill_view', { name: 'countersign:arcade' }),
  ]);
  await expect
    .poll(() => app.core.cards.list(), { timeout: 200_000 })
    .toMatchObject([{ tool: 'Gmail.SendEmail' }]);
  expect(arcade.executions).toHaveLength(2);
  await app.answer(true);
  const { told } = await chat;

  expect(arcade.executions).toEqual([
    { tool_name: 'Gmail.ListEmails', input: { n_emails: 3 }, user_id: 'acme/support' },
    { tool_name: 'Gmail.WriteDraftEmail', input: EMAIL, user_id: 'acme/support' },
    { tool_name: 'Gmail.SendEmail', input: EMAIL, user_id: 'acme/support' },
  ]);
  expect(told[0]).toContain('Gmail.SendEmail');
  expect(told[3]).toContain('may not ship in stripe');
  expect(told[4]).toContain('https://app.example/items/3');
  expect(told[5]).toContain('key=[]');
  expect(told[6]).toContain('Never repeat it');
  expect(filesHolding(hermes.env.HOME, ARCADE_KEY)).toEqual([]);

  const audit = await hermes.run(['arcade', 'audit', 'WO-1']);
  expect(audit.stdout).toMatch(
    /Gmail.SendEmail[^]*Stripe.CreateRefund[^]*Gmail.WriteDraftEmail[^]*Gmail.ListEmails/,
  );
});
