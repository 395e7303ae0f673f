// 100 profiles calling at once, with the Floor open and an export running, against the bare server.
import assert from 'node:assert';
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../support/desktop.ts';
import { startBareServer } from './bare-server.ts';
import { type Figure, inTurns, median, millisecondsOf, ratio } from './figures.ts';
import { startAppWith } from './history.ts';
import { CALLS, makeWorkdir } from './workload.ts';

const PROFILES = Array.from({ length: 100 }, (_, index) => `agent-${index}`);
const EXPORTED = 10_000;
const TURNS = 5;
const TURN_MILLISECONDS = 1500;

let calls = 0;

/** Writes to a socket itself: Node's HTTP client is slower than the bare server, and would hold it back. */
async function openCaller(url: string, profile: string, badge: string, cwd: string) {
  const { host, port } = new URL(url);
  const socket = connect({ host: '127.0.0.1', port: Number(port), noDelay: true }).setEncoding('latin1');
  await once(socket, 'connect');
  const head = `POST /v1/calls HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${badge}\r\nContent-Length: `;
  const tails = CALLS.map((call) => JSON.stringify({ ...call, cwd, session_id: profile }).slice(1));
  function send() {
    const body = `{"call_id":"${profile}/${++calls}",${tails[calls % tails.length]}`;
    socket.write(`${head}${body.length}\r\n\r\n${body}`);
  }
  /** Calls, one at a time, until told to stop. Gives the answers' bodies. */
  return (isOver: () => boolean) =>
    new Promise<string[]>((resolve, reject) => {
      const answers: string[] = [];
      let text = '';
      socket.on('error', reject).on('close', () => resolve(answers));
      socket.on('data', (more) => {
        text += more;
        if (!text.endsWith('}')) return;
        answers.push(text.slice(text.indexOf('{')));
        text = '';
        if (isOver()) socket.end();
        else send();
      });
      send();
    });
}

/** Every profile calls for as long as `meanwhile` takes. */
async function flood(url: string, app: App, cwd: string, meanwhile: () => Promise<unknown>) {
  const callers = await Promise.all(PROFILES.map((name) => openCaller(url, name, app.badges[name]!, cwd)));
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
  const bare = await startBareServer(app.desktop, 'node');
  const committing = await startBareServer(app.desktop, 'committing');
  try {
    const cwd = makeWorkdir(app.desktop.folder);
    await sleep(1000);
    const since = Date.now() - (Date.now() % 1000);
    await app.electron.evaluate(
      ({ dialog }, filePath) => {
        dialog.showSaveDialog = async () => ({ canceled: false, filePath });
      },
      join(app.desktop.folder, 'export.csv'),
    );
    async function exportAll() {
      const page = await app.mainWindow();
      const request = { format: 'csv', filter: { until: since } };
      const saved = await page.evaluate(
        (given) => window.countersign.desktop('exportReceipts', given),
        request,
      );
      assert(saved.receipts >= EXPORTED);
    }
    const rest = () => sleep(TURN_MILLISECONDS);
    // The Floor and the export run in the app's turn alone, so that they do not slow the baseline.
    async function turn(screen: 'floor' | 'grants', url: string, meanwhile: () => Promise<unknown>) {
      await app.open(screen);
      await sleep(500);
      return flood(url, app, cwd, meanwhile);
    }
    const turns = await inTurns(TURNS, [
      () => turn('floor', app.url, exportAll),
      () => turn('grants', bare.url, rest),
      () => turn('grants', app.url, rest),
      () => turn('grants', committing.url, rest),
    ]);
    const [busy, baseline, plain, floor] = turns.map((each) => median(each.map(({ rate }) => rate)));
    const answers = [...turns[0]!, ...turns[2]!].map((each) => each.answers);
    return [
      {
        what: 'Calls lost or misattributed',
        value: await countStrays(app, since, answers),
        unit: '',
        target: { atMost: 0 },
        detail: `of ${answers.flat(2).length.toLocaleString('en-US')}`,
      },
      ratio('Throughput, with the Floor and an export', busy, baseline, 'a second', { atLeast: 0.4 }),
      ratio('  with the window on a still screen, and no export', plain, baseline, 'a second'),
      ratio('A blank Electron app that commits one row for each', floor, baseline, 'a second'),
    ];
  } finally {
    await Promise.all([bare.close(), committing.close()]);
    await app.close();
  }
}
