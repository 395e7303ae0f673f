// What the gate asks of the rest of the app. Each is called on the decision path unless it returns a promise.
import type { Call, Denial, Objection, Verb } from '../../engine/call.ts';
import type { Action } from '../../engine/effects/action.ts';
import type { Json, JsonObject } from '../../engine/json.ts';
import type { ToolDefaults, ToolListing } from '../../engine/tools/tool.ts';

export interface RunContext {
  call: Call;
  /** Absent when no policy gives the profile a role. */
  role?: string;
  principal?: string;
  verb: Verb | null;
  receiptId: string;
}

export interface RunResult {
  /** `may_have_run`: the call left and no clear answer came back. */
  outcome: 'ok' | 'error' | 'authorization_required' | 'may_have_run' | 'not_run';
  result?: Json;
  error?: string;
  /** What the call made or changed. */
  url?: string;
  artifactId?: string;
  /** The other side plainly did nothing, so reserved money is released. */
  refused?: boolean;
}

export interface ResolvedTool {
  /** The tool and input that are decided on, and run. */
  tool: string;
  input: JsonObject;
  /** Absent when nothing is known of what the tool does. */
  action?: Action;
  workOrder?: string;
  onBehalfOf?: string;
  defaults?: ToolDefaults;
  /** Countersign's own tools that change nothing, such as `arcade_whoami`: a look for every badge. */
  harmless?: boolean;
  /** Shown on the card above the input. */
  preview?: { action: string; argv?: string[] };
  /** Set for a dotted name, which the host may run instead of the app. */
  hostMayRun?: boolean;
  /** Absent when the agent's host runs the tool. Called at most once. */
  run?: (context: RunContext) => Promise<RunResult>;
}

/** A family of tools that the app runs or unwraps. */
export interface ToolSource {
  /** Undefined when the tool is not this source's. */
  resolve(tool: string, input: JsonObject): ResolvedTool | Denial | undefined;
  /** The tools that Hermes should register. */
  list(): ToolListing[];
}

export type Protection = (call: Call) => Objection | undefined;

/** What a job's mandate does as one of its calls goes on. Identical retries that share a card share this too. */
export interface MandateCharge {
  /** In the tick of the decision, if the call is allowed or gets a card: the place to reserve from a budget. */
  onPermitted?: () => void;
  /** When the call is claimed, or at once if it needs no claim: the place to learn from it. It must not throw. */
  onRun?: () => void;
  /** In place of `onRun`, when the call is denied after all: the place to give back what it reserved. It must not throw. */
  onDropped?: () => void;
}

export interface MandateKeeper {
  /** Sees every call that passed self-protection and halt, except a retry of one that still waits. */
  judge(call: Call): { objection?: Objection } & MandateCharge;
  /** The charge of a call that was queued before a restart. Only its `onRun` and `onDropped` are called. */
  resume?(call: Call): MandateCharge;
}
