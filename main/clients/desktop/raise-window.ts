import { once } from 'node:events';
import { BrowserWindow } from 'electron';
import { messageOf } from '../../protocol/errors.ts';
import type { Environment } from '../../system/paths.ts';
import { startAnother } from './own-command.ts';

/**
 * Wayland raises a window only for the token of the click that asked for it. Electron has no call that takes one,
 * but a second copy hands its token to the first, which then brings its window up. Never rejects.
 */
export async function raiseWindow(activationToken: string, env: Environment): Promise<void> {
  try {
    // Chromium loses a token that arrives while a window is still opening.
    const opening = BrowserWindow.getAllWindows().filter(
      (window) => !window.isVisible() && !window.isMinimized(),
    );
    await Promise.all(opening.map((window) => once(window, 'show')));
    await startAnother([], { env: { ...env, XDG_ACTIVATION_TOKEN: activationToken }, quiet: true });
  } catch (error) {
    console.error(`The window was not raised: ${messageOf(error)}`);
  }
}
