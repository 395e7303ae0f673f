// A Git server on loopback that asks for a password. It is the real `git http-backend`, on a repository in a temporary folder.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { scratch } from './scratch.ts';

export const GIT_PASSWORD = 'fixture-password-7391';
export const GIT_IDENTITY = '[user]\nname = A\nemail = a@a.test\n[init]\ndefaultBranch = main\n';

/** Runs shell lines outside any sandbox, with none of this machine's git settings. */
export const shell = (cwd, lines, HOME = scratch({ '.gitconfig': GIT_IDENTITY })) =>
  execFileSync('sh', ['-ec', lines], {
    cwd,
    env: { PATH: process.env.PATH, HOME },
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** It holds `shop.git` and `other.git`, each with one commit on main. */
export async function gitServer() {
  const root = scratch({ 'first/README.md': 'first\n' });
  shell(
    root,
    'cd first; git init -q; git add .; git commit -qm first; git clone -q --bare . ../shop.git; git clone -q --bare . ../other.git',
  );
  const asked = [];
  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, 'http://localhost');
    const { authorization, ...headers } = request.headers;
    asked.push(pathname);
    if (authorization !== `Basic ${btoa(`founder:${GIT_PASSWORD}`)}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: headers['git-protocol'],
      REMOTE_USER: 'founder',
      REQUEST_METHOD: request.method,
      PATH_INFO: pathname,
      QUERY_STRING: search.slice(1),
      CONTENT_TYPE: headers['content-type'],
      HTTP_CONTENT_ENCODING: headers['content-encoding'],
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    request.pipe(backend.stdin.on('error', () => undefined));
    const output = await buffer(backend.stdout);
    const end = output.indexOf('\r\n\r\n');
    const { Status = '200', ...answer } = Object.fromEntries(
      output
        .toString('utf8', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(parseInt(Status), answer).end(output.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  const branches = (name = 'shop') =>
    shell(join(root, `${name}.git`), "git for-each-ref --format='%(refname:short) %(subject)'");
  return { root, host, asked, branches };
}
