import type { Card } from './card.ts';
import type { Approver, Receipt } from './receipt.ts';
import type { Activity } from './activity.ts';

export const SCREENS = [
  'cards',
  'today',
  'floor',
  'drift',
  'mandates',
  'roles',
  'catalog',
  'company',
  'tools',
  'grants',
  'receipts',
  'policy',
  'setup',
] as const;
export type Screen = (typeof SCREENS)[number];

/** A place in the window. `id` names the card, receipt, job or role to show. */
export interface Route {
  screen: Screen;
  id?: string;
  /** The id that the tray has for a gate. The desktop sets it; within a page, it is absent for that page's gate. */
  gate?: string;
}

/** The first part of the names of the commands that a change concerns. */
export type Topic =
  | 'arcade'
  | 'backup'
  | 'badges'
  | 'cards'
  | 'catalog'
  | 'catalog.status'
  | 'claudeCode'
  | 'codex'
  | 'company'
  | 'cost'
  | 'devices'
  | 'gemini'
  | 'grants'
  | 'hermes'
  | 'mandate'
  | 'mcp'
  | 'opencode'
  | 'notices'
  | 'phone'
  | 'policy'
  | 'receipts'
  | 'settings'
  | 'status'
  | 'today'
  | 'tools';

export type ServiceEvent =
  /** Commands whose names start with `topic` may now answer differently. */
  | { type: 'changed'; topic: Topic }
  /** Events were lost, or the store was replaced, so every command may now answer differently. */
  | { type: 'missed' }
  | { type: 'card-raised'; card: Card }
  /** It has an `approver` if an answer of the founder's took effect. */
  | { type: 'card-settled'; id: string; approver?: Approver }
  /** A receipt was written or amended. */
  | { type: 'receipt'; receipt: Receipt }
  | { type: 'activity'; activity: Activity }
  /** News that needs no answer: a notification that leads to `route`, or a line in `serve`'s terminal. */
  | { type: 'notice'; title: string; body: string; route: Route };
/** Numbers only ever rise. A client that was cut off gives the last one that it heard, and is sent what came after. */
export type NumberedEvent = ServiceEvent & { seq: number };
