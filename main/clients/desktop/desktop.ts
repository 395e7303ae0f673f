// Joins the tray, notifications and windows to the service, which it knows only as a client.
import { app, dialog, powerMonitor } from 'electron';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import type { Demo } from '../demo/demo.ts';
import { STORIES } from '../demo/stories.ts';
import { systemClock } from '../../system/clock.ts';
import type { Route, ServiceEvent } from '../../protocol/events.ts';
import { APP_VERSION, dataFolder, type Environment } from '../../system/paths.ts';
import type { ServiceClient } from '../../gate/service.ts';
import { desktopActions } from './actions.ts';
import { setAppMenu } from './app-menu.ts';
import type { Capabilities } from '../../protocol/window.ts';
import { answerWindows } from './ipc.ts';
import { Announcer } from './notifications/announcer.ts';
import type { Notifier } from './notifications/notifier.ts';
import { OVERVIEW_TOPICS, readChanges } from './overview.ts';
import { Preferences } from './preferences.ts';
import type { Overview, TrayActions } from './tray-menu.ts';
import { TrayIcon } from './tray.ts';
import { Windows } from './windows.ts';

/** Lets a notification or an answer leave before the menu is rebuilt, and a burst rebuild it once. */
const REDRAW_MILLISECONDS = 60;
const PLATFORM = process.platform === 'darwin' ? 'macos' : process.platform === 'win32' ? 'windows' : 'linux';

interface DesktopParts {
  service: ServiceClient;
  notifier: Notifier;
  env: Environment;
  demo?: Demo;
}

export class Desktop {
  readonly #parts: DesktopParts;
  readonly #windows: Windows;
  readonly #announcer: Announcer;
  readonly #preferences: Preferences;
  readonly #tray: TrayIcon;
  readonly #staleTopics = new Set<string>();
  #overview: Overview;
  #unsubscribe?: () => void;
  #redrawTimer?: NodeJS.Timeout;
  #isAskingToQuit = false;

