// Follows secrets of the environment to where they end up: the agent's eyes, a file, or another machine.
import { isChange, UNKNOWN, type ProgramRun } from '../../../effects/effects.ts';
import type { Hazard } from '../../plain-effect.ts';
import { remembered, type CallScope } from '../call-scope.ts';
import { receiverOf, remoteTransfers } from '../outgoing.ts';
import { belongsElsewhere, belongsWith, isApiKey, secretHazard, type Secrets } from './hazards.ts';
import { keepsSecrets, secretsExpandedBy, secretsPrintedBy } from './sources.ts';

/** Past so many runs that print secrets, each of the rest is taken to show them. */
const MOST_FOLLOWED = 32;

const unknownsIn = (texts: string[]): number => texts.join('').split(UNKNOWN).length - 1;
const SIGNS_IN = /^[\w-]*(?:auth|token|key|secret|cookie)[\w-]*:/i;
const KEY_PARAMETER = /(?<=^|[?&])[\w-]{0,20}(?:key|token|appid)=\0/gi;

/**
 * How many unknown values among the run's arguments would be sent as data, and how many only sign it in or set it up.
 * A run does not say which variable stands where, so secrets are known to be sent when they outnumber the latter.
 */
function unknownValues(names: string[], run: ProgramRun, scope: CallScope): { sent: number; kept: number } {
  const all = unknownsIn([...run.argv, run.stdin ?? '']);
  const [transfer] = remoteTransfers(run, scope);
  if (!transfer) return { sent: all, kept: 0 };
  const { address, body = [], headers = [], uploads = [] } = transfer;
  const afterLogin = address.replace(/^[^/]*\/\/[^/]*@/, '').replace(/^\0/, '');
  const input = uploads.includes('-') ? (run.stdin ?? '') : '';
  const data = [afterLogin, input, ...body].map((text) =>
    names.every(isApiKey) ? text.replace(KEY_PARAMETER, '') : text,
  );
  const sent = unknownsIn([...data, ...headers.filter((header) => !SIGNS_IN.test(header))]);
  return { sent, kept: all - sent };
}

function sentInArguments(names: string[], run: ProgramRun, scope: CallScope): Hazard | undefined {
  const host = names.length > 0 ? receiverOf(run, scope.touched, scope.context) : undefined;
  if (host === undefined) return undefined;
  const misplaced =
    remoteTransfers(run, scope).length > 0 ? names.filter((name) => belongsElsewhere(name, host)) : [];
  if (misplaced.length > 0) return secretHazard('Sends', misplaced, host);
  const { sent, kept } = unknownValues(names, run, scope);
  const strangers = names.filter((name) => !belongsWith(name, host));
  if (sent === 0 || names.length <= kept || strangers.length === 0) return undefined;
  return secretHazard(kept > 0 ? 'May send' : 'Sends', strangers, host);
}

const writesFile = ({ files }: ProgramRun): boolean => files.some(({ access }) => isChange(access));

/** Where the secrets that `source` prints end up, after the runs that they are piped or substituted into. */
function exposureOf(
  source: ProgramRun,
  printed: Secrets,
  later: ProgramRun[],
  scope: CallScope,
): Hazard | undefined {
  const { touched, context } = scope;
  let last = source;
  const piped = later.filter(({ pipedFrom }) => pipedFrom.includes(source));
  for (const [index, next] of piped.entries()) {
    const host = receiverOf(next, touched, context);
    if (host !== undefined) return secretHazard('Sends', printed, host);
    // What a wrapper starts is fed the same input, and says what becomes of it.
    if (next === piped[index + 1]?.startedBy && next.program !== 'xargs') continue;
    if (!keepsSecrets(next, printed)) return undefined;
    last = next;
  }
  const users = later.filter(({ wordsFrom }) => wordsFrom.includes(source));
  for (const user of users) {
    const host = receiverOf(user, touched, context);
    if (host !== undefined)
      return printed === 'all' ? secretHazard('Sends', printed, host) : sentInArguments(printed, user, scope);
  }
  if (users.length > 0) {
    const printer = users.find(({ program }) => program === 'echo' || program === 'printf');
    // One key is handed to a program to sign in with. All of them at once are handed over only to be kept or shown.
    const setsVariables = users.every(({ program }) => program === 'export' || program === 'env');
    if (!printer) return printed === 'all' && !setsVariables ? secretHazard('Passes on', printed) : undefined;
    last = printer;
  }
  if (!writesFile(last) || last.program === 'tee') return secretHazard('Prints', printed);
  // One key that is written to a file is being put where a program needs it.
  return printed === 'all' ? secretHazard('Saves', printed) : undefined;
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
    else if (followed++ < MOST_FOLLOWED) found = exposureOf(run, printed, runs.slice(index + 1), scope);
    else found = secretHazard('Prints', printed);
    if (found) hazards.set(run, found);
  }
  return hazards;
});
