import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as dbus from 'dbus-native';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { electronProgram, root } from '../../scripts/runtime.js';
import { spawnCli } from '../support/cli.ts';
import { type App, MAIL_POLICY, startApp } from '../support/desktop.ts';
import { scratch } from '../support/scratch.ts';

let app: App;
beforeAll(async () => void (app = await startApp({ policy: MAIL_POLICY, profiles: ['writer'] })));
afterAll(() => app?.close());

const send = (to: string, more = {}) => app.call('writer', 'Gmail.SendEmail', { to, ...more });
const draft = () => app.call('writer', 'Gmail.WriteDraftEmail');
const stateOf = async ({ call_id }) => (await app.agent('writer').wait(call_id, 0)).state;
const withdraw = ({ call_id }) => app.agent('writer').withdraw(call_id);
const firstEnabled = async () => (await app.trayMenu()).find(({ enabled }) => enabled)!.label;
const renderers = () =>
  app.electron.evaluate(({ app }) => app.getAppMetrics().filter(({ type }) => type === 'Tab').length);
const closeWindows = () =>
  app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().forEach((each) => each.close()));

async function startSecond(env: Record<string, string> = {}) {
  const child = spawn(electronProgram(), ['--no-sandbox', '--disable-gpu', root], {
    env: { ...app.env, ...env },
  });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const [code] = await once(child, 'close');
  return { code, errors };
}

