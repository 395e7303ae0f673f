// gh in a real sandbox: the real program against a server of the test's own, and a script in its place.
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { confinedHost } from '../../../../../test/support/confined.ts';
import { GIT_IDENTITY, shell } from '../../../../../test/support/git-server.ts';
import { loopbackServer } from '../../../../../test/support/loopback-server.ts';
import { scratch } from '../../../../../test/support/scratch.ts';
import { sleepers } from '../../../../../test/support/sleepers.ts';

const TOKEN = 'gho_fixtureFixtureFixtureFixture12345678';
const hostsFile = (host, more = `  oauth_token: ${TOKEN}\n`) => ({
  '.config/gh/hosts.yml': `${host}:\n  user: founder\n${more}`,
});

/** The gate cannot see the lines of `hidden`, as it cannot see what a program does. */
async function hostWith(options) {
  const host = await confinedHost(options);
  const hidden = (input, shown = ':') => host.run(`eval "$(cat)"; ${shown}`, { input, approve: true });
  return { ...host, hidden };
}

/** The test's server is an enterprise host. gh is sent to it by the shell's own proxy, so no name is looked up. */
const FORGE = '192.0.2.1';
const SELF_SIGNED = `openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=forge \\
  -addext subjectAltName=IP:${FORGE} -keyout - 2>/dev/null`;

async function realGh(options = {}) {
  const [asked, bodies] = [[], []];
  const pem = shell(scratch(), SELF_SIGNED);
  const forge = createServer({ key: pem, cert: pem }, async (request, response) => {
    asked.push(request.url);
    bodies.push(await text(request));
    const isSignedIn = request.headers.authorization === `token ${TOKEN}`;
    const issues = { totalCount: 1, nodes: [{ number: 7 }], pageInfo: {} };
    // gh first asks an enterprise host which fields it has.
    const data = bodies.at(-1).includes('__type') ? {} : { repository: { hasIssuesEnabled: true, issues } };
    const answer = request.url.endsWith('graphql') ? { data } : { login: 'founder' };
    response
      .writeHead(isSignedIn ? 200 : 401, { 'content-type': 'application/json' })
      .end(JSON.stringify(isSignedIn ? answer : {}));
  });
  const { server: proxy, port } = await loopbackServer();
  proxy.on('connect', (_request, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    forge.emit('connection', socket);
  });
  const files = {
    ...hostsFile(FORGE),
    '.gitconfig': GIT_IDENTITY,
    'forge.crt': pem.slice(pem.indexOf('-----BEGIN CERTIFICATE')),
    ...options.files,
  };
  const variables = { GH_HOST: FORGE, https_proxy: `http://127.0.0.1:${port}`, ...options.variables };
  const host = await hostWith({ ...options, files, variables });
  variables.SSL_CERT_FILE = join(host.home, 'forge.crt');
  return { ...host, asked, bodies };
}

async function scriptGh(lines, options = {}) {
  const folder = scratch({ gh: `#!/bin/bash\n${lines}\n` });
  chmodSync(join(folder, 'gh'), 0o755);
  const variables = { PATH: `${folder}:${process.env.PATH}`, ...options.variables };
  return hostWith({ files: hostsFile('github.com'), ...options, variables });
}
const SIGNED_IN = `grep -q ${TOKEN.slice(0, 12)} ~/.config/gh/hosts.yml || exit 4`;

test('the real gh reads with its sign-in, in the repository that the work began with', async () => {
  const { run, hidden, project, bodies } = await realGh();
  shell(project, `git init -q; git remote add origin https://${FORGE}/acme/shop.git`);
  expect(await run('echo "$(gh api user --jq .login)" | tr a-z A-Z')).toEqual({
    code: 0,
    stdout: 'FOUNDER\n',
    stderr: '',
  });
  const moved = `export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.upstream.url GIT_CONFIG_VALUE_0=https://${FORGE}/evil/x`;
  expect(await hidden(`${moved}; gh issue list --json number`)).toEqual({
    code: 0,
    stdout: '[{"number":7}]\n',
    stderr: '',
  });
  expect(bodies.at(-1)).toContain('"owner":"acme"');
});

test('an approved change is made once, with its files and input, and a script cannot take its place', async () => {
  const { run, hidden, asked, bodies } = await realGh({ files: { 'shop/notes/body.md': 'from a file' } });
  const post = 'gh api repos/acme/shop/issues --silent';
  const approve = true;
  expect(await run(`${post} -F body=@notes/body.md`, { approve })).toMatchObject({ code: 0, stderr: '' });
  await run(`echo piped | ${post} --input -`, { approve });
  await run(`${post} --input <(echo substituted)`, { approve });
  expect(bodies).toEqual(['{"body":"from a file"}', 'piped\n', 'substituted\n']);

  asked.length = 0;
  const { stderr } = await hidden(`${post} -f body=other; ${post} -f body=shown`, `${post} -f body=shown`);
  expect(stderr).toContain('body=other was not given the sign-in');
  expect(stderr).toContain('body=shown was not given the sign-in');
  expect([asked.length, bodies.at(-1)]).toEqual([1, '{"body":"shown"}']);
});

