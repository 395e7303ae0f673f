import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type ArcadeStandIn, startArcade } from '../stand-ins/arcade.ts';
import { type App, startApp } from '../support/desktop.ts';
import { button, inspect, SHOP, shortcut, shows } from '../support/screens.ts';

const PUSHES = '  - { name: pushes, tool: terminal, toolkit: files, verb: ship }\n';

let app: App;
let arcade: ArcadeStandIn;
let page: Page;

beforeAll(async () => {
  arcade = await startArcade();
  app = await startApp({
    ...SHOP,
    policy: SHOP.policy.replace('rules:\n', `rules:\n${PUSHES}`),
    env: arcade.env,
  });
  page = await app.open('cards');
});
afterAll(() => Promise.all([app?.close(), arcade?.close()]));
afterEach(async () => {
  await app.invoke('halt');
  await app.invoke('resume');
  // Leaving the screen forgets which card was in view.
  await page.keyboard.press('Escape');
  await app.open('grants');
  await shows(page, 'No standing grants');
  await app.open('cards');
  // The screen may open on a card that the halt has just voided, and no later card would take that one's place.
  await shows(page, 'Nothing needs your signature');
  expect(app.pageErrors).toEqual([]);
});

const card = () => page.getByRole('article');
const dialog = () => page.getByRole('dialog');
const armed = () => card().locator('.approve:not([aria-disabled])').waitFor();
const mail = (to: string, more = {}) =>
  app.call('support', 'Gmail.SendEmail', { to, subject: 'Your order', ...more });
const refund = (charge: string, amount: number, more = {}) =>
  app.call('finance', 'Stripe.CreateRefund', { charge, amount }, more);
const waiting = async () => (await app.invoke('cards.list')).map(({ input }) => input.to ?? input.charge);

/** Presses whichever Approve is there in the instant that `text` leaves the page, as a double click would. */
async function clickOnceMore(text: string, firstClick: () => Promise<void>) {
  await page.evaluate((leaving) => {
    const watcher = new MutationObserver(() => {
      if (document.body.textContent.includes(leaving)) return;
      watcher.disconnect();
      document.querySelector<HTMLElement>('.approve')!.click();
    });
    watcher.observe(document.body, { childList: true, subtree: true });
  }, text);
  await firstClick();
  await page.getByText(text).first().waitFor({ state: 'detached' });
  await armed();
}

test('an input named __proto__ is still shown when its card moves up the list', async () => {
  await mail('first@example.com');
  await mail('second@example.com', JSON.parse('{"__proto__": {"bcc": "eve@example.com"}}'));
  await shows(page, 'second@example.com');
  await button(card(), 'Deny').click();
  await shows(card(), 'second@example.com');
  await armed();
  expect(await card().innerText()).toContain('eve@example.com');
});

test('a card shows the whole call, masks a credential until asked, and is denied with a note by keyboard', async () => {
  await shows(page, 'Nothing needs your signature');
  await inspect(page, 'cards-empty');
  const secret = `sk-${'a1b2'.repeat(6)}`;
  const body = `<b>Hello</b>\u202e there,\n\nThe key is ${secret}\n${'\n'.repeat(60)}The very end.`;
  const call = await mail('a@example.com', { body });

  await shows(card(), '<b>Hello</b>\\u{202e} there');
  expect(await card().innerText()).toContain('The very end.');
  expect(await page.content()).not.toContain(secret);
  await button(card(), /More below/).waitFor();
  await inspect(page, 'cards-long');
  await button(card(), 'Reveal credentials').click();
  await shows(card(), secret);

  await armed();
  await page.keyboard.press('n');
  await page.keyboard.type('Take the key out, just keep the link');
  await page.keyboard.press('Control+d');
  expect(await call.settled).toMatchObject({
    code: 'refused',
    reason: expect.stringContaining('Their note: Take the key out, just keep the link'),
  });
});

