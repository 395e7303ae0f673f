import type { Page } from 'playwright';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type App, axeViolations, startApp } from '../support/desktop.ts';

const policy = `
rules:
  - { tool: read_mail, toolkit: mail, verb: look }
  - { tool: send_mail, toolkit: mail, verb: ship }
profile_roles: { editor: writer }
roles:
  intern: {}
  scout: { grants: [{ toolkit: mail, verbs: [look] }] }
  writer: { grants: [{ toolkit: mail, verbs: [look, ship] }] }
`;
const work = { work_order: 'launch' };

let app: App;
let page: Page;
beforeAll(async () => {
  app = await startApp({ policy, profiles: ['intern', 'scout', 'writer', 'editor'] });
  page = await app.open('floor');
});
afterAll(() => app?.close());

const worker = (name: RegExp) => page.getByRole('group', { name: 'Workers' }).getByRole('button', { name });
const place = () => new URL(page.url()).hash;

/** Counts what the page paints from now on. */
async function countPaints() {
  await page.evaluate(() => {
    const context = document.querySelector('canvas')!.getContext('2d')!;
    window.paints = 0;
    context.drawImage = function (...given) {
      window.paints += 1;
      CanvasRenderingContext2D.prototype.drawImage.apply(this, given);
    };
  });
  return () => page.evaluate(() => window.paints);
}

/** Fires every timer that the page would have in the next second. */
const severalFrames = () => page.clock.runFor(1000);

it("opens a waiting worker's card on a click", async () => {
  await worker(/^writer/).waitFor();
  await app.call('intern', 'send_mail', {}, work);
  await app.call('editor', 'send_mail', { subject: 'An older card' });
  const { settled } = await app.call('writer', 'send_mail', { subject: 'We are live' }, work);
  const card = (await app.invoke('cards.list')).find(({ profile }) => profile === 'writer');

  const waiting = worker(/^writer.*waits for the founder/);
  const room = (await page.locator('canvas').boundingBox())!;
  await expect.poll(async () => (await waiting.boundingBox())!.x - room.x).toBeGreaterThan(room.width * 0.75);
  await waiting.click();
  await expect.poll(place).toBe(`#cards/${card.id}`);
  await page.getByRole('article').getByText('We are live').first().waitFor();
  await app.invoke('cards.answer', { id: card.id, approve: true });
  expect((await settled).state).toBe('approved');
});

it("opens a worker's receipt by keyboard", async () => {
  await app.call('scout', 'read_mail', {}, work);
  const [receipt] = (await app.invoke('receipts.list', { filter: { profile: 'scout' } })).receipts;
  await app.open('floor');
  await worker(/^intern/).focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await expect.poll(place).toBe(`#receipts/${receipt.id}`);
});

it('shows model cost by role and work order, with an unknown price as unknown', async () => {
  await app.open('floor');
  const usage = { kind: 'usage', input_tokens: 12_000, output_tokens: 800, ...work };
  await app.agent('writer').send('POST', '/v1/activity', { items: [{ ...usage, cost_usd: 1.25 }] });
  await app.agent('scout').send('POST', '/v1/activity', { items: [usage] });
  const rows = () => page.getByRole('table', { name: 'Model cost' }).locator('tbody tr').allInnerTexts();
  await expect.poll(rows).toEqual(['writer\t1\t12,000\t800\t$1.25', 'scout\t1\t12,000\t800\tunknown']);
  await page.getByText('Work order', { exact: true }).click();
  await expect.poll(rows).toEqual(['launch\t2\t24,000\t1,600\t$1.25 + unknown']);
  expect(await axeViolations(page)).toEqual([]);
});

it('replays a work order, and the scrubber brings back the same picture', async () => {
  await page.getByText('Replay', { exact: true }).click();
  await expect.poll(place).toBe('#floor/launch');
  const scrubber = page.getByRole('slider');
  const pictureAt = async (time: string) => {
    await scrubber.fill(time);
    return page.locator('canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  };
  const denied = await pictureAt('2250');
  await worker(/^intern.*DENIED: not its job/).waitFor();
  expect((await pictureAt((await scrubber.getAttribute('max'))!)) === denied).toBe(false);
  expect((await pictureAt('2250')) === denied).toBe(true);
  expect(await axeViolations(page)).toEqual([]);
});

it('paints nothing while hidden, nor with reduced motion while nothing happens', async () => {
  await page.clock.install();
  await app.open('floor');
  await page.getByRole('slider').waitFor({ state: 'detached' });
  await worker(/^scout.*at its desk/).waitFor();
  let paints = await countPaints();
  await expect.poll(paints).toBeGreaterThan(2);

  // Playwright tells every page that it is visible, whatever its window does.
  const setHidden = (value: boolean) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', { value: hidden, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await setHidden(true);
  await severalFrames();
  paints = await countPaints();
  await severalFrames();
  expect(await paints()).toBe(0);
  await setHidden(false);
  await expect.poll(paints).toBeGreaterThan(2);

  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect
    .poll(async () => {
      paints = await countPaints();
      await severalFrames();
      return paints();
    })
    .toBe(0);
});

it('shows a halt', async () => {
  await app.invoke('halt');
  await page.getByRole('img', { name: /^The office, halted/ }).waitFor();
  expect(app.pageErrors).toEqual([]);
});
