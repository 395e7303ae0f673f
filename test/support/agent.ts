import { randomUUID } from 'node:crypto';
import type { CallAnswer, CallRequest } from '../../engine/call.ts';
import type { JsonObject } from '../../engine/json.ts';

/** An agent's side of the endpoint. */
export function agentAt(url: string, badge: string) {
  async function send(method: string, path: string, body?: unknown) {
    const headers = { Authorization: `Bearer ${badge}`, 'Content-Type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json() };
  }
  return {
    send,
    async call(tool: string, input: JsonObject = {}, extra: Partial<CallRequest> = {}): Promise<CallAnswer> {
      const { status, body } = await send('POST', '/v1/calls', {
        call_id: randomUUID(),
        tool,
        input,
        ...extra,
      });
      if (status !== 200) throw new Error(`${status}: ${body.error.message}`);
      return body;
    },
    wait: async (id: string, seconds = 30): Promise<CallAnswer> =>
      (await send('GET', `/v1/calls/${id}?wait=${seconds}`)).body,
    withdraw: async (id: string): Promise<CallAnswer> => (await send('DELETE', `/v1/calls/${id}`)).body,
    claim: (id: string, tool: string, input: JsonObject = {}) =>
      send('POST', `/v1/calls/${id}/claim`, { tool, input }),
    execute: async (id: string) => (await send('POST', `/v1/calls/${id}/execute`)).body,
    report: (id: string, outcome: string, link?: string) =>
      send('POST', `/v1/calls/${id}/result`, { outcome, url: link }),
    slash: async (line: string, session_id?: string) =>
      (await send('POST', '/v1/cli', { line, session_id })).body,
  };
}
