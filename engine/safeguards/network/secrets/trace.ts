// Follows secrets of the environment to where they end up: the agent's eyes, a file, or another machine.
import { isChange, UNKNOWN, type ProgramRun } from '../../../effects/effects.ts';
import { listOf } from '../../../text/list.ts';
import type { Hazard } from '../../plain-effect.ts';
import { remembered, type CallScope } from '../call-scope.ts';
import { shownHost } from '../destination.ts';
import { receiverOf, remoteTransfers } from '../outgoing.ts';
import { keepsSecrets, secretsExpandedBy, secretsPrintedBy, type Printed } from './sources.ts';

const MOST_NAMED = 3;
/** Past so many runs that print secrets, each of the rest is taken to show them. */
const MOST_FOLLOWED = 32;

function hazard(verb: string, printed: Printed, host?: string): Hazard {
  const names = printed === 'all' ? [] : printed.map((name) => `$${name}`);
  const shown = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED), 'more'] : names;
  const what = printed === 'all' ? 'environment variables that may hold keys' : listOf(shown);
  return {
    kind: 'reads_credentials',
    text: `${verb} ${what}${host ? ` to ${shownHost(host)}` : ''}`,
    subject: `${host ? 'send' : 'print'} ${names.join(' ') || 'the environment'}${host ? ` to ${host}` : ''}`,
  };
}

const unknownsIn = (texts: string[]): number => texts.join('').split(UNKNOWN).length - 1;
const SIGNS_IN = /^[\w-]*(?:auth|token|key|secret|cookie)[\w-]*:/i;

/** `$STRIPE_KEY` belongs with api.stripe.com. Only the registered name counts, since anyone can put a word before theirs. */
function belongsWith(variable: string, host: string): boolean {
  const owner = host.split('.').at(-2) ?? '';
  const [service = ''] = variable
    .toLowerCase()
    .replace(/^gh_/, 'github_')
    .replace(/^gemini_/, 'google_')
    .split('_');
  return service.length > 3 && !/^(?:secret|token|auth|access)$/.test(service) && owner.startsWith(service);
}

/**
 * How many unknown values among the run's arguments would be sent as data, and how many only sign it in or set it up.
 * A run does not say which variable stands where, so secrets are known to be sent when they outnumber the latter.
 */
function unknownValues(run: ProgramRun, scope: CallScope): { sent: number; kept: number } {
  const all = unknownsIn([...run.argv, run.stdin ?? '']);
  const [transfer] = remoteTransfers(run, scope);
  if (!transfer) return { sent: all, kept: 0 };
  const { address, body = [], headers = [], uploads = [] } = transfer;
  const afterLogin = address.replace(/^[^/]*\/\/[^/]*@/, '').replace(/^\0/, '');
  const input = uploads.includes('-') ? (run.stdin ?? '') : '';
  const sent = unknownsIn([
    afterLogin,
    input,
    ...body,
    ...headers.filter((header) => !SIGNS_IN.test(header)),
  ]);
  return { sent, kept: all - sent };
}

function sentInArguments(names: string[], run: ProgramRun, scope: CallScope): Hazard | undefined {
  const host = names.length > 0 ? receiverOf(run, scope.touched, scope.context) : undefined;
  if (host === undefined) return undefined;
  const { sent, kept } = unknownValues(run, scope);
  const strangers = names.filter((name) => !belongsWith(name, host));
  if (sent === 0 || names.length <= kept || strangers.length === 0) return undefined;
  return hazard(kept > 0 ? 'May send' : 'Sends', strangers, host);
}

const writesFile = ({ files }: ProgramRun): boolean => files.some(({ access }) => isChange(access));

function fateOf(
  source: ProgramRun,
  printed: Printed,
  later: ProgramRun[],
  scope: CallScope,
): Hazard | undefined {
  const { touched, context } = scope;
  let last = source;
  const piped = later.filter(({ pipedFrom }) => pipedFrom.includes(source));
  for (const [index, next] of piped.entries()) {
    const host = receiverOf(next, touched, context);
    if (host !== undefined) return hazard('Sends', printed, host);
    // What a wrapper starts is fed the same input, and says what becomes of it.
    if (next === piped[index + 1]?.startedBy && next.program !== 'xargs') continue;
    if (!keepsSecrets(next, printed)) return undefined;
    last = next;
  }
  const users = later.filter(({ wordsFrom }) => wordsFrom.includes(source));
  for (const user of users) {
    const host = receiverOf(user, touched, context);
    if (host !== undefined)
      return printed === 'all' ? hazard('Sends', printed, host) : sentInArguments(printed, user, scope);
  }
  if (users.length > 0) {
    const printer = users.find(({ program }) => program === 'echo' || program === 'printf');
    // One key is handed to a program to sign in with. All of them at once are handed over only to be kept or shown.
    const setsVariables = users.every(({ program }) => program === 'export' || program === 'env');
    if (!printer) return printed === 'all' && !setsVariables ? hazard('Passes on', printed) : undefined;
    last = printer;
  }
  if (!writesFile(last) || last.program === 'tee') return hazard('Prints', printed);
  // One key that is written to a file is being put where a program needs it.
  return printed === 'all' ? hazard('Saves', printed) : undefined;
}

/** The hazard of each run that prints or sends a secret of the environment. */
export const secretsExposedIn = remembered((scope: CallScope): Map<ProgramRun, Hazard> => {
  const { runs } = scope.touched;
  const hazards = new Map<ProgramRun, Hazard>();
  let followed = 0;
  for (const [index, run] of runs.entries()) {
    const printed = secretsPrintedBy(run);
    let found: Hazard | undefined;
    if (!printed) found = sentInArguments(secretsExpandedBy(run), run, scope);
    else if (followed++ < MOST_FOLLOWED) found = fateOf(run, printed, runs.slice(index + 1), scope);
    else found = hazard('Prints', printed);
    if (found) hazards.set(run, found);
  }
  return hazards;
});
