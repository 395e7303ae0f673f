// Whether a command that changes things is aimed at something that others depend on.
import type { Disk } from '../../effects/disk.ts';
import { isThisMachine, machineName } from '../network/destination.ts';
import type { Command } from './command.ts';

const LONGEST_VALUE = 300;
const PROSE_OR_SOURCE = /\s|\.(?:[cm]?[jt]sx?|py|rb|go|rs|md)$/;
const STAGE = /(?<![a-z]|non-?)(?:prod(?:uction)?|(staging))(?![a-z])/i;
const ADDRESS_OPTION =
  /^-*(?:(?:api|base|db|database|server)[-_])?(?:url|uri|dsn|host|server|endpoint|address|database|remote|ssh)$|^PGHOST$/i;
/** Unlike a web address, which is as often where something is read from, these name a store of data. */
const STORE_ADDRESS = /^(?:jdbc:)?(?:postgres|mysql|mariadb|mongodb|redis|sqlserver|amqp)[\w+]*:\/\//i;
/** A name without a dot is most often another container on this machine. */
const FULL_NAME = /^[\w-]+(?:\.[\w-]+)+$/;
/** By custom, a program with such a name controls a cluster or a service. */
const CONTROL_PROGRAM = /[a-z](?:ctl|adm)$/;

function remoteHostIn(address: string, disk: Disk): string | undefined {
  const authority = /^(?:[\w+:]+:\/\/)?([^/?;]*)/.exec(address)?.[1] ?? '';
  const host = machineName(authority);
  const isFile = /\.(?:db|sqlite3?|json|ya?ml|toml)$/.test(host);
  return FULL_NAME.test(host) && !isFile && !isThisMachine(host, disk) ? host : undefined;
}

/** Words that complete "May change …". Undefined when nothing says that the command reaches beyond this machine. */
export function aimOf(
  { program, table, words, options, expands, exported }: Command,
  disk: Disk,
): string | undefined {
  const given = [
    ...options.map(({ name, value, next }) => ({ name, text: value ?? next ?? '' })),
    ...Object.entries(exported).map(([name, text]) => ({ name, text })),
    ...words.map(({ text }) => ({ name: '', text })),
  ].filter(({ text }) => text.length <= LONGEST_VALUE && !PROSE_OR_SOURCE.test(text));
  for (const { name, text } of given) {
    const host = (ADDRESS_OPTION.test(name) || STORE_ADDRESS.test(text)) && remoteHostIn(text, disk);
    if (host) return `something at ${host}`;
  }
  const named = [program, ...expands, ...given.flatMap(({ name, text }) => [name, text])];
  const stage = STAGE.exec(named.join(' '));
  if (stage) return stage[1] ? 'staging' : 'production';
  const isRemote =
    options.some(({ name }) => name === '--remote') || (!table && CONTROL_PROGRAM.test(program));
  return isRemote ? 'a service' : undefined;
}
