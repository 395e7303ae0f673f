// 100 profiles calling at once, against a bare server that commits one row for each call.
import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../support/desktop.ts';
import { startBareServer } from './bare-server.ts';
import { type Figure, inTurns, median, millisecondsOf, ratio } from './figures.ts';
import { exportBefore, startAppWith } from './history.ts';
import { openCaller } from './socket-caller.ts';
import { CALLS, makeWorkdir } from './workload.ts';

const PROFILES = Array.from({ length: 100 }, (_, index) => `agent-${index}`);
const EXPORTED = 10_000;
const TURNS = 5;
const TURN_MILLISECONDS = 1500;

let calls = 0;

/** Gives a function that calls, one at a time, until told to stop, and then gives the answers' bodies. */
async function callerFor(url: string, profile: string, badge: string, cwd: string) {
  const caller = await openCaller(url, badge);
  const tails = CALLS.map((call) => JSON.stringify({ ...call, cwd, session_id: profile }).slice(1));
  return async (isOver: () => boolean) => {
    const answers: string[] = [];
    while (!isOver())
      answers.push(
        await caller.send('/v1/calls', `{"call_id":"${profile}/${++calls}",${tails[calls % tails.length]}`),
      );
    caller.close();
    return answers;
  };
}

/** Every profile calls for as long as `meanwhile` takes. */
async function flood(url: string, app: App, cwd: string, meanwhile: () => Promise<unknown>) {
  const callers = await Promise.all(PROFILES.map((name) => callerFor(url, name, app.badges[name]!, cwd)));
  let isOver = false;
  let answers: string[][] = [];
  const time = await millisecondsOf(async () => {
    const calling = Promise.all(callers.map((call) => call(() => isOver)));
    await meanwhile().finally(() => (isOver = true));
    answers = await calling;
  });
  return { answers, rate: (answers.flat().length / time) * 1000 };
}

/** Answers that are not an allowed call of that caller's, with a receipt under its profile, and spare receipts. */
async function countStrays(app: App, since: number, turns: string[][][]) {
  const stored = new Map<string, string>();
  let before: number | undefined;
  do {
    const page = await app.invoke('receipts.list', { filter: { since, kind: 'call' }, limit: 1000, before });
    for (const { call_id, profile } of page.receipts) stored.set(call_id, profile);
    before = page.next;
  } while (before !== undefined);
  const strays = turns.flatMap((answers) =>
    PROFILES.flatMap((profile, index) =>
      answers[index]!.filter((text) => {
        const { call_id: id, state } = JSON.parse(text);
        const isOwn = state === 'allowed' && id.startsWith(`${profile}/`) && stored.get(id) === profile;
        return !(isOwn && stored.delete(id));
      }),
    ),
  );
  return strays.length + stored.size;
}

export async function measure(): Promise<Figure[]> {
  const app = await startAppWith(EXPORTED, PROFILES);
  const committing = await startBareServer(app.desktop);
  try {
    const cwd = makeWorkdir(app.desktop.folder);
    await sleep(1000);
    const since = Date.now() - (Date.now() % 1000);
    const exportAll = async () => assert((await exportBefore(app, since)) >= EXPORTED);
    const rest = () => sleep(TURN_MILLISECONDS);
    // The Floor and the export run in the app's turn alone, so that they do not slow the baseline.
    async function turn(screen: 'floor' | 'grants', url: string, meanwhile: () => Promise<unknown>) {
      await app.open(screen);
      await sleep(500);
      return flood(url, app, cwd, meanwhile);
    }
    const turns = await inTurns(TURNS, [
      () => turn('floor', app.url, exportAll),
      () => turn('grants', app.url, rest),
      () => turn('grants', committing.url, rest),
    ]);
    const [busy, plain, baseline] = turns.map((each) => median(each.map(({ rate }) => rate)));
    const answers = [...turns[0]!, ...turns[1]!].map((each) => each.answers);
    return [
      {
        what: 'Calls lost or misattributed',
        value: await countStrays(app, since, answers),
        unit: '',
        target: { atMost: 0 },
        detail: `of ${answers.flat(2).length.toLocaleString('en-US')}`,
      },
      ratio("Throughput, against the bare server's", plain, baseline, 'a second', { atLeast: 0.6 }),
      ratio('  with the Floor open and an export running', busy, baseline, 'a second'),
    ];
  } finally {
    await committing.close();
    await app.close();
  }
}
