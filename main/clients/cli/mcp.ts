import { Argument } from 'commander';
import { VERBS, type Verb } from '../../protocol/call.ts';
import type { ServerView } from '../../protocol/mcp.ts';
import { visible } from '../../protocol/text.ts';
import { usersLine } from '../../protocol/wording/tool-users.ts';
import type { AgentOptions } from '../agents/agent.ts';
import { withAgentOptions } from './hook.ts';
import { columns, show, type AddCommands } from './shell.ts';
import { indented } from './tools.ts';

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
  mcp
    .command('list')
    .description('show each server, its tools and their verbs')
    .option('--json', 'print JSON')
    .action(async (format: { json?: boolean }) => {
      const { servers } = await shell.invoke('mcp.list', {});
      show(shell, format, { servers }, () =>
        servers.length > 0 ? servers.flatMap(serverLines) : ['There are no MCP servers.'],
      );
    });
  mcp
    .command('add <name> [command...]')
    .description('ask the founder to add a server; put -- before its command')
    .option('--url <address>', 'a streamable-HTTP server, in place of a command')
    .option(
      '--secret <name>',
      'a variable or header to give it; repeat for more',
      (name, names: string[] = []) => [...names, name],
    )
    .action(async (name: string, words: string[], { url, secret }: { url?: string; secret?: string[] }) => {
      const server = { name, url, secrets: secret, command: words.length > 0 ? words : undefined };
      shell.print(serverLines(await shell.invoke('mcp.add', { server })).join('\n'));
    });
  mcp
    .command('check <name>')
    .description('ask a server for its tools now')
    .option('--json', 'print JSON')
    .action(async (name: string, format: { json?: boolean }) => {
      const server = await shell.invoke('mcp.refresh', { name });
      show(shell, format, server, () => serverLines(server));
    });
  mcp
    .command('accept <tool>')
    .description('ask the founder to accept a held tool')
    .action(async (tool: string) => {
      await shell.invoke('mcp.accept', { tool });
      shell.print('Accepted.');
    });
  mcp
    .command('verb <tool>')
    .addArgument(new Argument('<verb>').choices(VERBS))
    .description("ask the founder to change a tool's verb")
    .action(async (tool: string, verb: Verb) => {
      const { verb: inForce, overrides } = await shell.invoke('mcp.setVerb', { tool, verb });
      const verdict = inForce === verb ? `It is now a ${verb}.` : `It is a ${inForce} all the same.`;
      shell.print(visible([verdict, ...overrides].join(' ')));
    });
  mcp
    .command('remove <name>')
    .description('remove a server and its secrets')
    .action(async (name: string) => {
      await shell.invoke('mcp.remove', { name });
      shell.print('Removed.');
    });
};