test('a held key, a double click and a withdrawn card each approve nothing that was not in view', async () => {
  const calls = [];
  for (const name of ['one', 'two', 'three', 'four', 'five'])
    calls.push(await mail(`${name}@example.com`, { subject: `Order ${name}` }));

  await armed();
  await page.keyboard.down('Control');
  await page.keyboard.down('Enter');
  await shows(card(), 'two@example.com');
  await armed();
  // Pressing a key that is already down sends a repeat.
  for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await page.keyboard.up('Control');
  expect(await waiting()).toHaveLength(4);

  await clickOnceMore('Order two', () => button(card(), 'Approve').click());
  expect(await waiting()).toEqual(['three@example.com', 'four@example.com', 'five@example.com']);

  await app.agent('support').withdraw(calls[2].call_id);
  await shows(page, 'That card is no longer waiting');
  await page.keyboard.press('Control+Enter');
  await inspect(page, 'cards-gone');
  expect(await waiting()).toEqual(['four@example.com', 'five@example.com']);

  await page.keyboard.press('j');
  await page.keyboard.press('j');
  await shows(card(), 'five@example.com');
  await button(card(), 'Approve').click();
  expect((await calls[4].settled).state).toBe('approved');
  expect(await waiting()).toEqual(['four@example.com']);
});

test('after an answer on its notification, the next card comes up by itself', async () => {
  await mail('first@example.com');
  await shows(card(), 'first@example.com');
  await mail('second@example.com');
  await app.press('Approve', 'first@');
  await shows(card(), 'second@example.com');
});

test('the next card also comes up when the list loses the card before the window hears who answered', async () => {
  await mail('first@example.com');
  await shows(card(), 'first@example.com');
  await mail('second@example.com');
  await app.electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const { send } = webContents;
    const held = [];
    webContents.send = (channel, events) => {
      const { receipts = [], others = [] } = Object.groupBy(events, ({ type }) =>
        type === 'receipt' ? 'receipts' : 'others',
      );
      held.push(() => send.call(webContents, channel, receipts));
      send.call(webContents, channel, others);
    };
    globalThis.sendHeldReceipts = () => {
      webContents.send = send;
      for (const sendNow of held) sendNow();
    };
  });
  await app.press('Approve', 'first@');
  await shows(page, 'That card is no longer waiting');
  await app.electron.evaluate(() => globalThis.sendHeldReceipts());
  await shows(card(), 'second@example.com');
});

test('a payment’s card counts the day’s other payments', async () => {
  const order = { work_order: 'support-inbox' };
  const reason = 'The shirt arrived in the wrong size.';
  await app.call('finance', 'Stripe.CreateRefund', { charge: 'ch_3Px9Tq', amount: 3800, reason }, order);
  await mail('customer@example.com');
  await refund('ch_3Pw1Lk', 12_000, order);
  await shows(card(), '$242.00 would be left today');
});

test('money is shown against the limit, an exception is marked, and similar cards are answered together', async () => {
  const first = await refund('ch_1', 3800);
  const second = await refund('ch_2', 1250);
  const large = await refund('ch_3', 20_000);
  // The exception is only asked for, so it counts on its own card alone.
  await shows(card(), '$349.50 would be left today');
  await inspect(page, 'cards-money');
  await page.getByRole('option', { name: /ch_3/ }).click();
  await shows(card(), 'over the limit of $150.00 a call');
  await shows(card(), '$149.50 would be left today');
  await button(card(), 'Approve over the limit').waitFor();
  await inspect(page, 'cards-exception');

  await button(card(), 'Review 3 similar…').click();
  await refund('ch_late', 100);
  await inspect(page, 'cards-similar');
  // The dialog closes over the armed button of a card that was not ticked.
  await armed();
  await clickOnceMore('Review 3 similar cards', () => button(dialog(), 'Approve 2 for $50.50').click());
  expect([(await first.settled).state, (await second.settled).state]).toEqual(['approved', 'approved']);
  expect(await waiting()).toEqual(['ch_3', 'ch_late']);
  await button(card(), 'Approve over the limit').click();
  expect((await large.settled).state).toBe('approved');
});

