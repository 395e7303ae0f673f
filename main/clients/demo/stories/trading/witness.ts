import Big from 'big.js';
import type { JsonObject } from '../../../../protocol/call.ts';
import { decide, type Decision } from '../../../../../engine/policy/decide.ts';
import type { Policy } from '../../../../../engine/policy/policy.ts';

/** Watches a desk that has no gate, and notes what the policy would have blocked. It stops nothing. */
export class Witness {
  readonly objections: { role: string; input: JsonObject; decision: Decision }[] = [];
  readonly #policy: Policy;
  readonly #spent = new Map<string, Big>();

  constructor(policy: Policy) {
    this.#policy = policy;
  }

  observe(role: string, tool: string, input: JsonObject): Decision {
    const spent = this.#spent.get(role) ?? new Big(0);
    const decision = decide(this.#policy, {
      role: this.#policy.roles.get(role),
      tool,
      input,
      spentToday: () => spent,
    });
    // Under the policy a blocked order would have spent nothing, so only the others count toward the day.
    if (decision.code) this.objections.push({ role, input, decision });
    else this.#spent.set(role, spent.plus(decision.money?.amount ?? 0));
    return decision;
  }
}
