import type { CallCard } from '../../main/protocol/card.ts';

export const exampleCard = (changes: Partial<CallCard> = {}): CallCard => ({
  kind: 'call',
  id: 'card-1',
  title: 'writer wants to ship Gmail.SendEmail',
  raisedAt: 0,
  warnings: [],
  receiptId: 'receipt-1',
  profile: 'writer',
  role: 'writer',
  tool: 'Gmail.SendEmail',
  verb: 'ship',
  lead: [],
  reason: 'A ship needs a card.',
  input: { to: 'customer@example.com', subject: 'Hello' },
  masked: false,
  origin: 'chat',
  queued: false,
  grantable: true,
  ...changes,
});