  constructor(parts: DesktopParts) {
    const { service, notifier, env, demo } = (this.#parts = parts);
    const isDemo = demo !== undefined;
    this.#overview = { isDemo, halted: false, cards: [], roles: [], unreadDrift: 0 };
    const actions: TrayActions = {
      halt: () => this.#attempt('Agents were not halted', service.invoke('halt', {})),
      resume: () => this.#attempt('Agents were not resumed', service.invoke('resume', {})),
      setPaused: (role, paused) =>
        this.#attempt(
          `${role} is unchanged`,
          service.invoke(paused ? 'role.pause' : 'role.resume', { role }),
        ),
      open: (route) => this.open(route),
      quit: () => void this.#askToQuit(),
    };
    this.#windows = new Windows({
      isDemo,
      mainClosed: () => demo && app.quit(),
      keepsCrashing: () =>
        this.#tell('The window keeps crashing', 'The gate still runs, and cards still wait.'),
    });
    this.#announcer = new Announcer(notifier, {
      clock: systemClock,
      isDemo,
      answer: (id, approve) =>
        this.#attempt(
          'That was not answered',
          service.invoke('cards.answer', { id, approve, surface: 'notification' }),
        ),
      open: actions.open,
      showCardWindow: () => this.#windows.showCardWindow(),
      closeCardWindow: () => this.#windows.closeCardWindow(),
    });
    this.#preferences = new Preferences(env, () => this.#haltByShortcut());
    this.#tray = new TrayIcon(actions);
    setAppMenu(actions);
    answerWindows(
      this.#windows,
      service,
      desktopActions({
        capabilities: () => this.#capabilities(),
        open: actions.open,
        verifierUrl: async () => (await service.invoke('arcade.status', {})).verifierUrl,
        testNotification: () => this.#tell('Notifications work', 'A call that needs you will appear here.'),
      }),
    );
    notifier.onReset(() => this.capabilitiesChanged());
  }

  async start(): Promise<void> {
    const { service } = this.#parts;
    this.#unsubscribe = service.subscribe((event) => this.#hear(event));
    for (const card of await service.invoke('cards.list', {})) this.#announcer.raised(card);
    await Promise.all([this.#redraw(OVERVIEW_TOPICS), this.#applyPreferences()]);
    powerMonitor.on('resume', () => this.#wake());
  }

  open(route?: Route): void {
    if (route || this.#windows.isOpen) return this.#windows.open(route);
    const opening = this.#parts.service
      .invoke('status', {})
      .then(({ setupDone }) => this.#windows.open({ screen: setupDone ? 'cards' : 'setup' }));
    this.#attempt('The window did not open', opening);
  }

  capabilitiesChanged(): void {
    this.#windows.send({ type: 'changed', topic: 'desktop' });
  }

  stop(): void {
    this.#unsubscribe?.();
    clearTimeout(this.#redrawTimer);
    this.#announcer.stop();
  }

  #hear(event: ServiceEvent): void {
    if (event.type === 'card-raised') this.#announcer.raised(event.card);
    if (event.type === 'card-settled') this.#announcer.settled(event.id);
    if (event.type === 'notice') void this.#announcer.notice(event.title, event.body, event.route);
    if (event.type === 'changed' && OVERVIEW_TOPICS.includes(event.topic)) this.#redrawSoon(event.topic);
    if (event.type === 'changed' && event.topic === 'settings') {
      this.#attempt('The settings were not applied', this.#applyPreferences());
    }
    this.#windows.send(event);
  }

  async #redraw(topics: string[]): Promise<void> {
    const changes = await readChanges(this.#parts.service, topics);
    this.#overview = { ...this.#overview, ...changes };
    this.#tray.show(this.#overview);
  }

  #redrawSoon(topic: string): void {
    this.#staleTopics.add(topic);
    this.#redrawTimer ??= setTimeout(() => {
      this.#redrawTimer = undefined;
      void this.#redraw([...this.#staleTopics]);
      this.#staleTopics.clear();
    }, REDRAW_MILLISECONDS);
  }

  /** Sleep may have outlasted a deadline or a day, and some trays lose their icons over it. */
  #wake(): void {
    this.#tray.forget();
    for (const topic of OVERVIEW_TOPICS) this.#hear({ type: 'changed', topic });
  }

  async #applyPreferences(): Promise<void> {
    // The shortcut and the login belong to the real app, which may be running too.
    if (this.#parts.demo) return;
    this.#preferences.apply(await this.#parts.service.invoke('settings.get', {}));
    this.capabilitiesChanged();
  }

  #capabilities(): Capabilities {
    const { notifier, env, demo } = this.#parts;
    return {
      platform: PLATFORM,
      version: APP_VERSION,
      dataFolder: dataFolder(env),
      notifications: notifier.ability,
      haltShortcut: this.#preferences.haltShortcut,
      loginProblem: this.#preferences.loginProblem,
      demo: demo && { title: demo.story.title, hint: demo.hint },
      stories: STORIES.map(({ name, title }) => ({ name, title })),
    };
  }

  /** The keys are pressed blind, so they get an answer. */
  #haltByShortcut(): void {
    // On Wayland, the first press is what confirms the shortcut.
    this.capabilitiesChanged();
    const halting = this.#parts.service
      .invoke('halt', {})
      .then(() => this.#tell('All agents are halted', 'Resume them from the tray or the window.'));
    this.#attempt('Agents were not halted', halting);
  }

  #tell(title: string, body: string): Promise<boolean> {
    return this.#announcer.notice(title, body, { screen: 'cards' });
  }

  /** A click in the tray or on a notification has no screen to show its failure on. */
  #attempt(failure: string, work: Promise<unknown>): void {
    work.catch(async (error: unknown) => {
      const isInForce = error instanceof Refusal && error.code === 'not_saved';
      const [message, detail] = [isInForce ? 'That was not saved' : failure, messageOf(error)];
      console.error(`${message}: ${detail}`);
      if (!(await this.#tell(message, detail)))
        await dialog.showMessageBox({ type: 'error', message, detail });
    });
  }

  async #askToQuit(): Promise<void> {
    if (this.#parts.demo) return app.quit();
    if (this.#isAskingToQuit) return;
    this.#isAskingToQuit = true;
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      title: 'Quit Countersign?',
      message: 'Your agents will be blocked',
      detail:
        'While Countersign is not running, their tool calls are refused, those of scheduled jobs too. ' +
        'Calls that wait for you now are denied, unless they are queued.',
      buttons: ['Keep running', 'Quit'],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    });
    this.#isAskingToQuit = false;
    if (response === 1) app.quit();
  }
}
