// What a repair or a restore leaves for the service that opens the new store. It is stored there, to outlast a crash.
import { messageOf } from '../../../engine/errors.ts';
import type { Halt } from '../halt/halt.ts';
import type { Store } from '../store/store.ts';
import { BACKUP_RECORDS } from './collections.ts';

interface FollowUp {
  /** Why all agents must be halted. */
  halt?: string;
  /** A restore put another policy in force, so policy.yaml must be written anew. */
  rewritesPolicyFile?: boolean;
}

export function leaveFollowUp(store: Store, followUp: FollowUp): void {
  store.collection(BACKUP_RECORDS).set('follow-up', followUp);
}

/** Call it before the service takes any call or command. */
export function followUpReplacement(store: Store, halt: Halt, policy: { discardEdit(): void }): void {
  const followUps = store.collection<FollowUp>(BACKUP_RECORDS);
  const followUp = followUps.get('follow-up');
  if (!followUp) return;
  if (followUp.halt && !halt.current) halt.stop(followUp.halt, 'Countersign');
  try {
    if (followUp.rewritesPolicyFile) policy.discardEdit();
    followUps.delete('follow-up');
  } catch (error) {
    console.error(`The next start will finish replacing the store: ${messageOf(error)}`);
  }
}
