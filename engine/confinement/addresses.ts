// Where a connection leads, and how near to this machine that is.
import { readAddress } from '../effects/urls.ts';

export interface Target {
  /** Lower case and IDNA-encoded. An IPv6 address keeps its brackets, and the usual names of loopback are `localhost`. */
  name: string;
  port: number;
}

export const LOCALHOST = 'localhost';
export const WEB_PORTS = [80, 443];

const MEANS_LOCALHOST = /^(?:(?:.+\.)?localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/;
/** No name of these forms is on the internet. */
const LOCAL_NAME = /^[a-z][\w-]*$|\.(?:local|localdomain|lan|internal|home\.arpa|test)$/;
const WRITTEN_ADDRESS = /^(?:\d[\d.*]*|\[[\da-f:.]+\])$/;
const LONGEST_NAME = 253;

export const usualName = (name: string): string => (MEANS_LOCALHOST.test(name) ? LOCALHOST : name);

/** Whether a name, or a pattern for names, says by itself that it may lead to this machine or its own network. */
export const isLocalOrAddress = (name: string): boolean =>
  LOCAL_NAME.test(name) || WRITTEN_ADDRESS.test(name);

/** Reads `name[:port]` as browsers do, so that `0x7f.1` is loopback. */
export function readTarget(authority: string, usualPort: number): Target | undefined {
  const [, written, port = usualPort] = /^([^\s/\\?#@:%]+|\[[\w:.]+\])(?::(\d{1,5}))?$/.exec(authority) ?? [];
  const address = written === undefined ? undefined : readAddress(written);
  if (!address || !('contact' in address) || Number(port) < 1 || Number(port) > 65_535) return undefined;
  const { host } = address.contact;
  return host.length > LONGEST_NAME || host.includes('*')
    ? undefined
    : { name: usualName(host), port: Number(port) };
}

/** As `Contact.host`. */
export const hostText = ({ name, port }: Target): string =>
  WEB_PORTS.includes(port) ? name : `${name}:${port}`;

/** `link-local` takes in the clouds' metadata services, wherever they lie. */
export type Reach = 'loopback' | 'link-local' | 'private' | 'public';

/** The first that fits holds. An IPv4 range also takes in the IPv6 addresses that stand for it. */
const RANGES: [Reach, string[]][] = [
  ['loopback', ['127.0.0.0/8', '0.0.0.0/8', '[::]/127']],
  [
    'link-local',
    ['169.254.0.0/16', '100.100.100.200/32', '168.63.129.16/32', '[fe80::]/10', '[fd00:ec2::]/32'],
  ],
  [
    'private',
    ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', '192.0.0.0/24', '224.0.0.0/3'],
  ],
  ['private', ['[fc00::]/7', '[fec0::]/10', '[ff00::]/8', '[64:ff9b:1::]/48']],
];

const binary = (numbers: number[], width: number): string =>
  numbers.map((number) => number.toString(2).padStart(width, '0')).join('');

/** The 32 or 128 binary digits of an address in the form of `Target.name`. */
function bitsOf(address: string): string {
  if (!address.startsWith('[')) return binary(address.split('.').map(Number), 8);
  const [before = '', after = ''] = address
    .slice(1, -1)
    .split('::')
    .map((half) => binary(half ? half.split(':').map((group) => parseInt(group, 16)) : [], 16));
  return before + after.padStart(128 - before.length, '0');
}

/** Mapped addresses, and those of NAT64, end in an IPv4 address. */
const HOLDS_IPV4 = ['[::ffff:0:0]', '[64:ff9b::]'].map((prefix) => bitsOf(prefix).slice(0, 96));

/** An address as a resolver gives it, in the form of `Target.name`. */
export function addressName(address: string): string {
  const bare = address.replace(/%.*|[[\]]/g, '');
  const name = URL.parse(`http://${bare.includes(':') ? `[${bare}]` : bare}`)?.hostname ?? bare;
  const bits = bitsOf(name);
  if (!HOLDS_IPV4.includes(bits.slice(0, 96))) return name;
  return [96, 104, 112, 120].map((at) => parseInt(bits.slice(at, at + 8), 2)).join('.');
}

export function reachOf(address: string): Reach {
  const bits = bitsOf(addressName(address));
  const liesIn = (range: string): boolean => {
    const [start = '', length] = range.split('/');
    const prefix = bitsOf(start);
    return prefix.length === bits.length && bits.startsWith(prefix.slice(0, Number(length)));
  };
  return RANGES.find(([, ranges]) => ranges.some(liesIn))?.[0] ?? 'public';
}

/** Whether a job that was seen to contact it must still not be offered a rule for it. `name` is as in `Target`. */
export const isMetadataService = (name: string): boolean =>
  WRITTEN_ADDRESS.test(name)
    ? reachOf(name) === 'link-local'
    : /^(?:metadata|instance-data)(?:$|\..*\.(?:internal|goog)$)/.test(name);
