import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { serialQueue } from './serial-queue.ts';

/** The built app has worker.js beside this code. */
const ENTRY = import.meta.filename.endsWith('.ts') ? '../worker.ts' : 'worker.js';

/** By job. Each runs once at a time, or an agent could start threads by the hundred. */
const queues = new Map<string, ReturnType<typeof serialQueue>>();

/**
 * Runs one of the jobs that main/worker.ts lists, on a thread that ends with it, so that no call waits and no memory
 * stays taken. What goes in and comes out must be plain data.
 */
export function inWorker<Job extends (...given: never[]) => unknown>(
  name: string,
  ...given: Parameters<Job>
): Promise<ReturnType<Job>> {
  const enqueue = queues.get(name) ?? serialQueue();
  queues.set(name, enqueue);
  return enqueue(async () => {
    const worker = new Worker(new URL(ENTRY, import.meta.url), { workerData: { name, given }, execArgv: [] });
    const [result] = await once(worker, 'message');
    return result as ReturnType<Job>;
  });
}
