// `countersign hook HOST`: one payload in, one answer out. The gate reads the payload. Whatever goes wrong is a denial.
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseObject, type JsonObject } from '../../protocol/call.ts';
import { messageOf, Refusal } from '../../protocol/errors.ts';
import { answerToFailure, HOOK_VARIABLES, isReport, type HookHost } from '../../protocol/hooks.ts';
import { SECOND } from '../../protocol/text.ts';
import type { Environment } from '../../system/paths.ts';
import { standardInput } from '../cli/standard-input.ts';
import { AgentClient, type AgentOptions } from './agent.ts';

export interface HookOptions extends AgentOptions {
  /** Seconds. */
  wait: number;
}

/** The exit status at which a host blocks the tool. */
const BLOCKS = 2;
/** How long after `wait` the gate may take to say that the time is up. */
const GRACE = 5 * SECOND;
const REPORT_TRIES = 10;

/** Gives the answer to print. It never throws. */
export async function answerHook(
  host: HookHost,
  env: Environment,
  options: HookOptions,
): Promise<JsonObject> {
  const stopped = new AbortController();
  const { signal } = stopped;
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(name, () => stopped.abort());
  process.once('uncaughtException', (error) => {
    console.error(`Countersign's hook failed: ${error.message}`);
    process.exit(BLOCKS);
  });
  // Unlike `AbortSignal.timeout`, this keeps the process from ending, with status 0, before it has answered.
  const deadline = setTimeout(() => stopped.abort(), options.wait * SECOND + GRACE);
  let event: unknown;
  try {
    const payload = parseObject(await text(addAbortSignal(signal, standardInput())));
    if (!payload) throw new Error("The hook's payload is not a JSON object.");
    event = payload.hook_event_name;
    const agent = new AgentClient(env, options);
    const variables = Object.fromEntries(HOOK_VARIABLES.map((name) => [name, env[name]]));
    const request = { payload, variables, job: agent.job, wait: options.wait };
    for (let tries = 1; ; tries++) {
      try {
        return await agent.send('POST', `/v1/hooks/${host}`, request, signal);
      } catch (error) {
        // An app that is restarting would otherwise keep the reported call as "may have run".
        const isDown = error instanceof Refusal && error.code === 'not_running';
        if (!isDown || !isReport(event) || tries === REPORT_TRIES) throw error;
        await sleep(SECOND, undefined, { signal });
      }
    }
  } catch (error) {
    return answerToFailure(host, event, signal.aborted ? 'No answer came in time.' : messageOf(error));
  } finally {
    clearTimeout(deadline);
  }
}
