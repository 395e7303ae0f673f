// The real app under Playwright, on a desktop of its own.
//
//   let app: App;
//   beforeAll(async () => void (app = await startApp({ policy, profiles: ['writer'] })));
//   afterAll(() => app?.close());
import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { _electron, type ElectronApplication, type Page } from 'playwright';
import type { CallAnswer, CallRequest } from '../../engine/call.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { Screen } from '../../main/protocol/events.ts';
import { electronProgram, root } from '../../scripts/runtime.js';
import { agentAt } from './agent.ts';
import { type DesktopSession, startDesktopSession, stopProcess, until } from './desktop-session.ts';
import { positionsOf, type TrayItem, watchTrayMenu } from './desktop-tray.ts';

export { until };

/** The role `writer` may list, draft and send mail. */
export const MAIL_POLICY = `
toolkits: { gmail: [Gmail] }
rules:
  - { tool: Gmail.SendEmail, verb: ship }
  - { tool: Gmail.WriteDraftEmail, verb: draft }
  - { tool: Gmail.ListEmails, verb: look }
roles:
  writer:
    grants: [{ toolkit: gmail, verbs: [look, draft, ship] }]
`;

export interface AppOptions {
  /** The policy's text. Without it, the data folder is fresh and the window opens on Setup. */
  policy?: string;
  /** Each gets a badge. */
  profiles?: string[];
  /** Added to the app's environment. With COUNTERSIGN_HOME, that folder is used. */
  env?: Record<string, string>;
  /** Default: `--hidden`, which opens no window until `open` is called. */
  args?: string[];
}

export type App = Awaited<ReturnType<typeof startApp>>;

export async function startApp(options: AppOptions = {}) {
  const desktop = await startDesktopSession();
  try {
    return await startOn(desktop, options);
  } catch (error) {
    await desktop.close();
    throw error;
  }
}

/** The agents' side of an app whose port may change. */
export function agentsOf(url: () => string, badges: Record<string, string>) {
  const agent = (profile: string) => agentAt(url(), badges[profile]!);
  /** Gives the first answer. A waiting call is polled, as an agent would, and `settled` is its last answer. */
  async function call(profile: string, tool: string, input?: JsonObject, more?: Partial<CallRequest>) {
    const caller = agent(profile);
    const follow = async (answer: CallAnswer): Promise<CallAnswer> =>
      answer.state === 'waiting' && answer.code !== 'queued'
        ? follow(await caller.wait(answer.call_id))
        : answer;
    const first = await caller.call(tool, input, more);
    const settled = follow(first);
    // A test may end with the card still waiting.
    settled.catch(() => undefined);
    return { ...first, settled };
  }
  return { agent, call };
}

