import { isDeepStrictEqual } from 'node:util';
import { app, Menu, Tray } from 'electron';
import { systemClock } from '../../system/clock.ts';
import { iconPath, type IconState } from './icons.ts';
import { Pacer } from './pacer.ts';
import { cardsOf, headline, iconStateOf, type Overview, type TrayActions, trayMenu } from './tray-menu.ts';

const isMac = process.platform === 'darwin';

/**
 * Replacing the menu closes it under the pointer, and nothing says whether it is open. Unpaced, a flood of
 * cards would keep the founder from ever reaching Halt.
 */
const MENU_PACE = { burst: 8, spacing: 4000 };

function trayIcon(state: IconState): string {
  return iconPath(isMac ? `${state}Template` : state);
}

/** What Halt, Resume and Pause depend on. */
const stopsIn = (overview: Overview): unknown => [
  [overview, ...(overview.others ?? [])].map(({ halted, outage, roles }) => ({ halted, outage, roles })),
  overview.others?.map(({ isHaltOwed }) => isHaltOwed),
];

export class TrayIcon {
  readonly #tray = new Tray(trayIcon('running'));
  readonly #pacer = new Pacer(systemClock, MENU_PACE);
  readonly #actions: TrayActions;
  #shown?: Overview;

  constructor(actions: TrayActions) {
    this.#actions = actions;
    // On macOS, every click opens the menu.
    if (!isMac) this.#tray.on('click', () => actions.open());
  }

  show(overview: Overview): void {
    const before = this.#shown;
    if (isDeepStrictEqual(overview, before)) return;
    this.#shown = overview;
    const count = cardsOf(overview).length + overview.unreadDrift;
    if (!before || iconStateOf(before) !== iconStateOf(overview))
      this.#tray.setImage(trayIcon(iconStateOf(overview)));
    this.#tray.setToolTip(headline(overview));
    if (isMac) this.#tray.setTitle(count > 0 ? String(count) : '');
    app.setBadgeCount(cardsOf(overview).length);

    const setMenu = (): void =>
      this.#tray.setContextMenu(Menu.buildFromTemplate(trayMenu(overview, this.#actions)));
    if (!isDeepStrictEqual(stopsIn(overview), before && stopsIn(before))) this.#pacer.now(setMenu);
    else this.#pacer.soon(setMenu);
  }

  /** Makes the next `show` draw, changed or not. */
  forget(): void {
    this.#shown = undefined;
  }
}
