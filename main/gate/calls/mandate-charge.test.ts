// What the gate tells a job's mandate, and when.
import { expect, test } from 'vitest';
import { gateRig } from '../../../test/support/gate.ts';

const CRON = { origin: 'cron', job: { id: 'j1', run: 'r1' }, work_order: 'w1' } as const;

function watchedRig() {
  const rig = gateRig();
  const told: string[] = [];
  const charge = () => ({
    onPermitted: () => void told.push('reserved'),
    onRun: () => void told.push('ran'),
    onDropped: () => void told.push('dropped'),
  });
  rig.mandates = { judge: charge, resume: charge };
  return { rig, told };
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
  rig.mandates = { judge: () => ({ objection: { kind: 'deny', code: 'off_mandate', reason: 'No.' } }) };
  const codes = ['j1', 'j2'].map((id) => rig.call('Shop.Send', {}, { ...CRON, job: { id, run: 'r1' } }).code);
  expect(codes).toEqual([null, 'off_mandate']);
});

test('a queued call runs after a restart', async () => {
  const { rig, told } = watchedRig();
  rig.call('Shop.Send', {}, { ...CRON, as: 'night' });
  rig.restart();
  await rig.answer(true);
  expect(told).toEqual(['reserved', 'ran']);
});
