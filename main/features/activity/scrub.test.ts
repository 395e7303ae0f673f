import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { scrubSpeech, scrubToolName } from './scrub.ts';

it.each([
  ['I will read the inbox. Then I reply.', 'I will read the inbox.'],
  ['See https://example.com/a?b=c for more.', 'See … for more.'],
  ['See example.com or www.example.org today', 'See … or … today'],
  ['See example．com and example.\u200bcom', 'See … and …'],
  ['Mailing ada@example.com now!', 'Mailing … now!'],
  ['Call +1 (415) 555-0100 about card ４２４２', 'Call … about card …'],
  ['Reading /home/ada/notes and C:\\notes', 'Reading … and …'],
  ['Acting as acme/cio in session_abc', 'Acting as … in …'],
  ['The password: hunterhunter works', 'The password: … works'],
  ['Using abcdefabcdefabcdefabcdefabcdef here', 'Using … here'],
  ['<think>The key is secret.</think>\n## **Plan** first\nmore', 'Plan first'],
  ['1. Check the board. 2. Ship.', 'Check the board.'],
  ['Red \u202eflag', 'Red \\u{202e}flag'],
  ['受信箱を確認します。それから返信します。', '受信箱を確認します。'],
  ['```\nrm -rf x\n```', ''],
  ['12345', ''],
])('says %j as %j', (text, said) => {
  expect(scrubSpeech(text)).toBe(said);
});

it('never lets a link, an address or a number through, and stays short', async () => {
  const secrets = fc.oneof(
    fc.webUrl(),
    fc.emailAddress(),
    fc.domain(),
    fc.ipV4(),
    fc.uuid(),
    fc.nat().map(String),
  );
  await fc.assert(
    fc.property(
      fc.lorem({ maxCount: 30 }),
      secrets,
      fc.constantFrom('', '(', '"', '<'),
      (words, secret, mark) => {
        const said = scrubSpeech(`Try ${mark}${secret} ${words}`);
        expect(said).not.toContain(secret);
        expect(said.length).toBeLessThanOrEqual(96);
      },
    ),
  );
});

it.each([
  ['Gmail.SendEmail@1.0.0', 'Gmail.SendEmail'],
  ['read_file', 'read_file'],
  ['https://example.com/x', 'a tool'],
  ['ada@example.com', 'a tool'],
  ['\x1b[2Jterminal', 'a tool'],
])('names the tool %j as %j', (tool, name) => {
  expect(scrubToolName(tool)).toBe(name);
});