async function startOn(
  desktop: DesktopSession,
  { policy, profiles = [], args = ['--hidden'], ...options }: AppOptions,
) {
  const env = {
    ...desktop.env,
    COUNTERSIGN_HOME: join(desktop.folder, 'data'),
    COUNTERSIGN_PORT: '0',
    HERMES_HOME: join(desktop.folder, 'home/.hermes'),
    ARCADE_BASE_URL: 'http://127.0.0.1:9',
    ...options.env,
  };
  const home = env.COUNTERSIGN_HOME;

  /** Runs a command of the built app on this desktop and data folder. Rejects unless it exits with 0. */
  const cli = async (...words: string[]) =>
    (
      await promisify(execFile)(process.execPath, [join(root, 'dist/main/index.js'), ...words], {
        env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
      })
    ).stdout;

  const badges: Record<string, string> = {};
  if (policy !== undefined) {
    const file = join(desktop.folder, 'policy.yaml');
    writeFileSync(file, policy);
    const printed = await cli('init', '--policy', file, ...profiles.flatMap((name) => ['--profile', name]));
    Object.assign(badges, JSON.parse(printed).badges);
  }

  let electron: ElectronApplication;
  let child: ReturnType<ElectronApplication['process']>;
  let printed = '';
  const pageErrors: string[] = [];
  const endpointFile = join(home, 'endpoint.json');
  async function launch() {
    rmSync(endpointFile, { force: true });
    electron = await _electron.launch({
      executablePath: electronProgram(),
      args: ['--no-sandbox', '--disable-gpu', root, ...args],
      env,
      timeout: 120_000,
    });
    child = electron.process();
    child.stdout!.on('data', (text) => (printed += text));
    child.stderr!.on('data', (text) => /Error:|countersign:/.test(text) && console.error(String(text)));
    electron.context().setDefaultTimeout(60_000);
    electron.context().on('weberror', (error) => pageErrors.push(String(error.error())));
    electron.context().on('console', (line) => line.type() === 'error' && pageErrors.push(line.text()));
    // The debugger interrupts whatever is running. During start-up it can catch Node halfway through loading
    // a global, which then stays undefined, so nothing is evaluated before the gate is up.
    await until(() => readFileSync(endpointFile));
    await until(async () => assert(await electron.evaluate(({ app }) => app.isReady())));
    await watchTrayMenu(electron);
  }
  await launch();

  const url = (): string => JSON.parse(readFileSync(endpointFile, 'utf8')).url;
  const isCardWindow = (page: Page) => page.url().endsWith('#card-window');
  const findWindow = (wanted: (page: Page) => boolean) =>
    electron.windows().find((page) => page.url().startsWith('countersign:') && wanted(page));
  const waitForWindow = (wanted: (page: Page) => boolean) =>
    until(async () => {
      const page = findWindow(wanted);
      if (!page) throw new Error('The window has not opened.');
      await page.waitForLoadState();
      return page;
    });
  const mainWindow = () => waitForWindow((page) => !isCardWindow(page));
  async function bringUpWindow() {
    const isOpen = findWindow((page) => !isCardWindow(page));
    // The debugger can run this in the middle of other code, which no real event does.
    if (!isOpen) await electron.evaluate(({ app }) => void setImmediate(() => app.emit('activate')));
    return mainWindow();
  }
  const trayMenu = (): Promise<TrayItem[]> => electron.evaluate(() => globalThis.trayMenu);

  return {
    home,
    env,
    badges,
    desktop,
    /** Uncaught errors and console errors of every window so far. */
    pageErrors,
    get url() {
      return url();
    },
    get electron() {
      return electron;
    },
    cli,
    ...agentsOf(url, badges),
    notifications: desktop.notifications,
    notification: desktop.notification,
    press: desktop.press,
    /** Waits for the main window, without opening it. */
    mainWindow,
    cardWindow: () => waitForWindow(isCardWindow),
    /** Opens the main window on a screen. */
    async open(screen: Screen, id?: string) {
      const page = await bringUpWindow();
      await page.evaluate((route) => window.countersign.desktop('openWindow', route), { screen, id });
      await page.waitForURL((address) => address.hash.startsWith(`#${screen}`));
      return page;
    },
    /** Runs a command as the founder, through the window, which it opens if need be. */
    async invoke(name: string, input: object = {}) {
      const page = await bringUpWindow();
      return page.evaluate(([command, given]) => window.countersign.invoke(command, given), [name, input]);
    },
    trayMenu,
    /** Waits for an item of the real tray menu and chooses it: `clickTray('Roles', 'Pause writer')`. */
    async clickTray(...labels: string[]) {
      printed = '';
      const isChosen = () => printed.includes(`Chose ${labels.at(-1)}`);
      // The app closes an open menu when it replaces it, and then the keys go nowhere.
      await until(async () => {
        if (isChosen()) return;
        await desktop.chooseInTray(...positionsOf(labels, await trayMenu()));
        await until(() => assert(isChosen(), `The tray did not choose ${labels}.`), 5000);
      });
    },
    stop: (signal?: NodeJS.Signals) => stopProcess(child, signal),
    /** Stops the app, if it is running, and starts it on the same data folder. Its port changes. */
    async restart(signal?: NodeJS.Signals) {
      await stopProcess(child, signal);
      await launch();
    },
    async close() {
      await stopProcess(child, 'SIGKILL');
      await desktop.close();
    },
  };
}

async function inEachTheme<T>(page: Page, look: (theme: 'light' | 'dark') => Promise<T>) {
  const results: T[] = [];
  for (const theme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme: theme });
    // Colours are only true once their transitions end.
    await page.waitForFunction(() => !document.getAnimations().some((each) => each instanceof CSSTransition));
    results.push(await look(theme));
  }
  return results;
}

/** Writes PREFIX-light.png and PREFIX-dark.png. */
export async function screenshots(page: Page, prefix: string) {
  await inEachTheme(page, (theme) => page.screenshot({ path: `${prefix}-${theme}.png` }));
}

/** Serious and critical axe violations in either theme, one line each: expect it to equal []. */
export async function axeViolations(page: Page) {
  await page.evaluate(axe.source);
  const found = await inEachTheme(page, async (theme) => {
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ preload: false })');
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${theme} ${id} at ${node.target}: ${node.failureSummary}`),
      );
  });
  return found.flat();
}
