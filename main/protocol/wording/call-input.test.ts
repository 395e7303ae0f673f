import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inputLines, layOutInput } from './call-input.ts';

const plain = (tool, input) => inputLines(tool, input, () => true);

test('mail reads as mail, with every other input in sight', () => {
  const input = {
    body: '<p>Hi\u202e</p>\n\nBcc: nobody',
    content_type: 'html',
    bcc: ['eve@example.com', 'mal@example.com'],
    subject: 'One\nTwo',
    recipient: 'ann@example.com',
    attachments: [{ name: 'a.pdf' }],
    cc: [],
  };
  expect(plain('Gmail.SendEmail', input)).toEqual([
    'To: ann@example.com',
    'Bcc: eve@example.com, mal@example.com',
    'Subject: One\\nTwo',
    'Attachments: {"name":"a.pdf"}',
    'content_type: "html"',
    'cc: []',
    '│ <p>Hi\\u{202e}</p>',
    '│ ',
    '│ Bcc: nobody',
  ]);
});

test('two keys for one part are each named, since the tool may heed either', () => {
  expect(plain('Resend.SendEmail', { to: 'a', recipient: 'b', text: 'Hi', html: 'Bye' })).toEqual([
    'To (to): a',
    'To (recipient): b',
    'text:',
    '│ Hi',
    'html:',
    '│ Bye',
  ]);
});

test('only a tool that runs things has a command', () => {
  const input = { command: 'cd site\ngit push', timeout: 5 };
  expect(plain('terminal', input)).toEqual(['timeout: 5', '$ cd site', '│ git push']);
  expect(layOutInput('mcp__lights__control', input)).toBeUndefined();
});

test('whatever the input, each key is placed once and each of its texts is shown', async () => {
  const keys = fc.constantFrom(...'to cc body text subject command code tweets __proto__ other'.split(' '));
  const leaf = fc.stringMatching(/^[a-z]{8}$/);
  const value = fc.oneof(leaf, fc.array(leaf), fc.record({ inner: leaf }), fc.constantFrom(null, '', 0));
  const tools = fc.constantFrom('terminal', 'send_message', 'other');
  await fc.assert(
    fc.property(tools, fc.array(fc.tuple(keys, value)), (tool, entries) => {
      const input = Object.fromEntries(entries);
      const { headers = [], passages = [], rest = input } = layOutInput(tool, input) ?? {};
      const placed = new Set([...headers, ...passages].map(({ key }) => key));
      expect([...placed, ...Object.keys(rest)].sort()).toEqual(Object.keys(input).sort());
      const shown = plain(tool, input).join('\n');
      for (const text of JSON.stringify(Object.values(input)).match(/[a-z]{8}/g) ?? [])
        expect(shown).toContain(text);
    }),
  );
});
