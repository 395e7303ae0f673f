import { afterAll, beforeAll, expect, test } from 'vitest';
import { defineTool } from '../stand-ins/arcade-tools.ts';
import { ARCADE_KEY, startArcade, type ArcadeStandIn } from '../stand-ins/arcade.ts';
import { ACME, freePort } from '../support/arcade.ts';
import { axeViolations, startApp, type App } from '../support/desktop.ts';
import { filesHolding } from '../support/files-holding.ts';
import { button, inspect, shows } from '../support/screens.ts';

let arcade: ArcadeStandIn;
let app: App;

beforeAll(async () => {
  arcade = await startArcade({ missingSignIn: 'in_output' });
  app = await startApp({
    policy: JSON.stringify(ACME),
    profiles: ['sales'],
    env: { ARCADE_BASE_URL: arcade.url },
  });
});
afterAll(() => Promise.all([app?.close(), arcade?.close()]));

test('Setup checks the key, and keeps it in the real keychain', async () => {
  const panel = (await app.open('setup')).getByRole('region', { name: 'Arcade', exact: true });
  const field = panel.getByLabel('Arcade API key');
  await field.fill('arc_wrong');
  await field.press('Enter');
  await panel.getByText('Arcade does not accept the API key.').waitFor();
  await field.fill(ARCADE_KEY);
  await field.press('Enter');
  await panel.getByText('In the keychain').waitFor();
  expect(filesHolding(app.home, ARCADE_KEY)).toEqual([]);
  await app.restart();
  expect(await app.invoke('arcade.checkKey')).toEqual({ accepted: true });
});

test('the Catalog screen syncs, searches, and holds a looser verb for review', async () => {
  const page = await app.open('catalog');
  await page.getByRole('button', { name: 'Sync from Arcade' }).click();
  await page.getByText('11 tools in 6 toolkits').waitFor();
  await page.getByRole('searchbox').fill('send');
  await expect.poll(() => page.getByRole('row').count()).toBe(2);
  await page.getByRole('row', { name: /Gmail.SendEmail ship .*send.* support, night/ }).click();
  await page.getByText('Sends an email.').waitFor();
  expect(await axeViolations(page)).toEqual([]);

  arcade.options.tools = [
    ...arcade.options.tools,
    defineTool('Gmail.Triage', { behavior: { read_only: true } }),
  ];
  await page.getByRole('button', { name: 'Sync from Arcade' }).click();
  await page.getByRole('button', { name: 'Review' }).click();
  expect((await app.call('sales', 'Gmail.Triage')).code).toBe('no_grant');
  await page.getByRole('button', { name: 'Accept all' }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await app.call('sales', 'Gmail.Triage')).state).toBe('allowed');
});

test('a missing sign-in notifies, and the Roles screen connects and disconnects', async () => {
  const verifier_port = await freePort();
  arcade.options.verifierUrl = `http://127.0.0.1:${verifier_port}`;
  await app.invoke('arcade.configure', { verifier_port });
  const { call_id } = await app.call('sales', 'Github.ListIssues');
  await app.agent('sales').execute(call_id);
  await app.notification('Connect Github as sales');

  const page = await app.open('roles', 'sales');
  const row = page.getByRole('row', { name: /acme\/sales/ });
  await app.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (globalThis.openedLink = url);
  });
  await row.getByRole('button', { name: 'Copy link for Github as sales' }).click();
  await row.getByText('Copied').waitFor();
  const link = await app.electron.evaluate(({ clipboard }) => clipboard.readText());
  expect(link).toContain('?start=');
  await row.getByRole('button', { name: 'Connect Github as sales' }).click();
  await expect.poll(() => app.electron.evaluate(() => globalThis.openedLink)).toBe(link);
  await row.getByText('Waiting for consent').waitFor();

  arcade.accounts.settle(arcade.accounts.flows.at(-1)!, 'completed');
  await row.getByText('Connected', { exact: true }).waitFor();
  expect(await axeViolations(page)).toEqual([]);
  await row.getByRole('button', { name: 'Disconnect Github as sales' }).press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Disconnect' }).click();
  await row.getByRole('button', { name: 'Connect Github as sales', exact: true }).waitFor();
  expect(arcade.accounts.connections).toEqual([]);
  expect(app.pageErrors).toEqual([]);
});

test('the Roles screen shows a sign-in that no grant uses, and a secret that Arcade lacks', async () => {
  const needsSecret = { secrets: [{ key: 'STRIPE_SECRET_KEY', met: false }] };
  arcade.options.tools = arcade.options.tools.map((tool) =>
    tool.toolkit.name === 'Stripe' ? { ...tool, requirements: needsSecret } : tool,
  );
  arcade.accounts.connect('acme/sales', 'slack', ['chat:write']);
  await app.invoke('catalog.sync');
  const page = await app.open('roles');
  await shows(page, 'STRIPE_SECRET_KEY');
  await shows(page, 'Other sign-ins');
  await inspect(page, 'roles-other-sign-ins');
  await button(page, 'Disconnect slack as acme/sales').press('Enter');
  await button(page.getByRole('dialog'), 'Disconnect').click();
  await page.getByRole('heading', { name: 'Other sign-ins' }).waitFor({ state: 'detached' });
  expect(arcade.accounts.connections).toEqual([]);
});

test("an import's error gives way to that of a later sync", async () => {
  const page = await app.open('catalog');
  await app.electron.evaluate(({ dialog }) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: ['/no/such/verbs.json'] });
  });
  await button(page, 'Import a file…').click();
  await shows(page, /no such file/);
  arcade.options.tools = [];
  await button(page, 'Sync from Arcade').click();
  await shows(page, 'Arcade lists no tools');
  expect(await page.getByText(/no such file/).count()).toBe(0);
});
