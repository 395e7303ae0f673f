import type { Denial } from '../../engine/call.ts';
import type { Action } from '../../engine/effects/action.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { HostGuard } from '../../engine/protection/host-guard.ts';
import type { ToolDefaults } from '../../engine/tools/tool.ts';

export interface Translation {
  /** The tool and input as policies, mandates and receipts spell them. */
  tool: string;
  input: JsonObject;
  action: Action;
  /** Set for a tool of the host's that publishes or spends. */
  defaults?: ToolDefaults;
  /** It only announces a call that will reach the gate by another way, so it is a look for every badge. */
  harmless?: boolean;
}

/** All that the gate knows about one host. An adapter translates and describes, and never decides. */
export interface HostAdapter {
  /** Stored in the badges that the host's installer issues. */
  name: string;
  /** As people write it. */
  title: string;
  /** Undefined for a tool that the adapter does not know. A denial says only that the input cannot be read. */
  translate(tool: string, input: JsonObject): Translation | Denial | undefined;
  /** Each name that `translate` replaces, with the policy's name, so that a rule which uses one is pointed out. */
  toolNames: ReadonlyMap<string, string>;
  /** The toolkit that `translate` gives in `defaults`. A policy may grant it without declaring it. */
  toolkit?: string;
  /** The host's files and programs, which self-protection guards against the agents of every host. */
  guard: HostGuard;
}
