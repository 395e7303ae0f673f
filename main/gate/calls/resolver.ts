// The first step of a call: turning a request into the call that it means. Nothing is stored.
import type { Call, CallRequest, Denial } from '../../../engine/call.ts';
import type { Action } from '../../../engine/effects/action.ts';
import { childOf, tidy } from '../../../engine/effects/paths.ts';
import { hashInput } from '../../../engine/hashes.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { Policy, Role } from '../../../engine/policy/policy.ts';
import type { Badge, GateExtensions, ResolvedTool } from '../ports.ts';
import type { Lineage } from './lineage.ts';

export interface ResolvedCall {
  badge: Badge;
  request: CallRequest;
  call: Call;
  tool: ResolvedTool;
  /** The role that the call acts as. */
  role?: Role;
  /** The name of the role that asks, where the call is on behalf of another. */
  via?: string;
  /** Why the request cannot be read. `call` is then the request as it was spelt. */
  denial?: Denial;
}

const ROOTED = /^(?:[/\\~]|[a-z]:)/i;

/** The folder that a host's tool runs in, as the host spells it: `cwd`, or where a shell's `workdir` leads from there. */
function folderOf(action: Action, cwd: string | undefined): string | undefined {
  let folder = cwd;
  if (action.kind === 'shell' && action.workdir)
    folder = cwd === undefined || ROOTED.test(action.workdir) ? action.workdir : childOf(cwd, action.workdir);
  return folder?.startsWith('/') ? tidy(folder) : folder;
}

export type CallResolver = ReturnType<typeof createCallResolver>;

/** Finds the tool inside a wrapper or behind a host's own name, the job behind a subagent, and the role. */
export function createCallResolver(
  currentPolicy: () => Policy,
  extensions: () => GateExtensions,
  lineage: Lineage,
) {
  function resolve(badge: Badge, request: CallRequest): ResolvedCall {
    const policy = currentPolicy();
    const { tools, hosts } = extensions();
    const name = policy.canonicalTool(request.tool);
    const tool = tools.resolve(name, request.input) ?? hosts.adapt(badge.host, name, request.input);
    if ('code' in tool) return unreadable(badge, request, tool);
    // A tool that brings its own toolkit and verb has one spelling already.
    const isSpelt = tool.defaults !== undefined || tool.tool === name;
    return callOf(badge, request, isSpelt ? tool : { ...tool, tool: policy.canonicalTool(tool.tool) });
  }

  /** The action of a call that is known only by its name and input, as a receipt's is. */
  const actionOf = ({ tool, input = {} }: { tool: string; input?: JsonObject }): Action =>
    extensions().hosts.actionOf(tool, input);

  function unreadable(badge: Badge, request: CallRequest, denial: Denial): ResolvedCall {
    const { tool, input } = request;
    return { ...callOf(badge, request, { tool, input, action: actionOf(request) }), denial };
  }

  function callOf(badge: Badge, request: CallRequest, tool: ResolvedTool): ResolvedCall {
    const policy = currentPolicy();
    const { action = { kind: 'unknown' } } = tool;
    const place = lineage.place(badge.profile, request);
    const onBehalfOf = tool.onBehalfOf ?? request.on_behalf_of;
    const ownRole = policy.roleOf(badge.profile);
    return {
      badge,
      request,
      tool,
      role: onBehalfOf === undefined ? ownRole : policy.roles.get(onBehalfOf),
      via: onBehalfOf === undefined ? undefined : ownRole?.name,
      call: {
        id: request.call_id,
        hostCallId: request.host_call_id,
        profile: badge.profile,
        isOnOtherMachine: badge.remote,
        tool: tool.tool,
        input: tool.input,
        inputHash: hashInput(tool.tool, tool.input),
        action,
        defaults: tool.defaults,
        isOpenToAll: tool.harmless,
        runsInApp: tool.run !== undefined,
        wrapper: tool.tool === request.tool ? undefined : request.tool,
        cwd: request.cwd,
        // What the app or a server runs does the same wherever the agent is.
        folder: tool.run || action.kind === 'remote' ? undefined : folderOf(action, request.cwd),
        ...place,
        workOrder: tool.workOrder ?? place.workOrder,
        sessionId: request.session_id,
        onBehalfOf,
        nested: request.nested,
        canConfine: request.can_confine,
      },
    };
  }

  return { resolve, unreadable, actionOf };
}
