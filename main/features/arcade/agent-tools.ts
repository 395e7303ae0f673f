// The tools that agents are offered. Those that run nothing are answered here.
import { z } from 'zod';
import { searchTools } from '../../../engine/catalog/search.ts';
import { Refusal } from '../../../engine/errors.ts';
import { parseObject, type Json, type JsonObject } from '../../../engine/json.ts';
import type { Role } from '../../../engine/policy/policy.ts';
import { applyPolicy, usableVerbs } from '../../../engine/policy/ruling.ts';
import { isSafeguarded, settingsOf } from '../../../engine/policy/safeguard-settings.ts';
import { clip } from '../../../engine/text/visible.ts';
import type { RunContext } from '../../gate/ports.ts';
import type { ArcadeAccess } from './access.ts';
import { connectAgent } from './connect.ts';
import { allApps, findApp, mayUseApp, mayUse } from './reach.ts';

const TOOLS_LISTED = 50;
const SCHEMAS_LISTED = 8;

/** Models often send an object as JSON text, and null or nothing for an empty one. */
export const toolInput = z.preprocess(
  (value) => (typeof value === 'string' && value !== '' ? (parseObject(value) ?? value) : value || {}),
  z.record(z.string(), z.unknown()),
);

const text = (description: string): z.ZodString => z.string().max(256).describe(description);

export const EXECUTE = {
  description:
    "Run one Arcade tool as your role. Find its exact name and parameters with arcade_search_tools first. Looks and drafts run at once; a ship waits for the founder's answer. Never repeat a call whose outcome is may_have_run.",
  input: z.strictObject({
    tool: text('The dotted name, such as Gmail.ListEmails.'),
    input: toolInput.optional().describe("The tool's own parameters."),
    work_order: text('The task that this call belongs to, for the receipts.').optional(),
    on_behalf_of: text('Main session only: the role whose ship this is. Always asks the founder.').optional(),
  }),
};

export interface AgentTool<Input extends z.ZodType = z.ZodType> {
  description: string;
  input: Input;
  answer(access: ArcadeAccess, input: z.output<Input>, context: RunContext): Promise<Json>;
}

const agentTool = <Input extends z.ZodType>(tool: AgentTool<Input>): AgentTool => tool;

function roleIn(access: ArcadeAccess, context: RunContext): Role {
  const role = context.role === undefined ? undefined : access.currentPolicy().roles.get(context.role);
  if (!role) throw new Refusal('unknown_role', 'The policy gives this agent no role.');
  return role;
}

const searchTool = agentTool({
  description:
    'List Arcade tools with their parameters, their verb (look, draft or ship) and whether your role may use them. Runs nothing.',
  input: z.object({
    query: text('Words for what you want to do, such as "send email".').optional(),
    toolkit: text('An app, such as Gmail. Without it, the apps that your role is granted.').optional(),
  }),
  async answer(access, { query = '', toolkit }, context) {
    const policy = access.currentPolicy();
    const role = roleIn(access, context);
    if (policy.lacksCatalog && policy.declaredToolkits.size === 0)
      throw new Refusal('no_catalog', 'No Arcade catalog has been synced or imported.');
    const apps = toolkit ? [findApp(policy, toolkit)] : allApps(policy).filter((app) => mayUseApp(role, app));
    const found = searchTools(await access.toolsOf(apps), query, 'any');
    const tools = found.slice(0, TOOLS_LISTED).map(({ name, description, parameters }, index): JsonObject => {
      const { verb, reason } = applyPolicy(policy, { role, tool: name, input: {} });
      const isDetailed = index < SCHEMAS_LISTED;
      const allowed = mayUse(policy, role, name);
      return {
        tool: name,
        verb: verb ?? usableVerbs(policy, role, name)[0] ?? null,
        allowed,
        ...(!allowed && { reason }),
        ...(description && { description: clip(description, isDetailed ? 1000 : 120) }),
        ...(parameters && isDetailed && allowed && { parameters }),
      };
    });
    const note = `Parameters are shown for the first ${SCHEMAS_LISTED}. Search for a tool's name to see its own.`;
    return { total: found.length, tools, ...(found.length > SCHEMAS_LISTED && { note }) };
  },
});

const authorizeTool = agentTool({
  description: "Get your role's sign-in link for an app, to pass on to the founder. Never open it yourself.",
  input: z.object({ toolkit: text('An app that your role is granted, such as Gmail.') }),
  async answer(access, { toolkit }, context) {
    const role = roleIn(access, context);
    const signIns = await connectAgent(access, context.call.profile, { toolkit });
    const url = signIns.find(({ link }) => link)?.link;
    const who = { role: role.name, principal: role.principal, toolkit };
    if (url) return { ...who, status: 'pending', url, note: 'Only the founder opens this link.' };
    return { ...who, status: signIns.length > 0 ? 'completed' : 'no_sign_in_needed' };
  },
});

const whoAmITool = agentTool({
  description: 'Show your role, its Arcade principal, its grants and its limits.',
  input: z.object({
    check_connections: z
      .preprocess((value) => (value === 'true' || value === 'false' ? value === 'true' : value), z.boolean())
      .optional()
      .describe('Also ask Arcade which apps your role is signed in to.'),
  }),
  async answer(access, { check_connections }, context) {
    const { profile } = context.call;
    if (context.role === undefined) return { profile, role: null, principal: null, grants: [] };
    const role = roleIn(access, context);
    const policy = access.currentPolicy();
    const connections = access.connections();
    const apps = check_connections ? connections.appsInUse().filter((app) => mayUseApp(role, app)) : [];
    const states = await Promise.all(
      apps.map(async (app) => [app.title, (await connections.statusOf(role, app)).state]),
    );
    return {
      profile,
      role: role.name,
      principal: role.principal,
      grants: role.permissions.map(({ toolkit, verbs, owns }) => ({
        toolkit,
        verbs,
        ...(owns && { owns: true }),
      })),
      approval: role.approval,
      ...(isSafeguarded(policy, role) && { safeguards: settingsOf(policy, role) }),
      limits: { per_call: role.perCall?.toFixed() ?? null, per_day: role.perDay?.toFixed() ?? null },
      halted: Boolean(access.halt.current),
      ...(check_connections && { connections: Object.fromEntries(states) }),
    };
  },
});

export const ANSWERED_TOOLS = new Map([
  ['arcade_search_tools', searchTool],
  ['arcade_authorize', authorizeTool],
  ['arcade_whoami', whoAmITool],
]);
