// How running code from elsewhere is said. Commands and inline code share this, so that a card says it once.
import { UNKNOWN_PART, type Hazard } from '../../plain-effect.ts';
import { shownHost } from '../destination.ts';
import { maskedPath } from '../requests/wording.ts';

/** Where something is downloaded from. */
export interface Origin {
  host: string;
  /** With `host`, the same whenever the same thing is fetched. */
  path: string;
}

export interface Download extends Origin {
  /** The files or folders that it is saved as, as they were written. With none, it is printed. */
  savedAs: string[];
}

export function downloadHazard({ host, path }: Origin): Hazard {
  const text = `Runs code that it downloads from ${host.includes('://') || host === 'DNS' ? host : shownHost(host)}`;
  return { kind: 'runs_downloads', text, subject: `run ${host}${maskedPath(path, UNKNOWN_PART)}` };
}

/** A program's input is joined to a connection. With no host, the program listens for one. */
export function remoteControlHazard(host?: string): Hazard {
  const who = host === undefined ? 'whoever connects' : shownHost(host);
  const subject = `join a program to ${host ?? UNKNOWN_PART}`;
  return { kind: 'runs_downloads', text: `Lets ${who} run a program on this machine`, subject };
}