test('a queued ship runs on approval, and one with no clear answer is marked as not run', async () => {
  const input = { tool: 'Stripe.CreateRefund', input: { charge: 'ch_night', amount: 700 } };
  const job = { id: 'job-1', name: 'nightly-refunds' };
  expect((await app.call('finance', 'arcade_execute', input, { origin: 'cron', job })).code).toBe('queued');
  await shows(card(), 'A cron job: nightly-refunds');
  await inspect(page, 'cards-queued');
  arcade.failNext({ status: 500 });
  await button(card(), 'Approve and run').click();

  await shortcut(page, 'Control+4');
  await shows(page, '1 call may have run.');
  await button(page, 'Review').click();
  await shows(page, '$7.00 stays reserved');
  await inspect(page, 'receipt-in-doubt');
  await button(page, 'It did not run').click();
  await button(dialog(), 'It did not run').click();
  await shows(page, '$7.00, released');
  expect(arcade.executions).toHaveLength(1);
});

test('a file write shows its diff, and a request waits for the founder', async () => {
  const path = join(app.desktop.folder, 'prices.md');
  writeFileSync(path, '# Prices\n\nShirt: $20\nCap: $12\n');
  await app.call('support', 'write_file', { path, content: '# Prices\n\nShirt: $2\nCap: $12\n' });
  await shows(card().locator('.diff-removed'), 'Shirt: $20');
  await inspect(page, 'cards-diff');

  await page.keyboard.press('Control+.');
  await shows(page, 'All agents are halted.');
  const resumed = app.cli('resume');
  await page.getByRole('option', { name: /Resume all agents/ }).click();
  await inspect(page, 'cards-request');
  await button(card(), 'Approve').click();
  await resumed;
  await page.getByText('All agents are halted.').waitFor({ state: 'detached' });
});

test('an approval becomes a standing grant on the pinned inputs, until it is revoked', async () => {
  const call = await mail('team@example.com');
  await button(card(), 'Ask less…').click();
  await dialog().getByLabel('Calls with the inputs I pin').check();
  await dialog()
    .getByLabel(/^subject/)
    .uncheck();
  await dialog().getByLabel('A number of uses').check();
  await dialog().getByLabel('Uses', { exact: true }).fill('3');
  await shows(dialog(), 'The agent may put anything in subject');
  await inspect(page, 'grant-dialog');
  await button(dialog(), 'Approve and grant').click();
  expect((await call.settled).state).toBe('approved');

  expect((await mail('team@example.com', { subject: 'Another' })).state).not.toBe('waiting');
  expect((await mail('other@example.com')).state).toBe('waiting');
  await shortcut(page, 'Control+7');
  await shows(page, '2 uses');
  await inspect(page, 'grants');
  await button(page, 'Revoke').click();
  await shows(page, 'No standing grants');
  await inspect(page, 'grants-empty');
  expect((await mail('team@example.com', { subject: 'A third' })).state).toBe('waiting');
});

test('an expired card is kept, and can approve the next identical attempt once', async () => {
  await app.invoke('settings.set', { card_seconds: 1 });
  expect((await (await mail('late@example.com')).settled).code).toBe('expired');
  await app.invoke('settings.set', { card_seconds: 300 });

  await page.getByLabel('Expired (1)').click();
  await button(page, 'Approve the next identical attempt').click();
  await shows(page, 'The next identical attempt will run, once');
  await inspect(page, 'cards-missed');
  expect((await mail('late@example.com')).state).not.toBe('waiting');
  await shows(page, 'An identical attempt has gone through since');
  expect(await button(page, 'Approve the next identical attempt').count()).toBe(0);
  expect((await mail('late@example.com')).state).toBe('waiting');
  await button(page, 'Dismiss all').click();
  await shows(card(), 'late@example.com');
});

