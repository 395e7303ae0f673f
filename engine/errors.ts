import type { CallAnswer } from './call.ts';

type BadRequest = 'usage' | 'too_large' | 'wrong_method' | 'version_mismatch' | `invalid_${string}`;
type BadFile = 'unreadable_file' | 'bad_config' | 'stray_link' | 'empty_catalog';
type NotAllowed = 'forbidden' | 'wrong_badge' | 'governed_elsewhere' | 'remote' | 'not_paper' | 'blocked';
type Missing = 'not_found' | 'not_installed' | `no_${string}` | `unknown_${string}`;
type NothingToDo = 'nothing_held' | 'nothing_pending' | 'not_in_doubt' | 'already_allowed' | 'card_settled';
type Outdated = 'stale' | 'changed' | 'changed_proposal' | 'altered' | 'pending_edit';
type InUse = 'conflict' | 'exists' | 'taken' | 'name_taken' | 'not_empty' | 'busy';
type CallRefused = NonNullable<CallAnswer['code']> | CallAnswer['state'] | 'claimed';
type WrongRunner = 'run_by_app' | 'not_run_by_app';
type NotDone = 'requested' | 'cancelled' | 'cannot_widen' | 'not_grantable' | 'founding_stopped';
type GateDown = 'not_running' | 'unreachable' | 'stopped' | 'already_running' | 'port_taken';
type StoreFailed = 'not_saved' | 'disk_full' | 'store_damaged' | 'store_unavailable' | 'newer_store';
type Unfinished = 'erasure_unfinished' | 'may_have_run';
type OutsideFailure = `${string}_failed` | 'wrong_verifier' | 'verifier_unavailable';

/** Scripts read these, so a released code keeps its spelling. A code with a blank names what is missing, invalid or failed. */
export type ErrorCode =
  | BadRequest
  | BadFile
  | NotAllowed
  | Missing
  | NothingToDo
  | Outdated
  | InUse
  | CallRefused
  | WrongRunner
  | NotDone
  | GateDown
  | StoreFailed
  | Unfinished
  | OutsideFailure;

/** A failure whose message is written for the person or agent who caused it. */
export class Refusal extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
