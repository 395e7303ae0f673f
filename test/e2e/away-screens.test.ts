// The laptop's own gate, with nobody at the desk: connecting a phone in Setup, and the morning after.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { BOT_TOKEN, startTelegram, type Telegram } from '../stand-ins/telegram.ts';
import { startApp, type App } from '../support/desktop.ts';
import { filesHolding } from '../support/files-holding.ts';
import { phoneOn } from '../support/phone.ts';
import { button, inspect, saveDesktop, SHOP, shortcut, shows } from '../support/screens.ts';

let telegram: Telegram;
let app: App;

beforeAll(async () => {
  telegram = await startTelegram();
  app = await startApp({ ...SHOP, env: { COUNTERSIGN_TELEGRAM_URL: telegram.url } });
});
afterAll(() => Promise.all([app?.close(), telegram?.stop()]));

test('Today says so when nothing has happened', async () => {
  const page = await app.open('cards');
  await shortcut(page, 'Control+t');
  await shows(page, 'All quiet');
  await inspect(page, 'today-empty');
});

test('Setup walks from a token to a paired phone, by keyboard', async () => {
  const page = await app.open('setup', 'phone');
  await button(page, 'Connect Telegram').press('Enter');
  const field = page.getByLabel('The bot’s token');
  await field.fill('123456:wrong');
  await field.press('Enter');
  await shows(page, "does not accept the bot's token");
  await inspect(page, 'phone-token');
  await field.fill(BOT_TOKEN);
  await field.press('Enter');
  await page.getByRole('img', { name: /QR code/ }).waitFor();
  await inspect(page, 'phone-code');
  phoneOn(telegram).open(await page.getByText('https://t.me/').innerText());
  await shows(page, 'Paired with Telegram User 42');
  await page.keyboard.press('Escape');
  await page.getByText('Only when away').click();
  await page.getByRole('combobox', { name: 'Daily summary' }).selectOption('23:00');
  await expect
    .poll(async () => (await app.invoke('phone.status')).settings)
    .toEqual({ when: 'away', daily_at: '23:00' });
  await inspect(page, 'phone-paired');
  expect(filesHolding(app.home, BOT_TOKEN)).toEqual([]);
});

test('a card stays at the desk while the founder is there, and goes to the phone once they have left', async () => {
  const phone = phoneOn(telegram);
  await app.desktop.run('xdotool', 'mousemove', '700', '500');
  const { settled, call_id } = await app.call('finance', 'Stripe.CreateRefund', { amount: 3800 });
  await app.notification('$38.00');
  await phone.say('/status', '1 card is waiting');
  await app.desktop.run('sleep', '3');
  expect(JSON.stringify(telegram.sent)).not.toContain('CreateRefund');

  await app.electron.evaluate(({ powerMonitor }) => void (powerMonitor.getSystemIdleState = () => 'locked'));
  await phone.press(await phone.card('$38.00'), 'Approve');
  expect((await settled).state).toBe('approved');
  await app.agent('finance').execute(call_id);
  await expect
    .poll(app.notifications)
    .not.toContainEqual(expect.objectContaining({ buttons: ['Approve', 'Deny'] }));
});

test('a card that expires leaves a mark in the tray, which leads to its receipt', async () => {
  await app.invoke('settings.set', { card_seconds: 1 });
  await (
    await app.call('support', 'Gmail.SendEmail', { recipient: 'dana@example.com', subject: '<b>Hello</b>' })
  ).settled;
  await app.clickTray('Something was missed');
  await saveDesktop(app, 'tray-marked');
  const page = await app.mainWindow();
  await page.getByRole('link', { name: /<b>Hello<\/b>.*Expired unanswered/ }).press('Enter');
  await page.waitForURL(/#receipts\/\w+$/);
  expect(app.pageErrors).toEqual([]);
});

test('Setup makes a link for another computer', async () => {
  const page = await app.open('setup', 'devices');
  await button(page, 'Let a computer in').click();
  await button(page, 'Make a link').click();
  await shows(page, /^countersign:\/\/127\.0\.0\.1:/);
  await inspect(page, 'devices-link');
});
