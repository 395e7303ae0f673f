import { messageOf } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import type { Badges } from '../badges.ts';
import type { Ledger } from '../calls/ledger.ts';
import type { Tripwires } from '../calls/tripwires.ts';
import { followRenames } from '../policy/role-renames.ts';
import type { Receipts } from '../receipts/receipts.ts';
import type { Store } from '../store/store.ts';
import type { Halt } from './halt.ts';

interface RenameUses {
  store: Store;
  policy: { current: Policy };
  badges: Badges;
  halt: Halt;
  ledger: Ledger;
  receipts: Receipts;
  tripwires: Tripwires;
}

/** Call after the policy or the badges have changed. If the store cannot take it, the next change or start does. */
export function carryOverRenamedRoles(uses: RenameUses): void {
  const { store, policy, badges, halt, ledger, receipts, tripwires } = uses;
  const hasState = (role: string): boolean => halt.isPaused(role) || ledger.spent(role).gt(0);
  function rename(from: string, successors: string[]): void {
    for (const to of successors) tripwires.renameRole(from, to);
    if (!hasState(from)) return;
    halt.renameRole(from, successors);
    for (const to of successors) {
      const reason = `${to} takes the place of ${from}, with any pause and today's spend.`;
      receipts.record('rename_role', { reason, input: { from, to } });
    }
  }
  try {
    const profiles = badges.list().map(({ profile }) => profile);
    followRenames({ store, policy: policy.current, profiles, hasState, rename });
  } catch (error) {
    console.error(`Renamed roles could not be followed: ${messageOf(error)}`);
  }
}
