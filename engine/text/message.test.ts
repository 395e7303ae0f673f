import { expect, test } from 'vitest';
import { audienceOf, readMessage } from './message.ts';

const partsOf = (tool, input) => readMessage(tool, input).map(({ part, key }) => `${part}=${key}`);

test.each([
  [
    'Gmail.SendEmail',
    { body: 'Hi', bcc: ['b'], subject: 'S', recipient: 'a', content_type: 'html', attachments: ['f'] },
    'To=recipient Bcc=bcc Subject=subject Attachments=attachments Body=body',
  ],
  [
    'MicrosoftOutlookMail.CreateAndSendEmail',
    { to_recipients: ['a'], cc_recipients: ['c'], bcc_recipients: [], body: 'Hi', body_type: 'Text' },
    'To=to_recipients Cc=cc_recipients Body=body',
  ],
  ['Slack.SendMessage', { message: 'Hi', channel_name: 'general' }, 'Channel=channel_name Body=message'],
  ['mcp__chat__say', { channelId: 7, replyContent: 'Hi' }, 'Channel=channelId Body=replyContent'],
  ['X.PostThread', { tweets: ['One', 'Two'], quote_tweet_id: '1' }, 'Body=tweets'],
  ['Github.CreateIssueComment', { repo: 'shop', body: 'Fixed' }, 'Body=body'],
  ['send_message', { target: 'telegram', message: 'Hi' }, 'To=target Body=message'],
  ['Gmail.UpdateDraftEmail', { to_remove: ['a'], email_id: '1', body: { html: 'Hi' } }, ''],
  ['write_file', { path: 'a.md', content: 'Hi' }, ''],
  ['Wallet.Transfer', { to: '0x12', amount: 3, note: 'Rent' }, ''],
  ['Notion.CreatePage', { title: 'Plan', content: 'Hi' }, ''],
])('%s is read by its keys', (tool, input, parts) => {
  expect(partsOf(tool, input).join(' ')).toBe(parts);
});

test.each([
  [{ recipient: 'ann@example.com', cc: [] }, 'ann@example.com'],
  [{ bcc: ['eve@example.com'], to: 'ann@example.com' }, 'ann@example.com and eve@example.com'],
  [{ to: 'a@example.com, b@example.com', cc: [{ email: 'c@example.com' }] }, 'a@example.com and 2 others'],
  [{ to: 'Smith, Ann <ann@example.com>' }, 'Smith, Ann <ann@example.com>'],
  [{ to: 'a@example.com', recipient: 'b@example.com' }, 'a@example.com and b@example.com'],
  [{ chat_id: 42 }, '42'],
  [{ to: 'a'.repeat(500) }, `${'a'.repeat(59)}…`],
  [{ body: 'Hi' }, undefined],
])('the audience of %j is %s', (input, audience) => {
  expect(audienceOf(input)).toBe(audience);
});
