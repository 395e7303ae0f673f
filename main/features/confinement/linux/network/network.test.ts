// Real programs in a real sandbox, against servers of the test's own.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CONFINED_ROLE, confinedHost } from '../../../../../test/support/confined.ts';
import { writeFiles } from '../../../../../test/support/everyday-home.ts';
import { loopbackServer } from '../../../../../test/support/loopback-server.ts';
import { scratch } from '../../../../../test/support/scratch.ts';

/** Unlike 127.0.0.1, programs reach this address through the proxy. */
const BY_PROXY = '127.0.0.2';

/** `script` runs lines that the gate cannot see, as those of a program are. */
async function job(rules, options) {
  const host = await confinedHost({ mandate: `tools: [terminal]\n${rules}`, ...options });
  const script = (input, shown = ':') => host.run(`${shown}; eval "$(cat)"`, { input });
  return { ...host, script };
}

const filesOf = (folder) => (request, response) => {
  const path = join(folder, request.url.replace(/\?.*/, '').replace(/\/$/, '/index.html'));
  try {
    response
      .setHeader('content-type', path.endsWith('.html') ? 'text/html' : 'text/plain')
      .end(readFileSync(path));
  } catch {
    response.writeHead(404).end();
  }
};

test('curl, Python and Node reach the allowed server, and a second one is refused and becomes drift', async () => {
  const [first, second] = [await loopbackServer(), await loopbackServer()];
  const { script, app } = await job(`hosts: ['GET localhost:${first.port}/feed?page']`);
  const fetches = (url) => `curl -sf ${url}
    python3 -c 'import urllib.request as u; print(u.urlopen("${url}").read().decode(), end="")' 2>/dev/null
    node -e 'fetch("${url}").then((r) => r.text()).then((t) => process.stdout.write(t), () => {})' 2>/dev/null`;
  expect(await script(fetches(`http://localhost:${first.port}/feed?page=2`))).toEqual({
    code: 0,
    stdout: 'served\n'.repeat(3),
    stderr: '',
  });
  const refused = await script(fetches(`http://127.0.0.1:${second.port}/`));
  expect(refused.stdout).toBe('');
  expect(refused.stderr).toContain(
    `Countersign: The sandbox refused a connection to localhost:${second.port}.`,
  );
  expect(second.asked).toEqual([]);
  expect(JSON.stringify(await app.invoke('mandate.drift', { job: 'nightly' }))).toContain(
    `localhost:${second.port}`,
  );

  const { stdout, stderr } = await script(`curl -s -d x localhost:${first.port}/feed`);
  expect(stdout).toContain(`refused the request POST localhost:${first.port}/feed.`);
  expect(stderr).toBe(stdout);
  expect(first.asked).toEqual(Array(3).fill('GET /feed?page=2'));
});

test("a session's own server is reached as usual, even on a port that a rule names", async () => {
  const { server, port } = await loopbackServer();
  const { script } = await job(`program_hosts: ['localhost:${port}']`, { files: { 'shop/page': 'own\n' } });
  expect((await script(`curl -s localhost:${port}`)).stdout).toBe('served\n');
  server.close();
  await script(`python3 -m http.server -b 127.0.0.1 ${port} >/dev/null 2>&1 &`);
  expect(await script(`until curl -s localhost:${port}/page; do sleep .05; done`)).toEqual({
    code: 0,
    stdout: 'own\n',
    stderr: '',
  });
});

test("no rule opens the gate's own ports", async () => {
  const policy = `${CONFINED_ROLE}\neffect_rules:\n  - { allow: request, host: ${BY_PROXY} }\n`;
  const { run, app, home } = await confinedHost({ policy });
  const launcher = () => readFileSync(join(home, '.local/share/countersign/confine/port'), 'utf8').trim();
  await run('true');
  for (const port of [new URL(app.url).port, launcher()]) {
    const input = `curl -s 127.0.0.1:${port}; echo $?; curl -s ${BY_PROXY}:${port}`;
    const { stdout, stderr } = await run('eval "$(cat)"', { input, approve: true });
    expect(stdout).toMatch(/^7\n.*That port is Countersign's own/);
    expect(stderr).toContain(`localhost:${port}. That port is Countersign's own.`);
  }
});

test('a name that is not allowed is refused by the proxy and by the name server', async () => {
  const { script } = await job('');
  const { stdout, stderr } = await script(
    `curl -so /dev/null -w '%{http_connect}' https://one.invalid; getent hosts two.invalid || echo ' none'`,
  );
  expect(stdout).toBe('403 none\n');
  expect(stderr).toMatch(/refused a connection to one.invalid:443.*\n.*refused to look up two.invalid/);
});

test("a role's command reaches what it shows, and only for as long as it runs", async () => {
  const repository = scratch({ 'README.md': 'cloned\n' });
  const git =
    'git init -q && git add . && git -c user.name=a -c user.email=a@a.test commit -qm a && git update-server-info';
  execFileSync('sh', ['-c', git], { cwd: repository });
  const { port, asked } = await loopbackServer(filesOf(repository), BY_PROXY);
  const { run } = await confinedHost();
  const url = `http://${BY_PROXY}:${port}/.git`;
  expect(await run(`git clone -q ${url} copy && cat copy/README.md`)).toMatchObject({ stdout: 'cloned\n' });
  asked.length = 0;
  const unseen = await run('eval "$(cat)"', { input: `curl -s ${url}/HEAD`, approve: true });
  expect(unseen.stderr).toContain('The sandbox refused the request GET');
  expect(asked).toEqual([]);
});

function packageRegistry() {
  const folder = scratch({
    'package/package.json': '{"name": "left", "version": "1.0.0"}',
    'right.py': '',
    'right-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: right\nVersion: 1.0\n',
    'right-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'right-1.0.dist-info/RECORD': '',
    'simple/right/index.html': '<a href="/right-1.0-py3-none-any.whl">right</a>',
  });
  const pack =
    'tar czf left.tgz package && python3 -m zipfile -c right-1.0-py3-none-any.whl right.py right-1.0.dist-info';
  execFileSync('sh', ['-c', pack], { cwd: folder });
  return folder;
}

test("npm and pip install from the user's registry, which other programs cannot reach", async () => {
  const folder = packageRegistry();
  const { port } = await loopbackServer(filesOf(folder), BY_PROXY);
  const url = `http://${BY_PROXY}:${port}`;
  const version = { name: 'left', version: '1.0.0', dist: { tarball: `${url}/left.tgz` } };
  writeFiles(folder, { left: JSON.stringify({ name: 'left', versions: { '1.0.0': version } }) });
  const files = {
    '.npmrc': `registry=${url}/\n//${BY_PROXY}:${port}/:_authToken=fixture\n`,
    '.config/pip/pip.conf': `[global]\nindex-url = ${url}/simple\n`,
    'shop/Makefile':
      'deps:\n\t@python3 -m pip install -q --disable-pip-version-check --no-cache-dir -t lib right\n',
  };
  // A version manager's stand-in for Python would write outside the project.
  const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' });
  const { run } = await confinedHost({
    files,
    variables: { PATH: `${dirname(python)}:${process.env.PATH}` },
  });
  const npm = 'npm install --silent --no-audit --no-update-notifier left';
  expect(await run(`${npm} && ls node_modules`)).toMatchObject({ stdout: 'left\n', stderr: '' });
  expect(await run('make deps && ls lib/*.py')).toMatchObject({ stdout: 'lib/right.py\n' });
  const other = await run('eval "$(cat)"', { input: `curl -s ${url}/left`, approve: true });
  expect(other.stdout).toContain('The sandbox refused');
});
