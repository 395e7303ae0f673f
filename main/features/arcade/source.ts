// Finds the Arcade tool inside each of the ways that an agent can ask for one.
import { z } from 'zod';
import type { Denial } from '../../../engine/call.ts';
import { sha256 } from '../../../engine/hashes.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { clip } from '../../../engine/text/visible.ts';
import { isArcadeName } from '../../../engine/tool-name.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { ResolvedTool, ToolSource } from '../../gate/ports.ts';
import type { ArcadeAccess } from './access.ts';
import { ANSWERED_TOOLS, EXECUTE, toolInput, type AgentTool } from './agent-tools.ts';
import { namedTools } from './reach.ts';

const GATEWAY_WRAPPER = /(^|[_.])arcade[_.]UseTool(WithUI)?$/i;
/** How Hermes names a gateway's own listing of a tool: `mcp__arcade__Gmail_SendEmail`. */
const GATEWAY_TOOL = /^mcp__(.+)__([A-Z][A-Za-z\d]*)_([A-Z]\w*)$/;
/** Newer Hermes cuts such a name to 64 characters, and ends it with a hash of the whole name. */
const CUT_NAME = /^(?=.{55}_.{8}$)(?<start>mcp__(?<server>.+)__\w*)_(?<hash>[0-9a-f]{8})$/;
const DOTTED_NAME = /^[\w-]+\.[\w.-]+$/;
const REMOTE = { kind: 'remote' } as const;

// No other member may hold an object, or it would reach the gateway without having been decided on.
const gatewayInput = z
  .object({ tool_name: z.string().max(256), inputs: toolInput.optional() })
  .catchall(z.union([z.string().regex(/^[^{]*$/), z.number(), z.boolean(), z.null()]));

function invalid(tool: string, { issues: [issue] }: z.ZodError): Denial {
  const hint =
    issue?.code === 'unrecognized_keys' ? ' The parameters of the tool itself go inside "input".' : '';
  const place = issue?.path.length ? `${issue.path.join('.')}: ` : '';
  return {
    code: 'invalid_input',
    reason: `${tool} was called wrongly. ${clip(`${place}${issue?.message}`, 300)}.${hint}`,
  };
}

/** Models write null for what they leave out. */
function withoutNulls(input: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}

/** Gives only a dotted name, because the policy would take any other for a host's tool, which needs no permission. */
function innerTool(policy: Policy, spelling: string): string | Denial {
  const canonical = policy.canonicalTool(spelling);
  const name = isArcadeName(canonical)
    ? canonical
    : policy.canonicalTool(canonical.replace(/^([A-Z][^_]*)_/, '$1.'));
  if (GATEWAY_WRAPPER.test(name))
    return { code: 'invalid_input', reason: 'Name the tool itself, not a wrapper.' };
  if (DOTTED_NAME.test(name)) return name;
  return {
    code: 'no_rule',
    reason: `"${spelling}" is not an Arcade tool. Their names look like Gmail.ListEmails.`,
  };
}

/** The gateway's full name for a tool that the policy knows, or else `name` as it is. */
function uncutName(policy: Policy, name: string): string {
  const { start, server, hash } = CUT_NAME.exec(name)?.groups ?? {};
  if (!start || !hash) return name;
  const whole = namedTools(policy)
    .map((tool) => `mcp__${server}__${tool.replace(/\W/g, '_')}`)
    .find((candidate) => candidate.startsWith(start) && sha256(candidate).startsWith(hash));
  return whole ?? name;
}

function listing(name: string, { description, input }: Omit<AgentTool, 'answer'>): ToolListing {
  const { type, properties, required = [] } = z.toJSONSchema(input);
  return { name, description, parameters: { type, properties, required } as JsonObject };
}

/** The tool inside the wrapper of Arcade's MCP gateway. The host makes that call itself. */
function fromGateway(policy: Policy, tool: string, input: JsonObject): ResolvedTool | Denial {
  const parsed = gatewayInput.safeParse(input);
  if (!parsed.success) return invalid(tool, parsed.error);
  const name = innerTool(policy, parsed.data.tool_name);
  if (typeof name !== 'string') return name;
  return { tool: name, input: (parsed.data.inputs ?? {}) as JsonObject, action: REMOTE };
}

function runInApp(access: ArcadeAccess, tool: string, input: JsonObject): ResolvedTool {
  const run: ResolvedTool['run'] = async ({ role, principal, verb, receiptId }) =>
    principal === undefined
      ? { outcome: 'not_run', error: 'The policy gives this agent no role.', refused: true }
      : access.run({ tool, input, role, principal, verb, idempotencyKey: `countersign-${receiptId}` });
  return { tool, input, action: REMOTE, run };
}

function fromExecute(access: ArcadeAccess, input: JsonObject): ResolvedTool | Denial {
  const parsed = EXECUTE.input.safeParse(withoutNulls(input));
  if (!parsed.success) return invalid('arcade_execute', parsed.error);
  const { tool, work_order, on_behalf_of } = parsed.data;
  const name = innerTool(access.currentPolicy(), tool);
  if (typeof name !== 'string') return name;
  const inner = runInApp(access, name, (parsed.data.input ?? {}) as JsonObject);
  return { ...inner, workOrder: work_order || undefined, onBehalfOf: on_behalf_of || undefined };
}

function resolve(access: ArcadeAccess, tool: string, input: JsonObject): ResolvedTool | Denial | undefined {
  if (tool === 'arcade_execute') return fromExecute(access, input);
  const answered = ANSWERED_TOOLS.get(tool);
  if (answered) {
    const parsed = answered.input.safeParse(withoutNulls(input));
    if (!parsed.success) return invalid(tool, parsed.error);
    const run: ResolvedTool['run'] = async (context) => ({
      outcome: 'ok',
      result: await answered.answer(access, parsed.data, context),
    });
    return { tool, input, harmless: true, run };
  }
  // A quick way out for the hosts' own tools, which are most calls. None has a dot or a capital.
  if (!/[.A-Z]|usetool/.test(tool)) return undefined;

  const policy = access.currentPolicy();
  if (GATEWAY_WRAPPER.test(tool)) return fromGateway(policy, tool, input);
  const [, server, toolkit, name] = GATEWAY_TOOL.exec(uncutName(policy, tool)) ?? [];
  if (server && toolkit) {
    // The gateway's own `Arcade_ListApps` and `Arcade_SelectTools` run nothing, and stay host tools.
    const isArcadeTool = toolkit !== 'Arcade' && (policy.toolkitOf(toolkit) || /arcade/i.test(server));
    const hasOwnRule = policy.ruledToolkit(tool) !== undefined;
    return isArcadeTool && !hasOwnRule ? { tool: `${toolkit}.${name}`, input, action: REMOTE } : undefined;
  }
  if (!DOTTED_NAME.test(tool)) return undefined;
  return { ...runInApp(access, tool, input), action: { ...REMOTE, hostMayRun: true } };
}

export const arcadeSource = (access: ArcadeAccess): ToolSource => ({
  list: () => [
    listing('arcade_execute', EXECUTE),
    ...[...ANSWERED_TOOLS].map(([name, tool]) => listing(name, tool)),
  ],
  resolve: (tool, input) => resolve(access, tool, input),
});
