// Writes a profile for Seatbelt, the sandbox of macOS. Of the statements that fit an operation, the last one holds.
import { posix } from 'node:path';
import { isWithin } from '../../../../engine/effects/paths.ts';
import { inOrder, type Mount } from '../mounts.ts';

const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

export const literal = (path: string): string => `(literal ${quoted(path)})`;
export const subpath = (path: string): string => `(subpath ${quoted(path)})`;
/** `source` is a POSIX extended regular expression. */
export const regex = (source: string): string => `(regex ${quoted(source)})`;
export const ofType = (type: 'REGULAR-FILE' | 'DIRECTORY', filter: string): string =>
  `(require-all (vnode-type ${type}) ${filter})`;

/** A statement with no filter would be about everything, so none is written then. */
const statement =
  (action: string) =>
  (operations: string, filters: string[]): string[] =>
    filters.length > 0 ? [`(${action} ${operations} ${[...new Set(filters)].join(' ')})`] : [];
export const allow = statement('allow');
export const deny = statement('deny');

export const allowPorts = (ports: number[]): string[] =>
  allow(
    'network-outbound',
    ports.map((port) => `(remote ip "localhost:${port}")`),
  );

export const foldersAbove = (path: string): string[] =>
  path === '/' ? [] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];

/** The sandbox goes by paths, so a folder above one of them must not be renamed either. */
export const keepAsTheyAre = (paths: string[]): string[] => [
  ...deny('file-write*', paths.map(subpath)),
  ...deny('file-write-unlink', paths.flatMap(foldersAbove).map(literal)),
];

/** The keychain, the window server, Apple events and Launch Services are all behind services that are not listed. */
const SERVICES = [
  'system.opendirectoryd.libinfo',
  'system.opendirectoryd.membership',
  'bsd.dirhelper',
  'logd',
];
/** Not `kern.procargs2`, which shows other processes' variables. */
const SYSTEM_FACTS =
  'hw. machdep.cpu. vm. sysctl. kern.os kern.version kern.hostname kern.argmax kern.max kern.ngroups kern.usrstack kern.secure_kernel kern.proc.pid. net.routetable.';
const DEVICES = '^/dev/(null|zero|u?random|tty|ttys[0-9]+|ptmx|dtracehelper|fd/[0-9]+|std(out|err))$';
/** The bash of macOS keeps its here-documents in these, whatever TMPDIR says. */
const HERE_DOCUMENTS = '^/private/(var/)?tmp/sh-thd[^/]*$';
/** The git and make of macOS look up the real programs in this. */
const TOOL_CACHE = '/T/xcrun_db$';

const EVERY_COMMAND = [
  '(version 1)',
  '(deny default)',
  '(allow process-exec process-fork file-read* pseudo-tty ipc-posix-sem)',
  '(allow signal process-info* (target same-sandbox))',
  ...allow(
    'mach-lookup',
    SERVICES.map((name) => `(global-name "com.apple.${name}")`),
  ),
  ...allow(
    'sysctl-read',
    SYSTEM_FACTS.split(' ').map((start) => `(sysctl-name-prefix "${start}")`),
  ),
  ...allow('file-write-data file-ioctl', [regex(DEVICES)]),
  ...allow('file-write*', [regex(HERE_DOCUMENTS)]),
];

/** Nothing can be shown in a file's place here, so a file that would be replaced is hidden. */
function statementsFor(mount: Mount, all: Mount[]): string[] {
  const { path, kind } = mount;
  if (kind === 'writable') return allow('file-read* file-write*', [subpath(path)]);
  if (kind === 'readable' && !mount.from) return allow('file-read*', [subpath(path)]);
  // A project may lie in a hidden folder, and must stay as open to changes as its own statements make it.
  const holdsShown = all.some(
    (each) => each !== mount && each.kind === 'readable' && isWithin(each.path, path),
  );
  return [...deny('file-read*', [subpath(path)]), ...(holdsShown ? [] : keepAsTheyAre([path]))];
}

/** `statements` say what may be changed and contacted. What `mounts` hide stays hidden in spite of them. */
export function profileOf(statements: string[], mounts: Mount[]): string {
  return [
    ...EVERY_COMMAND,
    ...statements,
    ...inOrder(mounts).flatMap((mount) => statementsFor(mount, mounts)),
    // To resolve a path, a program looks at each folder on the way.
    ...allow('file-read-metadata', ['(vnode-type DIRECTORY)']),
    ...allow('file-read*', [regex(TOOL_CACHE)]),
  ].join('\n');
}
