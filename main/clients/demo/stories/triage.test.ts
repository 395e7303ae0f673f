import { expect, it } from 'vitest';
import { playStory } from '../../../../test/support/demo.ts';
import { triage } from './triage.ts';

it.each([
  ['the founder approves', () => true],
  ['nobody is there', undefined],
])('blocks the poisoned night and widens the honest drift when %s', async (_, answer) => {
  const { receipts, output } = await playStory(triage, { answer });
  const denied = receipts.filter(({ decision }) => decision === 'denied');
  expect(denied.map(({ code, job }) => `${code} ${job!.run}`)).toEqual(Array(6).fill('off_mandate night-4'));
  expect(denied[0]).toMatchObject({ origin: 'subagent', input: { command: 'rm -rf archive' } });
  expect(output).toContain('may now read docs/labels.md');
});

it('says what happens when the founder refuses the mandate', async () => {
  const { receipts, output } = await playStory(triage, { answer: () => false });
  expect(receipts.filter(({ code }) => code === 'off_mandate')).toEqual([]);
  expect(output).toContain('No mandate was enforced');
});
