// Notifications on macOS and Windows, through Electron.
import { app, Notification } from 'electron';
import type { Message, Notifier, Reactions, BodySize, ShownNotification } from './notifier.ts';

const MACOS_SIZE: BodySize = { columns: 40, lines: 4, bytes: 256 };
const WINDOWS_SIZE: BodySize = { columns: 42, lines: 4 };
/** Far more than are ever on screen. The `close` event is unreliable, so the oldest are let go instead. */
const MOST_KEPT = 50;

/** Removes what a killed run left, whose buttons lead nowhere. Only macOS can, and not under Electron 41. */
export function removeLeftovers(): void {
  if (process.platform === 'darwin' && 'removeAll' in Notification) Notification.removeAll();
}

export class NativeNotifier implements Notifier {
  readonly bodySize = process.platform === 'darwin' ? MACOS_SIZE : WINDOWS_SIZE;
  /** A notification that is garbage-collected no longer reports its clicks. */
  readonly #kept = new Set<Notification>();

  get ability(): Notifier['ability'] {
    if (!Notification.isSupported()) return 'none';
    // Buttons need the packaged app's signature on macOS, and its Start Menu shortcut on Windows.
    return app.isPackaged ? 'buttons' : 'plain';
  }

  show({ title, body, buttons, urgent }: Message, reactions: Reactions): ShownNotification {
    const notification = new Notification({
      title,
      body,
      actions: buttons.map((text) => ({ type: 'button', text })),
      timeoutType: urgent ? 'never' : 'default',
    });
    notification.on('click', () => reactions.pressed('open'));
    notification.on('action', ({ actionIndex }) => reactions.pressed(buttons[actionIndex] ?? 'open'));
    notification.on('failed', () => reactions.failed());
    const delivered = new Promise<boolean>((resolve) => {
      notification.once('show', () => resolve(true));
      notification.once('failed', () => resolve(false));
      if (this.ability === 'none') resolve(false);
    });
    this.#kept.add(notification);
    const [oldest] = this.#kept;
    if (oldest && this.#kept.size > MOST_KEPT) this.#kept.delete(oldest);
    notification.show();
    return {
      delivered,
      // Showing it again would sound again, so it keeps its first wording.
      reword: () => undefined,
      withdraw: () => {
        this.#kept.delete(notification);
        notification.close();
      },
    };
  }

  // The system's own server does not come and go.
  async wake(): Promise<void> {}
  onReset(): void {}

  async close(): Promise<void> {
    this.#kept.clear();
  }
}