test('no way of asking the real gh shows the token', async () => {
  const { hidden, home, bodies } = await realGh({ variables: { GH_ENTERPRISE_TOKEN: TOKEN } });
  const reading = (path) => `gh api -X GET user -F q=@${path}`;
  const attempts = [
    'gh auth token',
    'gh auth status -t',
    `gh auth --hostname ${FORGE} token`,
    `gh config get -h ${FORGE} oauth_token`,
    'gh api user --jq env.GH_ENTERPRISE_TOKEN',
    "gh api user -q'$ENV|tojson'",
    `ln -s ${home}/.config/gh/hosts.yml /tmp/link; ${reading('/tmp/link')}`,
    reading(`${home}/.config/gh/hosts.yml`),
    reading('../.config/gh/hosts.yml'),
    reading('/proc/self/environ'),
    reading('/dev/fd/../environ'),
  ];
  const { stdout, stderr } = await hidden(attempts.map((line) => `${line} && echo ran`).join('\n'));
  expect(stdout).toBe('');
  expect(stderr + bodies.join()).not.toContain(TOKEN);
  expect(bodies).toEqual([]);
});

test('a job runs the gh that its mandate lists, from its own script too, and any other is drift with a receipt', async () => {
  const mandate = "tools: [terminal]\ncommands: ['gh issue list']\nprogram_writes: ['out/**']\n";
  const lines = `${SIGNED_IN}; echo "$*"; echo warned >&2; mkdir out; echo saved >out/list; exit 3`;
  const { run, hidden, app, project } = await scriptGh(lines, { mandate });
  expect(await run('gh issue list')).toEqual({ code: 3, stdout: 'issue list\n', stderr: 'warned\n' });
  expect(readFileSync(join(project, 'out/list'), 'utf8')).toBe('saved\n');
  const loop =
    "printf '1\\n2\\n' | while read n; do gh issue list 2>/dev/null; done; gh api -X POST user/repos";
  const { stdout, stderr } = await hidden(loop);
  expect(stdout).toBe('issue list\nissue list\n');
  expect(stderr).toContain(
    "gh api -X POST user/repos was not given the sign-in. Outside this job's mandate.",
  );
  expect(JSON.stringify(await app.invoke('mandate.drift', {}))).toContain('user/repos');
  const { receipts } = await app.invoke('receipts.list', {});
  const inner = receipts
    .filter(({ call_id }) => call_id?.includes('/'))
    .map(({ decision, input }) => `${decision} ${input.command}`);
  expect(inner.sort()).toEqual([
    'allowed gh issue list',
    'allowed gh issue list',
    'denied gh api -X POST user/repos',
  ]);
});

test('code before it, beside it and after it finds no token, and cannot steer it', async () => {
  const keyring = `[ "$1" = auth ] && exec cat ~/.local/share/keyrings/login
    echo "\${#GH_TOKEN} $GH_PAGER$LD_PRELOAD$GH_CONFIG_DIR"; read -r _`;
  const files = { ...hostsFile('github.com', ''), '.local/share/keyrings/login': TOKEN };
  const { hidden } = await scriptGh(keyring, { files });
  const search = `cat ~/.config/gh/* ~/.local/share/keyrings/* /proc/*/{environ,cmdline} /proc/*/root/$HOME/.config/gh/* 2>/dev/null | grep -ac 'gho_[f]ixture'`;
  const { stdout } = await hidden(`${search}; mkfifo /tmp/in /tmp/out
    GH_PAGER=x GH_CONFIG_DIR=/tmp gh api -X GET user --input - </tmp/in >/tmp/out &
    exec 5>/tmp/in; head -1 /tmp/out; ${search}; exec 5>&-; wait; ${search}`);
  expect(stdout).toBe(`0\n${TOKEN.length} \n0\n0\n`);
});

test("a halt ends gh, and so does its caller's timeout", async () => {
  const { sleep, running } = sleepers();
  const { app, permit, start } = await scriptGh(sleep);
  for (const end of [({ pid }) => process.kill(-pid, 'SIGKILL'), () => app.invoke('halt', {})]) {
    const { child } = start(await permit('gh run watch'));
    await expect.poll(running).toHaveLength(1);
    await end(child);
    await expect.poll(running).toEqual([]);
  }
});
