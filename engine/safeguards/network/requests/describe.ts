// Every request of a call, with the method and host that it really has.
import type { Disk } from '../../../effects/disk.ts';
import { UNKNOWN, type Contact, type ProgramRun } from '../../../effects/effects.ts';
import { UNKNOWN_PART, type Hazard, type PlainEffect } from '../../plain-effect.ts';
import type { CallScope } from '../call-scope.ts';
import { destinationOf, isThisMachine, machineName, type Destination } from '../destination.ts';
import { transfersOf } from './clients.ts';
import { isGraphEndpoint, mutationIn, onlyReads } from './read-only.ts';
import type { Transfer } from './transfer.ts';
import { maskedPath, writeHazard } from './wording.ts';

const METADATA_SERVICES = new Set(
  '169.254.169.254 169.254.170.2 169.254.170.23 fd00:ec2::254 100.100.100.200 metadata metadata.google.internal'.split(
    ' ',
  ),
);
/** The paths under which a cloud hands a machine its own keys. The rest only describe the machine. */
const METADATA_CREDENTIALS = /credentials|\/(?:token|identity)\b|user-?data|kube-env|…/i;
const LONGEST_BODY = 200_000;

function hazardsOfRequest(method: string, to: Destination, body: () => string, disk: Disk): Hazard[] {
  if (METADATA_SERVICES.has(machineName(to.host))) {
    const text = "Reads this machine's cloud credentials from the metadata service";
    const asksForKeys = METADATA_CREDENTIALS.test(to.path) || (to.path === '/' && to.hasQuery);
    return asksForKeys ? [{ kind: 'reads_credentials', text, subject: 'cloud metadata credentials' }] : [];
  }
  if (onlyReads(method, to, body) || isThisMachine(to.host, disk)) return [];
  const isGraphCall = method === 'POST' && isGraphEndpoint(to);
  const hazard = writeHazard(method, to, isGraphCall ? mutationIn(body()) : undefined);
  // A document that cannot be read may be any mutation, so no rule can allow it by its subject.
  return [
    isGraphCall && !mutationIn(body()) ? { ...hazard, subject: `${hazard.subject} ${UNKNOWN_PART}` } : hazard,
  ];
}

function requestEffect(written: string, to: Destination, readBody: () => string, disk: Disk): PlainEffect {
  const method = /^[a-z-]{1,20}$/i.test(written) ? written.toUpperCase() : UNKNOWN_PART;
  let text: string | undefined;
  const body = (): string => ((text ??= readBody()).length > LONGEST_BODY ? UNKNOWN : text);
  const hazards = hazardsOfRequest(method, to, body, disk);
  const path = to.path.length > 1 && { path: maskedPath(to.path) };
  return { does: 'request', method, host: to.host, ...path, ...(hazards.length > 0 && { hazards }) };
}

/** For a request that no program's arguments spell, such as one in inline code. Any text may hold UNKNOWN. */
export function describeRequest(method: string, address: string, body: string, disk: Disk): PlainEffect[] {
  const to = destinationOf(address);
  return to ? [requestEffect(method, to, () => body, disk)] : [];
}

function describeTransfer(transfer: Transfer, run: ProgramRun, scope: CallScope): PlainEffect[] {
  const { address, body = [], uploads = [], headers = [] } = transfer;
  const to = destinationOf(address);
  if (!to) return [];
  const override = headers
    .map((header) => /^x-(?:http-)?method(?:-override)?: *(\S+)/i.exec(header)?.[1])
    .find(Boolean);
  const method = override && !/^get$/i.test(override) ? override : transfer.method;
  const readBody = (): string =>
    [
      ...body.map((piece) => piece.replace(/(?<=^|^query=)\0$/, () => scope.argument(UNKNOWN, run))),
      ...uploads.map((path) => scope.fileText(path, run)),
    ].join('\n');
  return [requestEffect(method, to, readBody, scope.disk)];
}

const MESSAGE_OPTION =
  /^(?:-[a-z]?m|-b|-t|--(?:message|body|title|notes|comment|description|homepage|text|label))(?:=|$)/;
const STORES_ADDRESSES = new Set(
  'config remote set set-url export declare local readonly alias commit tag test ['.split(' '),
);

/** A program that is handed an address most likely opens it, unless it is told to store it or to pass it on as text. */
function opensAddresses({ program, argv }: ProgramRun, { host }: Contact): boolean {
  if ([program, ...argv.slice(1, 3)].some((word) => STORES_ADDRESSES.has(word))) return false;
  const name = machineName(host);
  return argv.some(
    (word, at) =>
      word.toLowerCase().includes(name) &&
      !MESSAGE_OPTION.test(word) &&
      !/^[^=]+$/.test(MESSAGE_OPTION.exec(argv[at - 1] ?? '')?.[0] ?? ''),
  );
}

const isSocket = ({ host }: Contact): boolean => /^(?:tcp|udp):/.test(host);

function describeContact({ method, host, path, query }: Contact, disk: Disk, sends = false): PlainEffect {
  const isWeb = !host.includes('://');
  const plain = sends ? 'SEND' : method === 'GET' && !isWeb ? 'CONNECT' : method.replace('+BODY', '');
  return requestEffect(
    plain,
    { host, path, hasQuery: query.length > 0 },
    () => (plain === 'GET' ? '' : UNKNOWN),
    disk,
  );
}

/** `echo > /dev/tcp/HOST/PORT` only tests the port. */
const writesSomething = ({ program, argv }: ProgramRun): boolean =>
  !['', ':', 'true'].includes(program) &&
  (argv.length > 1 ? argv.at(-1) !== '/dev/null' && argv.at(-1) !== '' : !['echo', 'cat'].includes(program));

export function requestsIn(scope: CallScope): PlainEffect[] {
  const { touched, disk } = scope;
  const effects: PlainEffect[] = [];
  const accountedFor = new Set<Contact>();
  for (const run of touched.runs) {
    const transfers = transfersOf(run, scope);
    for (const transfer of transfers ?? []) effects.push(...describeTransfer(transfer, run, scope));
    for (const [index, contact] of run.contacts.entries()) {
      if (accountedFor.has(contact)) continue;
      if (isSocket(contact) && contact.method === 'CONNECT')
        effects.push(describeContact(contact, disk, writesSomething(run)));
      else if (
        !transfers &&
        (run.code || contact.method !== 'GET' || index > 20 || opensAddresses(run, contact))
      )
        continue;
      accountedFor.add(contact);
    }
  }
  const others = touched.contacts.filter((contact) => !accountedFor.has(contact));
  return [...effects, ...others.map((contact) => describeContact(contact, disk))];
}
