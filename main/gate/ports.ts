// What the gate asks of the rest of the app. Each is called on the decision path unless it returns a promise.
import type { Call, Denial, Verb } from '../../engine/call.ts';
import type { ConfinedBy, ConfinedCall } from '../../engine/confinement/confinement.ts';
import type { InnerCall } from '../../engine/confinement/inner-calls.ts';
import type { SandboxRefusal } from '../../engine/confinement/refusals.ts';
import type { Action } from '../../engine/effects/action.ts';
import type { Json, JsonObject } from '../../engine/json.ts';
import type { FileFootprint } from '../../engine/mandate/footprint.ts';
import type { Machine } from '../../engine/protection/machine.ts';
import type { MandateFinding, MandateState } from '../../engine/mandate/judge.ts';
import type { EffectReport } from '../../engine/safeguards/plain-effect.ts';
import type { ToolListing } from '../../engine/tools/tool.ts';
import type { BadgeRecord } from '../protocol/setup.ts';
import type { Translation } from './host-adapter.ts';
import type { HookHost } from '../protocol/hooks.ts';
import type { AnswerHook } from './hooks/hook-run.ts';
import type { Hosts } from './hosts.ts';
import type { Machines } from './machines.ts';

/** Who is calling. */
export type Badge = Pick<BadgeRecord, 'profile' | 'remote' | 'host'>;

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

/** What a tool source or a host's adapter makes of a request. */
export interface ResolvedTool extends Omit<Translation, 'action'> {
  /** Absent when nothing is known of what the tool does. */
  action?: Action;
  workOrder?: string;
  onBehalfOf?: string;
  /** Shown on the card above the input. */
  preview?: { action: string; argv?: string[] };
  /** Absent when the agent's host runs the tool. Called at most once. */
  run?: (context: RunContext) => Promise<RunResult>;
}

/** A family of tools that the app runs or unwraps. */
export interface ToolSource {
  /** Undefined when the tool is not this source's. */
  resolve(tool: string, input: JsonObject): ResolvedTool | Denial | undefined;
  /** The tools that a host should register. */
  list(): ToolListing[];
}

/** What a permitted call holds of its job's budget. Identical calls that share a card share this too. Neither throws. */
export interface MandateReservation {
  /** At the claim, or at once if the call needs none. The mandate learns from the call. */
  onRun(): void;
  /** When the call is denied after all. It does nothing after `onRun`, or a second time. */
  release(): void;
}

/** Hears from a command that is watched, and not confined. */
export interface CommandListener {
  onStart(): void;
  /** Spelled as in `program_hosts`. It may come after `onEnd`, from a process that the command left running. */
  onContact(host: string): void;
  onEnd(): void;
}

export interface Mandates {
  /** Reads only. Undefined when no mandate applies. With `isCharged`, the call holds its share of the budget already. */
  stateOf(call: Call, isCharged?: boolean): MandateState | undefined;
  /** At commit, for a call that is allowed or waits: records its job, run and drift, and reserves the budget. */
  permit(call: Call, finding: MandateFinding): MandateReservation;
  /** At commit, for a denied call. There is no finding if an earlier step denied it. */
  refuse(call: Call, finding?: MandateFinding): void;
  /** Records as drift what the sandbox kept a permitted call from doing. */
  noteRefusals(confined: ConfinedCall, refusals: SandboxRefusal[]): void;
  /** After `permit`, for a command that is not confined. Undefined unless its job wants to learn which hosts it contacts. */
  listenerFor(call: Call, finding: MandateFinding): CommandListener | undefined;
  /** The host says that a call has ended. */
  noteResult(call: Pick<Call, 'profile' | 'id'>): void;
  /** Charges the run for changes that a confined command made beyond its footprint. What it created becomes the run's own. */
  noteChanges(call: Call, files: FileFootprint[]): void;
}

/** The calls that a confined command makes with a program's sign-in. */
export interface InnerCalls {
  /** Deciding writes nothing. `commit` uses up the call's approval, and gives it a receipt unless it `isSeen` in the command's text. */
  decide(call: InnerCall): { denial?: Denial; report: EffectReport; isSeen: boolean; commit(): void };
  /** False where the mandate left the command's programs to the sandbox. */
  isParentChecked(): boolean;
}

export interface Admission {
  confined: ConfinedCall;
  receiptId: string;
  /** Its host sends a command's error lines with the result, as those that Countersign installs into do. */
  sendsErrorLines: boolean;
  /** As its host sent it. */
  input: JsonObject;
  /** Why the command may not start at this moment. */
  denial(): Denial | undefined;
  inner: InnerCalls;
}

export interface WatchedCommand {
  receiptId: string;
  /** As its host sent it. */
  input: JsonObject;
  command: string;
  report: EffectReport;
  machine: Machine;
  listener: CommandListener;
}

export interface Confiner {
  /** What this machine lacks, with what to install. */
  obstacle(by: ConfinedBy): string | undefined;
  /** At commit, for a call that is allowed or waits. */
  admit(admission: Admission): void;
  /** What the host is to run in place of the call's input. Undefined after a restart, or once it is too late. */
  inputFor(receiptId: string): JsonObject | undefined;
  /** At commit, for a command that is not confined, and whose job wants to learn which hosts it contacts. */
  watch(command: WatchedCommand): void;
  watchedInputFor(receiptId: string): JsonObject | undefined;
  /** Records the refusals that a confined command's error output shows, and gives a note about them for the agent. */
  explain(receiptId: string, errorLines: string[]): string | undefined;
  /** Ends confined commands that are running, with all that they started. */
  end(isEnded: (actor: { profile: string; role?: string }) => boolean, because: string): void;
}

/** What the rest of the app adds to the gate. */
export interface GateExtensions {
  tools: ToolSource;
  hosts: Hosts;
  hooks: Record<HookHost, AnswerHook>;
  machines: Machines;
  mandates: Mandates;
  confiner: Confiner;
}
