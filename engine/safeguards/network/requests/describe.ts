// Every request of a call, with the method and host that it really has.
import type { Disk } from '../../../effects/disk.ts';
import { UNKNOWN, type Contact, type ProgramRun } from '../../../effects/effects.ts';
import { setOf } from '../../../table.ts';
import { someOf } from '../../files/wording.ts';
import { UNKNOWN_PART, type Hazard, type PlainEffect } from '../../plain-effect.ts';
import { shown } from '../../files/wording.ts';
import { isStandardInput, type CallScope } from '../call-scope.ts';
import {
  destinationOf,
  isSiblingContainer,
  isThisMachine,
  machineName,
  type Destination,
} from '../destination.ts';
import { transfersOf } from './clients.ts';
import { methodOfContact } from './contacts.ts';
import { mutationsIn } from './graphql.ts';
import { isGraphEndpoint, onlyReads, type Body } from './read-only.ts';
import type { Transfer } from './transfer.ts';
import { graphHazard, maskedPath, writeHazard } from './wording.ts';

const METADATA_SERVICES =
  setOf(`169.254.169.254 169.254.170.2 169.254.170.23 fd00:ec2::254 100.100.100.200 metadata
  metadata.google.internal`);
/** The paths under which a cloud hands a machine its own keys. `api/token` only opens a session for the rest. */
const METADATA_CREDENTIALS = /credentials|(?<!api)\/(?:token|identity)\b|user-?data|kube-env|…/i;
const READS_METADATA: Hazard = {
  kind: 'reads_credentials',
  text: "Reads this machine's cloud credentials from the metadata service",
  subject: 'cloud metadata credentials',
};
const METHOD_OVERRIDE = /^x-(?:http-)?method(?:-override)?: *(?!get\b)(\S+)/i;
const LONGEST_BODY = 100_000;

function hazardOf(method: string, to: Destination, body: Body, disk: Disk): Hazard | undefined {
  if (METADATA_SERVICES.has(machineName(to.host)))
    return METADATA_CREDENTIALS.test(to.path) ? READS_METADATA : undefined;
  if (onlyReads(method, to, body) || isThisMachine(to.host, disk)) return undefined;
  return method === 'POST' && isGraphEndpoint(to)
    ? graphHazard(to, mutationsIn(body.pieces()))
    : writeHazard(method, to, body.shownFiles);
}

function requestEffect(written: string, to: Destination, body: Body, disk: Disk): PlainEffect {
  const method = /^[a-z-]{1,20}$/i.test(written) ? written.toUpperCase() : UNKNOWN_PART;
  const hazard = hazardOf(method, to, body, disk);
  const path = to.path.length > 1 && { path: maskedPath(to.path) };
  return { does: 'request', method, host: to.host, ...path, ...(hazard && { hazards: [hazard] }) };
}

const bounded = (pieces: string[]): string[] =>
  pieces.reduce((length, piece) => length + piece.length + 1, 0) > LONGEST_BODY ? [UNKNOWN] : pieces;

/** For a request that no program's arguments spell, such as one in inline code. Any text may hold UNKNOWN. */
export function describeRequest(method: string, address: string, body: string, disk: Disk): PlainEffect[] {
  const to = destinationOf(address);
  return to ? [requestEffect(method, to, { pieces: () => bounded(body ? [body] : []) }, disk)] : [];
}

function bodyOf({ body = [], uploads = [] }: Transfer, run: ProgramRun, scope: CallScope): Body {
  let pieces: string[] | undefined;
  const read = (): string[] => [
    ...body.map((piece) => piece.replace(/(?<=^|^query=)\0$/, () => scope.argument(UNKNOWN, run))),
    ...uploads.map((path) => scope.fileText(path, run)),
  ];
  const isSpeltOut = uploads.every((path) => path === '-' && run.stdin !== undefined);
  const named = uploads.filter((path) => !isStandardInput(path) && !path.includes(UNKNOWN));
  const shownFiles = someOf(named.map((path) => shown(scope.pathOf(path, run), scope.context)));
  return {
    pieces: () => (pieces ??= bounded(read())),
    hasFiles: !isSpeltOut,
    ...(named.length > 0 && { shownFiles }),
  };
}

function describeTransfer(transfer: Transfer, run: ProgramRun, scope: CallScope): PlainEffect[] {
  const to = destinationOf(transfer.address);
  const override = transfer.headers?.map((header) => METHOD_OVERRIDE.exec(header)?.[1]).find(Boolean);
  if (!to) return [];
  const effect = requestEffect(override ?? transfer.method, to, bodyOf(transfer, run, scope), scope.disk);
  return [
    isSiblingContainer(to.host, run) && !METADATA_SERVICES.has(machineName(to.host))
      ? { ...effect, hazards: undefined }
      : effect,
  ];
}

export function requestsIn(scope: CallScope): PlainEffect[] {
  const { touched, disk } = scope;
  const makers = new Map<Contact, ProgramRun>();
  for (const run of touched.runs) for (const contact of run.contacts) makers.set(contact, run);
  const spelt = touched.runs.flatMap((run) =>
    (transfersOf(run, scope) ?? []).flatMap((transfer) => describeTransfer(transfer, run, scope)),
  );
  const met = touched.contacts.flatMap((contact) => {
    const run = makers.get(contact);
    const method = methodOfContact(contact, run, run !== undefined && transfersOf(run, scope) !== undefined);
    const body = { pieces: () => (method === 'GET' ? [] : [UNKNOWN]) };
    return method === undefined ? [] : requestEffect(method, contact, body, disk);
  });
  return [...spelt, ...met];
}
