// What a call does on the network: its requests, its work on other machines and in databases, the downloads that it
// executes, and the secrets of the environment that it lets out.
import type { ProgramRun } from '../../effects/effects.ts';
import type { ReportContext, Touched } from '../context.ts';
import type { Hazard, PlainEffect } from '../plain-effect.ts';
import { scopeOf } from './call-scope.ts';
import { DATABASE_CLIENTS } from './databases/client-table.ts';
import { databaseHazards } from './databases/clients.ts';
import { downloadsRunIn } from './downloads/trace.ts';
import { remoteControlHazards } from './remote-control.ts';
import { remoteAccessOf, REMOTE_PROGRAMS } from './machines/programs.ts';
import { CLIENTS, transfersOf } from './requests/clients.ts';
import { requestsIn } from './requests/describe.ts';
import { secretsExposedIn } from './secrets/trace.ts';

export function describeRequests(touched: Touched, context: ReportContext): PlainEffect[] {
  return requestsIn(scopeOf(touched, context));
}

/** Whether the program's arguments are read here, at least for some of its subcommands. */
export const isClient = (program: string): boolean =>
  [CLIENTS, REMOTE_PROGRAMS, DATABASE_CLIENTS].some((table) => table.has(program));

/** Undefined for a run that is left to the tables. A request's hazards are on the request, and not on its run. */
export function clientHazards(
  run: ProgramRun,
  context: ReportContext,
  touched: Touched,
): Hazard[] | undefined {
  const scope = scopeOf(touched, context);
  // `flowHazards` says what it prints, and a guess from a variable's name would say that twice.
  if (run.program === 'printenv') return [];
  if (transfersOf(run, scope)) return remoteControlHazards(run, scope);
  return REMOTE_PROGRAMS.has(run.program)
    ? (remoteAccessOf(run, scope)?.hazards ?? [])
    : databaseHazards(run, scope);
}

/** Hazards that lie in what reaches a run from others: a download that it executes, or a secret that it sends. */
export function flowHazards(run: ProgramRun, touched: Touched, context: ReportContext): Hazard[] {
  const scope = scopeOf(touched, context);
  return [downloadsRunIn(scope).get(run) ?? [], secretsExposedIn(scope).get(run) ?? []].flat();
}