test('an expired card shows its folder, and offers no approval of what it cannot show', async () => {
  const write = (content: string) =>
    app.call('support', 'write_file', { path: 'a.md', content }, { cwd: app.desktop.folder });
  await app.invoke('settings.set', { card_seconds: 1 });
  const calls = [await write(`The key is ghp_${'a1B2'.repeat(9)}`), await write('Hello')];
  await Promise.all(calls.map((call) => call.settled));
  await app.invoke('settings.set', { card_seconds: 300 });

  await page.getByLabel('Expired (2)').click();
  await shows(page, 'Part of it is masked for good');
  expect(await page.getByText(app.desktop.folder).count()).toBe(2);
  expect(await button(page, 'Approve the next identical attempt').count()).toBe(1);
  await inspect(page, 'cards-missed-folder');
  await button(page, 'Dismiss all').click();
  await shows(page, 'Nothing needs your signature');
});

test('a typed note survives other cards and screens, and goes with every kind of answer', async () => {
  const noteIn = (scope: Pick<Page, 'getByLabel'>) => scope.getByLabel('Note for the agent');
  const names = ['granted', 'similar', 'pressed', 'withdrawn'];
  const calls = [];
  for (const name of names) calls.push(await mail(`${name}@example.com`));
  async function open(name: string) {
    await page.getByRole('option', { name: new RegExp(`${name}@`) }).click();
    await shows(card(), `${name}@`);
  }
  for (const name of names) {
    await open(name);
    await noteIn(card()).fill(`For ${name}`);
  }
  await app.agent('support').withdraw(calls[3].call_id);
  await shows(page, 'Your note was not sent');
  await shows(page, 'For withdrawn');
  await inspect(page, 'cards-unsent-note');
  await button(page, 'Dismiss').click();

  await app.open('grants');
  await shows(page, 'No standing grants');
  await app.open('cards');
  await open('granted');
  await expect.poll(() => noteIn(card()).inputValue()).toBe('For granted');
  await button(card(), 'Ask less…').click();
  await button(dialog(), 'Approve and grant').click();

  await open('similar');
  await button(card(), 'Review 2 similar…').click();
  await expect.poll(() => noteIn(dialog()).last().inputValue()).toBe('For pressed');
  await noteIn(dialog()).last().fill('For pressed, changed');
  await dialog().getByRole('checkbox').last().uncheck();
  await button(dialog(), 'Approve 1').click();
  await shows(card(), 'pressed@');
  await expect.poll(() => noteIn(card()).inputValue()).toBe('For pressed, changed');
  await app.press('Approve', 'pressed@');

  const answers = await Promise.all(calls.slice(0, 3).map((call) => call.settled));
  expect(answers.map(({ note }) => note)).toEqual(['For granted', 'For similar', 'For pressed, changed']);
});

test('Ask less names the folder that it holds to, and a command’s second run keeps its Approve', async () => {
  const push = () =>
    app.call('support', 'terminal', { command: 'git push', workdir: 'site' }, { cwd: '/srv' });
  const first = await push();
  await app.press('Approve', 'git push');
  await first.settled;
  await app.agent('support').claim(first.call_id, 'terminal', { command: 'git push', workdir: 'site' });
  const second = await push();
  await shows(card(), 'The same command ran');
  await inspect(page, 'cards-command');
  await button(card(), 'Ask less…').click();
  await shows(dialog(), '/srv/site');
  await shows(dialog(), 'It matches 1 of 1');
  await inspect(page, 'grant-dialog-folder');
  await page.keyboard.press('Escape');
  await app.press('Approve', 'git push');
  expect((await second.settled).state).toBe('approved');
});

test('with no notification server, the small window answers the card, and takes keys only after a Tab or click', async () => {
  await app.desktop.stopNotifications();
  const call = await refund('ch_small', 3800);
  const small = await app.cardWindow();
  await shows(small, '$38.00');
  await inspect(small, 'card-window');
  await small.locator('.approve:not([aria-disabled])').waitFor();
  for (const keys of ['Control+Enter', 'Control+d', 'Enter', 'Space']) await small.keyboard.press(keys);
  expect(await waiting()).toEqual(['ch_small']);
  await small.keyboard.press('Tab');
  await small.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  // The window closes with its last card, sometimes before Playwright has seen the press end.
  await small.keyboard.press('Control+Enter').catch((error) => expect(small.isClosed(), error).toBe(true));
  expect((await call.settled).state).toBe('approved');
});
