import { Argument } from 'commander';
import { VERBS, type Verb } from '../../protocol/call.ts';
import type { ServerView } from '../../protocol/mcp.ts';
import { visible } from '../../protocol/text.ts';
import { usersLine } from '../../protocol/wording/tool-users.ts';
import type { AgentOptions } from '../agents/agent.ts';
import { withAgentOptions } from './hook.ts';
import { columns, indented, linesOr, repeatable, type AddCommands } from './shell.ts';

function serverLines({ name, target, problem, tools }: ServerView): string[] {
  const rows = tools.map((tool) => [tool.name, tool.verb, tool.held ? 'held' : usersLine(tool)]);
  return [
    `${name}: ${visible(target)}`,
    ...indented([...(problem ? [visible(problem)] : []), ...columns(rows)]),
  ];
}

export const addMcpCommands: AddCommands = (parent, shell) => {
  if (!shell.local) return;
  const mcp = withAgentOptions(parent.command('mcp'))
    .description("serve the role's tools to an MCP client, or manage your MCP servers")
    .action(async (options: AgentOptions) => {
      const { serveMcp } = await import('../agents/mcp-stdio.ts');
      await serveMcp(shell.env, options, shell.cwd);
    });
  mcp.subcommand('list', 'show each server, its tools and their verbs').shows(
    async () => ({ servers: (await shell.invoke('mcp.list', {})).servers }),
    ({ servers }) => linesOr(servers.flatMap(serverLines), 'There are no MCP servers.'),
  );
  mcp
    .subcommand('add <name> [command...]', 'ask the founder to add a server; put -- before its command')
    .option('--url <address>', 'a streamable-HTTP server, in place of a command')
    .option('--secret <name>', 'a variable or header to give it; repeat for more', repeatable)
    .says(async (name: string, words: string[], { url, secret }: { url?: string; secret?: string[] }) => {
      const server = { name, url, secrets: secret, command: words.length > 0 ? words : undefined };
      return serverLines(await shell.invoke('mcp.add', { server })).join('\n');
    });
  mcp
    .subcommand('check <name>', 'ask a server for its tools now')
    .shows((name: string) => shell.invoke('mcp.refresh', { name }), serverLines);
  mcp.subcommand('accept <tool>', 'ask the founder to accept a held tool').says(async (tool: string) => {
    await shell.invoke('mcp.accept', { tool });
    return 'Accepted.';
  });
  mcp
    .subcommand('verb <tool>', "ask the founder to change a tool's verb")
    .addArgument(new Argument('<verb>').choices(VERBS))
    .says(async (tool: string, verb: Verb) => {
      const { verb: inForce, overrides } = await shell.invoke('mcp.setVerb', { tool, verb });
      const verdict = inForce === verb ? `It is now a ${verb}.` : `It is a ${inForce} all the same.`;
      return visible([verdict, ...overrides].join(' '));
    });
  mcp.subcommand('remove <name>', 'remove a server and its secrets').says(async (name: string) => {
    await shell.invoke('mcp.remove', { name });
    return 'Removed.';
  });
};
