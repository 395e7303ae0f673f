// What the gate tells a job's mandate, and when.
import { expect, test } from 'vitest';
import { gateRig, SHELL_SHOP } from '../../../test/support/gate.ts';

const CRON = { origin: 'cron', job: { id: 'j1', run: 'r1' }, work_order: 'w1' } as const;

function watchedRig() {
  const rig = gateRig();
  const told: string[] = [];
  const listen = () => {
    const { enforcer } = rig.mandates;
    const { permit } = enforcer;
    enforcer.permit = (call, finding) => {
      const { onRun, release } = permit(call, finding);
      if (finding.charge) told.push('reserved');
      return { onRun: () => (told.push('ran'), onRun()), release: () => (told.push('dropped'), release()) };
    };
  };
  listen();
  return { rig, told, listen };
}

test('a call that needs no claim has run at once, whatever is said later', async () => {
  const { rig, told } = watchedRig();
  rig.call('Shop.Note', {}, CRON).withdraw();
  await rig.call('Shop.List', {}, CRON).execute();
  expect(told).toEqual(['reserved', 'ran', 'reserved', 'ran']);
});

test('a refused call is dropped once, with its retries', async () => {
  const { rig, told } = watchedRig();
  for (let attempt = 0; attempt < 3; attempt++) rig.call('Shop.Send', {}, CRON);
  await rig.answer(false);
  expect(told).toEqual(['reserved', 'dropped']);
});

test('a retry takes over the charge, and runs only at its claim', async () => {
  const { rig, told } = watchedRig();
  const [first, retry] = [1, 2, 3].map(() => rig.call('Shop.Send', {}, CRON));
  first!.withdraw();
  await rig.answer(true);
  expect(told).toEqual(['reserved']);
  retry!.take();
  expect(told).toEqual(['reserved', 'ran']);
});

test("the same call from another job is put to that job's mandate", () => {
  const { rig } = watchedRig();
  rig.call('Shop.Send', {}, CRON);
  rig.enforce('j2', 'tools: [terminal]');
  const codes = ['j1', 'j2'].map((id) => rig.call('Shop.Send', {}, { ...CRON, job: { id, run: 'r1' } }).code);
  expect(codes).toEqual([null, 'off_mandate']);
});

test('a queued call runs after a restart', async () => {
  const { rig, told, listen } = watchedRig();
  rig.call('Shop.Send', {}, { ...CRON, as: 'night' });
  rig.restart(undefined, listen);
  await rig.answer(true);
  expect(told).toEqual(['reserved', 'ran']);
});

test('an approval asks the mandate again, and is not charged twice', async () => {
  const rig = gateRig(SHELL_SHOP);
  const touch = (name: string) =>
    rig.call('terminal', { command: `touch ${name}` }, { ...CRON, cwd: rig.userHome });
  const mandate = (files: string) =>
    `workdir: ${rig.userHome}\ntools: [terminal]\npaths: { write: [${files}] }\nlimits: { max_writes_per_run: 2 }`;
  rig.enforce('j1', mandate('a, b, c'));
  const [kept, dropped, over] = ['a', 'b', 'c'].map(touch);
  expect([kept!.state, dropped!.state, over!.code]).toEqual(['waiting', 'waiting', 'off_mandate']);
  await rig.answer(true);
  expect(kept!.take().state).toBe('approved');
  rig.enforce('j1', mandate('a, c'));
  await expect(rig.answer(true)).rejects.toThrow(/Outside this job's mandate/);
  expect(touch('c').state).toBe('waiting');
});
