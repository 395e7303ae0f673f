import type { Approver } from '../receipt.ts';

const SURFACES = new Map([
  ['notification', 'on a notification'],
  ['window', 'in the window'],
  ['terminal', 'in the terminal'],
]);

/** Where the founder answered: "in the window", "on a notification on laptop", "on Telegram @ada". */
export function whereAnswered({ surface, device_name: device }: Approver): string {
  return [SURFACES.get(surface), device && `on ${device}`].filter(Boolean).join(' ');
}
