// The tray app's life: one copy for each data folder, from start-up to a clean end.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { OWN_DESKTOP } from '../../protocol/caller.ts';
import type { LocalGate } from '../../protocol/client.ts';
import { messageOf } from '../../protocol/errors.ts';
import { logError } from '../../system/log.ts';
import { dataFolder, type Environment } from '../../system/paths.ts';
import { writeInBackground } from '../cli/terminal-output.ts';
import type { Demo } from '../demo/demo.ts';
import { Desktop } from './desktop.ts';
import { addToApplications } from './desktop-entry.ts';
import { isWayland } from './display.ts';
import { hardenApp } from './hardening.ts';
import { iconPath } from './icons.ts';
import { DbusNotifier } from './notifications/dbus.ts';
import { NativeNotifier, removeLeftovers } from './notifications/native.ts';
import type { Notifier } from './notifications/notifier.ts';
import { ownCommand } from './own-command.ts';
import { raiseWindow } from './raise-window.ts';

// Windows ties a notification's buttons to these. The first is also `appId` in electron-builder.yml.
const APP_ID = 'app.countersign.desktop';
const TOAST_ACTIVATOR = '{6F1C5B0E-3D47-4A92-9B68-C2E81A7D54F3}';
const DEBUGGING_SWITCHES = ['remote-debugging-port', 'remote-debugging-pipe'];
const START_FAILURE = 'Countersign could not start';

interface StartOptions {
  /** Opens no window. */
  hidden: boolean;
  demo?: Demo;
  openGate(): Promise<LocalGate>;
}

let isStarted = false;
/** What to undo on the way out, last first. */
const endings: (() => unknown)[] = [];

export function isDesktopStarted(): boolean {
  return isStarted;
}

async function end(exitCode: number): Promise<void> {
  for (const ending of endings.splice(0).reverse()) {
    try {
      await ending();
    } catch (error) {
      logError(error);
    }
  }
  app.exit(exitCode);
}

async function openNotifier(env: Environment): Promise<Notifier> {
  if (process.platform !== 'linux') {
    // Another data folder's copy, such as a demo, would remove the notifications of the usual one.
    if (!env.COUNTERSIGN_HOME) removeLeftovers();
    return new NativeNotifier();
  }
  const notifier = new DbusNotifier(
    { card: iconPath('waiting'), news: iconPath('running') },
    join(app.getPath('userData'), 'notifications.json'),
    isWayland() ? (token) => void raiseWindow(token, env) : undefined,
  );
  await notifier.connect(process.env.DBUS_SESSION_BUS_ADDRESS);
  return notifier;
}

/** Says why on the terminal and on screen, since a start at login has no terminal. */
async function fail(error: unknown, notifier: Notifier): Promise<void> {
  const body = messageOf(error);
  console.error(`${START_FAILURE}. ${body}`);
  const message = { title: START_FAILURE, body, buttons: [], urgent: true };
  const isShown = await notifier.show(message, { pressed: () => undefined, failed: () => undefined })
    .delivered;
  if (!isShown && !process.stderr.isTTY) dialog.showErrorBox(START_FAILURE, body);
  await end(1);
}

async function run(
  env: Environment,
  { hidden, demo, openGate }: StartOptions,
  notifier: Notifier,
): Promise<void> {
  const gate = await openGate();
  endings.push(() => (demo ?? gate).close());
  const desktop = new Desktop({
    gate: gate.connect(OWN_DESKTOP),
    secrets: gate.secrets,
    notifier,
    env,
    demo,
  });
  endings.push(() => desktop.stop());
  // The tray comes first, so that Halt is there by the time that agents can call.
  await desktop.start();
  const url = await gate.listen();
  writeInBackground();
  app.on('second-instance', (_event, argv) => argv.includes('--hidden') || desktop.open());
  app.on('activate', () => desktop.open());
  const atLogin = process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin;
  if (!hidden && !atLogin) desktop.open(demo && { screen: demo.story.screen });
  if (!demo) return console.log(`Countersign is in the tray, and listening at ${url}.`);
  await demo.play({ print: console.log, hinted: () => desktop.capabilitiesChanged() });
}

/** Returns whether this is the data folder's only copy of the app. */
function lockDataFolder(home: string): boolean {
  const folder = join(home, 'desktop');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  app.setPath('userData', folder);
  return app.requestSingleInstanceLock();
}

function listAmongApplications(env: Environment): void {
  try {
    addToApplications(ownCommand(), iconPath('window'), env);
  } catch (error) {
    console.error(`Countersign could not be listed among the applications: ${messageOf(error)}`);
  }
}

function configure(): void {
  hardenApp();
  // Nothing here needs a GPU process, which would be most of the idle app's memory.
  app.disableHardwareAcceleration();
  // Chromium keeps no secrets for us, so it has no reason to make a keyring or keychain ask for its password.
  app.commandLine.appendSwitch('password-store', 'basic');
  app.commandLine.appendSwitch('use-mock-keychain');
  // Wayland passes global shortcuts only through its portal.
  app.commandLine.appendSwitch('enable-features', 'GlobalShortcutsPortal');
  if (process.platform === 'win32') {
    app.setAppUserModelId(APP_ID);
    app.setToastActivatorCLSID(TOAST_ACTIVATOR);
  }
  // Electron's own answer to either would be a dialog that stops the gate until it is dismissed.
  process.on('uncaughtException', (error) => console.error(error));
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  // With a listener, closing the last window no longer quits.
  app.on('window-all-closed', () => undefined);
  let isEnding = false;
  app.on('before-quit', (event) => {
    event.preventDefault();
    if (!isEnding) void end(0);
    isEnding = true;
  });
}

/** Call it before Electron is ready. It returns at once, because Electron waits for the entry module. */
export function startDesktop(options: StartOptions): void {
  isStarted = true;
  // Electron's fuses cannot turn these switches off, and whoever drives the window can answer cards.
  if (app.isPackaged && DEBUGGING_SWITCHES.some((name) => app.commandLine.hasSwitch(name))) {
    console.error('The packaged app does not run with remote debugging.');
    return app.exit(2);
  }
  const env = options.demo?.env ?? process.env;
  const home = dataFolder(env);
  let earlyFailure: unknown;
  try {
    if (!lockDataFolder(home)) {
      console.error(`Countersign is already running on ${home}.`);
      return app.exit(0);
    }
  } catch (error) {
    earlyFailure = new Error(`Its data folder cannot be used: ${messageOf(error)}`);
  }
  if (process.platform === 'linux' && !options.demo) listAmongApplications(env);
  configure();
  void app.whenReady().then(async () => {
    // Electron's own handlers die at a second signal, and Ctrl-C sends two: the terminal's and the launcher's.
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
    app.dock?.hide();
    const notifier = await openNotifier(env);
    endings.push(() => notifier.close());
    if (earlyFailure) return fail(earlyFailure, notifier);
    await run(env, options, notifier).catch((error: unknown) => fail(error, notifier));
  });
}
