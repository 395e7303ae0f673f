import { spawn } from 'node:child_process';
import { chownSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/runtime.js';
import { startGnomeShell } from '../stand-ins/gnome-shell.ts';
import { stopProcess } from '../support/desktop-session.ts';
import { type AppOptions, MAIL_POLICY, startApp, until } from '../support/desktop.ts';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { inspect, shows } from '../support/screens.ts';

const NOBODY = 65534;
const { desktopName } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** A real compositor with no screen. Returns the path of its socket. */
async function startCompositor() {
  needs('desktop');
  const folder = scratch({ config: 'xwayland disable\nswaybg_command -\n' });
  // Sway does not run as root.
  const user = process.getuid!() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, NOBODY, NOBODY);
  const sway = spawn('setpriv', ['--pdeathsig', 'TERM', 'sway', '--config', join(folder, 'config')], {
    ...user,
    env: { XDG_RUNTIME_DIR: folder, WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman' },
    stdio: 'ignore',
  });
  onTestFinished(() => stopProcess(sway));
  const socket = () => readdirSync(folder).find((name) => /^wayland-\d+$/.test(name));
  return until(() => join(folder, socket()!));
}

async function start(options: AppOptions) {
  const app = await startApp({ policy: MAIL_POLICY, profiles: ['writer'], ...options });
  onTestFinished(app.close);
  return app;
}

/** The app under the compositor, with no notification server. `traffic` is what the two have said to each other. */
async function startOnWayland() {
  const WAYLAND_DISPLAY = await startCompositor();
  const app = await start({ env: { WAYLAND_DISPLAY, XDG_SESSION_TYPE: 'wayland', WAYLAND_DEBUG: 'client' } });
  let traffic = '';
  app.electron.process().stderr!.on('data', (text) => (traffic += text));
  await app.desktop.stopNotifications();
  return { app, traffic: () => traffic };
}

test("under GNOME's notifications, fields stay apart and a click raises the window with its token", async () => {
  const { app, traffic } = await startOnWayland();
  const gnome = await startGnomeShell(app.env.DBUS_SESSION_BUS_ADDRESS);

  const call = await app.call('writer', 'Gmail.SendEmail', { to: 'a@example.com', subject: 'Hello' });
  await expect.poll(() => gnome.shown).toHaveLength(1);
  expect(gnome.shown[0]!.text).toBe('writer → Gmail.SendEmail • To: a@example.com • Subject: Hello');
  const id = desktopName.replace(/\.desktop$/, '');
  expect(gnome.shown[0]!.hints).toContain(id);

  // The first click opens the window, and the second finds it open.
  for (const token of ['first-click', 'second-click']) {
    gnome.press(1, 'default', token);
    await expect.poll(traffic).toMatch(new RegExp(`xdg_activation_v1.\\d+\\.activate\\("${token}"`));
  }
  expect(traffic()).toContain(`set_app_id("${id}")`);
  await shows(await app.mainWindow(), 'a@example.com');
  gnome.press(1, 'approve', 'third-click');
  expect(await call.settled).toMatchObject({ state: 'approved' });
});

test('with no notifications, the card window appears on Wayland', async () => {
  const { app, traffic } = await startOnWayland();
  await app.call('writer', 'Gmail.SendEmail', { to: 'a@example.com' });
  await expect.poll(traffic).toMatch(/set_title\("Countersign: waiting for you"[^]*attach\(wl_buffer/);
  await shows(await app.cardWindow(), 'a@example.com');
});

test('on Wayland the app lists itself, and its shortcut is unconfirmed until it has been pressed', async () => {
  // There is no portal here to pass keys on, so they are pressed through X11, as under XWayland.
  const app = await start({ env: { WAYLAND_DISPLAY: 'absent' }, args: ['--hidden', '--ozone-platform=x11'] });
  expect(desktopName).toMatch(/^(?:[a-z]\w*\.){3,}desktop$/i);
  const entry = readFileSync(join(app.env.HOME, '.local/share/applications', desktopName), 'utf8');
  expect(entry).toContain(`"${root}"\n`);

  const page = await app.open('setup');
  await page.getByText('Not confirmed.').scrollIntoViewIfNeeded();
  await inspect(page, 'shortcut-unconfirmed');
  await app.desktop.run('xdotool', 'key', 'ctrl+alt+shift+h');
  await shows(page, 'Halts all agents from any app.');
  expect(await app.call('writer', 'Gmail.WriteDraftEmail')).toMatchObject({ code: 'halted' });
});
