// Which database a client's arguments mean.
import { UNKNOWN } from '../../../effects/effects.ts';
import type { ReportContext } from '../../context.ts';
import { isDisposableFolder } from '../../files/disposable.ts';
import { placeOf } from '../../files/place.ts';
import { UNKNOWN_PART } from '../../plain-effect.ts';
import { isThisMachine, machineName } from '../destination.ts';
import type { Database } from './statements.ts';

/** Whether a database's file is temporary or build output. `path` is absolute. */
export function isThrowaway(path: string, context: ReportContext): boolean {
  const place = placeOf(path, context);
  if (place !== 'project') return place === 'scratch';
  return path.slice(context.project?.length).split('/').slice(0, -1).some(isDisposableFolder);
}

/** The server and the database in a URL, in `host=… dbname=…`, in `HOST:PORT/NAME`, or in a bare name. */
export function readConnection(text: string): Database {
  if (text.startsWith(UNKNOWN) && !text.includes('@')) return { host: UNKNOWN_PART };
  const setting = (name: string): string | undefined =>
    new RegExp(`(?:^|[\\s?&])${name}=([^\\s&]+)`).exec(text)?.[1];
  if (!text.includes('://') && text.includes('='))
    return {
      host: setting('host(?:addr)?') ?? (setting('service') && UNKNOWN_PART),
      name: setting('dbname'),
    };
  if (!/[/@]/.test(text)) return { name: text };
  // Oracle's `USER/PASSWORD` names no server, and cannot be told from `HOST/NAME` unless the host has a dot or a port.
  if (/^\w+\/[^@]*$/.test(text)) return text.startsWith('localhost/') ? {} : { host: UNKNOWN_PART };
  // A password may hold any character, so the server starts after the last `@`.
  const [address = ''] = text
    .replace(/^[\w+:]+:\/\//, '')
    .replace(/^.*@(?:\/\/)?/s, '')
    .split('?');
  const [server, name] = address.split('/');
  return { host: setting('host') ?? (server || undefined), name: name || undefined };
}

/** Undefined for this machine. A path is a socket's, and sqlcmd writes `tcp:HOST,PORT` or `HOST\INSTANCE`. */
export function otherServer(written: string | undefined, { machine }: ReportContext): string | undefined {
  if (!written || /^(?:\/|\.(?:$|\\)|\(local)/.test(written)) return undefined;
  const name = machineName(written.replace(/^tcp:(?!\/)/, '').replace(/[,\\].*|:\0$/s, ''));
  return isThisMachine(name, machine.disk) ? undefined : name;
}
