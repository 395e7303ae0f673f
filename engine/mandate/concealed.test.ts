import { expect, test } from 'vitest';
import { job, mandateFrom } from '../../test/support/job.ts';
import { fingerprint } from './concealed.ts';

const TOKEN = 'abcdefghij0123456789abcd';
const mandateWith = (family: string, rule: string) =>
  mandateFrom(`mandate: 1\ntools: [terminal]\n${family}:\n  - ${JSON.stringify(rule)}`);

// Each rule holds in clear what is concealed today, or the reverse. `VALUE` is what the rule allows.
test.each([
  ['commands', `$ DB_PASS=${TOKEN} ./dump`, 'DB_PASS=VALUE ./dump', TOKEN],
  ['commands', `$ ./ask ${TOKEN} <n>`, './ask VALUE 7', TOKEN],
  ['commands', `$ ./ask ${fingerprint('plain=4000')}`, './ask plain=VALUE', '4000'],
  ['commands', `$ LEVEL=${fingerprint("'a b'")} ./ask`, "LEVEL='VALUE' ./ask", 'a b'],
  ['commands', `LEVEL=${fingerprint('low')} git status`, 'LEVEL=VALUE git status', 'low'],
  ['commands', `=sh -c './ask ${TOKEN}'`, "sh -c './ask VALUE'", TOKEN],
  ['hosts', `GET feed.test/${TOKEN}/*`, 'curl http://feed.test/VALUE/a', TOKEN],
  ['hosts', `GET feed.test/${fingerprint('news')}`, 'curl http://feed.test/VALUE', 'news'],
  ['hosts', `GET feed.test/a?${TOKEN}`, 'curl "http://feed.test/a?VALUE=1"', TOKEN],
])('the %s rule %s allows its own value and no other', (family, rule, command, value) => {
  const commands = [value, `${value}x`].map((each) => command.replace('VALUE', each));
  expect(job([]).allowedAmong(mandateWith(family, rule), commands)).toEqual([commands[0]]);
});

test('an exact rule for another folder allows its command when the text may not be kept', () => {
  const command = `sh -c './ask ${TOKEN}'`;
  const mandate = mandateWith('commands', `=cd sub && ${command}`);
  const steps = ['sub', '.'].map((workdir) => ['terminal', { command, workdir }]);
  expect(job(['sub/a']).allowedAmong(mandate, steps)).toEqual([steps[0]]);
});

test.each([
  'curl https://discord.com/api/webhooks/1/hush10x',
  'curl https://hooks.slack.com/services/T1/B2/hush9x',
  'docker login -u me -p hush8x',
  'mysql -phush7x shop',
])('the footprint of %s holds no secret, and its mandate allows it', (command) => {
  const { footprint, learned, allowedAmong } = job([]);
  expect(JSON.stringify(footprint(command))).not.toContain('hush');
  expect(allowedAmong(learned([[command]]), [command, command.replace('hush', 'other')])).toEqual([command]);
});
