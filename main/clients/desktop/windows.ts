// The main window, and a small card window for each gate that needs one. Closing one destroys it, so the idle app has no renderer.
import { app, BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme, screen } from 'electron';
import type { Route } from '../../protocol/events.ts';
import { gateOfPage, OWN_GATE, pageQuery } from '../../protocol/gates.ts';
import { CHANNELS, type WindowEvent } from '../../protocol/window.ts';
import { bundledPath } from '../../system/paths.ts';
import { isWayland } from './display.ts';
import { hardenedSession, PAGE } from './hardening.ts';
import { iconPath } from './icons.ts';

const CARD_WINDOW = { width: 460, height: 640 };
const CARD_WINDOW_MARGIN = 16;
/** Another gate's card window lies this far from the last, so that neither hides the other. */
const CARD_WINDOW_STEP = 48;
/** Events travel in batches, so that a hundred busy agents cost the window a few messages a second. */
const BATCH_MILLISECONDS = 25;
/** A page that crashes again this soon is closed rather than reloaded for ever. */
const CRASH_LOOP_MILLISECONDS = 10_000;

interface WindowHooks {
  isDemo: boolean;
  mainClosed(): void;
  keepsCrashing(): void;
}

/** Under Wayland a hidden window may never be painted, and then `ready-to-show` never comes. */
function whenReadyToShow(window: BrowserWindow, show: () => void): void {
  if (isWayland()) window.webContents.once('did-stop-loading', () => window.isDestroyed() || show());
  else window.once('ready-to-show', show);
}

/** A closing window's page is destroyed some time before its `closed` event, and using it then throws. */
const unlessDestroyed = (window?: BrowserWindow): BrowserWindow | undefined =>
  window?.isDestroyed() || window?.webContents.isDestroyed() ? undefined : window;

export class Windows {
  readonly #hooks: WindowHooks;
  #latestMain?: BrowserWindow;
  /** By gate. */
  readonly #cardWindows = new Map<string, BrowserWindow>();
  #batch: { event: WindowEvent; gate?: string }[] = [];

  constructor(hooks: WindowHooks) {
    this.#hooks = hooks;
  }

  get #main(): BrowserWindow | undefined {
    return unlessDestroyed(this.#latestMain);
  }

  get #title(): string {
    return this.#hooks.isDemo ? 'Countersign demo' : 'Countersign';
  }

  get #all(): BrowserWindow[] {
    return [this.#latestMain, ...this.#cardWindows.values()].flatMap(
      (window) => unlessDestroyed(window) ?? [],
    );
  }

  get isOpen(): boolean {
    return this.#main !== undefined;
  }

  owns(window: BrowserWindow): boolean {
    return this.#all.includes(window);
  }

  /** Brings up the main window. Without a route, an open one stays where it is. */
  open(route?: Route): void {
    if (!this.#main) return this.#createMain(route ?? { screen: 'cards' });
    const { webContents } = this.#main;
    const move = (): void => webContents.send(CHANNELS.event, [{ type: 'navigate', route }]);
    if (route && webContents.isLoading()) webContents.once('did-stop-loading', move);
    else if (route) move();
    if (this.#main.isMinimized()) this.#main.restore();
    this.#main.show();
  }

  showCardWindow(gate: string): void {
    if (unlessDestroyed(this.#cardWindows.get(gate))) return;
    const margin =
      CARD_WINDOW_MARGIN + CARD_WINDOW_STEP * this.#all.filter((each) => each !== this.#main).length;
    const { x, y, width } = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workArea;
    const window = this.#create(gate, 'card-window', {
      ...CARD_WINDOW,
      x: x + width - CARD_WINDOW.width - margin,
      y: y + margin,
      title: `${this.#title}: waiting for you`,
      alwaysOnTop: true,
      minimizable: false,
      maximizable: false,
      fullscreenable: false,
    });
    this.#cardWindows.set(gate, window);
    window.setVisibleOnAllWorkspaces(true, { visibleOnFullScreen: true, skipTransformProcessType: true });
    // It must never take the keys that the founder is typing elsewhere.
    whenReadyToShow(window, () => window.showInactive());
  }

  closeCardWindow(gate: string): void {
    unlessDestroyed(this.#cardWindows.get(gate))?.destroy();
  }

  /** An event of a `gate` goes only to the pages that are about it. */
  send(event: WindowEvent, gate?: string): void {
    if (this.#all.length === 0) return;
    if (this.#batch.push({ event, gate }) > 1) return;
    setTimeout(() => {
      const batch = this.#batch.splice(0);
      for (const { webContents } of this.#all) {
        const shown = gateOfPage(webContents.getURL());
        const events = batch.flatMap((each) => ((each.gate ?? shown) === shown ? each.event : []));
        if (events.length > 0 && !webContents.isCrashed()) webContents.send(CHANNELS.event, events);
      }
    }, BATCH_MILLISECONDS);
  }

  #createMain({ screen: name, id, gate = OWN_GATE }: Route): void {
    const place = id === undefined ? name : `${name}/${encodeURIComponent(id)}`;
    const window = (this.#latestMain = this.#create(gate, place, {
      width: 1200,
      height: 800,
      minWidth: 900,
      minHeight: 600,
    }));
    void app.dock?.show();
    whenReadyToShow(window, () => window.show());
    window.once('closed', () => {
      if (this.#main) return;
      app.dock?.hide();
      this.#hooks.mainClosed();
    });
  }

  #create(gate: string, place: string, options: BrowserWindowConstructorOptions): BrowserWindow {
    const window = new BrowserWindow({
      title: this.#title,
      icon: iconPath('window'),
      show: false,
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#14161a' : '#f6f4ef',
      ...options,
      webPreferences: {
        preload: bundledPath('dist', 'preload', 'index.cjs'),
        session: hardenedSession(this.#hooks.isDemo),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
        devTools: !app.isPackaged,
      },
    });
    window.on('page-title-updated', (event) => event.preventDefault());
    this.#reloadAfterCrashes(window);
    // Closing a window while it loads rejects this; a page that cannot load shows as a blank window.
    window
      .loadURL(`${PAGE}${pageQuery(gate)}#${place}`)
      .catch((error: unknown) => window.isDestroyed() || console.error(error));
    return window;
  }

  #reloadAfterCrashes(window: BrowserWindow): void {
    let lastCrashAt = -Infinity;
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason === 'clean-exit') return;
      const isLooping = performance.now() - lastCrashAt < CRASH_LOOP_MILLISECONDS;
      lastCrashAt = performance.now();
      // Chromium is still tearing the page down while this event runs.
      setImmediate(() => {
        if (window.isDestroyed()) return;
        if (!isLooping) return window.reload();
        window.destroy();
        this.#hooks.keepsCrashing();
      });
    });
  }
}
