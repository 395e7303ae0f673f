// Adding, reviewing and removing the founder's MCP servers.
import { z } from 'zod';
import { VERBS, type Verb } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import { canonicalJson, sha256 } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { accessTo, verbInForce, type ToolAccess } from '../../../engine/tools/access.ts';
import { commandLine } from '../../../engine/tools/command-line.ts';
import { command } from '../../gate/command.ts';
import { parseInput } from '../../protocol/input.ts';
import type { Core } from '../../gate/core.ts';
import { textDiff } from '../../system/text-diff.ts';
import { launchOf } from '../../system/launch.ts';
import { serverSpec, withoutCredentials, type ServerSpec } from './server-spec.ts';
import { isHeld, verbOf, type McpServers, type Server, type ServerTool } from './servers.ts';
import { findProgram } from '../../system/program.ts';

interface ToolView extends ToolAccess {
  name: string;
  description: string;
  /** Why it has its verb. */
  reason: string;
  /** The verbs that would be in force if the founder chose them. */
  choices: Verb[];
  /** `version` names the definition that `diff` leads to, so that accepting cannot take a later one. */
  held?: { isNew: boolean; diff: string; version: string };
}

interface ServerView extends ServerSpec {
  target: string;
  problem?: string;
  tools: ToolView[];
}

const secretValue = z.string().min(1, 'Give the secret a value');

const versionOf = (tool: ServerTool): string => sha256(canonicalJson(tool.latest));

function targetOf(spec: ServerSpec): string {
  const { url, command: words = [] } = withoutCredentials(spec);
  return url ?? commandLine(words);
}

function diffOf({ name, accepted, latest }: ServerTool): string {
  const show = (definition: unknown): string =>
    `${JSON.stringify(JSON.parse(canonicalJson(definition)), null, 2)}\n`;
  return textDiff(name, accepted ? show(accepted) : '', show(latest));
}

/** A held tool is shown as it would be once accepted. */
function viewOfTool(policy: Policy, toolkit: string, tool: ServerTool): ToolView {
  const { name, latest, accepted } = tool;
  const own = verbOf(toolkit, tool);
  const access = accessTo(policy, name, { toolkit, verb: own.verb });
  const choices = VERBS.filter((verb) => verbInForce(policy, name, { toolkit, verb }) === verb);
  const isOwnVerb = access.verb === own.verb && choices.length > 1;
  return {
    ...access,
    name,
    description: latest.description ?? '',
    reason: [isOwnVerb && own.reason, ...access.overrides].filter(Boolean).join(' '),
    choices,
    held: isHeld(tool) ? { isNew: !accepted, diff: diffOf(tool), version: versionOf(tool) } : undefined,
  };
}

