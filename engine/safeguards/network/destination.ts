// Where an address leads, when parts of it may only be known as the call runs.
import type { Disk } from '../../effects/disk.ts';
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { readAddress } from '../../effects/urls.ts';
import { UNKNOWN_PART } from '../plain-effect.ts';

export interface Destination {
  /** As `Contact.host`, with `…` for each unknown part. */
  host: string;
  path: string;
  /** The names of the query's parameters. */
  query: string[];
}

const LONGEST_ADDRESS = 4096;
/** Stands for an unknown part while the address is parsed, since it is valid in a name and in a path. */
const STAND_IN = 'unknown0part';
const ANYWHERE: Destination = { host: UNKNOWN_PART, path: '', query: [] };

/** Undefined for the address of a file, and for text that is no address. */
export function destinationOf(address: string): Destination | undefined {
  const text = address.trim().slice(0, LONGEST_ADDRESS).replace(/\0+/g, UNKNOWN);
  // What is cut off may be the real host, after a very long user name.
  if (address.length > LONGEST_ADDRESS && !/^(?:\w+:\/\/)?[^/?#]+(?<!:)[/?#]/.test(text)) return ANYWHERE;
  // An unknown port is left out, and what follows a known one is a path.
  const parsable = text
    .replace(/:\0(?=[/?]|$)/, '')
    .replace(/^((?:\w+:\/\/)?[^/]*:\d+)(?=\0)/, '$1/')
    .replaceAll(UNKNOWN, STAND_IN);
  const read = readAddress(parsable);
  if ('file' in read) return undefined;
  // curl expands `{a,b}` and `[1-9]`, which no parser of addresses accepts in a host.
  if (!('contact' in read)) return /[\0[]/.test(text) ? ANYWHERE : undefined;
  const { host, path, query } = read.contact;
  const restored = (part: string): string => part.replaceAll(STAND_IN, UNKNOWN_PART);
  const isAmbiguous = /^(?:\w+:\/\/)?[^/?#]*[\\{]/.test(text);
  return {
    host: isAmbiguous ? UNKNOWN_PART : restored(host),
    path: restored(path),
    query,
  };
}

/** A host without its scheme, user and port. */
export function machineName(host: string): string {
  const authority = host.replace(/^[\w+.-]+:\/\//, '');
  const name = authority.slice(authority.lastIndexOf('@') + 1);
  const bare = /^\[(.*)\]/.exec(name)?.[1] ?? name.replace(/^([^:]*):\d*$/, '$1');
  return bare.toLowerCase().replaceAll(UNKNOWN, UNKNOWN_PART);
}

const LOOPBACK_ADDRESS = /^(?:127(?:\.\d+){3}|0\.0\.0\.0|::1?|::ffff:7f[\da-f]{2}:[\da-f]+)$/;
const OWN_NAMES = new Set(['localhost', 'localhost.localdomain', 'ip6-localhost', 'host.docker.internal']);
/** These are reserved, so that no name under them leads to the internet. */
const DEVELOPMENT_DOMAIN = /\.(?:localhost|test)$/;

function isLoopbackInHostsFile(name: string, disk: Disk): boolean {
  const text = disk.read('/etc/hosts') ?? '';
  if (!text.includes(name)) return false;
  return text.split('\n').some((line) => {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().split(/\s+/);
    return names.includes(name) && LOOPBACK_ADDRESS.test(address);
  });
}

/** A name under `.local` is as often a printer as a project, so it counts only if the hosts file says so. */
export function isThisMachine(host: string, disk: Disk): boolean {
  const name = machineName(host);
  if (OWN_NAMES.has(name) || LOOPBACK_ADDRESS.test(name) || DEVELOPMENT_DOMAIN.test(name)) return true;
  return /^[\w-]+$|\.(?:local|lan|internal)$/.test(name) && isLoopbackInHostsFile(name, disk);
}

/** Inside a container, a name with no dot is another container of the same project. */
export const isSiblingContainer = (host: string, { isContained }: ProgramRun): boolean =>
  isContained === true && /^[a-z][\w-]*$/.test(machineName(host));

/** A host as a sentence names it. */
export const shownHost = (host: string): string =>
  machineName(host) === UNKNOWN_PART ? 'an address that is only known when it runs' : machineName(host);
