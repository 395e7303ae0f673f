// The computers and the phone that the founder has paired with a gate.
import { z } from 'zod';
import type { DeviceKind } from './caller.ts';

export const pairing = z.object({
  /** Where the gate is to listen. Default: where it does for the computers that are paired, or else loopback. */
  listen: z.string().max(300).optional(),
});

/** By its id or its name. */
export const oneDevice = z.object({ device: z.string().max(200) });

export interface Invitation {
  link: string;
  expiresAt: number;
}

export interface ListedDevice {
  id: string;
  name: string;
  kind: DeviceKind;
  pairedAt: number;
  isConnected: boolean;
  /** It is the one that asked for this list. */
  isAsking: boolean;
}

export interface DeviceListing {
  devices: ListedDevice[];
  /** Where paired computers reach the gate. Absent while it does not listen for them. */
  address?: string;
  /** Why it does not, although a computer is paired. */
  problem?: string;
}
