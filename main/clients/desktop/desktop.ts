// Joins the tray, notifications and windows to the gates, which it knows only as a client.
import { isDeepStrictEqual } from 'node:util';
import { app, dialog, powerMonitor } from 'electron';
import type { ClientSecrets, GateClient, Invoke } from '../../protocol/client.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import type { Route } from '../../protocol/events.ts';
import { OWN_GATE, OWN_GATE_NAME, type GateSummary } from '../../protocol/gates.ts';
import type { Capabilities } from '../../protocol/window.ts';
import { APP_VERSION, dataFolder, type Environment } from '../../system/paths.ts';
import type { Demo } from '../demo/demo.ts';
import { STORIES } from '../demo/stories.ts';
import { VerifierRelay } from '../remote/verifier-relay.ts';
import { desktopActions } from './actions.ts';
import { setAppMenu } from './app-menu.ts';
import { answerWindows } from './ipc.ts';
import type { Notifier } from './notifications/notifier.ts';
import { OtherGates } from './other-gates.ts';
import { Preferences } from './preferences.ts';
import { TrayIcon } from './tray.ts';
import type { TrayActions } from './tray-menu.ts';
import { WatchedGate, type WatchPorts } from './watched-gate.ts';
import { Windows } from './windows.ts';

interface DesktopOptions {
  gate: GateClient;
  secrets: ClientSecrets;
  notifier: Notifier;
  env: Environment;
  demo?: Demo;
}

export class Desktop {
  readonly #own: WatchedGate;
  readonly #others: OtherGates;
  readonly #relay = new VerifierRelay();
  readonly #demo?: Demo;
  readonly #windows: Windows;
  readonly #preferences: Preferences;
  readonly #tray: TrayIcon;
  #summaries: GateSummary[] = [];
  #isAskingToQuit = false;

