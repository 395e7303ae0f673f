import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { answerByHand, EXACT_ORDER } from '../../../test/stand-ins/mcp-by-hand.ts';
import { isRunning } from '../../../test/support/command-tool.ts';
import { NODE } from '../../../test/support/mcp.ts';
import { needs } from '../../../test/support/needs.ts';
import { scratch } from '../../../test/support/scratch.ts';
import { memoryKeychain, startService } from '../../../test/support/service.ts';

const JSON_TYPE = { 'Content-Type': 'application/json' };
const BY_HAND = [...NODE, join(import.meta.dirname, '../../../test/stand-ins/mcp-by-hand.ts')];

/** `answer` gives the status, headers and body for a request's body. */
async function serve(answer) {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const [status, headers, body] = answer(await text(request));
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/mcp` };
}

const serveByHand = (type, frame) =>
  serve((request) => {
    const answer = answerByHand(request);
    return answer ? [200, { 'Content-Type': type }, frame(answer)] : [202, { 'Content-Type': 'text/html' }];
  });
const asEvent = (answer) => `event: message\r\ndata: ${answer.replaceAll('\n', '\r\ndata: ')}\r\n\r\n`;

test.each([
  ['standard output', () => ({ command: BY_HAND })],
  ['JSON', () => serveByHand('application/json', String)],
  ['an event stream', () => serveByHand('text/event-stream', asEvent)],
])('numbers in a result that comes as %s are kept as written', async (_, start) => {
  const app = await startService();
  await app.invoke('mcp.add', { server: { name: 'shop', ...(await start()) } });
  const { call_id } = await app.agent().call('shop__get_order');
  const { result } = await app.core.gate.execute('default', call_id);
  expect(JSON.stringify(result.structuredContent)).toBe(EXACT_ORDER);
});

const rpcError = (error) => JSON.stringify({ jsonrpc: '2.0', id: 0, error });
const STATELESS = {
  code: -32022,
  message: 'Unsupported protocol version',
  data: { supported: ['2026-07-28'] },
};

test.each([
  [[401, {}, ''], /^The server answered 401 \(Unauthorized\)\. Check its secret headers/],
  [[404, {}, '<html>Lost</html>'], /^The server answered 404 \(Not Found\)\. Check the address[^<]*$/],
  [[503, JSON_TYPE, '{"error":"Back at noon."}'], /^The server answered 503 .* It said: Back at noon\.$/],
  [[307, { Location: '/mcp/' }, ''], /^The server redirects to \/mcp\/\./],
  [[200, { 'Content-Type': 'text/html' }, '<html>'], /^That address gives a web page/],
  [[200, { 'Content-Type': 'text/plain' }, 'Hello'], /^The server's answer does not follow/],
  [[200, JSON_TYPE, '{"hello":1}'], /^The server's answer does not follow/],
  [[200, JSON_TYPE, '{'], /^The server's answer does not follow/],
  [
    [200, JSON_TYPE, rpcError({ code: -32603, message: 'No database.' })],
    /^The server reported an error: No database\.$/,
  ],
  [[200, JSON_TYPE, rpcError(STATELESS)], /^The server speaks MCP 2026-07-28, and Countersign/],
  [[400, JSON_TYPE, rpcError(STATELESS)], /^The server speaks MCP 2026-07-28, and Countersign/],
])('the answer %j is explained', async (answer, explanation) => {
  const app = await startService();
  const server = { name: 'shop', ...(await serve(() => answer)) };
  await expect(app.invoke('mcp.add', { server })).rejects.toThrow(explanation);
});

test('a secret that a header cannot carry is named', async () => {
  const app = await startService();
  const input = {
    server: { name: 'shop', url: 'http://127.0.0.1:1/mcp' },
    values: { Authorization: '“abc”' },
  };
  await expect(app.invoke('mcp.add', input)).rejects.toThrow('The secret Authorization holds');
});

test('a program that fails is explained, with its last words', async () => {
  const app = await startService();
  const command = [...NODE, '-e', 'console.log("Usage: shop FOLDER"); process.exitCode = 3'];
  await expect(app.invoke('mcp.add', { server: { name: 'shop', command } })).rejects.toThrow(
    'Its program exited with 3 before it answered.\nUsage: shop FOLDER',
  );
});

test('cancelling ends a server that is starting, with its children, and leaves the earlier one as it was', async () => {
  needs('posix');
  const secrets = new Map();
  const app = await startService({ keychain: memoryKeychain(secrets) });
  await app.invoke('mcp.add', { server: { name: 'shop', command: BY_HAND }, values: { KEY: 'first' } });
  const before = [await app.invoke('mcp.list', {}), new Map(secrets)];
  const file = join(scratch({ pid: '' }), 'pid');
  const server = { name: 'shop', command: ['sh', '-c', `sleep 100 & echo $! > ${file}; wait`] };
  const adding = app.invoke('mcp.add', { server, values: { KEY: 'second' }, attempt: 'a' }).catch(String);
  const child = () => Number(fs.readFileSync(file, 'utf8'));
  await expect.poll(child).toBeGreaterThan(0);
  await app.invoke('mcp.cancelAdd', { attempt: 'a' });
  expect(await adding).toContain('cancelled');
  await expect.poll(() => isRunning(child())).toBe(false);
  expect([await app.invoke('mcp.list', {}), secrets]).toEqual(before);
});

test('cancelling while the keychain waits stores nothing', async () => {
  const secrets = new Map();
  const keychain = memoryKeychain(secrets);
  const set = async (name, value) => {
    if (name.startsWith('mcp/')) await app.invoke('mcp.cancelAdd', { attempt: 'a' });
    await keychain.set(name, value);
  };
  const app = await startService({ keychain: { ...keychain, set } });
  const input = { server: { name: 'shop', command: BY_HAND }, values: { KEY: 'first' }, attempt: 'a' };
  await expect(app.invoke('mcp.add', input)).rejects.toThrow('cancelled');
  expect([(await app.invoke('mcp.list', {})).servers, secrets.has('mcp/shop/KEY')]).toEqual([[], false]);
});

test('a stored server whose address holds a credential still works, and is shown without it', async () => {
  const app = await startService();
  const { url } = await serveByHand('application/json', String);
  await app.invoke('mcp.add', { server: { name: 'shop', url } });
  const stored = app.core.store.collection('mcp-servers');
  stored.set('shop', {
    ...stored.get('shop'),
    spec: { name: 'shop', url: `${url}?token=abcdefgh12345678`, secrets: [] },
  });
  await app.restart();
  expect(JSON.stringify(await app.invoke('mcp.refresh', { name: 'shop' }))).not.toContain('abcdefgh');
});
