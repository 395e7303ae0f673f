import type { Surface } from './card.ts';

export type DeviceKind = 'computer' | 'phone';

/** Where the founder gives commands and answers cards. */
export interface Device {
  id: string;
  /** Only a paired device has these two. */
  name?: string;
  kind?: DeviceKind;
  /** Where it shows cards. A device that has none cannot answer one. */
  surfaces: Surface[];
}

export const OWN_DESKTOP: Device = { id: 'desktop', surfaces: ['notification', 'window'] };

/** A phone approves calls and resumes agents. Any other request's `command` changes what agents may do, and needs a desk. */
export const mayApprove = ({ kind }: Pick<Device, 'kind'>, command?: string): boolean =>
  kind !== 'phone' || command === undefined || command === 'resume' || command === 'role.resume';

/** Who is giving a command. The gate knows this from the connection, never from what the caller says. */
export type Caller =
  | { kind: 'founder'; device: Device }
  | { kind: 'cli' }
  | { kind: 'file' }
  | { kind: 'badge'; profile: string; sessionId?: string };

/** Anyone but the founder. */
export type Requester = Exclude<Caller, { kind: 'founder' }>;

/** The profile whose badge is asking. Undefined for the founder and the command line, who see every profile. */
export function askingProfile(caller: Caller): string | undefined {
  return caller.kind === 'badge' ? caller.profile : undefined;
}
