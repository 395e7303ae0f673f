// Whether a host pattern takes in the host of a request. The window uses this too, so nothing here may need Node.
import { compileGlob } from '../policy/glob.ts';

const LOCALHOST = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;
/** A request's host names no port where it is one of these. */
const DEFAULT_PORTS = ['80', '443'];

export function splitHost(host: string): { name: string; port?: string } {
  const authority = host.toLowerCase().replace(/^[\w+.-]+:\/\/|\/.*/g, '');
  const name = authority.replace(/\.?(?::\d+)?$/, '');
  const encoded = /\P{ASCII}/u.test(name) ? URL.parse(`http://${name}`)?.hostname : undefined;
  return { name: encoded ?? name, port: /:(\d+)$/.exec(authority)?.[1] };
}

/** `example.com` is that host and those under it, on any port unless the pattern names one. */
export function hostMatches(pattern: string, host: string): boolean {
  const [wanted, given] = [splitHost(pattern), splitHost(host)];
  const ports = given.port === undefined ? DEFAULT_PORTS : [given.port];
  if (wanted.port !== undefined && !ports.includes(wanted.port)) return false;
  if (wanted.name === given.name || (LOCALHOST.test(wanted.name) && LOCALHOST.test(given.name))) return true;
  return compileGlob(wanted.name)(given.name) || given.name.endsWith(`.${wanted.name}`);
}