describe('notifications', () => {
  test('Approve and Deny each answer their own card, with no renderer running', async () => {
    const [first, second] = [await send('first@example.com'), await send('second@example.com')];
    await app.press('Deny', 'second@');
    expect(await second.settled).toMatchObject({ state: 'denied', code: 'refused' });
    expect(await stateOf(first)).toBe('waiting');
    await app.press('Approve', 'first@');
    expect(await first.settled).toMatchObject({ state: 'approved' });
    await expect.poll(app.notifications).toEqual([]);
    expect(await renderers()).toBe(0);
  });

  test("an agent's markup and hidden characters stay text, and a withdrawn call takes its notification", async () => {
    const call = await send('<b>a&b</b>\u202e@example.com');
    expect((await app.notification('@example.com')).body).toContain(
      '"&lt;b&gt;a&amp;b&lt;/b&gt;\\u202e@example.com"',
    );
    await withdraw(call);
    await expect.poll(app.notifications).toEqual([]);
  });

  test('what a killed app left on screen is withdrawn when it starts again', async () => {
    await send('orphan@example.com');
    const { id } = await app.notification('orphan@');
    await expect
      .poll(() => execSync('cat */notifications.json', { cwd: app.home, encoding: 'utf8' }))
      .toContain(`[${id}]`);
    await app.restart('SIGKILL');
    await expect.poll(app.notifications).toEqual([]);
  });

  test('only the notification server can report a press', async () => {
    const call = await send('signal@example.com');
    const { id, sender } = await app.notification('signal@');
    const bus = dbus.sessionBus({ busAddress: app.env.DBUS_SESSION_BUS_ADDRESS });
    await bus.getId();
    bus.connection.message({
      type: dbus.messageType.signal,
      serial: bus.serial++,
      destination: sender,
      path: '/org/freedesktop/Notifications',
      interface: 'org.freedesktop.Notifications',
      member: 'ActionInvoked',
      signature: 'us',
      body: [id, 'approve'],
    });
    await bus.getId();
    await bus.close();
    await app.press('Deny', 'signal@');
    expect(await call.settled).toMatchObject({ state: 'denied', code: 'refused' });
  });

  test('a burst becomes one summary', async () => {
    const calls = await Promise.all([...'abcdef'].map((name) => send(`${name}@example.com`)));
    await expect
      .poll(app.notifications)
      .toMatchObject([{ title: '6 cards are waiting', buttons: ['Review'] }]);
    await Promise.all(calls.map(withdraw));
    await expect.poll(app.notifications).toEqual([]);
  });

  test('with the server gone a card window stands in, without taking focus, and a new server is told', async () => {
    const { run } = app.desktop;
    const focused = await run('xdotool', 'getwindowfocus', '-f');
    const call = await send('restart@example.com');
    await app.notification('restart@');
    await app.desktop.stopNotifications();
    await (await app.cardWindow()).getByText('restart@example.com').first().waitFor();
    await expect
      .poll(() => run('xdotool', 'search', '--onlyvisible', '--name', 'waiting for you'))
      .toBeTruthy();
    expect(await run('xdotool', 'getwindowfocus', '-f')).toBe(focused);
    await app.desktop.startNotifications();
    await app.press('Approve', 'restart@');
    expect(await call.settled).toMatchObject({ state: 'approved' });
    await expect.poll(renderers).toBe(0);
  });

  test('a call too long to show offers Review; that and a click on the body only open its card', async () => {
    const long = await send('long@example.com', { body: 'word '.repeat(200) });
    expect((await app.press('Review', 'long@')).buttons).toEqual(['Review', 'Deny']);
    const page = await app.mainWindow();
    const firstPlace = page.url();
    expect(firstPlace).toMatch(/#cards\/.+/);
    const short = await send('short@example.com');
    await app.press('Open', 'short@');
    await expect.poll(() => page.url()).not.toBe(firstPlace);
    expect([await stateOf(long), await stateOf(short)]).toEqual(['waiting', 'waiting']);
    await Promise.all([long, short].map(withdraw));
  });
});

describe('the window', () => {
  test('is sandboxed, and goes nowhere else', async () => {
    const page = await app.open('cards');
    const tried = await page.evaluate(async (endpoint) => {
      const script = Object.assign(document.createElement('script'), {
        textContent: 'window.inlineRan = true',
      });
      document.body.append(script);
      return {
        node: typeof process,
        inline: 'inlineRan' in window,
        fetched: await fetch(endpoint, { mode: 'no-cors' }).then(Boolean, () => false),
        popup: window.open(endpoint),
        permission: (await navigator.permissions.query({ name: 'geolocation' })).state,
      };
    }, app.url);
    expect(tried).toEqual({
      node: 'undefined',
      inline: false,
      fetched: false,
      popup: null,
      permission: 'denied',
    });
  });

  test('refuses an unknown action, a malformed input and a link that is not a web link', async () => {
    const page = await app.open('cards');
    const ask = (name: string, input: object) =>
      page.evaluate(([action, given]) => window.countersign.desktop(action, given), [name, input]);
    await expect(ask('constructor', {})).rejects.toThrow('There is no action');
    await expect(ask('copy', { text: 5 })).rejects.toThrow('text must be text');
    await expect(ask('openLink', { url: `file://${app.home}` })).rejects.toThrow('Only web links');
    await expect(app.invoke('no.such.command')).rejects.toThrow('no.such.command');
    expect(await ask('testNotification', {})).toEqual({ shown: true });
    await app.notification('Notifications work');
  });

  test('start at login follows the setting', async () => {
    const entries = () => readdirSync(join(app.env.HOME, '.config/autostart'));
    await app.invoke('settings.set', { setup_done: true, start_at_login: false });
    await app.invoke('settings.set', { start_at_login: true });
    await expect.poll(entries).toHaveLength(1);
    await app.invoke('settings.set', { start_at_login: false });
    await expect.poll(entries).toEqual([]);
  });

  test('a crashed renderer is replaced, and the card still waits', async () => {
    await app.open('cards');
    const call = await send('crash@example.com');
    await app.electron.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]!;
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      return new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()));
    });
    const text = () =>
      app.electron.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getAllWindows()[0]!.webContents.executeJavaScript('document.body.innerText'),
      );
    await expect.poll(text).toContain('crash@example.com');
    await app.press('Approve', 'crash@');
    expect(await call.settled).toMatchObject({ state: 'approved' });
    await closeWindows();
    await expect.poll(renderers).toBe(0);
  });
});

