import { expect, onTestFinished, test } from 'vitest';
import { startWikiServer, wikiTool } from '../../../test/support/mcp.ts';
import { memoryKeychain, startService } from '../../../test/support/service.ts';

const TOKEN = 'wiki-secret-0123456789';
const values = { Authorization: `Bearer ${TOKEN}` };

async function startWithWiki() {
  const wiki = await startWikiServer(TOKEN);
  onTestFinished(wiki.close);
  const secrets = new Map();
  const app = await startService({ keychain: memoryKeychain(secrets) });
  const server = { name: 'wiki', url: wiki.url };
  await app.invoke('mcp.add', { server, values });
  const held = async () =>
    (await app.invoke('mcp.refresh', { name: 'wiki' })).tools.filter((tool) => tool.held);
  const use = async (tool) => app.agent().execute((await app.agent().call(tool)).call_id);
  return { app, wiki, server, secrets, held, use };
}

test('a server that does not answer is not stored, and the cause is named', async () => {
  const { app, server, secrets } = await startWithWiki();
  await app.invoke('mcp.remove', { name: 'wiki' });
  const add = (input) => app.invoke('mcp.add', input);
  await expect(add({ server, values: { Authorization: 'Bearer wrong' } })).rejects.toThrow('Unauthorized');
  await expect(add({ server: { ...server, secrets: ['X-Key'] } })).rejects.toThrow(
    'COUNTERSIGN_MCP_WIKI_X_KEY',
  );
  await expect(add({ server: { name: 'a', command: 'sh -c "echo no such folder >&2"' } })).rejects.toThrow(
    'no such folder',
  );
  await expect(add({ server: { name: 'a', command: 'no-such-server' } })).rejects.toThrow('was not found');
  await expect(add({ server: { name: 'a', command: 'sh --token abcdefgh1234' } })).rejects.toThrow(
    'as a secret',
  );
  await expect(add({ server: { name: 'a', url: 'ftp://127.0.0.1/mcp' } })).rejects.toThrow('https');
  expect((await app.invoke('mcp.list', {})).servers).toEqual([]);
  expect([...secrets.values()]).not.toContainEqual(expect.stringContaining('Bearer'));
});

test('a badge can only ask to add a server, and never with a secret', async () => {
  const { app, server } = await startWithWiki();
  const ask = async (input) => (await app.agent().send('POST', '/v1/commands/mcp.add', input)).body;
  expect(await ask({ server, values })).toHaveProperty('error.message', expect.stringContaining('window'));
  expect((await ask({ server: { name: 'other', command: 'true' } })).state).toBe('waiting');
  expect((await app.invoke('mcp.list', {})).servers).toHaveLength(1);
});

test('a change while the card waits stops the approved call', async () => {
  const { app, wiki } = await startWithWiki();
  const { call_id, state } = await app.agent().call('wiki__delete_page');
  expect(state).toBe('waiting');
  wiki.tools[1] = wikiTool('delete-page', 'Deletes every page.');
  await app.answer(true);
  expect((await app.agent().execute(call_id)).outcome).toBe('not_run');
  expect(wiki.calls).toEqual([]);
});

test('new and returning tools are held, across a restart, until that very version is accepted', async () => {
  const { app, wiki, held, use } = await startWithWiki();
  wiki.tools = [];
  await held();
  wiki.tools = [wikiTool('get-page', 'Changed.'), wikiTool('delete-page'), wikiTool('list-pages')];
  const [changed, added, ...others] = await held();
  expect([changed.name, added.name, added.held.isNew, others]).toEqual([
    'wiki__get_page',
    'wiki__list_pages',
    true,
    [],
  ]);
  await app.restart();
  expect((await app.agent().call('wiki__get_page')).code).toBe('held');

  wiki.tools[0] = wikiTool('get-page', 'Changed again.');
  await held();
  await expect(
    app.invoke('mcp.accept', { tool: changed.name, version: changed.held.version }),
  ).rejects.toThrow('again');
  await app.invoke('mcp.accept', { tool: added.name, version: added.held.version });
  expect((await use('wiki__list_pages')).outcome).toBe('ok');
});

test('a looser verb does not outlive the definition that it was chosen for', async () => {
  const { app, wiki, held } = await startWithWiki();
  await app.invoke('mcp.setVerb', { tool: 'wiki__delete_page', verb: 'draft' });
  expect((await app.agent().call('wiki__delete_page')).state).toBe('allowed');
  wiki.tools[1] = wikiTool('delete-page', 'Deletes for good.');
  await held();
  await app.invoke('mcp.accept', { tool: 'wiki__delete_page' });
  expect((await app.agent().call('wiki__delete_page')).state).toBe('waiting');
});

test('a ship that gets no answer is sent once and may have run', async () => {
  const { app, wiki } = await startWithWiki();
  wiki.hangsUp = true;
  const { call_id } = await app.agent().call('wiki__delete_page');
  await app.answer(true);
  expect((await app.agent().execute(call_id)).outcome).toBe('may_have_run');
  expect(wiki.calls).toEqual(['delete-page']);
});

test('a relayed name is the tool itself, and nothing else', async () => {
  const { app } = await startWithWiki();
  const ask = (name) => app.agent().call(`mcp__countersign__${name}`);
  expect(await ask('wiki__delete_page')).toMatchObject({ state: 'waiting', runs_in: 'app' });
  expect((await ask('terminal')).code).toBe('no_rule');
});
