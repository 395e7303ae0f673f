import type { ProgramRun } from '../../../effects/effects.ts';
import { tableOf } from '../../../table.ts';
import { remembered, type CallScope } from '../call-scope.ts';
import { copy, fileSession } from './copies.ts';
import { ssh } from './shells.ts';
import type { Visit, Visitor } from './visit.ts';

export const VISITORS = tableOf<Visitor>({
  'ssh autossh mosh rsh plink': ssh,
  'scp pscp rsync': copy,
  'sftp ftp lftp tftp ncftp smbclient': fileSession,
});

const readOnce = remembered((run: ProgramRun, scope: CallScope) => VISITORS.get(run.program)?.(run, scope));

/** Undefined for a run that signs in to no other machine. */
export const visitOf = (run: ProgramRun, scope: CallScope): Visit | undefined =>
  VISITORS.has(run.program) ? readOnce(run, scope) : undefined;
