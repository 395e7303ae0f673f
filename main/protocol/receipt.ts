import type { Job, Origin, Verb } from '../../engine/call.ts';
import type { ConfinedBy } from '../../engine/confinement/confinement.ts';
import type { JsonObject } from '../../engine/json.ts';
import type { EffectReport, PlainEffect } from './effects.ts';
import type { SecretStore } from './secrets.ts';

export interface Approver {
  /** `once`, `deny`, `timeout`, `cancelled`, `grant`, or `mandate` for a named ship. */
  choice: string;
  /** `notification`, `window`, `terminal`, `phone`, or `gate` when nobody answered. */
  surface: string;
  decided_by?: string;
  /** The id of the device that the founder answered on. */
  device?: string;
  /** What that device was called, if it is a paired one. */
  device_name?: string;
}

/** One call or founder action as it stands now: its first event, with every later event laid over it. */
export interface Receipt {
  v: 1;
  id: string;
  /** UTC, to the second. */
  ts: string;
  call_id?: string;
  profile?: string;
  role?: string;
  principal?: string;
  /** The role that asked, when the call is on behalf of another. */
  via?: string;
  hermes_tool?: string;
  tool: string;
  toolkit?: string;
  verb?: Verb | 'connect';
  rule?: string;
  /** `allowed`, `waiting`, `approved`, `denied` or `NEEDS_HUMAN`; for a founder action, what was done. */
  decision: string;
  code?: string | null;
  reason?: string;
  action_key?: string;
  /** SHA-256 of tool and input alone: the same for a retry in another work order. Absent on plain looks. */
  input_hash?: string;
  /** SHA-256 of tool, input and folder. Present wherever `input_hash` is, except on older receipts. */
  call_hash?: string;
  /** The receipt of the identical waiting call whose card this one shared. */
  retry_of?: string;
  /** The limit that the founder was asked to lift for this call. */
  exception?: string;
  /** In whole currency units. `amount_exact` is the same in decimal text, and is what is added up. */
  amount?: number;
  amount_exact?: string;
  currency?: string;
  /** The amount no longer counts against the daily limit. */
  released?: boolean;
  /** Redacted. Whole for a ship. Otherwise it is an outline, with only its command, path or address whole. */
  input?: JsonObject;
  /** `input` is only an outline, because the whole was too large to keep. */
  input_cut?: boolean;
  /** Redacted. In older receipts, the whole of a command, path or address that `input` cut. */
  long_inputs?: JsonObject;
  /** Redacted. What the call would do. Absent on older receipts, and while a call is queued. */
  effects?: PlainEffect[];
  /** How many further effects there were, which are not kept. */
  effects_cut?: number;
  /** The project that the call worked in, and the home folder, which the paths of `effects` are shown from. */
  project?: string;
  home?: string;
  /** The command could run only in the sandbox of its job's mandate, or of its role. */
  confined?: ConfinedBy;
  /** Its job or role is confined, and approving this command lets it run outside the sandbox. */
  leaves_sandbox?: true;
  /** Redacted. One sentence for each of the first things that the sandbox refused. */
  sandbox_refused?: string[];
  /** The founder erased the input, and every field that could quote it or be used to guess it. */
  erased?: true;
  /** The folder that a host's tool runs in, `workdir` included. Redacted. */
  cwd?: string;
  work_order?: string;
  origin?: Origin;
  job?: Job;
  session_id?: string;
  task_id?: string;
  approver?: Approver;
  /** No standing grant or late approval can answer a call like this one. */
  needs_own_card?: boolean;
  /** What the founder wrote for the agent with their answer. Redacted. */
  note?: string;
  /** Set for a tool that the app runs. */
  runs_in?: 'app';
  /** When the call was claimed to be run, in milliseconds since the epoch. */
  claimed_at?: number;
  /** Who ran it. Only a host's own claim can be completed by the host's report. */
  claimed_by?: 'app' | 'host';
  outcome?: string;
  error?: string;
  url?: string;
  artifact_id?: string;
}

/** The input, and each field that could quote it or confirm a guess at it. */
export const ERASABLE_FIELDS = [
  'input',
  'input_cut',
  'long_inputs',
  'effects',
  'effects_cut',
  'sandbox_refused',
  'project',
  'home',
  'input_hash',
  'call_hash',
  'action_key',
  'cwd',
  'reason',
  'note',
  'error',
  'url',
  'artifact_id',
] as const;

/** What one event of a receipt said, and when, in milliseconds since the epoch. */
export interface ReceiptEvent {
  at: number;
  fields: Partial<Receipt>;
}

export interface ReceiptHistory {
  receipt: Receipt;
  history: ReceiptEvent[];
}

export interface ReceiptPage {
  receipts: Receipt[];
  /** Pass as `before`, or as `after` when going forward, for the next page. Absent on the last one. */
  next?: number;
}

export interface ChainProblem {
  text: string;
  /** The receipt that the event belongs to. */
  receipt?: string;
  /** The event after missing ones, which cannot be checked without the hash before it. */
  unchecked?: number;
}

export interface Verification {
  /** False when the chain has a problem, and also while a loss is unread. `problem` then says why. */
  ok: boolean;
  problem?: string;
  problems: ChainProblem[];
  events: number;
  /** How many carry a good seal. Absent when the keychain could not be asked. */
  sealed?: number;
  /** Where the key of the seals is kept. */
  sealedIn?: SecretStore;
  /** Looks and drafts that were not yet on disk when the machine went down. */
  lostInPowerCuts: number;
  /** Events that a repair or a restore could not bring back. */
  lostToDamage: number;
  isLossUnread?: true;
  repairs: { at: number; note: string }[];
  /** The receipts whose input the founder erased. */
  erased: string[];
}

export const MOST_ERASED_AT_ONCE = 1000;

export interface Erasure {
  /** The receipts that were named, and those that were copies of them. */
  erased: string[];
  /** Other receipts, and collections of the store such as `mandate-versions`, that still hold the same text. */
  receipts: string[];
  collections: string[];
  /** Copies in the gate's data folder that are kept untouched, and may hold the input. */
  files: string[];
}

/** A founder action's `tool` starts with this, and it has no `call_id`. */
export const ACTION_PREFIX = 'countersign.';

/** Undefined for a receipt that keeps no effects. */
export function reportIn({ effects, project, home }: Receipt): EffectReport | undefined {
  return effects && home !== undefined ? { home, project, effects } : undefined;
}

/** Whether the call was let through, or still may be. */
export const isPermitted = ({ decision }: Receipt): boolean =>
  ['allowed', 'approved', 'waiting'].includes(decision);

export function isAction(receipt: Receipt): boolean {
  return receipt.call_id === undefined && receipt.tool.startsWith(ACTION_PREFIX);
}
