// JW3's positions and risk, fetched as an agent would fetch them, so that the policy decides and receipts are kept.
import { randomUUID } from 'node:crypto';
import type { Gate } from '../../gate/calls/gate.ts';
import { askingProfile, type Caller } from '../../protocol/caller.ts';
import type { Jw3Status } from '../../protocol/tools.ts';

export type LookingGate = Pick<Gate, 'submit' | 'withdraw' | 'execute'>;

export async function jw3Status(gate: LookingGate, caller: Caller): Promise<Jw3Status> {
  const profile = askingProfile(caller) ?? 'default';
  const session_id = caller.kind === 'badge' ? caller.sessionId : undefined;

  async function look(tool: string): Promise<Jw3Status['risk']> {
    const request = { call_id: randomUUID(), tool, input: {}, session_id };
    const { state, reason } = gate.submit({ profile, remote: false }, request);
    if (state === 'denied') return { error: reason };
    if (state === 'waiting') {
      gate.withdraw(profile, request.call_id);
      return { error: `${tool} needs a card under this policy, so ask the agent to call it.` };
    }
    const { result, error } = await gate.execute(profile, request.call_id);
    return { result, error };
  }

  const [positions, risk] = await Promise.all([look('jw3_positions'), look('jw3_risk')]);
  return { positions, risk };
}
