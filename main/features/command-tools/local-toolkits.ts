// The toolkits that are not Arcade's: their names for the policy, and what each role may do in them.
import { z } from 'zod';
import { VERBS } from '../../../engine/call.ts';
import { usableVerbs } from '../../../engine/policy/decide.ts';
import { CLAUDE_TOOLKIT } from '../../hosts/claude-code/translate.ts';
import { command } from '../../gate/command.ts';
import type { Core } from '../../gate/core.ts';
import type { CommandTools } from './command-tools.ts';
import type { McpServers } from '../mcp/servers.ts';

function namesOf(commandTools: CommandTools, servers: McpServers): string[] {
  const programs = commandTools.accepted().map(({ definition }) => definition.toolkit);
  return [CLAUDE_TOOLKIT, ...programs, ...servers.all().map(({ spec }) => spec.name)];
}

/** Keeps the policy told of their names, so that a grant may name one without declaring it. */
export function announceLocalToolkits(
  { policy, events }: Core,
  commandTools: CommandTools,
  servers: McpServers,
): void {
  let announced = namesOf(commandTools, servers);
  policy.useLocalToolkits(announced);
  events.subscribe((event) => {
    if (event.type !== 'changed' || event.topic !== 'tools') return;
    const names = namesOf(commandTools, servers);
    if (names.join() === announced.join()) return;
    announced = names;
    policy.useLocalToolkits(names);
    events.changed('policy');
  });
}

export function localToolkitCommands(core: Core, commandTools: CommandTools, servers: McpServers) {
  return {
    'tools.toolkits': command({
      access: 'read',
      input: z.strictObject({}),
      run: () => namesOf(commandTools, servers),
    }),
    /** For each toolkit that offers tools, the verbs with which each role may use any of them. */
    'tools.byRole': command({
      access: 'local',
      input: z.strictObject({}),
      run() {
        const policy = core.policy.current;
        const upstream = servers
          .offered()
          .map(({ definition, defaults }) => ({ name: definition.name, defaults }));
        const toolkits = Map.groupBy(
          [...commandTools.listings(), ...upstream],
          ({ defaults }) => defaults.toolkit,
        );
        return [...toolkits].map(([toolkit, tools]) => ({
          toolkit,
          roles: [...policy.roles.values()].map((role) => {
            const usable = new Set(
              tools.flatMap(({ name, defaults }) => usableVerbs(policy, role, name, defaults)),
            );
            return { role: role.name, verbs: VERBS.filter((verb) => usable.has(verb)) };
          }),
        }));
      },
    }),
  };
}
