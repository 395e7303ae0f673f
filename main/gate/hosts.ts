import type { Denial } from '../../engine/call.ts';
import type { Action } from '../../engine/effects/action.ts';
import type { JsonObject } from '../../engine/json.ts';
import { isArcadeName } from '../../engine/tool-name.ts';
import type { HostAdapter, Translation } from './host-adapter.ts';

/** The host whose tool names and inputs are also those of policies, mandates and receipts. */
const POLICY_SPELLING = 'hermes';

/**
 * A badge that names no host was issued by hand or by version 0.1.0, and may be held by Claude Code, Hermes or a
 * script. Claude Code's tools share no name with Hermes's, and scripts use Hermes's, so the tool's name tells which
 * adapter it needs. Add no host here: its names could collide with theirs.
 */
const HOSTS_OF_AN_UNNAMED_BADGE = ['claude-code', POLICY_SPELLING];

/** Picks the adapter that reads a call. */
export class Hosts {
  readonly adapters: readonly HostAdapter[];

  constructor(adapters: readonly HostAdapter[]) {
    this.adapters = adapters;
  }

  /** Translates a call of a tool that the app does not run or unwrap. `host` is the one that the badge names. */
  adapt(host: string | undefined, tool: string, input: JsonObject): Translation | Denial {
    for (const wanted of host ? [host] : HOSTS_OF_AN_UNNAMED_BADGE) {
      const adapter = this.adapters.find(({ name }) => name === wanted);
      if (!adapter)
        return { code: 'gate_error', reason: `Countersign has no adapter for the host ${wanted}.` };
      const translation = adapter.translate(tool, input);
      if (translation) return translation;
    }
    return { tool, input, action: { kind: 'unknown' } };
  }

  /** The action of a call that is already in the policy's spelling, as in a receipt or a job's history. */
  readonly actionOf = (tool: string, input: JsonObject): Action => {
    if (isArcadeName(tool)) return { kind: 'remote' };
    const adapted = this.adapt(POLICY_SPELLING, tool, input);
    return 'action' in adapted ? adapted.action : { kind: 'unknown' };
  };
}
