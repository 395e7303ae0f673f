import * as fc from 'fast-check';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bundledPath } from '../../main/system/paths.ts';
import { agentAt } from '../support/agent.ts';
import { startService } from '../support/service.ts';
import { SHOP } from '../support/shop.ts';

const KILLS = 200;
const LIMIT = 400;

test(
  `${KILLS} kills at random moments lose no answered receipt, pass no limit and run nothing twice`,
  { timeout: 900_000 },
  async () => {
    const auto = { ...SHOP.roles.auto, limits: { per_day: LIMIT } };
    // It is about noon in this zone, so no new day starts during the test.
    const offset = new Date().getUTCHours() - 12;
    const policy = {
      ...SHOP,
      roles: { ...SHOP.roles, auto },
      timezone: `Etc/GMT${offset < 0 ? '' : '+'}${offset}`,
    };
    const app = await startService({ policy, profiles: ['auto', 'default'] });
    const answered = new Map<string, string>();
    const claimed: string[] = [];
    const unapproved: string[] = [];
    let unsure: string[] = [];
    let calls = 0;
    // Each differs, because the repeat of one that a kill left in doubt needs a card.
    const payment = (id: string) => ({ amount: 1, id });

    async function work(url: string, worker: number) {
      const [payer, ops] = [agentAt(url, app.badges.auto!), agentAt(url, app.badges.default!)];
      const claim = async (id: string) =>
        (await payer.claim(id, 'Shop.Pay', payment(id))).status === 200 && claimed.push(id);
      for (const id of unsure.splice(worker)) await claim(id);
      for (;;) {
        const call_id = `call-${++calls}`;
        const answer = await (worker === 0
          ? ops.call('Shop.Send')
          : worker === 1
            ? ops.call('read_file', { path: 'a' })
            : payer.call('Shop.Pay', payment(call_id), { call_id }));
        answered.set(answer.call_id, answer.state);
        if (worker === 0 && (await ops.claim(answer.call_id, 'Shop.Send')).status === 200)
          unapproved.push(answer.call_id);
        if (worker < 2 || answer.state !== 'allowed') continue;
        unsure = [...unsure.slice(-5), answer.call_id];
        await claim(answer.call_id);
      }
    }

    await app.restart(async () => {
      let startUp = 300;
      for (const [round, moment] of (await fc.sample(fc.noBias(fc.nat(100)), KILLS)).entries()) {
        const began = performance.now();
        const child = spawn(process.execPath, [bundledPath('dist/main/index.js'), 'serve'], {
          env: { ...app.env, ELECTRON_RUN_AS_NODE: '1' },
          stdio: ['ignore', 'pipe', 'inherit'],
        });
        const ended = once(child, 'exit');
        let workers: Promise<unknown>[] = [];
        try {
          // One round in five dies late in its start, while it settles what the last one left.
          if (round % 5 === 4) await sleep(startUp * (0.8 + moment / 500));
          else {
            const [greeting] = await Promise.race([once(child.stdout, 'data'), ended]);
            const url = /http:[^ ]+\d/.exec(String(greeting))![0];
            startUp = performance.now() - began;
            workers = [0, 1, 2, 3].map((worker) => work(url, worker).catch(() => undefined));
            await sleep(moment);
          }
        } finally {
          child.kill('SIGKILL');
        }
        expect((await ended)[1]).toBe('SIGKILL');
        await Promise.all(workers);
      }
    });

    const stored = (id: string) =>
      app.core.receipts.ofCall('auto', id) ?? app.core.receipts.ofCall('default', id);
    expect([...answered.keys()].filter((id) => !stored(id))).toEqual([]);
    expect(claimed.filter((id) => !stored(id)?.claimed_at)).toEqual([]);
    // No worker reports a result, so each payment was under way at a kill.
    expect(claimed.filter((id) => stored(id)?.outcome !== 'may_have_run')).toEqual([]);
    expect([unapproved, new Set(claimed).size]).toEqual([[], claimed.length]);
    const { spentToday } = (await app.invoke('status', {})).roles.find(({ name }) => name === 'auto')!;
    expect(Number(spentToday)).toBeLessThanOrEqual(LIMIT);
    expect(Number(spentToday)).toBeGreaterThanOrEqual(claimed.length);
    expect(claimed.length).toBeGreaterThan(0);
    expect((await app.invoke('receipts.verify', {})).ok).toBe(true);
    console.log(`${answered.size} calls were answered, and ${claimed.length} payments claimed.`);
  },
);
