// What the Tools screen says of a tool, against what the gate then does.
import { expect, onTestFinished, test } from 'vitest';
import { notesProgram } from '../../../test/support/command-tool.ts';
import { startWikiServer, wikiTool } from '../../../test/support/mcp.ts';
import { startService } from '../../../test/support/service.ts';
import { usersLine } from '../../protocol/wording/tool-users.ts';

const ALL = ['look', 'draft', 'ship'];
const grant = (toolkit: string, verbs: string[]) => ({ grants: [{ toolkit, verbs }] });
const PROFILES = ['reader', 'mail-reader', 'mailer', 'boss', 'stranger'];
const ROLES = {
  reader: grant('*', ['look']),
  'mail-reader': grant('gmail', ['look']),
  mailer: grant('gmail', ['look', 'draft']),
  boss: { ...grant('*', ALL), approval: 'mandate' },
};
const BASE = { toolkits: { gmail: ['Gmail'] }, roles: ROLES };

async function start(policy: object = BASE) {
  const wiki = await startWikiServer('token');
  onTestFinished(wiki.close);
  const app = await startService({ policy: BASE, profiles: PROFILES });
  await app.invoke('mcp.add', {
    server: { name: 'wiki', url: wiki.url },
    values: { Authorization: 'Bearer token' },
  });
  await app.invoke('tools.accept', { text: notesProgram('true').text });
  await app.invoke('policy.save', { text: JSON.stringify(policy) });
  const shown = async () => [
    ...(await app.invoke('mcp.list', {})).servers[0].tools,
    ...(await app.invoke('tools.list', {})).toolkits[0].tools,
  ];
  const view = async (name: string) => (await shown()).find((tool) => tool.name === name);
  const state = async (profile: string, tool: string) => (await app.agent(profile).call(tool)).state;
  return { app, wiki, shown, view, state };
}

test('a role that may only look cannot write through a toolkit that the policy does not name', async () => {
  const { state } = await start();
  const states = (tool: string) => Promise.all(PROFILES.map((profile) => state(profile, tool)));
  expect(await states('notes_list')).toEqual(['allowed', 'allowed', 'allowed', 'allowed', 'denied']);
  expect(await states('notes_add')).toEqual(['denied', 'denied', 'allowed', 'allowed', 'denied']);
  expect(await states('wiki__delete_page')).toEqual(['denied', 'denied', 'denied', 'waiting', 'denied']);
});

test('a grant may name a server without declaring it, also after a restart or once it is removed', async () => {
  const policy = { ...BASE, roles: { ...ROLES, reader: grant('Wiki', ALL) } };
  const { app, state } = await start(policy);
  await app.restart();
  expect(app.core.policy.warnings).toEqual([]);
  expect([await state('reader', 'wiki__delete_page'), await state('mailer', 'wiki__get_page')]).toEqual([
    'waiting',
    'denied',
  ]);
  expect((await app.invoke('tools.byRole', {})).at(-1).roles[0]).toEqual({
    role: 'reader',
    verbs: ['look', 'ship'],
  });

  await app.invoke('mcp.remove', { name: 'wiki' });
  await app.restart();
  expect(app.core.policy.warnings).toMatchObject([{ message: expect.stringContaining('"wiki"') }]);
});

test.each([
  ['no rule', BASE],
  ['no roles', {}],
  ['cards for unlisted tools', { ...BASE, unlisted_host_tools: 'card' }],
  ['unlisted tools denied', { ...BASE, unlisted_host_tools: 'deny' }],
  ['a rule that loosens', { ...BASE, rules: [{ tool: 'wiki__delete_page', verb: 'draft' }] }],
  ['a wildcard that cannot loosen', { ...BASE, rules: [{ tool: 'wiki__*', verb: 'look' }] }],
  ['a wildcard that tightens', { ...BASE, rules: [{ tool: 'notes_*', toolkit: 'gmail', verb: 'draft' }] }],
])('with %s, what is shown and offered is what the gate does', async (_, policy) => {
  const { app, shown } = await start(policy);
  for (const profile of PROFILES) {
    const offered = (await app.agent(profile).send('POST', '/v1/commands/mcp.tools', {})).body.output;
    for (const { name, verb, users } of await shown()) {
      const user = users.find(({ role }) => role === null || role === profile);
      const state = !user ? 'denied' : user.card === 'always' ? 'waiting' : 'allowed';
      expect(await app.agent(profile).call(name), `${profile} ${name}`).toMatchObject({
        state,
        ...(user && { verb }),
      });
      expect(offered.some((tool) => tool.name === name)).toBe(user !== undefined);
    }
  }
});

test("a rule is named as the reason in place of the founder's choice, and leaves only choices that count", async () => {
  const rules = [
    { name: 'tidy', tool: 'wiki__delete_page', verb: 'draft' },
    { name: 'private', tool: 'wiki__get_page', verb: 'ship', input: { page: 'private*' } },
    { name: 'floor', tool: 'wiki__*', verb: 'draft' },
  ];
  const { app, view } = await start({ ...BASE, rules });
  expect((await app.invoke('mcp.setVerb', { tool: 'wiki__delete_page', verb: 'ship' })).verb).toBe('draft');
  expect(await view('wiki__delete_page')).toMatchObject({
    reason: "The policy's rule “tidy” makes it a draft.",
    choices: ['draft'],
  });
  expect(await view('wiki__get_page')).toMatchObject({
    verb: 'draft',
    reason: expect.stringContaining('“private” makes it a ship for some inputs'),
    choices: ['draft', 'ship'],
  });
});

test('a held tool shows the verb that accepting it gives', async () => {
  const { app, wiki, view } = await start();
  await app.invoke('mcp.setVerb', { tool: 'wiki__get_page', verb: 'ship' });
  await app.invoke('mcp.setVerb', { tool: 'wiki__delete_page', verb: 'look' });
  wiki.tools = [wikiTool('get-page', 'Changed.'), wikiTool('delete-page', 'Changed.')];
  await app.invoke('mcp.refresh', { name: 'wiki' });
  for (const tool of ['wiki__get_page', 'wiki__delete_page']) {
    expect(await view(tool)).toMatchObject({ verb: 'ship', held: {} });
    await app.invoke('mcp.accept', { tool });
    expect((await app.agent('boss').call(tool)).verb).toBe('ship');
  }
});

test('a tool that needs no card is not said to be free of safeguards', async () => {
  const { app, view } = await start({ ...BASE, effect_rules: [{ card: 'read', path: '.env' }] });
  expect(usersLine(await view('notes_list'))).toMatch(/boss with no card unless a safeguard asks$/);
  expect((await app.agent('boss').call('wiki__read_page', { path: '.env' })).state).toBe('waiting');
});
