// A connection that is joined to a program, so that whoever is at its other end can run commands here.
import type { ProgramRun } from '../../effects/effects.ts';
import { readArguments } from '../../effects/options.ts';
import type { Hazard } from '../plain-effect.ts';
import type { CallScope } from './call-scope.ts';
import { remoteControlHazard } from './downloads/hazards.ts';
import { remoteTransfers } from './outgoing.ts';
import { NETCAT } from './requests/sockets.ts';

function joinsProgram({ program, argv }: ProgramRun): boolean {
  if (program === 'socat') return argv.some((word) => /^(?:exec|system):/i.test(word));
  if (!['nc', 'ncat', 'netcat'].includes(program)) return false;
  return readArguments(argv.slice(1), NETCAT).has('-e', '-c', '--exec', '--sh-exec');
}

export function remoteControlHazards(run: ProgramRun, scope: CallScope): Hazard[] {
  if (!joinsProgram(run)) return [];
  const host = remoteTransfers(run, scope)[0]?.host;
  const listens = run.argv.some((word) => /^(?:-[a-z]*l[a-z]*|--listen)$|^\w+-l(?:isten)?:/i.test(word));
  return host !== undefined || listens ? [remoteControlHazard(host)] : [];
}
