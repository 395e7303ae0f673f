import { expect, onTestFinished, test } from 'vitest';
import { inWorker } from './in-worker.ts';

test('a job runs once at a time, and a failure holds up no later one', async () => {
  let started = 0;
  const count = () => started++;
  process.on('worker', count);
  onTestFinished(() => void process.off('worker', count));
  const failing = inWorker('checkToSend').catch(() => started);
  const next = inWorker('checkToSend', 'rolse: {}', { localToolkits: [], hosts: [] });
  expect(await failing).toBe(1);
  expect(await next).toMatchObject({ ok: false, problems: [{ line: 1 }] });
  expect(started).toBe(2);
});
