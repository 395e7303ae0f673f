// An agent's side of the endpoint, for `countersign mcp` and `countersign hook`.
import type { CallAnswer, CallRequest } from '../../protocol/call.ts';
import { Refusal } from '../../protocol/errors.ts';
import { SECOND } from '../../protocol/text.ts';
import { readTextFile } from '../../system/files.ts';
import { dataFolder, type Environment } from '../../system/paths.ts';
import { announcedUrl, EndpointClient } from '../cli/endpoint-client.ts';

export interface AgentOptions {
  badgeFile?: string;
  job?: string;
  dataFolder?: string;
}

const POLL_SECONDS = 5;
const ANSWER_TIMEOUT = 30 * SECOND;

export class AgentClient {
  /** The job that each session is an unattended run of. */
  readonly job: string | undefined;
  readonly #home: string;
  readonly #badge: string;

  constructor(env: Environment, { badgeFile, job, dataFolder: home }: AgentOptions) {
    this.#home = home || dataFolder(env);
    this.#badge = (badgeFile ? readTextFile(badgeFile) : (env.COUNTERSIGN_BADGE ?? '')).trim();
    this.job = job || env.COUNTERSIGN_JOB || undefined;
    if (!this.#badge) throw new Refusal('usage', `There is no badge in ${badgeFile ?? 'COUNTERSIGN_BADGE'}.`);
  }

  /** The address is read each time, because the app may have restarted on another port. */
  async send<Answer>(
    method: string,
    path: string,
    body?: unknown,
    signal = AbortSignal.timeout(ANSWER_TIMEOUT),
  ): Promise<Answer> {
    const url = announcedUrl(this.#home);
    if (!url) throw new Refusal('not_running', 'Countersign is not running.');
    return new EndpointClient(url, this.#badge).send(method, path, body, signal);
  }

  /** The gate's final answer to a call, which for a queued one is `waiting`. If `signal` aborts, the call is withdrawn. */
  async ask(request: CallRequest, signal: AbortSignal, onWaiting?: () => void): Promise<CallAnswer> {
    const path = `/v1/calls/${request.call_id}`;
    try {
      let answer = await this.send<CallAnswer>('POST', '/v1/calls', request);
      while (answer.state === 'waiting' && answer.code !== 'queued') {
        onWaiting?.();
        const patience = AbortSignal.any([signal, AbortSignal.timeout(ANSWER_TIMEOUT)]);
        answer = await this.send('GET', `${path}?wait=${POLL_SECONDS}`, undefined, patience);
      }
      signal.throwIfAborted();
      return answer;
    } catch (error) {
      // If this fails too, the card is withdrawn for not being polled.
      if (signal.aborted) await this.send('DELETE', path).catch(() => {});
      throw error;
    }
  }
}