  constructor({ gate, secrets, notifier, env, demo }: DesktopOptions) {
    this.#demo = demo;
    const isDemo = demo !== undefined;
    const windows = (this.#windows = new Windows({
      isDemo,
      mainClosed: () => demo && app.quit(),
      keepsCrashing: () =>
        this.#tell('The window keeps crashing', 'The gate still runs, and cards still wait.'),
    }));
    const attempt = this.#attempt.bind(this);
    const ports: WatchPorts = { notifier, windows, isDemo, attempt, onOverview: () => this.#redraw() };
    const others = (this.#others = new OtherGates(dataFolder(env), secrets, ports));
    this.#own = new WatchedGate(
      OWN_GATE,
      gate,
      () => (this.#summaries.length > 1 ? OWN_GATE_NAME : undefined),
      ports,
    );
    const actions: TrayActions = {
      halt: () => attempt('Agents were not halted', this.#haltAll()),
      resume: (id) =>
        attempt('Agents were not resumed', id ? this.#invokerOf(id)('resume', {}) : this.#resumeAll()),
      setPaused: (role, paused, id = OWN_GATE) =>
        attempt(`${role} is unchanged`, this.#invokerOf(id)(paused ? 'role.pause' : 'role.resume', { role })),
      open: (route) => this.open(route),
      quit: () => void this.#askToQuit(),
    };
    this.#preferences = new Preferences(env, () => this.#haltByShortcut());
    this.#tray = new TrayIcon(actions);
    setAppMenu(actions);
    const windowActions = desktopActions({
      others,
      relay: this.#relay,
      gates: () => this.#summaries,
      haltAll: () => this.#haltAll(),
      resumeAll: () => this.#resumeAll(),
      capabilities: () => this.#capabilities(notifier, env),
      open: actions.open,
      testNotification: () => this.#tell('Notifications work', 'A call that needs you will appear here.'),
    });
    answerWindows(windows, (id) => this.#invokerOf(id), windowActions);
    notifier.onReset(() => this.capabilitiesChanged());
  }

  async start(): Promise<void> {
    this.#own.client.subscribe((event) => {
      if (event.type === 'missed' || (event.type === 'changed' && event.topic === 'settings'))
        this.#attempt('The settings were not applied', this.#applyPreferences());
    });
    this.#attempt('The other gates are not known', this.#others.start());
    await Promise.all([this.#own.catchUp(), this.#applyPreferences()]);
    powerMonitor.on('resume', () => this.#wake());
  }

  /** A route that names no gate is one of this computer's. */
  open(route?: Route): void {
    if (route || this.#windows.isOpen)
      return this.#windows.open(route && { ...route, gate: route.gate ?? OWN_GATE });
    const opening = this.#own.client.invoke('status', {}).then(({ setupDone }) => {
      // Someone whose agents are all on a server has nothing to set up here.
      const [, firstOther] = this.#summaries;
      const gate = this.#summaries.find(({ waiting }) => waiting > 0) ?? (setupDone ? undefined : firstOther);
      this.#windows.open({ screen: setupDone || firstOther ? 'cards' : 'setup', gate: gate?.id ?? OWN_GATE });
    });
    this.#attempt('The window did not open', opening);
  }

  capabilitiesChanged(): void {
    this.#windows.send({ type: 'capabilities-changed' });
  }

  stop(): void {
    this.#own.stop();
    this.#others.stop();
    this.#relay.close();
  }

  #invokerOf(id: string): Invoke {
    return id === OWN_GATE ? this.#own.client.invoke : this.#others.clientOf(id).invoke;
  }

  /** Resolves to whether the other gates were all halted too. Each that was not has been named by then. */
  async #haltAll(): Promise<boolean> {
    const [, areOthersHalted] = await Promise.all([
      this.#own.client.invoke('halt', {}),
      this.#others.haltAll(),
    ]);
    return areOthersHalted;
  }

  #resumeAll(): Promise<void> {
    this.#others.resumeAll();
    return this.#own.client.invoke('resume', {});
  }

  #redraw(): void {
    const [own, others] = [this.#own.overview, this.#others.overviews];
    this.#tray.show({ ...own, isDemo: this.#demo !== undefined, others });
    const all = [
      {
        ...own,
        id: OWN_GATE,
        name: OWN_GATE_NAME,
        address: undefined,
        problem: undefined,
        isHaltOwed: false,
      },
      ...others,
    ];
    const summaries = all.map(({ id, name, address, problem, halted, isHaltOwed, cards }) => ({
      ...{ id, name, address, problem, halted, isHaltOwed },
      waiting: cards.length,
    }));
    if (isDeepStrictEqual(summaries, this.#summaries)) return;
    this.#summaries = summaries;
    this.#windows.send({ type: 'gates-changed' });
  }

  /** Some trays lose their icons over sleep, and no connection outlasts it. */
  #wake(): void {
    this.#tray.forget();
    this.#own.wake();
    this.#others.reconnect();
  }

  async #applyPreferences(): Promise<void> {
    // The shortcut and the login belong to the real app, which may be running too.
    if (this.#demo) return;
    this.#preferences.apply(await this.#own.client.invoke('settings.get', {}));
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
    const halting = this.#haltAll().then(
      (isWhole) => isWhole && this.#tell('All agents are halted', 'Resume them from the tray or the window.'),
    );
    this.#attempt('Agents were not halted', halting);
  }

  #tell(title: string, body: string): Promise<boolean> {
    return this.#own.announcer.notice(title, body, { screen: 'cards' }, 'of the app');
  }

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
    const hasOthers = this.#summaries.length > 1;
    const { response } = await dialog.showMessageBox({
      type: 'warning',
      title: 'Quit Countersign?',
      message: hasOthers ? 'The agents on this computer will be blocked' : 'Your agents will be blocked',
      detail:
        'While Countersign is not running, their tool calls are refused, those of scheduled jobs too. ' +
        'Calls that wait for you now are denied, unless they are queued.' +
        (hasOthers ? ' Your other gates go on, but their cards will not appear here.' : ''),
      buttons: ['Keep running', 'Quit'],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    });
    this.#isAskingToQuit = false;
    if (response === 1) app.quit();
  }
}
