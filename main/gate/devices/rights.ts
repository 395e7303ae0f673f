import { Refusal } from '../../../engine/errors.ts';
import type { Device } from '../../protocol/caller.ts';
import type { CommandName } from '../../protocol/client.ts';
import type { PendingStops } from '../halt/pending-stops.ts';
import type { PairedDevices } from './paired.ts';

/** A phone answers cards, stops things and reads how they stand. Nothing here changes what agents may do, or reveals a secret. */
const PHONE_COMMANDS = new Set<string>([
  'status',
  'halt',
  'resume',
  'cards.list',
  'cards.answer',
  'cards.note',
  'cards.keepNote',
  'receipts.get',
  'today.summary',
] satisfies CommandName[]);

/** Asked before each command of a device, so that a revocation does not depend on its connection being cut. */
export function requireRight(
  { pairedDevices, stops }: { pairedDevices: PairedDevices; stops: PendingStops },
  device: Device,
  command: string,
): void {
  if (!device.kind) return;
  // A revocation may be waiting in a file. Failing to look for one must not hold up a halt.
  if (command !== 'halt') stops.catchUp();
  if (!pairedDevices.has(device.id)) throw new Refusal('forbidden', 'This device has been revoked.');
  if (device.kind === 'phone' && !PHONE_COMMANDS.has(command))
    throw new Refusal('forbidden', 'That can be done only on a desktop or in a terminal.');
}
