// The devices that the founder has paired, and the one-time codes by which another can join them.
import { randomBytes } from 'node:crypto';
import { MINUTE } from '../../../engine/durations.ts';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { clip, visible } from '../../../engine/text/visible.ts';
import type { Device, DeviceKind } from '../../protocol/caller.ts';
import type { Surface } from '../../protocol/card.ts';
import { unusedName } from '../../protocol/wording/unused-name.ts';
import type { Clock } from '../../system/clock.ts';
import type { PendingStops } from '../halt/pending-stops.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

export const INVITATION_SPAN = 10 * MINUTE;
const LONGEST_NAME = 60;
const SURFACES: Record<DeviceKind, Surface[]> = { computer: ['notification', 'window'], phone: ['phone'] };

export interface PairedDevice {
  id: string;
  name: string;
  kind: DeviceKind;
  /** What it is known by: the pin of a computer's key, or a phone's user in its messaging service. */
  key: string;
  pairedAt: number;
}

/** Only the hash of its code is stored. */
interface StoredInvitation {
  hash: string;
  expiresAt: number;
}

interface PairedDevicesUses {
  store: Store;
  receipts: Receipts;
  clock: Clock;
  stops: PendingStops;
  onChange(): void;
}

export const asDevice = ({ id, name, kind }: PairedDevice): Device => ({
  id,
  name,
  kind,
  surfaces: SURFACES[kind],
});

export class PairedDevices {
  readonly #uses: PairedDevicesUses;
  readonly #storedDevices: Collection<PairedDevice>;
  readonly #storedInvitations: Collection<StoredInvitation>;
  /** In-memory copies, so that a revocation holds even when the store cannot take it. */
  readonly #devices: Map<string, PairedDevice>;
  /** By the kind of device that each is for. */
  readonly #invitations: Map<string, StoredInvitation>;

  constructor(uses: PairedDevicesUses) {
    this.#uses = uses;
    this.#storedDevices = uses.store.collection('devices');
    this.#storedInvitations = uses.store.collection('invitations');
    this.#devices = new Map(this.#storedDevices.entries());
    this.#invitations = new Map(this.#storedInvitations.entries());
  }

  /** Oldest first. */
  list(kind?: DeviceKind): PairedDevice[] {
    const devices = [...this.#devices.values()].filter((device) => device.kind === (kind ?? device.kind));
    return devices.sort((first, second) => first.pairedAt - second.pairedAt);
  }

  has(id: string): boolean {
    return this.#devices.has(id);
  }

  holderOf(kind: DeviceKind, key: string | undefined): PairedDevice | undefined {
    return this.list(kind).find((device) => device.key === key);
  }

  /** Gives a code that is never shown again. An earlier one for that kind of device stops working. */
  invite(kind: DeviceKind): { code: string; expiresAt: number } {
    const { stops, clock, receipts, onChange } = this.#uses;
    stops.requireSaved();
    const code = randomBytes(24).toString('base64url');
    const invitation = { hash: sha256(code), expiresAt: clock.now() + INVITATION_SPAN };
    this.#storedInvitations.set(kind, invitation);
    receipts.record('invite_device', { input: { kind } });
    this.#invitations.set(kind, invitation);
    onChange();
    return { code, expiresAt: invitation.expiresAt };
  }

  /** Undefined unless a code for that kind of device can still be used. */
  invitedUntil(kind: DeviceKind): number | undefined {
    const expiresAt = this.#invitations.get(kind)?.expiresAt ?? 0;
    return expiresAt > this.#uses.clock.now() ? expiresAt : undefined;
  }

  withdrawInvitation(kind: DeviceKind): void {
    this.#invitations.delete(kind);
    this.#storedInvitations.delete(kind);
  }

  /** Pairs whoever holds `key`, and uses up the code. Undefined for a code that is wrong, used or too old. */
  accept(kind: DeviceKind, code: string, wanted: { name: string; key: string }): PairedDevice | undefined {
    const { stops, clock, receipts, onChange } = this.#uses;
    stops.requireSaved();
    if (!this.invitedUntil(kind) || this.#invitations.get(kind)?.hash !== sha256(code)) return undefined;
    this.withdrawInvitation(kind);
    const id = `${kind}-${randomBytes(4).toString('hex')}`;
    const taken = this.list().flatMap((device) => [device.id, device.name]);
    const name = unusedName(clip(visible(wanted.name.trim()), LONGEST_NAME) || kind, taken);
    const device = { id, name, kind, key: wanted.key, pairedAt: clock.now() };
    this.#storedDevices.set(id, device);
    receipts.record('pair_device', { reason: `Paired ${name}.`, input: { device: id, kind } });
    this.#devices.set(id, device);
    onChange();
    return device;
  }

  /** Unused codes go too, because the device may have asked for one. */
  revoke(idOrName: string): PairedDevice {
    const { stops, receipts, store, onChange } = this.#uses;
    const device = this.list().find(({ id, name }) => [id, name].includes(idOrName));
    if (!device) throw new Refusal('not_found', `No device "${idOrName}" is paired.`);
    this.#devices.delete(device.id);
    this.#invitations.clear();
    stops.keep({ kind: 'device', name: idOrName }, () => {
      onChange();
      receipts.record('revoke_device', { reason: `Revoked ${device.name}.`, input: { device: device.id } });
      this.#storedInvitations.clear();
      // Last, because after a restart the revocation is taken up again only if the device is still stored.
      store.durably(() => this.#storedDevices.delete(device.id));
    });
    return device;
  }
}
