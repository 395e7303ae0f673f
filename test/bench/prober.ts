// Runs in a thread of its own, and sends one request after another until it is told to stop. It then posts their times.
import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { millisecondsOf } from './figures.ts';
import { openCaller } from './socket-caller.ts';

const { url, badge, path, body } = workerData;
const caller = await openCaller(url, badge);
const times: number[] = [];
let isOver = false;
parentPort!.once('message', () => (isOver = true));
parentPort!.postMessage('ready');
while (!isOver) {
  const text = JSON.stringify(path === '/v1/calls' ? { call_id: randomUUID(), ...body } : body);
  times.push(await millisecondsOf(async () => assert.match(await caller.send(path, text), /"state"/)));
  await sleep(2);
}
caller.close();
parentPort!.postMessage(times);
