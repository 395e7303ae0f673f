// The proxy, with a resolver that leads every name to the test's own servers.
import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createTlsServer } from 'node:https';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { connectionsTo } from '../../../../engine/confinement/hosts.ts';
import { listening, loopbackServer } from '../../../../test/support/loopback-server.ts';
import { needs } from '../../../../test/support/needs.ts';
import { scratch } from '../../../../test/support/scratch.ts';
import { examine } from '../linux/findings.ts';
import { LinuxSession } from '../linux/session.ts';
import { confinedNetwork } from '../linux/network/part.ts';
import { HttpProxy } from './proxy.ts';
import { startRecordingProxy } from './recording.ts';
import { SessionRules } from './session-rules.ts';

const toLoopback = async () => ['127.0.0.1'];
const onlyFeed = ({ method, path }) => method === 'GET' && path.startsWith('/feed');

const output = ([program, ...words], variables) =>
  new Promise((resolve) =>
    execFile(program, words, { env: { PATH: process.env.PATH, ...variables } }, (_, stdout) =>
      resolve(stdout),
    ),
  );

async function proxyFor(allowances, hostVariables = {}) {
  needs('linux');
  const [lookups, refusals] = [[], []];
  const rules = new SessionRules({
    ownPorts: () => [],
    resolve: (name) => (lookups.push(name), toLoopback()),
  });
  rules.users.set({ allowances, hostVariables, refuse: ({ request }) => refusals.push(request) }, new Set());
  const proxy = new HttpProxy(rules);
  const port = await listening(createServer({ allowHalfOpen: true }, (socket) => proxy.accept(socket)));
  const curl = (...words) => output(['curl', '-sk', '-x', `127.0.0.1:${port}`, ...words]);
  return { port, curl, lookups, refusals };
}

async function tlsServer() {
  const folder = scratch({});
  const options =
    '-x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=a -keyout pem -out pem';
  execFileSync('openssl', ['req', ...options.split(' ')], { cwd: folder, stdio: 'ignore' });
  const pem = readFileSync(join(folder, 'pem'));
  return listening(createTlsServer({ key: pem, cert: pem }, (_, response) => response.end('secure')));
}

test('plain HTTP is held to its rule, inside a tunnel too, and TLS only to its host and port', async () => {
  const { port, asked } = await loopbackServer((request, response) => response.end(request.headers.host));
  const tlsPort = await tlsServer();
  const held = [port, tlsPort].map((each) => ({
    ...connectionsTo({ host: 'a.test', port: each }),
    passes: onlyFeed,
  }));
  const { curl, lookups } = await proxyFor(held);
  const url = `http://a.test:${port}`;
  for (const way of ['--no-proxytunnel', '--proxytunnel']) {
    expect(await curl(way, '-H', 'Host: other.test', `${url}/feed`)).toBe(`a.test:${port}`);
    for (const words of [
      [`${url}/admin`],
      ['--path-as-is', `${url}/admin/../feed`],
      [`${url}/feed/..%2fadmin`],
      ['-XGET', '-dx', `${url}/feed`],
      ['-H', 'X-HTTP-Method-Override: DELETE', `${url}/feed`],
    ])
      expect(await curl(way, ...words)).toContain('The sandbox refused the request');
  }
  expect(asked).toEqual(['GET /feed', 'GET /feed']);
  expect(await curl('-dx', `https://a.test:${tlsPort}/admin`)).toBe('secure');
  expect(await curl(`https://b.test:${tlsPort}/`)).toBe('');
  expect(lookups).not.toContain('b.test');
});

test('a public name that leads to loopback is refused, and the drift names the address', async () => {
  const { port, asked } = await loopbackServer();
  const { curl, refusals } = await proxyFor([connectionsTo({ host: 'a.example', port })]);
  expect(await curl(`a.example:${port}`)).toContain('a.example leads to a loopback address.');
  expect([asked, refusals]).toMatchObject([[], [{ host: `localhost:${port}` }]]);
});

test('large bodies pass both ways, and a server that is down is a failure and no answer', async () => {
  const { port, server } = await loopbackServer((request, response) => request.pipe(response));
  const { curl, refusals } = await proxyFor([connectionsTo({ host: 'a.test', port })]);
  const body = 'x'.repeat(900_000);
  const file = join(scratch({ body }), 'body');
  for (const way of ['--no-proxytunnel', '--proxytunnel'])
    expect((await curl(way, '-H', 'Transfer-Encoding: chunked', '-T', file, `a.test:${port}`)) === body).toBe(
      true,
    );
  server.close();
  expect(await curl('-w', '%{http_code}', `a.test:${port}`)).toBe('000');
  expect(refusals).toEqual([]);
});

