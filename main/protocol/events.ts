import type { Card } from './card.ts';
import type { Receipt } from './receipt.ts';
import type { Activity } from './activity.ts';

export type Screen =
  | 'cards'
  | 'floor'
  | 'drift'
  | 'mandates'
  | 'roles'
  | 'catalog'
  | 'company'
  | 'tools'
  | 'grants'
  | 'receipts'
  | 'policy'
  | 'setup';

/** A place in the window. `id` names the card, receipt, job or role to show. */
export interface Route {
  screen: Screen;
  id?: string;
}

export type ServiceEvent =
  /** Commands whose names start with `topic` ("policy", "status", "mandate"…) may now answer differently. */
  | { type: 'changed'; topic: string }
  | { type: 'card-raised'; card: Card }
  | { type: 'card-settled'; id: string }
  /** A receipt was written or amended. */
  | { type: 'receipt'; receipt: Receipt }
  | { type: 'activity'; activity: Activity }
  /** News that needs no answer: a notification that leads to `route`, or a line in `serve`'s terminal. */
  | { type: 'notice'; title: string; body: string; route: Route };
