import { request } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { startService } from '../../../test/support/service.ts';
import { SHOP, SHOP_PROFILES } from '../../../test/support/shop.ts';
import { LargeBodies } from './large-bodies.ts';

test('two bodies of a sender are read at a time, and six in all', () => {
  const bodies = new LargeBodies();
  const started: string[] = [];
  const ends = [...'aaabbccd'].map((sender) => bodies.takeTurn(sender, () => started.push(sender)));
  expect(started.join('')).toBe('aabbcc');
  ends[3]!();
  expect(started.join('')).toBe('aabbccd');
  ends[0]!();
  expect(started.join('')).toBe('aabbccda');
});

test('half-sent bodies are left unread, and hold up neither small calls nor another agent', async () => {
  const app = await startService({ policy: SHOP, profiles: SHOP_PROFILES });
  const half = Buffer.alloc(7 * 2 ** 20, ' ');
  const headers = { Authorization: `Bearer ${app.badges.default}`, 'Content-Length': 8 * 2 ** 20 };
  const before = process.memoryUsage().arrayBuffers;
  const stalled = Array.from({ length: 40 }, () => {
    const sending = request(`${app.url}/v1/calls`, { method: 'POST', headers }).on('error', () => undefined);
    onTestFinished(() => void sending.destroy());
    return { sending, sent: new Promise((resolve) => sending.write(half, resolve)) };
  });
  await Promise.race(stalled.map(({ sent }) => sent));

  const content = 'x'.repeat(2 ** 20);
  const others = await Promise.all(
    [1, 2, 3, 4].map((n) => app.agent('auto').call('Shop.List', { n, content })),
  );
  expect(others.map(({ state }) => state)).toEqual(Array(4).fill('allowed'));
  expect((await app.agent().call('Shop.List')).state).toBe('allowed');
  expect(process.memoryUsage().arrayBuffers - before).toBeLessThan(64 * 2 ** 20);

  for (const { sending } of stalled) sending.destroy();
  expect((await app.agent().call('Shop.List', { content })).state).toBe('allowed');
});
