// What a repair or a restore leaves for the service that opens the new store. It is stored there, to outlast a crash.
import { messageOf } from '../../../engine/errors.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';
import type { Core } from '../core.ts';
import { LABELS } from './backup-file.ts';

interface FollowUp {
  /** Why all agents must be halted. */
  halt?: string;
  /** Another policy is in force than the one in policy.yaml. */
  rewritesPolicyFile?: boolean;
}

const followUps = (store: Store): Collection<FollowUp> => store.collection(LABELS);

export function leaveFollowUp(store: Store, followUp: FollowUp): void {
  followUps(store).set('follow-up', followUp);
}

/** Call it before the service takes any call or command. */
export function followUpReplacement({ store, halt, policy }: Core): void {
  const followUp = followUps(store).get('follow-up');
  if (!followUp) return;
  if (followUp.halt && !halt.current) halt.stop(followUp.halt, 'Countersign');
  try {
    if (followUp.rewritesPolicyFile) policy.discardEdit();
    followUps(store).delete('follow-up');
  } catch (error) {
    console.error(`The next start will finish replacing the store: ${messageOf(error)}`);
  }
}
