// Which other machine a run sends data to, and which files it sends there.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import type { ReportContext, Touched } from '../context.ts';
import { isStandardInput, scopeOf, type CallScope } from './call-scope.ts';
import { destinationOf, isThisMachine, machineName } from './destination.ts';
import { remoteAccessOf } from './machines/programs.ts';
import { transfersOf } from './requests/clients.ts';
import type { Transfer } from './requests/transfer.ts';

/** The run's requests to other machines, each with the name of its machine. */
export function remoteTransfers(run: ProgramRun, scope: CallScope): (Transfer & { host: string })[] {
  return (transfersOf(run, scope) ?? []).flatMap((transfer) => {
    const host = destinationOf(transfer.address)?.host;
    return host === undefined || isThisMachine(host, scope.disk)
      ? []
      : { ...transfer, host: machineName(host) };
  });
}

/** These put their arguments on the network, in a name to look up. */
const LOOKS_UP_NAMES = new Set(['dig', 'nslookup', 'host', 'drill', 'ping', 'whois', 'traceroute']);

/** The other machine that the run's input, or the output of a substitution in its arguments, would reach. */
export function receiverOf(run: ProgramRun, touched: Touched, context: ReportContext): string | undefined {
  const scope = scopeOf(touched, context);
  const access = remoteAccessOf(run, scope);
  if (access) return access.sends ? access.host : undefined;
  const name = LOOKS_UP_NAMES.has(run.program) ? run.argv.find((word) => word.includes(UNKNOWN)) : undefined;
  return name === undefined ? remoteTransfers(run, scope)[0]?.host : machineName(name);
}

/** The files and folders that the run's arguments name for upload to another machine. Their paths are absolute. */
export function filesSentBy(
  run: ProgramRun,
  touched: Touched,
  context: ReportContext,
): { path: string; host: string }[] {
  const scope = scopeOf(touched, context);
  const access = remoteAccessOf(run, scope);
  return (access ? [access] : remoteTransfers(run, scope)).flatMap(({ host, uploads = [] }) =>
    uploads.filter((path) => !isStandardInput(path)).map((path) => ({ path: scope.pathOf(path, run), host })),
  );
}
