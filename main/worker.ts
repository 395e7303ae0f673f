// The entry of the thread that main/system/in-worker.ts starts.
import { parentPort, workerData } from 'node:worker_threads';
import { nextPolicyToSend } from './features/company/next-policy.ts';
import { findDamage } from './gate/backup/damage.ts';
import { checkToSend } from './gate/policy/policy-check.ts';

const JOBS = { checkToSend, findDamage, nextPolicyToSend };

const { name, given } = workerData as { name: keyof typeof JOBS; given: unknown[] };
parentPort?.postMessage(Reflect.apply(JOBS[name], undefined, given));
