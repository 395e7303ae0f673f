import { z } from 'zod';
import { SCREENS } from './events.ts';
import { exportRequest } from './export.ts';

const nothing = z.strictObject({});

/** What each action of the desktop accepts. */
export const actionInputs = {
  capabilities: nothing,
  /** Opens the browser. A site that is not on the list is confirmed first; anything but a web link is refused. */
  openLink: z.strictObject({ url: z.string().max(8192) }),
  copy: z.strictObject({ text: z.string() }),
  readFile: z.strictObject({ title: z.string().max(200), extensions: z.array(z.string().regex(/^\w+$/)) }),
  exportReceipts: exportRequest,
  saveBackup: nothing,
  pickBackup: nothing,
  startDemo: z.strictObject({ story: z.string().optional() }),
  testNotification: nothing,
  /** Brings up the main window, as the card window's Review does. */
  openWindow: z.strictObject({ screen: z.enum(SCREENS), id: z.string().max(512).optional() }),
  /** Closes the window that asks. The app stays in the tray. */
  closeWindow: nothing,
};
