import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { RequestCard } from '../../../protocol/card.ts';
import { visibleJson } from '../../../../engine/text/visible.ts';
import { exampleCard } from '../../../../test/support/desktop-cards.ts';
import { cardMessage, summaryMessage } from './card-message.ts';

const bodySize = { columns: 44, lines: 6 };
const request: RequestCard = {
  kind: 'request',
  id: 'request-1',
  title: 'Resume all agents',
  raisedAt: 0,
  warnings: [],
  command: 'resume',
  askedBy: 'the command line',
  lines: [],
};

test('a short call is shown whole, with Approve and Deny', () => {
  const money = { amount: '38', currency: 'USD', spentToday: '12.5', perDay: '100' };
  expect(cardMessage(exampleCard({ money, role: 'billing', workOrder: 'T-1' }), bodySize)).toMatchObject({
    buttons: ['Approve', 'Deny'],
    body: [
      'writer as billing → Gmail.SendEmail',
      'for "T-1"',
      '$38.00 ($12.50 of $100.00 used today)',
      'To: customer@example.com',
      'Subject: Hello',
    ].join('\n'),
  });
});

test('a cron run is named by its job and time', () => {
  const card = exampleCard({ workOrder: 'cron_ab12_20260310_020000', job: { id: 'ab12', name: 'nightly' } });
  expect(cardMessage(card, bodySize).body).toContain('for "nightly, 2026-03-10 02:00"');
});

test('a host tool says where it would run', () => {
  const card = exampleCard({ tool: 'terminal', input: { command: 'git push' }, cwd: '/srv/site' });
  expect(cardMessage(card, bodySize).body).toBe('writer → terminal\nin "/srv/site"\n$ git push');
});

const shell = (command: string, lead: string[] = []) =>
  cardMessage(exampleCard({ tool: 'terminal', input: { command }, lead }), bodySize);

test('the title leads with the effect, and the body has what the title may not show', () => {
  expect(shell('git push -f', ['Force-pushes to origin/main'])).toMatchObject({
    title: 'Force-pushes to origin/main · writer',
    body: 'writer → terminal\n$ git push -f',
  });
  const long = 'Deletes 214 files in ~/Documents/taxes/of/every/year';
  expect(shell('./go', [long, 'Pushes\u202e'])).toMatchObject({
    body: `${long}\nPushes\\u{202e}\nwriter → terminal\n$ ./go`,
    buttons: ['Approve', 'Deny'],
  });
});

test('a short call whose effects do not all fit gets Review', () => {
  expect(
    shell(
      './go',
      [...'abcdefg'].map((name) => `Deletes ${name}`),
    ),
  ).toMatchObject({
    title: 'Deletes a (and 6 more effects) · writer',
    body: 'Deletes b\nDeletes c\nand 4 more effects\nToo long to show in full.\nwriter → terminal\n$ ./go',
    buttons: ['Review', 'Deny'],
  });
});

test('a mail that is too long to approve still begins as it will be read', () => {
  const input = { to: 'ann@example.com', body: `Hi Ann,\n\nGood news: it ships.\n${'More.\n'.repeat(50)}` };
  expect(cardMessage(exampleCard({ input }), bodySize)).toMatchObject({
    body: expect.stringContaining('To: ann@example.com\n│ Hi Ann,\n│ Good news: it ships.\n'),
    buttons: ['Review', 'Deny'],
  });
});

test.each([
  ['keeps its line breaks', 'cd site\ngit push', '$ cd site\n│ git push'],
  ['is quoted if they would not fit', 'a\nb\nc\nd\ne\nf', 'command: "a\\nb\\nc\\nd\\ne\\nf"'],
  ['is quoted if part could pass for a field', 'ls note: "$(x)"', 'command: "ls note: \\"$(x)\\""'],
])('a command %s', (_name, command, lines) => {
  expect(shell(command)).toMatchObject({ body: `writer → terminal\n${lines}`, buttons: ['Approve', 'Deny'] });
});

test('when a command last ran is said if there is room, and never costs the Approve button', () => {
  const lastRun = 'The same command ran 2 minutes ago.';
  const card = exampleCard({ tool: 'terminal', input: { command: 'git push' }, cwd: '/srv/site', lastRun });
  const [roomy, tight] = [4, 3].map((lines) => cardMessage(card, { ...bodySize, lines }));
  expect([roomy?.body.includes(lastRun), tight?.body.includes(lastRun)]).toEqual([true, false]);
  expect([roomy?.buttons[0], tight?.buttons[0]]).toEqual(['Approve', 'Approve']);
});

test.each([
  ['a long folder', exampleCard({ tool: 'terminal', cwd: '/deep'.repeat(60) })],
  ['a warning', exampleCard({ warnings: ['This may already have run.'] })],
  ['a masked value', exampleCard({ masked: true })],
  ['a long value', exampleCard({ input: { body: 'word '.repeat(60) } })],
  ['many short values', exampleCard({ input: { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 } })],
  ['padding with spaces', exampleCard({ input: { to: `a${' '.repeat(230)}b` } })],
  ['padding with broad letters', exampleCard({ input: { to: 'W'.repeat(150) } })],
  ['padding with word-wide glyphs', exampleCard({ input: { to: '\ufdfd'.repeat(30) } })],
  ['a long command line', exampleCard({ preview: { action: 'Buy', argv: ['x'.repeat(300)] } })],
  ['a diff', { ...request, diff: '-a\n+b' }],
])('%s gets Review instead of Approve', (_name, card) => {
  expect(cardMessage(card, bodySize).buttons).toEqual(['Review', 'Deny']);
});

test('a limit in bytes counts bytes', () => {
  const card = exampleCard({ input: { text: 'é'.repeat(120) } });
  const roomy = { columns: 100, lines: 10 };
  expect(cardMessage(card, roomy).buttons).toContain('Approve');
  expect(cardMessage(card, { ...roomy, bytes: 256 }).buttons).not.toContain('Approve');
});

test('a short request can be approved, and says who asked', () => {
  expect(cardMessage(request, bodySize)).toMatchObject({
    body: 'Resume all agents\nAsked by the command line',
    buttons: ['Approve', 'Deny'],
  });
});

test('whenever Approve is offered, every field is there on a line of its own and nothing is hidden', async () => {
  let offered = 0;
  const text = fc.string({ unit: fc.constantFrom(...'ab \n\r"\u202e\u200b\u001b<&é'), maxLength: 12 });
  await fc.assert(
    fc.property(
      fc.dictionary(text, fc.oneof(text, fc.array(text), fc.integer()), { maxKeys: 4 }),
      (input) => {
        const { body, buttons } = cardMessage(exampleCard({ input }), bodySize);
        expect(body).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
        if (!buttons.includes('Approve')) return;
        offered++;
        const values = Object.values(input).map((value) => visibleJson(value));
        const lines = body.split('\n').slice(1);
        expect(lines.map((line, index) => line.slice(-values[index]!.length))).toEqual(values);
      },
    ),
  );
  expect(offered).toBeGreaterThan(20);
});

test('a summary counts by profile and cannot approve', () => {
  const cards = ['a', 'a', 'b', 'c', 'd', 'e'].map((profile) => exampleCard({ profile }));
  expect(summaryMessage(cards)).toMatchObject({
    title: '6 cards are waiting',
    body: '2 from a\n1 from b\n1 from c\nand 2 others',
    buttons: ['Review'],
  });
});
