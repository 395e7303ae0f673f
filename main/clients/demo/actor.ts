// A scripted agent. It knows only its badge and the endpoint, like a real one.
import { randomUUID } from 'node:crypto';
import type { CallAnswer } from '../../protocol/call.ts';
import { visible } from '../../protocol/text.ts';
import type { Actor } from './story.ts';

/** Well under the 30 seconds after which a card that nobody polls is withdrawn. */
const POLL_SECONDS = 20;

interface Casting {
  profile: string;
  badge: string;
  url: string;
  signal: AbortSignal;
  print(line: string): void;
}

function verdictOf({ state, code, verb, reason }: CallAnswer): string {
  if (state === 'denied') return `denied (${code}): ${reason}`;
  return state === 'waiting' ? 'queued for your return' : `${state}${verb ? ` (${verb})` : ''}`;
}

export function scriptedActor({ profile, badge, url, signal, print }: Casting): Actor {
  const send = (path: string, body?: object): Promise<Response> =>
    fetch(`${url}/v1/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { Authorization: `Bearer ${badge}`, 'Content-Type': 'application/json' },
      body: body && JSON.stringify(body),
      // A signal of its own, so that a hundred actors do not crowd one with listeners.
      signal: AbortSignal.any([signal]),
    });

  async function ask<Answer>(path: string, body?: object): Promise<Answer> {
    const response = await send(path, body);
    if (!response.ok) throw new Error(`The gate answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }

  /** A halt between the answer and the claim refuses the claim. */
  async function claim(id: string, call: object): Promise<boolean> {
    const response = await send(`calls/${id}/claim`, call);
    await response.arrayBuffer();
    return response.ok;
  }

  return {
    async call(tool, input, { url: link, quiet, perform, call_id: id = randomUUID(), ...context } = {}) {
      let answer = await ask<CallAnswer>('calls', { call_id: id, tool, input, ...context });
      while (answer.state === 'waiting' && answer.code !== 'queued') {
        answer = await ask(`calls/${id}?wait=${POLL_SECONDS}`);
      }
      const isPermitted = answer.state === 'allowed' || answer.state === 'approved';
      const ran = isPermitted && (!answer.claim || (await claim(id, { tool, input })));
      if (ran) await ask(`calls/${id}/result`, { outcome: 'ok', url: link, ...(await perform?.()) });
      if (!quiet) print(visible(`  ${profile} → ${tool}: ${verdictOf(answer)}`));
      return { ...answer, ran };
    },
    async report(activity) {
      await ask('activity', { items: [activity] });
    },
  };
}
