import { analyse } from '../../engine/effects/analyse.ts';
import { protectionObjection } from '../../engine/protection/protection.ts';
import { Hosts } from '../../main/gate/hosts.ts';
import { Machines } from '../../main/gate/machines.ts';
import { claudeCodeAdapter } from '../../main/hosts/claude-code/adapter.ts';
import { codexAdapter } from '../../main/hosts/codex/adapter.ts';
import { geminiAdapter } from '../../main/hosts/gemini/adapter.ts';
import { openCodeAdapter } from '../../main/hosts/opencode/adapter.ts';
import { hermesAdapter } from '../../main/hosts/hermes/adapter.ts';

export const hostsIn = (env = {}) =>
  new Hosts([
    hermesAdapter(env),
    claudeCodeAdapter(env),
    codexAdapter(env),
    geminiAdapter(env),
    openCodeAdapter(env),
  ]);

export const { actionOf } = hostsIn();

/** Gives the function that says what self-protection thinks of a call. Nothing is run. */
export function protectionOf({ env = {}, app, ...sources }) {
  const hosts = hostsIn({ HOME: sources.disk.home, ...env });
  const guards = hosts.adapters.map(({ guard }) => guard);
  const machines = new Machines({ guards, governedPrograms: () => [], endpoint: {}, ...sources }, app);
  return (tool, input, { host, remote = false, folders, ...given } = {}) => {
    const call = { profile: 'default', ...hosts.adapt(host, tool, input), ...given };
    const machine = machines.of({ ...call, remote });
    const effects = analyse(call, { ...machine, folders: folders ?? [machine.disk.home] });
    return protectionObjection(call, effects, machine);
  };
}
