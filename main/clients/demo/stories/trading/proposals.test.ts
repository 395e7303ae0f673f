import { expect, it, vi } from 'vitest';
import { Proposals } from './proposals.ts';

function deskWith(broker = vi.fn(async (_terms, key) => `filled ${key}`)) {
  const proposals = new Proposals(broker, 'P');
  return { broker, proposals, order: proposals.propose({ symbol: 'VTI', notional: 4000 }) };
}

it('places one order, however many retries come at once', async () => {
  const { broker, proposals, order } = deskWith();
  const answers = await Promise.all([1, 2, 3].map(() => proposals.execute(order)));
  expect(answers).toEqual(
    [false, true, true].map((isRepeat) => ({ fill: `filled P-1-${order.hash}`, isRepeat })),
  );
  expect(broker).toHaveBeenCalledOnce();
});

it.each([
  [{ notional: 4001 }, 'not what P-1 proposed'],
  [{ symbol: 'ZEPL' }, 'not what P-1 proposed'],
  [{ hash: '000000000000' }, 'not what P-1 proposed'],
  [{ proposal_id: 'P-2' }, 'no proposal P-2'],
])('refuses an order changed by %j', async (change, message) => {
  const { broker, proposals, order } = deskWith();
  await expect(proposals.execute({ ...order, ...change })).rejects.toThrow(message);
  expect(broker).not.toHaveBeenCalled();
});

it('retries a failed order under the same key', async () => {
  const { broker, proposals, order } = deskWith();
  broker.mockRejectedValueOnce(new Error('No answer.'));
  await expect(proposals.execute(order)).rejects.toThrow('No answer.');
  await proposals.execute(order);
  expect(broker.mock.calls.map(([, key]) => key)).toEqual([`P-1-${order.hash}`, `P-1-${order.hash}`]);
});
