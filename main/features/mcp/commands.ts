// Adding, reviewing and removing the founder's MCP servers.
import { VERBS } from '../../../engine/call.ts';
import { Refusal } from '../../../engine/errors.ts';
import { sha256 } from '../../../engine/hashes.ts';
import { canonicalJson } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { redactArguments, redactText } from '../../../engine/text/redact.ts';
import { commandLine } from '../../../engine/text/words.ts';
import { accessTo, verbInForce } from '../../../engine/tools/access.ts';
import type { Handlers } from '../../gate/command.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { LocalToolkits } from '../../gate/tools/local-toolkits.ts';
import { parseInput } from '../../protocol/input.ts';
import { serverSpec, type ServerSpec, type ServerToolView, type ServerView } from '../../protocol/mcp.ts';
import { launchOf } from '../../system/launch.ts';
import type { Environment } from '../../system/paths.ts';
import { findProgram } from '../../system/program.ts';
import { textDiff } from '../../system/text-diff.ts';
import { isHeld, verbOf, type ServerTool } from './server-tools.ts';
import type { FoundTool, McpServer, McpServers } from './servers.ts';

export interface ServerCommandParts {
  home: string;
  env: Environment;
  policy: { readonly current: Policy };
  receipts: Receipts;
}

const versionOf = (tool: ServerTool): string => sha256(canonicalJson(tool.latest));

/** For showing. A server that was stored under an earlier version's checks may still hold a credential. */
function withoutCredentials({ url, command, ...spec }: ServerSpec): ServerSpec {
  return { ...spec, url: url && redactText(url), command: command && redactArguments(command) };
}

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
function toolView(policy: Policy, { server, tool }: FoundTool): ServerToolView {
  const toolkit = server.spec.name;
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

export function serverCommands(parts: ServerCommandParts, servers: McpServers, toolkits: LocalToolkits) {
  const { home, env, policy, receipts } = parts;
  /** The servers that are being started for `mcp.add`, by the name that the window gave each attempt. */
  const attempts = new Map<string | undefined, AbortController>();

  function viewOf(server: McpServer): ServerView {
    const { spec, tools } = server;
    return {
      ...withoutCredentials(spec),
      target: targetOf(spec),
      problem: servers.problems.get(spec.name),
      tools: tools.filter(({ gone }) => !gone).map((tool) => toolView(policy.current, { server, tool })),
    };
  }

  /** The spec with its program's absolute path, so that a later change to PATH cannot start another. */
  function pinned(spec: ServerSpec): ServerSpec {
    toolkits.refuseIfTaken(spec.name, servers);
    if (!spec.command) return spec;
    const [name = '', ...args] = spec.command;
    const program = findProgram(name, env, ['.exe', '.cmd']);
    if (!program)
      throw new Refusal('not_found', `The program "${name}" was not found. Give its absolute path.`);
    return { ...spec, command: [program, ...args] };
  }

  function toolNamed(name: string, version?: string): FoundTool {
    const found = servers.find(name);
    if (!found) throw new Refusal('not_found', `No MCP server has a tool named "${name}".`);
    if (version !== undefined && version !== versionOf(found.tool)) {
      throw new Refusal('changed', `${name} has changed again. Review it once more.`);
    }
    return found;
  }

  return {
    'mcp.list': () => ({ servers: servers.all().map(viewOf), launch: launchOf(home, 'mcp') }),
    'mcp.add': {
      describe({ server, values }) {
        // A request waits in the store, where no secret may go.
        if (Object.keys(values).length > 0)
          throw new Refusal('refused', "A secret's value can only be entered in the app's window.");
        const spec = pinned(server);
        const gets = spec.secrets.length > 0 ? [`It is given the secrets ${spec.secrets.join(', ')}.`] : [];
        const earlier = servers.all().find((other) => other.spec.name === spec.name);
        const replaces = earlier ? [`This replaces ${targetOf(earlier.spec)}.`] : [];
        const runsAsYou = spec.url ? [] : ['The program runs as you, and can do whatever you can.'];
        return {
          title: `Add the MCP server ${spec.name}`,
          lines: [`${spec.url ? 'Connects to' : 'Runs'} ${targetOf(spec)}`, ...gets],
          warnings: [...runsAsYou, ...replaces],
        };
      },
      async run({ server, values, attempt }) {
        const secrets = [...new Set([...server.secrets, ...Object.keys(values)])];
        const spec = pinned(parseInput(serverSpec, { ...server, secrets }));
        const cancel = new AbortController();
        attempts.set(attempt, cancel);
        const added = await servers.add(spec, values, cancel.signal).finally(() => attempts.delete(attempt));
        receipts.record('add_server', { input: { name: spec.name, target: targetOf(spec) } });
        return viewOf(added);
      },
    },
    'mcp.cancelAdd'({ attempt }) {
      attempts.get(attempt)?.abort();
      return null;
    },
    async 'mcp.remove'({ name }) {
      await servers.remove(name);
      receipts.record('remove_server', { input: { name } });
      return null;
    },
    async 'mcp.refresh'({ name }) {
      await servers.refresh(name);
      return viewOf(servers.named(name));
    },
    'mcp.accept': {
      describe({ tool: name, version }) {
        const found = toolNamed(name, version);
        if (!isHeld(found.tool)) throw new Refusal('refused', `${name} is not held.`);
        const lines = [`It will be a ${toolView(policy.current, found).verb}.`];
        return { title: `Accept the definition of ${name}`, lines, diff: diffOf(found.tool) };
      },
      run({ tool: name, version }) {
        const { server, tool } = toolNamed(name, version);
        const { verb, isChosen } = verbOf(server.spec.name, tool);
        servers.replaceTool(server, { ...tool, accepted: tool.latest, verb: isChosen ? verb : undefined });
        receipts.record('accept_server_tool', { input: { tool: name } });
        return null;
      },
    },
    'mcp.setVerb': {
      describe({ tool: name, verb }) {
        const { server, tool } = toolNamed(name);
        const after = toolView(policy.current, { server, tool: { ...tool, verb } });
        // Even a stricter verb asks, since a role may be permitted drafts in a toolkit and not looks.
        return {
          title: `Make ${name} a ${verb}`,
          lines: [`It is a ${toolView(policy.current, { server, tool }).verb} now: ${after.description}`],
          warnings: after.verb === verb ? undefined : after.overrides,
        };
      },
      run({ tool: name, verb }) {
        const { server, tool } = toolNamed(name);
        if (isHeld(tool)) throw new Refusal('refused', `${name} is held. Accept its definition first.`);
        servers.replaceTool(server, { ...tool, verb });
        receipts.record('set_tool_verb', { input: { tool: name, verb } });
        return toolView(policy.current, toolNamed(name));
      },
    },
  } satisfies Handlers;
}