export function mcpCommands(core: Core, servers: McpServers, isToolkit: (name: string) => boolean) {
  /** The servers that are being started for `mcp.add`, by the name that the window gave each attempt. */
  const attempts = new Map<string | undefined, AbortController>();
  const toolView = ({ server, tool }: { server: Server; tool: ServerTool }): ToolView =>
    viewOfTool(core.policy.current, server.spec.name, tool);

  function viewOf(server: Server): ServerView {
    const { spec, tools } = server;
    return {
      ...withoutCredentials(spec),
      target: targetOf(spec),
      problem: servers.problems.get(spec.name),
      tools: tools.filter(({ gone }) => !gone).map((tool) => toolView({ server, tool })),
    };
  }

  /** With the program's path pinned, as for a command tool. */
  function pinned(spec: ServerSpec): ServerSpec {
    if (isToolkit(spec.name)) throw new Refusal('taken', `Command tools are already named ${spec.name}.`);
    if (!spec.command) return spec;
    const [name = '', ...args] = spec.command;
    const program = findProgram(name, core.env, ['.exe', '.cmd']);
    if (!program)
      throw new Refusal('not_found', `The program "${name}" was not found. Give its absolute path.`);
    return { ...spec, command: [program, ...args] };
  }

  function toolNamed(name: string, version?: string): { server: Server; tool: ServerTool } {
    const found = servers.find(name);
    if (!found) throw new Refusal('not_found', `No MCP server has a tool named "${name}".`);
    if (version !== undefined && version !== versionOf(found.tool)) {
      throw new Refusal('changed', `${name} has changed again. Review it once more.`);
    }
    return found;
  }

  const byName = z.strictObject({ name: z.string() });

  return {
    'mcp.list': command({
      access: 'local',
      input: z.strictObject({}),
      run: () => ({ servers: servers.all().map(viewOf), launch: launchOf(core.home, 'mcp') }),
    }),
    'mcp.add': command({
      access: 'loosen',
      input: z.strictObject({
        server: serverSpec,
        values: z.record(z.string(), secretValue).default({}),
        attempt: z.string().optional(),
      }),
      describe({ server, values }) {
        // A request waits in the store, where no secret may go.
        if (Object.keys(values).length > 0) {
          throw new Refusal('refused', "A secret's value can only be entered in the app's window.");
        }
        const spec = pinned(server);
        const gets = spec.secrets.length > 0 ? [`It is given the secrets ${spec.secrets.join(', ')}.`] : [];
        const before = servers.has(spec.name)
          ? [`This replaces ${targetOf(servers.named(spec.name).spec)}.`]
          : [];
        return {
          title: `Add the MCP server ${spec.name}`,
          lines: [`${spec.url ? 'Connects to' : 'Runs'} ${targetOf(spec)}`, ...gets],
          warnings: spec.url ? before : ['The program runs as you, and can do whatever you can.', ...before],
        };
      },
      async run({ server, values, attempt }) {
        const secrets = [...new Set([...server.secrets, ...Object.keys(values)])];
        const spec = pinned(parseInput({ input: serverSpec }, { ...server, secrets }));
        const cancelling = new AbortController();
        attempts.set(attempt, cancelling);
        const added = await servers
          .add(spec, values, cancelling.signal)
          .finally(() => attempts.delete(attempt));
        core.receipts.record('add_server', { input: { name: spec.name, target: targetOf(spec) } });
        return viewOf(added);
      },
    }),
    'mcp.cancelAdd': command({
      access: 'founder',
      input: z.strictObject({ attempt: z.string() }),
      run({ attempt }) {
        attempts.get(attempt)?.abort();
        return null;
      },
    }),
    'mcp.remove': command({
      access: 'local',
      input: byName,
      async run({ name }) {
        await servers.remove(name);
        core.receipts.record('remove_server', { input: { name } });
        return null;
      },
    }),
    'mcp.refresh': command({
      access: 'local',
      input: byName,
      async run({ name }) {
        await servers.refresh(name);
        return viewOf(servers.named(name));
      },
    }),
    'mcp.accept': command({
      access: 'loosen',
      input: z.strictObject({ tool: z.string(), version: z.string().optional() }),
      describe({ tool: name, version }) {
        const { server, tool } = toolNamed(name, version);
        if (!isHeld(tool)) throw new Refusal('refused', `${name} is not held.`);
        const lines = [`It will be a ${toolView({ server, tool }).verb}.`];
        return { title: `Accept the definition of ${name}`, lines, diff: diffOf(tool) };
      },
      run({ tool: name, version }) {
        const { server, tool } = toolNamed(name, version);
        const { verb, isChosen } = verbOf(server.spec.name, tool);
        servers.change(server, { ...tool, accepted: tool.latest, verb: isChosen ? verb : undefined });
        core.receipts.record('accept_server_tool', { input: { tool: name } });
        return null;
      },
    }),
    'mcp.setVerb': command({
      access: 'loosen',
      input: z.strictObject({ tool: z.string(), verb: z.enum(VERBS) }),
      describe({ tool: name, verb }) {
        const { server, tool } = toolNamed(name);
        const after = toolView({ server, tool: { ...tool, verb } });
        // Even a stricter verb asks, since a role may be granted drafts in a toolkit and not looks.
        return {
          title: `Make ${name} a ${verb}`,
          lines: [`It is a ${toolView({ server, tool }).verb} now: ${after.description}`],
          warnings: after.verb === verb ? undefined : after.overrides,
        };
      },
      run({ tool: name, verb }) {
        const { server, tool } = toolNamed(name);
        if (isHeld(tool)) throw new Refusal('refused', `${name} is held. Accept its definition first.`);
        servers.change(server, { ...tool, verb });
        core.receipts.record('set_tool_verb', { input: { tool: name, verb } });
        return toolView(toolNamed(name));
      },
    }),
  };
}
