import type { ProgramRun } from '../../../effects/effects.ts';
import { tableOf } from '../../../table.ts';
import { remembered, type CallScope } from '../call-scope.ts';
import { azure, gh, glab, grpcurl, methodClient, webCmdlet } from './api-clients.ts';
import { aria2, curl, wget } from './curl.ts';
import { httpie } from './httpie.ts';
import { netcat, openssl, socat, webSocket } from './sockets.ts';
import type { Client, Transfer } from './transfer.ts';

export const CLIENTS = tableOf<Client>({
  curl,
  'wget wget2': wget,
  'aria2c axel': aria2,
  'http https httpie xh xhs curlie': httpie,
  gh,
  glab,
  az: azure,
  grpcurl,
  'ab hey oha bombardier autocannon lwp-request post': methodClient,
  'invoke-webrequest invoke-restmethod iwr irm': webCmdlet,
  'nc ncat netcat telnet': netcat,
  socat,
  openssl,
  'wscat websocat': webSocket,
});

const readOnce = remembered((run: ProgramRun, scope: CallScope) => CLIENTS.get(run.program)?.(run, scope));

/** Undefined for a run that is no client's. */
export const transfersOf = (run: ProgramRun, scope: CallScope): Transfer[] | undefined =>
  CLIENTS.has(run.program) ? readOnce(run, scope) : undefined;
