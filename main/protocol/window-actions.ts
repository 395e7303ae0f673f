import { z } from 'zod';
import type { Screen } from './events.ts';
import { exportRequest } from './export.ts';

// A record, so that a new screen cannot be forgotten here.
const SCREENS: { [Name in Screen]: Name } = {
  cards: 'cards',
  floor: 'floor',
  drift: 'drift',
  mandates: 'mandates',
  roles: 'roles',
  catalog: 'catalog',
  company: 'company',
  tools: 'tools',
  grants: 'grants',
  receipts: 'receipts',
  policy: 'policy',
  setup: 'setup',
};

const nothing = z.strictObject({});

/** What each action of the desktop accepts. */
export const actionInputs = {
  capabilities: nothing,
  openLink: z.strictObject({ url: z.string().max(8192) }),
  copy: z.strictObject({ text: z.string() }),
  readFile: z.strictObject({ title: z.string().max(200), extensions: z.array(z.string().regex(/^\w+$/)) }),
  exportReceipts: exportRequest,
  saveBackup: nothing,
  pickBackup: nothing,
  startDemo: z.strictObject({ story: z.string().optional() }),
  testNotification: nothing,
  openWindow: z.strictObject({ screen: z.enum(SCREENS), id: z.string().max(512).optional() }),
  closeWindow: nothing,
};
