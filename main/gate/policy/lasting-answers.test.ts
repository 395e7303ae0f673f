import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome } from '../../../test/support/everyday-home.ts';
import { startService } from '../../../test/support/service.ts';
import { starterPolicy } from './starter-policy.ts';

let fixture;
beforeAll(() => void (fixture = everydayHome({ 'a[1]*.md': '', 'a1b.md': '' })));
afterAll(() => fixture.remove());

const withRules = (rules: string) => `${starterPolicy()}effect_rules: [${rules}]\n`;

async function start(policy = starterPolicy()) {
  const app = await startService({ policy, env: { HOME: fixture.home } });
  const call = (command: string, cwd = fixture.project) => app.agent().call('terminal', { command }, { cwd });
  /** Raises the command's card. Nothing runs it. */
  async function ask(command: string, cwd?: string) {
    const { call_id } = await call(command, cwd);
    const { id } = app.core.cards.list().at(-1);
    const offers = await app.invoke('cards.lastingAnswers', { id });
    const give = (choice) => app.invoke('cards.answerLasting', { id, choice, token: offers[choice].token });
    return { call_id, id, offers, give };
  }
  const states = (commands: string[], cwd?: string) =>
    Promise.all(commands.map(async (command) => (await call(command, cwd)).state));
  return { app, ask, states };
}

test('"always" approves the call, and lets through that very thing in that project alone', async () => {
  const { app, ask, states } = await start();
  const { call_id, id, offers, give } = await ask('git push origin main');
  const sentence = 'Always allow “git push origin/main” when working in ~/code/shop';
  expect(offers.always.rules).toEqual([{ sentence }]);
  expect((await app.invoke('cards.previewLasting', { id, choice: 'always' })).changes).toMatchObject([
    { before: 'card', after: 'runs', count: 1 },
  ]);
  await give('always');
  await expect(give('always')).rejects.toMatchObject({ code: 'card_settled' });
  expect((await app.agent().wait(call_id, 0)).state).toBe('approved');
  expect((await app.invoke('receipts.list', {})).receipts[0].reason).toBe(`Added from a card: ${sentence}`);
  expect(
    await states(['git push -q origin main', 'git push -f origin main', 'git push origin spike']),
  ).toEqual(['allowed', 'waiting', 'waiting']);
  expect(await states(['git push origin main'], `${fixture.home}/code/other`)).toEqual(['waiting']);
});

test('"never" refuses the call, and denies the next in any project', async () => {
  const { app, ask, states } = await start();
  const command = 'rm ~/Documents/taxes.md';
  const { call_id, offers, give } = await ask(command, fixture.home);
  expect(offers.never.rules[0].sentence).toMatch(/^Never allow “.*taxes.md”$/);
  await give('never');
  expect((await app.agent().wait(call_id, 0)).code).toBe('refused');
  expect([await states([command], fixture.home), await states([command])]).toEqual([['denied'], ['denied']]);
});

test('"always" in the home folder holds in no project under it', async () => {
  const { ask, states } = await start();
  const command = 'rm ~/Documents/taxes.md';
  const { offers, give } = await ask(command, fixture.home);
  expect(offers.always.rules[0].sentence).toMatch(/ when working in no project$/);
  await give('always');
  expect([await states([command], fixture.home), await states([command])]).toEqual([
    ['allowed'],
    ['waiting'],
  ]);
});

test.each([
  ['{ card: read, path: "*.md" }', "cat 'a[1]*.md'", 'cat a1b.md'],
  ['{ card: request }', 'curl https://a.test/x', 'curl -I https://b.test/x'],
  ['{ card: run, program: git }', 'git branch spike', 'git branch -D spike'],
])('under %s, allowing %j does not allow %j', async (rule, allowed, other) => {
  const { ask, states } = await start(withRules(rule));
  await (await ask(allowed)).give('always');
  expect(await states([allowed, other])).toEqual(['allowed', 'waiting']);
});

test('one thing that two safeguards ask about takes one rule', async () => {
  const { ask, states } = await start();
  const { offers, give } = await ask('echo > ~/.bashrc');
  expect(offers.always.rules).toHaveLength(1);
  await give('always');
  expect(await states(['echo > ~/.bashrc'])).toEqual(['allowed']);
});

test("a card from a role's own rule is answered in that role", async () => {
  const { ask, states } = await start(`${starterPolicy()}    effect_rules: [{ card: run, program: ls }]\n`);
  const { offers, give } = await ask('ls');
  expect(offers.always.rules).toMatchObject([{ role: 'assistant' }]);
  await give('always');
  expect(await states(['ls'])).toEqual(['allowed']);
});

test.each([
  ['an unknown part', starterPolicy(), 'git push origin "$(cat notes.md)"', /name exactly/],
  ['a hidden character', withRules('{ card: read }'), 'cat a\u202eb', /name exactly/],
  ['a secret', withRules('{ card: read }'), `cat ghp_${'a1B2'.repeat(9)}`, /name exactly/],
  [
    'a folder that is only listed',
    withRules('{ card: read, outside: project }'),
    'ls ~/Documents',
    /name exactly/,
  ],
  [
    'a rule that makes it a ship',
    starterPolicy().replace('verb: draft', 'verb: ship'),
    'git push',
    /another reason/,
  ],
])('"always" is not offered where there is %s', async (_, policy, command, why) => {
  const { app, ask } = await start(policy);
  const { id, offers } = await ask(command);
  expect([offers.always, offers.whyNotAlways]).toEqual([undefined, expect.stringMatching(why)]);
  await expect(app.invoke('cards.answerLasting', { id, choice: 'always', token: '' })).rejects.toThrow(why);
  expect([app.core.cards.list().length, app.core.policy.text]).toEqual([1, policy]);
});

test('nothing is done if the policy has changed since the rule was shown', async () => {
  const { app, ask } = await start();
  const { give } = await ask('git push');
  await app.invoke('policy.save', { text: `${starterPolicy()}# later\n` });
  await expect(give('always')).rejects.toMatchObject({ code: 'stale' });
  expect(app.core.cards.list()).toHaveLength(1);
});
