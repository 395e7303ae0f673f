import { Argument, InvalidArgumentError, type Command } from 'commander';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { VERBS, type Json, type Verb } from '../../protocol/call.ts';
import { numberText } from '../../../engine/exact-json.ts';
import { isObject } from '../../../engine/json.ts';
import { plural, visible, visibleJson } from '../../protocol/text.ts';
import type { ToolAccess } from '../../../engine/tools/access.ts';
import { COVERAGE_WORDS } from '../../protocol/wording/claude-coverage.ts';
import { describeUsers } from '../../protocol/wording/tool-users.ts';
import { columns, show, type AddCommands, type Shell } from './shell.ts';
import { readTextFile } from '../../system/files.ts';
import { bundledPath } from '../../system/paths.ts';
import type { CommandOutput } from '../../gate/service.ts';
import type { AgentOptions } from '../agents/agent.ts';
import type { HookOptions } from '../agents/claude-hook.ts';

type Format = { json?: boolean };

const JSON_OPTION = ['--json', 'print JSON'] as const;
/** Short of the 600 s after which Claude Code stops waiting. */
const HOOK_WAIT_SECONDS = 570;

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

function withAgentOptions(command: Command): Command {
  return command
    .option('--badge-file <file>', 'read the badge from a file, not from COUNTERSIGN_BADGE')
    .option('--data-folder <folder>', "Countersign's data folder, in place of COUNTERSIGN_HOME")
    .option('--job <name>', 'treat each session as an unattended run of this job (or set COUNTERSIGN_JOB)');
}

function usersLine({ users }: ToolAccess): string {
  return (
    visible(
      describeUsers(users)
        .map(({ who, terms }) => `${who} ${terms}`)
        .join('; '),
    ) || 'no role may use it'
  );
}

const isScalar = (value: Json): boolean =>
  typeof value !== 'object' || value === null || numberText(value) !== undefined;

function outline(value: Json): string[] {
  if (isScalar(value)) return [numberText(value) ?? visible(String(value))];
  const members = Object.entries(value as object).flatMap(([key, member]) => {
    const lines = outline(member);
    const label = isObject(value) ? `${visible(key)}:` : '-';
    const isPlain = isScalar(member) || lines[0] === 'none' || label === '-';
    return isPlain ? [`${label} ${lines[0]}`, ...indented(lines.slice(1))] : [label, ...indented(lines)];
  });
  return members.length > 0 ? members : ['none'];
}

const addJw3Status: AddCommands = (parent, shell) => {
  parent
    .command('jw3-status')
    .description('show JW3 positions and risk')
    .option(...JSON_OPTION)
    .action(async (format: Format) => {
      const status = await shell.invoke('jw3.status', {});
      const parts = Object.entries({ Positions: status.positions, Risk: status.risk });
      show(shell, format, status, () =>
        parts.flatMap(([title, { result, error }]) => [title, ...indented(outline(error ?? result ?? null))]),
      );
      if (parts.some(([, { error }]) => error)) shell.exitCode = 1;
    });
};

/** A file, or else a definition that ships with the app. */
function definitionText(shell: Shell, name: string): string {
  const [own, bundled] = [resolve(shell.cwd, name), bundledPath('policies/tools', `${name}.yaml`)];
  return readTextFile(/^\w+$/.test(name) && existsSync(bundled) ? bundled : own);
}

const addDefinitionCommands: AddCommands = (parent, shell) => {
  const tools = parent.command('tools').description('local programs as typed tools');
  tools
    .command('list')
    .description('show accepted definitions, and files that wait for you')
    .option(...JSON_OPTION)
    .action(async (format: Format) => {
      const listing = await shell.invoke('tools.list', {});
      const lines = [
        ...listing.toolkits.flatMap(({ toolkit, program, installed, tools: members }) => [
          `${toolkit}: ${program}${installed ? '' : ' (not found)'}`,
          ...indented(
            columns(members.map((tool) => [tool.name, tool.verb, tool.exit ? 'exit' : '', usersLine(tool)])),
          ),
        ]),
        ...listing.offers.flatMap(({ path, problems }) => [`Not accepted: ${path}`, ...indented(problems)]),
      ];
      show(shell, format, listing, () => (lines.length > 0 ? lines : ['There are no command tools.']));
    });
  tools
    .command('check <file>')
    .description('report each mistake in a definition with its line')
    .option(...JSON_OPTION)
    .action(async (file: string, format: Format) => {
      const [{ readDefinition }, { formatProblem }] = await Promise.all([
        import('../../../engine/tools/definition.ts'),
        import('../../../engine/document.ts'),
      ]);
      const reading = readDefinition(definitionText(shell, file));
      const [problems, names] = reading.ok
        ? [[], reading.definition.tools.map(({ name }) => name)]
        : [reading.problems, []];
      show(shell, format, { ok: reading.ok, problems, tools: names }, () =>
        reading.ok
          ? [`The definition is sound: ${plural(names.length, 'tool')}.`]
          : problems.map((problem) => formatProblem(file, problem)),
      );
      if (!reading.ok) shell.exitCode = 1;
    });
  tools
    .command('add <file>')
    .description('ask the founder to accept a definition; jw3 names the bundled one')
    .action(async (file: string) => {
      const added = await shell.invoke('tools.accept', { text: definitionText(shell, file) });
      shell.print(visible(`Accepted ${plural(added.tools.length, 'tool')}, run by ${added.program}.`));
    });
  tools
    .command('remove <toolkit>')
    .description('ask the founder to remove a definition')
    .action(async (toolkit: string) => {
      await shell.invoke('tools.remove', { toolkit });
      shell.print('Removed.');
    });
};

