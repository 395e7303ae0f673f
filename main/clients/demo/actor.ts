// A scripted agent. It knows only its badge and the endpoint, like a real one.
import { randomUUID } from 'node:crypto';
import type { CallAnswer } from '../../protocol/call.ts';
import { Refusal } from '../../protocol/errors.ts';
import { visible } from '../../protocol/text.ts';
import type { AgentClient } from '../agents/agent.ts';
import type { Actor } from './story.ts';

function verdictOf({ state, code, verb, reason }: CallAnswer): string {
  if (state === 'denied') return `denied (${code}): ${reason}`;
  return state === 'waiting' ? 'queued for your return' : `${state}${verb ? ` (${verb})` : ''}`;
}

export function scriptedActor(
  profile: string,
  agent: AgentClient,
  signal: AbortSignal,
  print: (line: string) => void,
): Actor {
  /** A halt between the answer and the claim refuses the claim. */
  async function claim(id: string, call: object): Promise<boolean> {
    try {
      await agent.send('POST', `/v1/calls/${id}/claim`, call);
      return true;
    } catch (error) {
      if (error instanceof Refusal) return false;
      throw error;
    }
  }

  return {
    async call(tool, input, { quiet, perform, ...context } = {}) {
      const id = randomUUID();
      const answer = await agent.ask({ call_id: id, tool, input, ...context }, signal);
      const isPermitted = answer.state === 'allowed' || answer.state === 'approved';
      const ran = isPermitted && (!answer.claim || (await claim(id, { tool, input })));
      if (ran) await agent.send('POST', `/v1/calls/${id}/result`, (await perform?.()) ?? { outcome: 'ok' });
      if (!quiet) print(visible(`  ${profile} → ${tool}: ${verdictOf(answer)}`));
      return { ...answer, ran };
    },
    report: (activity) => agent.send('POST', '/v1/activity', { items: [activity] }),
  };
}
