// What the tests of the window's screens share. With SCREENSHOTS=FOLDER, each state is also saved there.
import { join } from 'node:path';
import type { Locator, Page } from 'playwright';
import { expect } from 'vitest';
import { axeViolations, screenshots, type App } from './desktop.ts';

export const SHOP_POLICY = `# A small shop.
timezone: UTC
toolkits: { gmail: [Gmail], stripe: [Stripe] }
rules:
  - { name: read-mail, tool: Gmail.ListEmails, verb: look }
  - { name: draft-mail, tool: Gmail.WriteDraftEmail, verb: draft }
  - { name: send-mail, tool: Gmail.SendEmail, verb: ship }
  - { name: refunds, tool: Stripe.CreateRefund, verb: ship, amount: amount, unit: cents, currency: USD }
  - { name: site-files, tool: write_file, toolkit: files, verb: ship }
roles:
  support:
    grants:
      - { toolkit: gmail, verbs: [look, draft, ship] }
      - { toolkit: files, verbs: [ship] }
  finance:
    limits: { per_call: 150, per_day: 400 }
    over_limit: card
    unattended: queue
    grants:
      - { toolkit: stripe, verbs: [look, ship] }
      - { toolkit: gmail, verbs: [look] }
`;

export const SHOP = { policy: SHOP_POLICY, profiles: ['support', 'finance'] };

/** Checks the page as it stands with axe, in both themes. */
export async function inspect(page: Page, state: string) {
  if (process.env.SCREENSHOTS) await screenshots(page, join(process.env.SCREENSHOTS, state));
  expect.soft(await axeViolations(page), state).toEqual([]);
}

/** Saves the whole desktop, with its notifications and tray. */
export async function saveDesktop(app: App, state: string) {
  if (process.env.SCREENSHOTS) await app.desktop.screenshot(join(process.env.SCREENSHOTS, `${state}.png`));
}

export const button = (scope: Pick<Page, 'getByRole'>, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });

export const shows = (scope: Pick<Page, 'getByText'>, text: string | RegExp) =>
  scope.getByText(text).first().waitFor();

/** Shortcuts do nothing behind a dialog, which closes only after its command has taken effect. */
export async function shortcut(page: Page, keys: string) {
  await page.locator('dialog[open]').waitFor({ state: 'detached' });
  // A screen binds its keys just after it is drawn.
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  await page.keyboard.press(keys);
}

/** Replaces the text of a YAML editor. */
export async function fillEditor(editor: Locator, text: string) {
  await editor.press('Control+a');
  await editor.page().keyboard.insertText(text);
}

/** The editor draws only the lines in view, so its text is read by copying it. */
export async function editorText(editor: Locator) {
  await editor.press('Control+a');
  return editor.evaluate((content) => {
    const clipboardData = new DataTransfer();
    content.dispatchEvent(new ClipboardEvent('copy', { clipboardData, bubbles: true, cancelable: true }));
    return clipboardData.getData('text/plain');
  });
}
