import type { ProgramRun } from '../../../effects/effects.ts';
import { tableOf } from '../../../table.ts';
import { remembered, type CallScope } from '../call-scope.ts';
import { copy, fileSession } from './copies.ts';
import { ssh } from './shells.ts';
import type { RemoteAccess, RemoteProgram } from './access.ts';

export const REMOTE_PROGRAMS = tableOf<RemoteProgram>({
  'ssh autossh mosh rsh plink': ssh,
  'scp pscp rsync': copy,
  'sftp ftp lftp tftp ncftp smbclient': fileSession,
});

const readOnce = remembered((run: ProgramRun, scope: CallScope) =>
  REMOTE_PROGRAMS.get(run.program)?.(run, scope),
);

/** Undefined for a run that signs in to no other machine. */
export const remoteAccessOf = (run: ProgramRun, scope: CallScope): RemoteAccess | undefined =>
  REMOTE_PROGRAMS.has(run.program) ? readOnce(run, scope) : undefined;
