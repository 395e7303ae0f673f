import type { Denial } from '../../engine/call.ts';
import type { Action } from '../../engine/effects/action.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { Policy } from '../../engine/policy/policy.ts';
import type { HostGuard } from '../../engine/protection/host-guard.ts';
import type { ToolDefaults } from '../../engine/tools/tool.ts';

export interface Translation {
  /** The tool and input as policies, mandates and receipts spell them. */
  tool: string;
  input: JsonObject;
  action: Action;
  /** It only announces a call that will reach the gate by another way, so it is a look for every badge. */
  harmless?: boolean;
}

/** All that the gate knows about one host. An adapter translates and describes, and never decides. */
export interface HostAdapter {
  /** Stored in the badges that the host's installer issues. */
  name: string;
  /** As people write it. */
  title: string;
  /** Undefined for a tool that is not the host's own. A denial says only that the input cannot be read. */
  translate(tool: string, input: JsonObject): Translation | Denial | undefined;
  /** How to class a translated call that acts for the founder, where no rule names its tool. */
  defaultsOf(tool: string, input: JsonObject, policy: Policy): ToolDefaults | undefined;
  /** The toolkit that the host brings for such calls, which a policy may grant without declaring it. */
  toolkit?: string;
  /** Its names that `translate` replaces, each with the policy's name, so that a rule which uses one is pointed out. */
  renamedTools?: ReadonlyMap<string, string>;
  /** Its tools that change nothing that others see, as policies spell them. */
  harmlessTools: ReadonlySet<string>;
  /** The tool under whose name it passes on its own approval prompts. */
  promptTool?: string;
  /** Its files and programs, which self-protection guards against the agents of every host. */
  guard: HostGuard;
}