function serverLines({ name, target, problem, tools }: CommandOutput<'mcp.refresh'>): string[] {
  const rows = tools.map((tool) => [tool.name, tool.verb, tool.held ? 'held' : usersLine(tool)]);
  return [
    `${name}: ${visible(target)}`,
    ...indented([...(problem ? [visible(problem)] : []), ...columns(rows)]),
  ];
}

const addMcpCommands: AddCommands = (parent, shell) => {
  const mcp = withAgentOptions(parent.command('mcp'))
    .description("serve the role's tools to an MCP client, or manage your MCP servers")
    .action(async (options: AgentOptions) => {
      const [{ serveMcp }, { Agent }] = await Promise.all([
        import('../agents/mcp-stdio.ts'),
        import('../agents/agent.ts'),
      ]);
      await serveMcp(new Agent(shell.env, options), shell.cwd);
    });
  mcp
    .command('list')
    .description('show each server, its tools and their verbs')
    .option(...JSON_OPTION)
    .action(async (format: Format) => {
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
    .option(...JSON_OPTION)
    .action(async (name: string, format: Format) => {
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

function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 86_400) return value;
  throw new InvalidArgumentError('Give a number of seconds, up to 86400.');
}

const addClaudeCodeCommands: AddCommands = (parent, shell) => {
  withAgentOptions(parent.command('hook').description("answer an agent's hook").command('claude-code'))
    .description('answer the Claude Code hook whose payload is on standard input')
    .option('--wait <seconds>', 'deny a call that still waits after this long', seconds, HOOK_WAIT_SECONDS)
    .action(async (options: HookOptions) => {
      // If even loading fails, the status must be the one that blocks.
      const { answerHook } = await import('../agents/claude-hook.ts').catch(() => process.exit(2));
      shell.print(visibleJson(await answerHook(shell.env, options)));
    });

  const claude = parent.command('claude-code').description("install or remove Claude Code's hook");
  const report = (done: string, { backup }: { backup?: string }): void =>
    shell.print(visible(backup ? `${done} The earlier settings are in ${backup}.` : done));
  claude
    .command('install')
    .description('ask the founder to issue a badge and add the hook')
    .option('--profile <name>', 'the profile that Claude Code acts as (default: claude-code)')
    .action(async ({ profile }: { profile?: string }) =>
      report(
        'Installed. It is confirmed once Claude Code starts a session or uses a tool.',
        await shell.invoke('claudeCode.install', { profile }),
      ),
    );
  claude
    .command('uninstall')
    .description('ask the founder to remove the hook and revoke its badge')
    .action(async () => report('Removed.', await shell.invoke('claudeCode.uninstall', {})));
  claude
    .command('status')
    .description('say whether Claude Code is governed')
    .option(...JSON_OPTION)
    .action(async (format: Format) => {
      const status = await shell.invoke('claudeCode.status', {});
      const { coverage, governed, profile, remedy, warnings } = status;
      show(shell, format, status, () => [
        `Claude Code is ${COVERAGE_WORDS[coverage]}${governed ? `, as the profile ${profile}` : ''}.`,
        ...warnings.map(visible),
        ...(remedy ? [`To ${remedy} the hook, run: countersign claude-code install`] : []),
      ]);
      if (!status.governed) shell.exitCode = 1;
    });
};

export const addToolsCommands: AddCommands = (parent, shell) => {
  addJw3Status(parent, shell);
  if (!shell.local) return;
  for (const add of [addDefinitionCommands, addMcpCommands, addClaudeCodeCommands]) add(parent, shell);
};
