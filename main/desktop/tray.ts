import { app, Menu, Tray } from 'electron';
import { iconPath, type Mood } from './icons.ts';
import { headline, moodOf, type Overview, type TrayActions, trayMenu } from './tray-menu.ts';

const isMac = process.platform === 'darwin';

function trayIcon(mood: Mood): string {
  return iconPath(isMac ? `${mood}Template` : mood);
}

export class TrayIcon {
  readonly #tray = new Tray(trayIcon('running'));
  readonly #actions: TrayActions;
  #drawn?: string;

  constructor(actions: TrayActions) {
    this.#actions = actions;
    // On macOS, every click opens the menu.
    if (!isMac) this.#tray.on('click', () => actions.open());
  }

  /** Leaves an unchanged menu alone, since replacing it would close it under the pointer. */
  show(overview: Overview): void {
    const drawing = JSON.stringify(overview);
    if (drawing === this.#drawn) return;
    this.#drawn = drawing;
    const count = overview.cards.length + overview.unreadDrift;
    this.#tray.setImage(trayIcon(moodOf(overview)));
    this.#tray.setToolTip(headline(overview));
    this.#tray.setContextMenu(Menu.buildFromTemplate(trayMenu(overview, this.#actions)));
    if (isMac) this.#tray.setTitle(count > 0 ? String(count) : '');
    app.setBadgeCount(overview.cards.length);
  }

  /** Makes the next `show` draw, changed or not. */
  forget(): void {
    this.#drawn = undefined;
  }
}
