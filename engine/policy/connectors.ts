// Hermes's hosted connectors: tools named `connectors__APP__TOOL`, which act in the founder's own accounts.
import { classify } from '../catalog/classify.ts';
import { isObject, type JsonObject } from '../json.ts';
import type { ToolDefaults } from '../tools/tool.ts';
import type { Policy } from './policy.ts';

const CONNECTOR_PREFIX = /^connectors__/i;
const CONNECTOR_NAME = /^connectors__(.+?)__(.+)$/is;
/** For what belongs to no one app. */
const GENERAL_TOOLKIT = 'connectors';

/** Hermes takes a missing action for `status`. Every other action signs in to an app or adds a server. */
function onlyAsksStatus({ action }: JsonObject): boolean {
  return !action || (typeof action === 'string' && action.trim().toLowerCase() === 'status');
}

/** The toolkit and verb of a connector's tool, or of a call that connects one. Undefined for any other call. */
export function connectorDefaults(policy: Policy, tool: string, input: JsonObject): ToolDefaults | undefined {
  if (tool === 'manage_connections')
    return onlyAsksStatus(input) ? undefined : { toolkit: GENERAL_TOOLKIT, verb: 'ship' };
  if (!CONNECTOR_PREFIX.test(tool)) return undefined;
  const [, app, action] = CONNECTOR_NAME.exec(tool) ?? [];
  if (!app) return { toolkit: GENERAL_TOOLKIT, verb: 'ship' };
  return { toolkit: policy.toolkitOf(app) ?? app, verb: classify(`${app}.${action}`).verb };
}

/** A batch of connector calls. It does nothing itself: Hermes then asks about each entry under its own name. */
export function isConnectorBatch(tool: string, input: JsonObject): boolean {
  if (tool !== 'tool_call') return false;
  const entries = [input.calls ?? [], 'name' in input ? [input] : []].flat();
  return (
    entries.length > 0 &&
    entries.every(
      (entry) => isObject(entry) && typeof entry.name === 'string' && CONNECTOR_PREFIX.test(entry.name),
    )
  );
}
