import { z } from 'zod';
import { SCREENS } from './events.ts';
import { exportRequest } from './export.ts';

const nothing = z.strictObject({});
const oneGate = z.strictObject({ id: z.string() });
const gateFields = z.strictObject({ name: z.string().max(200), address: z.string().max(300) });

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
  gates: nothing,
  /** These two act on every gate. One that is not reached is named on a notification, and in `gates`. */
  haltAll: nothing,
  resumeAll: nothing,
  /** For a halt that has yet to reach its gate. */
  callOffHalt: oneGate,
  pairGate: gateFields.partial().extend({ link: z.string().max(5000) }),
  editGate: gateFields.extend(oneGate.shape),
  removeGate: oneGate,
  /** Before a sign-in's link is opened or copied, so that the browser here reaches the verifier of this page's gate. */
  prepareSignIn: z.strictObject({ url: z.string().max(8192).optional() }),
  /** Brings up the main window, as the card window's Review does. */
  openWindow: z.strictObject({ screen: z.enum(SCREENS), id: z.string().max(512).optional() }),
  /** Closes the window that asks. The app stays in the tray. */
  closeWindow: nothing,
};