describe('the tray', () => {
  test('pauses and resumes one role', async () => {
    await app.clickTray('Roles', 'Pause writer');
    await expect.poll(draft).toMatchObject({ code: 'paused' });
    await app.clickTray('Roles', 'Resume writer');
    await expect.poll(draft).toMatchObject({ state: 'allowed' });
  });

  test('counts unread drift and leads to it, as its notification does', async () => {
    const cwd = scratch({ 'report.md': '', 'notes/plan.md': '' });
    const read = (run: string, path: string) =>
      app.call(
        'writer',
        'read_file',
        { path },
        { origin: 'cron', job: { id: 'j1', name: 'nightly', run }, cwd },
      );
    for (const run of ['1', '2', '3']) await read(run, 'report.md');
    await app.invoke('mandate.propose', { job: 'nightly' });
    await app.invoke('mandate.approve', { job: 'nightly' });
    await closeWindows();
    expect(await read('4', 'notes/plan.md')).toMatchObject({ code: 'off_mandate' });
    await app.notification('left its mandate');
    await app.clickTray('Drift: 1 unread');
    const page = await app.mainWindow();
    expect(page.url()).toMatch(/#drift/);
    await app.open('cards');
    await app.press('Open', 'left its mandate');
    await page.waitForURL(/#drift/);
  });

  test('Halt voids the waiting card and holds after a restart, until Resume', async () => {
    const call = await send('halt@example.com');
    await expect.poll(async () => (await app.trayMenu())[0]!.label).toContain('1 card waiting');
    expect(await firstEnabled()).toBe('Halt all agents');
    await app.clickTray('Halt all agents');
    expect(await call.settled).toMatchObject({ state: 'denied', code: 'halted' });
    await expect.poll(() => JSON.stringify(app.notifications())).not.toContain('halt@');
    await app.restart('SIGKILL');
    expect(await draft()).toMatchObject({ code: 'halted' });
    expect(await firstEnabled()).toBe('Resume');
    await app.clickTray('Resume');
    await expect.poll(draft).toMatchObject({ state: 'allowed' });
  });

  test('the global shortcut halts', async () => {
    await app.desktop.run('xdotool', 'key', 'ctrl+alt+shift+h');
    await expect.poll(draft).toMatchObject({ code: 'halted' });
    await app.clickTray('Resume');
  });
});

describe('starting and quitting', () => {
  test('a second start brings up the first one and leaves', async () => {
    expect(await startSecond()).toMatchObject({
      code: 0,
      errors: expect.stringContaining('already running'),
    });
    await app.mainWindow();
  });

  test('a taken port is told on the terminal and on screen', async () => {
    const { port } = new URL(app.url);
    const other = { COUNTERSIGN_HOME: join(app.desktop.folder, 'other'), COUNTERSIGN_PORT: port };
    expect(await startSecond(other)).toMatchObject({ code: 1, errors: expect.stringContaining(port) });
    expect((await app.notification('could not start')).body).toContain(port);
  });

  test('Ctrl-C ends it cleanly, and takes its notifications with it', async () => {
    await app.stop();
    const { output, kill } = spawnCli(['--hidden'], app.env);
    await expect.poll(() => output.stdout).toContain('is in the tray');
    await send('interrupt@example.com');
    await app.notification('interrupt@');
    expect(await kill('SIGINT')).toMatchObject({ code: 0 });
    await expect.poll(() => JSON.stringify(app.notifications())).not.toContain('interrupt@');
    await app.restart();
  });

  test('Quit warns that agents will be blocked, and only then quits', async () => {
    const { run } = app.desktop;
    const warning = () =>
      run('xdotool', 'search', '--onlyvisible', '--name', '^Quit Countersign').catch(() => '');
    async function quit(...keys: string[]) {
      await app.clickTray('Quit');
      await expect.poll(warning).toBeTruthy();
      await run('xdotool', 'windowactivate', '--sync', await warning(), 'key', ...keys);
      await expect.poll(warning).toBe('');
    }
    await quit('Return');
    expect(await app.call('writer', 'Gmail.ListEmails')).toMatchObject({ state: 'allowed' });
    const child = app.electron.process();
    await quit('Tab', 'space');
    await expect.poll(() => child.exitCode).toBe(0);
  });
});
