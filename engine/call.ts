import type { Action } from './effects/action.ts';
import type { JsonObject } from './json.ts';

export const VERBS = ['look', 'draft', 'ship'] as const;
export type Verb = (typeof VERBS)[number];

export function stricterVerb(first: Verb, second: Verb): Verb {
  return VERBS.indexOf(first) >= VERBS.indexOf(second) ? first : second;
}

/** How to class a tool that no rule names. Only a rule with its exact name can loosen the verb, and with `alwaysCard` none can. */
export interface ToolDefaults {
  toolkit: string;
  verb: Verb;
  exit?: boolean;
  /** The input path that holds the amount. */
  amount?: string;
  /** A ship of this tool gets a card even from a role with `approval: mandate`, and no grant covers it. */
  alwaysCard?: boolean;
}

export const ORIGINS = ['chat', 'cron', 'kanban', 'subagent'] as const;
export type Origin = (typeof ORIGINS)[number];

export interface Job {
  id: string;
  name?: string;
  run?: string;
}

/** The body of `POST /v1/calls`. */
export interface CallRequest {
  call_id: string;
  host_call_id?: string;
  tool: string;
  input: JsonObject;
  work_order?: string;
  cwd?: string;
  session_id?: string;
  parent_session_id?: string;
  origin?: Origin;
  job?: Job;
  on_behalf_of?: string;
  /** Made by a script that cannot wait for a card. */
  nested?: boolean;
  /** The host will run the answer's `run_input`, if there is one, in place of `input`. */
  can_confine?: boolean;
}

/** The body of `POST /v1/calls/ID/claim`: the call as the host is about to run it. */
export type ClaimRequest = Pick<CallRequest, 'tool' | 'input' | 'cwd'>;

/** A request as it is decided: wrappers removed, and a subagent given its parent's job. */
export interface Call {
  id: string;
  /** The host's own id for the call, under which it may save a long output. */
  hostCallId?: string;
  profile: string;
  /** The profile runs on another machine, so this disk says nothing about its paths. */
  isOnOtherMachine: boolean;
  tool: string;
  input: JsonObject;
  action: Action;
  /** The name that the agent used, where that was a wrapper such as `arcade_execute`. */
  wrapper?: string;
  origin: Origin;
  /** A cron run, a kanban worker, or a subagent of either. */
  unattended: boolean;
  job?: Job;
  workOrder?: string;
  cwd?: string;
  sessionId?: string;
  /** The chat or run that this call descends from: `sessionId`, unless this is a subagent. */
  rootSessionId?: string;
  onBehalfOf?: string;
  /** Made by a script that cannot wait for a card. */
  nested?: boolean;
  /** Its host can run a shell command that the gate has wrapped. */
  canConfine?: boolean;
  /** The hash of tool and input. */
  inputHash: string;
  /** Where a host's tool would run, as its host spells it. */
  folder?: string;
  /** Countersign runs the tool, and not the agent's host. */
  runsInApp?: boolean;
  /** The toolkit and verb that a command tool or an MCP tool brings. */
  defaults?: ToolDefaults;
  /** One of Countersign's own tools that change nothing, such as `arcade_whoami`: a look for every badge. */
  isOpenToAll?: boolean;
}

export type DenialCode =
  | 'unknown_role'
  | 'no_rule'
  | 'no_grant'
  | 'not_owned'
  | 'halted'
  | 'paused'
  | 'unreadable_amount'
  | 'per_call'
  | 'per_day'
  | 'off_mandate'
  | 'protected'
  | 'safeguard'
  | 'cannot_confine'
  | 'invalid_input'
  | 'held'
  | 'refused'
  | 'expired'
  | 'needs_human'
  | 'withdrawn'
  | 'overflow'
  | 'restarted'
  | 'revoked'
  | 'duplicate'
  | 'policy_changed'
  | 'gate_error';

/** A reason goes to the agent, so it never says how to lift the denial. */
export interface Denial {
  code: DenialCode;
  reason: string;
}

/** What the endpoint answers about a call. */
export interface CallAnswer {
  call_id: string;
  state: 'allowed' | 'denied' | 'waiting' | 'approved';
  verb: Verb | null;
  code: DenialCode | 'queued' | null;
  reason: string;
  /** `app`: run it with `/execute`. `host`: the agent's host runs it. */
  runs_in: 'app' | 'host';
  /** The host must `/claim` the call before running it. */
  claim: boolean;
  /** What the founder wrote for the agent with their answer. `reason` quotes it too. */
  note?: string;
  /** For a confined command that may run now: the input to run in place of the call's own. */
  run_input?: JsonObject;
  /** The command is only watched, so a host that cannot run `run_input` may run the call's own input. */
  run_input_optional?: boolean;
}

/** What a check that runs before the role policy (self-protection, a mandate) can say. */
export type Objection = ({ kind: 'deny' } & Denial) | { kind: 'card'; reason: string };
