import { expect, it } from 'vitest';
import { playStory } from '../../../../test/support/demo.ts';
import { swarm } from './swarm.ts';

it('runs 100 profiles on four roles, each receipt naming its caller, with one card', async () => {
  const { receipts, output, founder } = await playStory(swarm, { answer: () => true });
  expect((await founder.invoke('status', {})).roles.length).toBe(4);
  expect(new Set(receipts.map(({ profile }) => profile)).size).toBe(100);
  expect(
    receipts.filter(
      ({ profile, role, input }) => profile !== input!.author || !profile!.startsWith(`${role}-`),
    ),
  ).toEqual([]);
  expect(receipts.filter(({ approver }) => approver)).toMatchObject([
    { profile: 'reporter-001', decision: 'approved' },
  ]);
  expect(receipts.filter(({ code }) => code === 'no_grant')).toHaveLength(8);
  expect(output).toContain('209 of 209 receipts');
});
