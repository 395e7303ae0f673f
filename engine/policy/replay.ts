import type { Receipt } from '../receipts/receipt.ts';
import { decide } from './decide.ts';
import type { Policy } from './policy.ts';

export type Treatment = 'runs' | 'card' | 'denied';

export interface ChangedCalls {
  profile: string;
  role?: string;
  tool: string;
  before: Treatment;
  after: Treatment;
  /** Why, under the new policy. */
  reason: string;
  count: number;
}

export interface Replay {
  examined: number;
  changes: ChangedCalls[];
}

function treat(policy: Policy, receipt: Receipt): { treatment: Treatment; reason: string; role?: string } {
  const { profile = '', via, tool, input = {}, toolkit, verb, rule } = receipt;
  const role = via === undefined ? policy.roleOf(profile) : policy.roles.get(receipt.role ?? '');
  const hasOwnVerb = rule?.startsWith('tool:') && toolkit && verb && verb !== 'connect';
  const { code, needsCard, reason } = decide(policy, {
    role,
    tool,
    input,
    defaults: hasOwnVerb ? { toolkit, verb } : undefined,
  });
  return { treatment: code ? 'denied' : needsCard ? 'card' : 'runs', reason, role: role?.name };
}

/** Decides past calls under two policies, from the inputs that their receipts kept, with nothing spent. */
export function replay(receipts: Receipt[], current: Policy, next: Policy): Replay {
  const changes = new Map<string, ChangedCalls>();
  for (const receipt of receipts) {
    const before = treat(current, receipt);
    const { treatment: after, reason, role = before.role } = treat(next, receipt);
    if (before.treatment === after) continue;
    const { profile = '', tool } = receipt;
    const key = JSON.stringify([role ?? profile, tool, before.treatment, after]);
    const change = changes.get(key) ?? {
      profile,
      role,
      tool,
      before: before.treatment,
      after,
      reason,
      count: 0,
    };
    change.count++;
    changes.set(key, change);
  }
  return {
    examined: receipts.length,
    changes: [...changes.values()].sort((first, second) => second.count - first.count),
  };
}
