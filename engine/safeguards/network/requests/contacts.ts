// What the addresses that the analysis met mean, where no client's arguments say so.
import type { Contact, ProgramRun } from '../../../effects/effects.ts';
import { setOf } from '../../../table.ts';
import { machineName } from '../destination.ts';

const MESSAGE_OPTIONS = setOf(
  '-m -am -b -t --message --body --title --notes --comment --description --homepage --text',
);
const STORES_ADDRESSES = setOf(
  'config remote set set-url export declare local readonly alias commit tag test [',
);
/** With more addresses than this, a run is taken to open them all. */
const MOST_EXAMINED = 20;

/** A program that is handed an address most likely opens it, unless it is told to store it or to pass it on as text. */
function opensAddress({ program, argv, contacts }: ProgramRun, { host }: Contact): boolean {
  if (contacts.length > MOST_EXAMINED) return true;
  if ([program, ...argv.slice(1, 3)].some((word) => STORES_ADDRESSES.has(word))) return false;
  const name = machineName(host);
  const isMessage = (word: string, at: number): boolean =>
    MESSAGE_OPTIONS.has(word.split('=', 1)[0] ?? '') || MESSAGE_OPTIONS.has(argv[at - 1] ?? '');
  return argv.some((word, at) => word.toLowerCase().includes(name) && !isMessage(word, at));
}

/** `echo > /dev/tcp/HOST/PORT` only tests the port. */
function writesSomething({ program, argv, pipedFrom, stdin }: ProgramRun): boolean {
  if (program === ':' || program === 'true') return false;
  const hasWords = argv.slice(1).some((word) => !['', '-n', '/dev/null'].includes(word));
  if (program === 'echo' || program === 'printf') return hasWords;
  return program !== 'cat' || hasWords || pipedFrom.length > 0 || stdin !== undefined;
}

/** The method of the request that the contact stands for. Undefined if it stands for none. */
export function methodOfContact(
  contact: Contact,
  run: ProgramRun | undefined,
  isClient: boolean,
): string | undefined {
  const { method, host } = contact;
  if (isClient) return undefined;
  if (method === 'CONNECT') return run && writesSomething(run) ? 'SEND' : method;
  if (run && !run.code && method === 'GET' && !opensAddress(run, contact)) return undefined;
  return method === 'GET' && host.includes('://') ? 'CONNECT' : method.replace('+BODY', '');
}
