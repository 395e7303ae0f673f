import { Hosts } from '../../main/gate/hosts.ts';
import { Machines } from '../../main/gate/machines.ts';
import { claudeCodeAdapter } from '../../main/hosts/claude-code/adapter.ts';
import { hermesAdapter } from '../../main/hosts/hermes/adapter.ts';
import type { Call, Objection } from '../call.ts';
import { analyse } from '../effects/analyse.ts';
import type { Disk } from '../effects/disk.ts';
import { protectionObjection } from './protection.ts';

export function createProtection(options: {
  disk: Disk;
  dataFolder: string;
  appFolder: string;
  hermesRoots(): string[];
  governedPrograms(): string[];
  processIds(): number[];
  endpointPort(): number | undefined;
  isLaunchedByNode?: boolean;
  claudeFolder?: string;
}): (
  call: Pick<Call, 'profile' | 'remote' | 'tool' | 'input' | 'cwd' | 'sessionId'>,
) => Objection | undefined {
  const env = {
    HOME: options.disk.home,
    HERMES_HOME: options.hermesRoots()[0],
    CLAUDE_CONFIG_DIR: options.claudeFolder,
  };
  const hosts = new Hosts([hermesAdapter(env), claudeCodeAdapter(env)]);
  const endpoint = {
    get url() {
      return `:${options.endpointPort()}`;
    },
  };
  const machines = new Machines({ ...options, endpoint, guards: hosts.adapters.map(({ guard }) => guard) });
  const folders = new Map<string, string[]>();
  return (given) => {
    const call = { ...given, action: hosts.actionOf(given.tool, given.input) };
    const machine = machines.of(call);
    const session = `${call.profile} ${call.sessionId}`;
    const effects = analyse(call, { ...machine, folders: folders.get(session) ?? [machine.disk.home] });
    if (call.sessionId && !call.cwd) folders.set(session, effects.endsIn);
    return protectionObjection(call, effects, machine);
  };
}