test("it goes through the shell's own proxy, with its sign-in and its exceptions", async () => {
  const [{ port }, tlsPort] = [await loopbackServer(), await tlsServer()];
  const upstream = await loopbackServer(({ headers }, response) =>
    response.end(headers['proxy-authorization']),
  );
  upstream.server.on('connect', ({ url }, socket) => {
    upstream.asked.push(`CONNECT ${url}`);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket
      .on('error', () => undefined)
      .pipe(connect(tlsPort, '127.0.0.1'))
      .pipe(socket);
  });
  const address = `http://me:p%40ss@127.0.0.1:${upstream.port}`;
  const allowances = [port, tlsPort].map((each) => connectionsTo({ host: '*.test', port: each }));
  const { curl } = await proxyFor(allowances, {
    http_proxy: address,
    HTTPS_PROXY: address,
    no_proxy: '.b.test',
  });
  expect(await curl(`a.test:${port}/x`)).toBe(`Basic ${btoa('me:p@ss')}`);
  expect(await curl(`https://a.test:${tlsPort}`)).toBe('secure');
  expect(await curl(`x.b.test:${port}`)).toBe('served\n');
  expect(upstream.asked).toEqual([`GET http://a.test:${port}/x`, `CONNECT a.test:${tlsPort}`]);

  const behindSocks = await proxyFor(allowances, { all_proxy: `socks5://127.0.0.1:${upstream.port}` });
  expect(await behindSocks.curl(`a.test:${port}`)).toContain('not an HTTP or HTTPS proxy');
});

test('a flood of refusals is bounded, and bad input only ends its own connection', async () => {
  const { port, refusals } = await proxyFor([]);
  const send = (bytes) => text(connect(port, '127.0.0.1').end(bytes));
  const requests = Array.from({ length: 100 }, (_, at) => `GET http://a.test/${at} HTTP/1.1\r\n\r\n`);
  expect((await send(requests.slice(0, 10).join(''))).match(/403/g)).toHaveLength(1);
  expect(refusals).toHaveLength(1);
  for (const answer of await Promise.all(requests.map(send))) expect(answer).toContain('403 Forbidden');
  expect(refusals).toHaveLength(20);
  expect(await send(requests.join('')).catch(() => '')).toBe('');
  for (const line of ['CONNECT a@b:1', 'GET /', 'GET ftp://a.test/', 'OPTIONS *'])
    expect(await send(`${line} HTTP/1.1\r\n\r\n`)).toContain('cannot read');
  expect(await send('\0\0\0')).toContain('400');
});

test('the recording proxy tells what a confined command would need', async () => {
  needs('linux');
  const { port } = await loopbackServer();
  const heard = [];
  const { variables, close } = await startRecordingProxy(
    {},
    (...contact) => heard.push(contact.join(':')),
    toLoopback,
  );
  onTestFinished(close);
  const own = await loopbackServer();
  const urls = [`a.example:${port}`, `127.0.0.1:${own.port}`];
  expect(await output(['curl', '-s', ...urls], variables)).toBe('served\nserved\n');
  expect(heard).toEqual([`a.example:${port}`, `localhost:${port}`]);
});

test('a program that ignores proxies reaches an allowed name, until its command is over', async () => {
  needs('linux');
  const port = await listening(
    createServer((socket) => socket.on('error', () => undefined).write('hello\n')),
  );
  const { programs } = examine(process.env, () => scratch({}));
  const session = await LinuxSession.start(
    programs,
    join(scratch({}), 'longer-than-a-socket-path'.repeat(5)),
  );
  onTestFinished(() => session.end('The test is over.'));
  const refused = [];
  const network = confinedNetwork(() => [], toLoopback);
  const part = await network.partFor(session, [`*.db.test:${port}`], {}, ({ request }) =>
    refused.push(request.host),
  );
  const [{ from, path }] = part.mounts;
  const bash = [
    ...session.entrance,
    programs.bwrap,
    '--dev-bind',
    '/',
    '/',
    '--ro-bind',
    from,
    path,
    'bash',
    '-c',
  ];
  const script = `(: </dev/tcp/a.db.test/22) 2>/dev/null; cat </dev/tcp/a.db.test/${port}`;
  const child = execFile(bash[0], [...bash.slice(1), script], { env: { PATH: process.env.PATH } });
  expect(await once(child.stdout, 'data')).toEqual(['hello\n']);
  await part.finish();
  expect(refused).toEqual(['a.db.test:22']);
  part.close();
  await once(child, 'exit');
});
