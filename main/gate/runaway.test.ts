// Calls that once held the gate's one thread for seconds or minutes. They are evaluated, and never run.
import { expect, test } from 'vitest';
import { startService } from '../../test/support/service.ts';

const POLICY = {
  rules: [
    { tool: 'Gmail.Send', toolkit: 'gmail', verb: 'draft', input: { to: '*@example.com' } },
    { tool: 'Gmail.Send', toolkit: 'gmail', verb: 'ship' },
    { tool: 'Github.Update', toolkit: 'github', verb: 'ship', input: { state: 'closed' } },
    { tool: 'Github.Update', toolkit: 'github', verb: 'draft' },
  ],
  roles: { default: { grants: [{ toolkit: '*', verbs: ['look', 'draft', 'ship'] }] } },
};

const many = (count: number, piece: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => piece(index)).join('');
const BRACES = '{a,b}{c,d}{e,f}{g,h}{i,j}{k,l}{m,n}{o,p}{q,r}';
const TOO_LONG = { code: 'protected', reason: expect.stringContaining('too long') };
const ALLOWED = { state: 'allowed' };
const denialOf = (what: string) => ({ code: 'protected', reason: expect.stringContaining(what) });

test('a command that multiplies the work is refused, or judged to its end', async () => {
  const app = await startService();
  const kills = 'kill $x;'.repeat(4000);
  const commands: [string, object][] = [
    ['ln -s '.repeat(16_000), TOO_LONG],
    ['cat <<E '.repeat(31_000), TOO_LONG],
    [many(60, (index) => `cat ${'a/'.repeat(2000)}${index};`), TOO_LONG],
    [many(1000, (index) => `find . -name '${BRACES}${index}';`), TOO_LONG],
    [many(50, (index) => `grep -r --include='${BRACES}${index}' x ~;`), denialOf('touch')],
    [`pkill ${'['.repeat(200_000)}`, ALLOWED],
    [many(200, (index) => `./script${index} a b c d e f g;`), ALLOWED],
    [`curl ${'\ufdfa'.repeat(250_000)}`, TOO_LONG],
    [kills, ALLOWED],
    [`${kills} pgrep countersign`, denialOf('process')],
  ];
  for (const [command, answer] of commands)
    expect(await app.agent().call('terminal', { command }), command.slice(0, 40)).toMatchObject(answer);
});

test('inline code has a limit, and its commands share one', async () => {
  const app = await startService();
  const run = (code: string) => app.agent().call('execute_code', { code });
  const loops = many(3, (depth) => `for v${depth} in 1 2 3 4 5 6 7 8 9; do `);
  expect(await run('\n'.repeat(900_000))).toMatchObject(ALLOWED);
  expect(await run('\n'.repeat(1_100_000))).toMatchObject(TOO_LONG);
  expect(await run(many(300, (index) => `system("ls ${index}")\n`))).toMatchObject(ALLOWED);
  expect(await run(many(300, (index) => `system("${loops}cat ${index}; done; done; done")\n`))).toMatchObject(
    TOO_LONG,
  );
});

test('too many values are refused, in the body or in its text', async () => {
  const app = await startService({ policy: POLICY });
  const update = (input) => app.agent().call('Github.Update', input);
  expect(await update({ padding: Array(90_000).fill(0), note: ',[{'.repeat(200_000) })).toMatchObject(
    ALLOWED,
  );
  await expect(update({ padding: Array(110_000).fill(0) })).rejects.toThrow(/413.*100000 values/);
  const request_body = JSON.stringify({ state: 'closed', padding: Array(110_000).fill(0) });
  expect(await update({ request_body })).toMatchObject({
    state: 'denied',
    reason: expect.stringContaining('100000 values'),
  });
});

test('a value too long to take apart gets the stricter rule', async () => {
  const app = await startService({ policy: POLICY });
  const verbOf = async (tool: string, input) => (await app.agent().call(tool, input)).verb;
  expect(await verbOf('Github.Update', { state: 'a;'.repeat(1000) })).toBe('draft');
  expect(await verbOf('Github.Update', { state: 'a;'.repeat(200_000) })).toBe('ship');
  expect(await verbOf('Gmail.Send', { to: 'a@example.com', cc: 'b@example.com,'.repeat(100) })).toBe('draft');
  expect(await verbOf('Gmail.Send', { to: 'a@example.com', cc: 'b@example.com,'.repeat(30_000) })).toBe(
    'ship',
  );
});
