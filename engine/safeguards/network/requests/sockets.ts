// Programs that open a bare connection and pass their input down it.
import type { ProgramRun } from '../../../effects/effects.ts';
import { optionTable, readArguments } from '../../../effects/options.ts';
import { hasInput, type CallScope } from '../call-scope.ts';
import type { Client, Transfer } from './transfer.ts';

export const NETCAT = optionTable(
  '-ceiIOpPqsTwxX= --exec= --sh-exec= --proxy= --wait= --source-port= --source=',
);
const REQUEST_LINE = /^([A-Z]{3,7}) (\/\S{0,2000}) HTTP\//;

/** What writing this text to a connection amounts to. An HTTP request is reported as one. */
export function writtenToSocket(text: string, address: string): Pick<Transfer, 'method' | 'address'> {
  const [, method, path = ''] = REQUEST_LINE.exec(text) ?? [];
  if (method) return { method, address: address.replace(/^\w+:/, 'http:') + path };
  // A bare line only wakes the other side.
  return { method: /^\s*(?:q|quit)?$/i.test(text.trimEnd().slice(0, 100)) ? 'CONNECT' : 'SEND', address };
}

function connection(address: string, run: ProgramRun, scope: CallScope): Transfer {
  const transfer = writtenToSocket(hasInput(run) ? (scope.input(run) ?? '') : '', address);
  return transfer.method === 'CONNECT' ? transfer : { ...transfer, uploads: ['-'] };
}

const socketAddress = (host: string, port = '', scheme = 'tcp'): string =>
  `${scheme}://${host.includes(':') ? `[${host}]` : host}${/^\d{1,5}$/.test(port) ? `:${port}` : ''}`;

export const netcat: Client = (run, scope) => {
  const parsed = readArguments(run.argv.slice(1), NETCAT);
  const [host, port] = parsed.operands;
  if (host === undefined || parsed.has('-l', '--listen', '-U', '--unixsock', '-h', '--help')) return [];
  const address = socketAddress(host, port, parsed.has('-u', '--udp') ? 'udp' : 'tcp');
  return [parsed.has('-z') ? { method: 'CONNECT', address } : connection(address, run, scope)];
};

const SOCAT_PEER = /^(?:tcp|udp|ssl|openssl|sctp)[46]?(?:-connect|-sendto|-datagram)?:([^,]+)/i;
const SOCAT_FILE = /^(?:file|open|gopen):([^,]+)/i;

export const socat: Client = (run, scope) => {
  const peer = run.argv.map((word) => SOCAT_PEER.exec(word)?.[1]).findLast(Boolean);
  if (peer === undefined) return [];
  const address = `tcp://${peer}`;
  const uploads = run.argv.flatMap((word) => SOCAT_FILE.exec(word)?.[1] ?? []);
  // With -u, data flows only from the first address to the second.
  const onlyReceives = run.argv.includes('-u') && !SOCAT_PEER.test(run.argv.at(-1) ?? '');
  if (onlyReceives) return [{ method: 'CONNECT', address, savesTo: uploads[0] }];
  return [uploads.length > 0 ? { method: 'SEND', address, uploads } : connection(address, run, scope)];
};

export const openssl: Client = (run, scope) => {
  if (run.argv[1] !== 's_client') return undefined;
  const at = run.argv.indexOf('-connect');
  return at < 0 ? [] : [connection(`tcp://${run.argv[at + 1]}`, run, scope)];
};

export const webSocket: Client = (run, scope) => {
  const address = run.argv.find((word) => /^wss?:\/\//.test(word));
  if (address === undefined) return [];
  const body = readArguments(run.argv.slice(1), optionTable('-x= --execute=')).values('-x', '--execute');
  return [body.length > 0 ? { method: 'SEND', address, body } : connection(address, run, scope)];
};
