// A throwaway Linux desktop: display, session bus, window manager, tray, notification server and keyring.
import assert from 'node:assert';
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ensurePackages } from '../../scripts/system-packages.js';
import { DESKTOP_PACKAGES } from '../../scripts/test-tools.js';
import { watchNotifications } from './desktop-notifications.ts';
import { needs } from './needs.ts';

// No service folders, so nothing starts by itself and a stopped server stays stopped.
const busConfig = (socket: string) => `<busconfig>
  <type>session</type><listen>unix:path=${socket}</listen><auth>EXTERNAL</auth>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>`;

/** Retries until `attempt` stops throwing. Unlike `expect.poll`, it also works in `beforeAll` and benchmarks. */
export async function until<T>(attempt: () => T | Promise<T>, patience = 90_000): Promise<T> {
  for (const deadline = performance.now() + patience; ; await sleep(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline) throw error;
    }
  }
}

export async function stopProcess(child: ChildProcess, signal: NodeJS.Signals = 'SIGTERM') {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, 'exit');
}

export type DesktopSession = Awaited<ReturnType<typeof startDesktopSession>>;

export async function startDesktopSession() {
  needs('desktop');
  // The tests have these before their workers start. The benchmarks get them here.
  ensurePackages(DESKTOP_PACKAGES, 'the throwaway desktop');
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'cs-desktop-')));
  const at = (name: string) => join(folder, name);
  for (const name of ['home', 'run']) mkdirSync(at(name), { mode: 0o700 });
  const env: Record<string, string> = {
    PATH: process.env.PATH!,
    LANG: 'C.UTF-8',
    HOME: at('home'),
    XDG_RUNTIME_DIR: at('run'),
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${at('run/bus')}`,
    NO_AT_BRIDGE: '1',
  };

  const started: ChildProcess[] = [];
  function start(...command: string[]) {
    // The death signal ends it even if the test run is killed.
    const child = spawn('setpriv', ['--pdeathsig', 'TERM', ...command], {
      env,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    started.push(child);
    return child;
  }
  const firstLine = async (stream: Readable) => String((await once(stream, 'data'))[0]).trim();
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { env })).stdout.trim();
  const nameIsOwned = (name: string) =>
    until(() =>
      run(
        'dbus-send',
        '--print-reply',
        '--dest=org.freedesktop.DBus',
        '/',
        'org.freedesktop.DBus.GetNameOwner',
        `string:${name}`,
      ),
    );

  writeFileSync(at('bus.conf'), busConfig(at('run/bus')));
  const [display] = await Promise.all([
    firstLine(
      start('Xvfb', '-displayfd', '1', '-screen', '0', '1440x900x24', '-nolisten', 'tcp', '-noreset').stdout,
    ),
    firstLine(start('dbus-daemon', '--config-file', at('bus.conf'), '--print-address').stdout),
  ]);
  env.DISPLAY = `:${display}`;
  const watcher = await watchNotifications(env.DBUS_SESSION_BUS_ADDRESS!);

  // dunst offers its buttons to a menu program, as lines of the form "#LABEL (summary) [id,key]".
  writeFileSync(at('choose'), `#!/bin/sh\ngrep -E -m1 -f ${at('wanted')} | tee ${at('chosen')}\n`, {
    mode: 0o755,
  });
  writeFileSync(at('dunstrc'), `[global]\ndmenu = ${at('choose')}\n`);
  let dunst: ChildProcess;
  async function startNotifications() {
    dunst = start('dunst', '-conf', at('dunstrc'));
    await nameIsOwned('org.freedesktop.Notifications');
  }
  async function startTray() {
    await firstLine(start('openbox', '--startup', 'echo ready').stdout);
    start(...'trayer --edge top --align left --widthtype pixel --width 200 --height 26'.split(' '));
    await until(async () => {
      // Openbox leaves a request that came while it was starting unread until the next event.
      await run('xprop', '-root', '-format', 'NUDGE', '8s', '-set', 'NUDGE', '1');
      await run('xdotool', 'search', '--onlyvisible', '--class', 'trayer');
    });
  }
  start('gnome-keyring-daemon', '--unlock', '--components=secrets', '--foreground').stdin.end('test');
  await Promise.all([startTray(), startNotifications(), nameIsOwned('org.freedesktop.secrets')]);

  /** Waits for a notification whose title or body holds `text` and, if given, that has `button`. */
  const notification = (text: string | RegExp = '', button?: string) =>
    until(() => {
      const found = watcher.shown().find(({ title, body, buttons }) => {
        const words = `${title}\n${body}`;
        const matches = typeof text === 'string' ? words.includes(text) : text.test(words);
        return matches && (!button || button === 'Open' || buttons.includes(button));
      });
      if (found) return found;
      throw new Error(
        `No notification with ${button ?? ''} "${text}" among ${JSON.stringify(watcher.shown())}`,
      );
    });

  /** Waits for a notification with `button`, which the next `dunstctl context` then presses. */
  async function aimAt(button: string, text: string | RegExp) {
    const found = await notification(text, button);
    writeFileSync(at('wanted'), `^#${button} \\(.*\\[${found.id},`);
    return found;
  }

  /** How many menus are open near the tray. */
  async function openMenus() {
    const rows = (await run('xwininfo', '-root', '-children')).matchAll(
      /^\s+(0x\w+).* (\d+)x(\d+)\+(-?\d+)\+/gm,
    );
    const near = [...rows].filter(([, , width, height, x]) => +width! > 60 && +height! > 20 && +x! < 800);
    const describe = async (id: string) =>
      (await run('xwininfo', '-id', id)) + (await run('xprop', '-id', id, '_NET_WM_WINDOW_TYPE'));
    const details = await Promise.all(near.map(([, id]) => describe(id!).catch(() => '')));
    return details.filter((text) => /IsViewable[^]*_MENU/.test(text)).length;
  }
  const menusOpen = (count: number) =>
    until(
      async () => assert.equal(await openMenus(), count, 'Wrong number of open tray menus.'),
      count > 0 ? 3000 : undefined,
    );
  const openTrayMenu = () =>
    until(async () => {
      while ((await openMenus()) > 0) await run('xdotool', 'key', 'Escape');
      await run('xdotool', 'mousemove', '12', '12', 'click', '3');
      await menusOpen(1);
    });

  return {
    folder,
    /** The environment of a program on this desktop, with a HOME of its own. */
    env,
    run,
    /** What is on screen now. */
    notifications: watcher.shown,
    /** Everything that was ever shown. */
    notificationHistory: watcher.history,
    notification,
    aimAt,
    /** Waits for a notification with `button` and presses it. `Open` is a click on its body. */
    async press(button: string, text: string | RegExp = '') {
      const found = await aimAt(button, text);
      await until(async () => {
        writeFileSync(at('chosen'), '');
        await run('dunstctl', 'context');
        await until(() => assert(readFileSync(at('chosen'), 'utf8'), `dunst did not offer ${button}.`), 3000);
      });
      return found;
    },
    startNotifications,
    async stopNotifications() {
      await stopProcess(dunst, 'SIGKILL');
      watcher.forget();
    },
    openTrayMenu,
    /** Opens the real tray menu and chooses by position among the enabled items: one position a level. */
    async chooseInTray(...positions: number[]) {
      await openTrayMenu();
      for (const [level, position] of positions.entries()) {
        // A submenu opens with its first item selected.
        const steps = Array<string>(level === 0 ? position + 1 : position).fill('Down');
        const isLast = level === positions.length - 1;
        await run('xdotool', 'key', ...steps, isLast ? 'Return' : 'Right');
        await menusOpen(isLast ? 0 : level + 2);
      }
    },
    /** The whole screen, with the tray and notifications. */
    screenshot: (path: string) => run('import', '-window', 'root', path),
    async close() {
      watcher.close();
      for (const child of started.toReversed()) await stopProcess(child);
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
