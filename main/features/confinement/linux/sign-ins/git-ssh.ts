// Carries a confined git's SSH connection. The founder's own ssh runs outside the sandbox, with their keys, agent and
// settings. It is given arguments that are made here, and takes nothing else from the job but git's protocol.
import { addressOf } from '../../../../../engine/confinement/git-remotes.ts';
import { messageOf } from '../../../../../engine/errors.ts';
import { readGitConfig } from '../../../../../engine/safeguards/indirect/git-config.ts';
import type { ConfinedCommand } from '../../part.ts';
import { forward, type Caller } from './callers.ts';
import type { GitJudge } from './git-access.ts';
import { ownVariables, start } from '../../outside.ts';
import { refuse } from './refuse.ts';

/** As git starts ssh, with the arguments joined by NUL. */
const REQUEST =
  /^(?:-o\0SendEnv=GIT_PROTOCOL\0)?(?:-[46]\0)?(?:-p\0(?<port>\d{1,5})\0)?(?<host>(?:\w[\w.+-]*@)?\w[\w.-]*)\0git-(?<service>upload|receive)-pack '(?<path>[\w/~][\w/~.+@:-]*)'$/;
const NOTHING_ELSE = [
  'BatchMode=yes',
  'ClearAllForwardings=yes',
  'ForwardAgent=no',
  'ForwardX11=no',
  'SendEnv=GIT_PROTOCOL',
];
const SSH_FAILED = 255;

export async function carrySsh(command: ConfinedCommand, caller: Caller, judge: GitJudge): Promise<void> {
  const { port, host, service, path = '' } = REQUEST.exec(caller.args.join('\0'))?.groups ?? {};
  const address = host && !path.includes('..') && addressOf(`ssh://${host}${port ? `:${port}` : ''}/${path}`);
  if (!address)
    return caller.fail(
      refuse(command, ['ssh', ...caller.args], 'Only a plain fetch or push can use it.'),
      SSH_FAILED,
    );
  const access = judge(caller, address);
  if ('tell' in access) return caller.fail(access.tell(), SSH_FAILED);

  const variables = ownVariables(command);
  const { GIT_SSH_COMMAND, GIT_SSH } = variables;
  // A repository's own core.sshCommand is not taken, because an earlier command may have written it.
  const ssh =
    GIT_SSH_COMMAND ??
    readGitConfig('/', command.machine.disk).get('core.sshcommand') ??
    (GIT_SSH ? '"$GIT_SSH"' : 'ssh');
  const args = [
    ...NOTHING_ELSE.flatMap((option) => ['-o', option]),
    ...(port ? ['-p', port] : []),
    host,
    `git-${service}-pack '${path}'`,
  ];
  const version = /^version=\d$/.exec(caller.variables.GIT_PROTOCOL ?? '')?.[0];
  const { input, output, errors } = await caller.streams(true);
  const running = start(
    ['/bin/sh', '-c', `${ssh} "$@"`, 'ssh', ...args],
    { ...variables, GIT_PROTOCOL: version },
    caller.signal,
  );
  forward(running.output, output);
  forward(running.errors, errors);

  let failure: string | undefined;
  if (service === 'upload') input?.pipe(running.input);
  else if (input)
    access.checkPush(input).then(
      ({ bytes, isEmpty }) => {
        running.input.write(bytes);
        if (isEmpty) running.input.end();
        else input.pipe(running.input);
      },
      (error: unknown) => {
        failure = messageOf(error);
        running.input.end();
      },
    );
  const status = await running.status;
  if (failure) caller.fail(failure, SSH_FAILED);
  else caller.step(`finish ${status}`);
}
