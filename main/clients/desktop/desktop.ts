// Joins the tray, notifications and windows to the gate, which it knows only as a client.
import { app, dialog, powerMonitor } from 'electron';
import type { GateClient } from '../../protocol/client.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import type { Route, ServiceEvent, Topic } from '../../protocol/events.ts';
import type { Capabilities } from '../../protocol/window.ts';
import { systemClock } from '../../system/clock.ts';
import { APP_VERSION, dataFolder, type Environment } from '../../system/paths.ts';
import type { Demo } from '../demo/demo.ts';
import { STORIES } from '../demo/stories.ts';
import { desktopActions } from './actions.ts';
import { setAppMenu } from './app-menu.ts';
import { answerWindows } from './ipc.ts';
import { Announcer } from './notifications/announcer.ts';
import type { Notifier } from './notifications/notifier.ts';
import { OVERVIEW_TOPICS, readChanges } from './overview.ts';
import { Preferences } from './preferences.ts';
import { TrayIcon } from './tray.ts';
import type { Overview, TrayActions } from './tray-menu.ts';
import { Windows } from './windows.ts';

/** The menu is rebuilt this long after a change, so that notifications go first and a burst rebuilds it once. */
const REDRAW_MILLISECONDS = 60;

interface DesktopOptions {
  gate: GateClient;
  notifier: Notifier;
  env: Environment;
  demo?: Demo;
}

export class Desktop {
  readonly #gate: GateClient;
  readonly #demo?: Demo;
  readonly #windows: Windows;
  readonly #announcer: Announcer;
  readonly #preferences: Preferences;
  readonly #tray: TrayIcon;
  readonly #staleTopics = new Set<Topic>();
  #overview: Overview;
  #redrawTimer?: NodeJS.Timeout;
  #isAskingToQuit = false;

  constructor({ gate, notifier, env, demo }: DesktopOptions) {
    this.#gate = gate;
    this.#demo = demo;
    const isDemo = demo !== undefined;
    this.#overview = { isDemo, halted: false, cards: [], roles: [], unreadDrift: 0 };
    const actions: TrayActions = {
      halt: () => this.#attempt('Agents were not halted', gate.invoke('halt', {})),
      resume: () => this.#attempt('Agents were not resumed', gate.invoke('resume', {})),
      setPaused: (role, paused) =>
        this.#attempt(`${role} is unchanged`, gate.invoke(paused ? 'role.pause' : 'role.resume', { role })),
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
          gate.invoke('cards.answer', { id, approve, surface: 'notification' }),
        ),
      open: actions.open,
      showCardWindow: () => this.#windows.showCardWindow(),
      closeCardWindow: () => this.#windows.closeCardWindow(),
    });
    this.#preferences = new Preferences(env, () => this.#haltByShortcut());
    this.#tray = new TrayIcon(actions);
    setAppMenu(actions);
    const windowActions = desktopActions(gate.invoke, {
      capabilities: () => this.#capabilities(notifier, env),
      open: actions.open,
      testNotification: () => this.#tell('Notifications work', 'A call that needs you will appear here.'),
    });
    answerWindows(this.#windows, gate.invoke, windowActions);
    notifier.onReset(() => this.capabilitiesChanged());
  }

  async start(): Promise<void> {
    this.#gate.subscribe((event) => this.#hear(event));
    await Promise.all([this.#announceWaiting(), this.#redraw(OVERVIEW_TOPICS), this.#applyPreferences()]);
    powerMonitor.on('resume', () => this.#wake());
  }

  open(route?: Route): void {
    if (route || this.#windows.isOpen) return this.#windows.open(route);
    const opening = this.#gate
      .invoke('status', {})
      .then(({ setupDone }) => this.#windows.open({ screen: setupDone ? 'cards' : 'setup' }));
    this.#attempt('The window did not open', opening);
  }

  capabilitiesChanged(): void {
    this.#windows.send({ type: 'capabilities-changed' });
  }

  stop(): void {
    this.#gate.disconnect();
    clearTimeout(this.#redrawTimer);
    this.#announcer.stop();
  }

  #hear(event: ServiceEvent): void {
    if (event.type === 'card-raised') this.#announcer.raised(event.card);
    if (event.type === 'card-settled') this.#announcer.settled(event.id);
    if (event.type === 'notice') void this.#announcer.notice(event.title, event.body, event.route);
    if (event.type === 'changed') this.#changed(event.topic);
    if (event.type === 'missed') {
      for (const topic of [...OVERVIEW_TOPICS, 'settings'] as const) this.#changed(topic);
      this.#attempt('The waiting cards are not known', this.#announceWaiting());
    }
    this.#windows.send(event);
  }

  #changed(topic: Topic): void {
    if (OVERVIEW_TOPICS.includes(topic)) this.#redrawSoon(topic);
    if (topic === 'settings') this.#attempt('The settings were not applied', this.#applyPreferences());
  }

  async #announceWaiting(): Promise<void> {
    this.#announcer.showOnly(await this.#gate.invoke('cards.list', {}));
  }

  async #redraw(topics: Topic[]): Promise<void> {
    const changes = await readChanges(this.#gate, topics);
    this.#overview = { ...this.#overview, ...changes };
    this.#tray.show(this.#overview);
  }

  #redrawSoon(topic: Topic): void {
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
    if (this.#demo) return;
    this.#preferences.apply(await this.#gate.invoke('settings.get', {}));
    this.capabilitiesChanged();
  }

  #capabilities(notifier: Notifier, env: Environment): Capabilities {
    const demo = this.#demo;
    return {
      version: APP_VERSION,
      dataFolder: dataFolder(env),
      notifications: notifier.ability,
      haltShortcut: this.#preferences.haltShortcut,
      loginProblem: this.#preferences.loginProblem,
      demo: demo && { title: demo.story.title, hint: demo.hint },
      stories: STORIES.map(({ name, title }) => ({ name, title })),
    };
  }

  /** The shortcut is pressed in another app, so a notification says that it worked. */
  #haltByShortcut(): void {
    // On Wayland, the first press is what confirms the shortcut.
    this.capabilitiesChanged();
    const halting = this.#gate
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
    if (this.#demo) return app.quit();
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
