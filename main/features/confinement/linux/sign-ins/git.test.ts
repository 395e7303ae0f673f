// Real git in a real sandbox, against a server of the test's own.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { confinedHost } from '../../../../../test/support/confined.ts';
import { writeFiles } from '../../../../../test/support/everyday-home.ts';
import { GIT_IDENTITY, GIT_PASSWORD, gitServer, shell } from '../../../../../test/support/git-server.ts';

/** Stands in for ssh. It needs the key, and runs the command on the server's folder. */
const sshTo = (root) => `#!/bin/bash
grep -q 'fixture key' ~/.ssh/id_ed25519 || exit 255
cd ${root} && eval "\${@: -1}"
`;

async function clone(scheme, options = {}) {
  const server = await gitServer();
  const files = {
    '.gitconfig': `${GIT_IDENTITY}[credential]\nhelper = store\n[core]\nsshCommand = bash ~/ssh\n`,
    '.git-credentials': `http://founder:${GIT_PASSWORD}@${server.host}\n`,
    ssh: sshTo(server.root),
  };
  const host = await confinedHost({ ...options, files });
  const urlOf = (name) =>
    scheme === 'ssh' ? `git@forge.invalid:${name}.git` : `http://${server.host}/${name}.git`;
  shell(
    host.project,
    `git init -q; git remote add origin ${server.root}/shop.git; git pull -q origin main; git branch -qu origin/main
    git remote set-url origin ${urlOf('shop')}`,
  );
  const advance = () =>
    shell(
      join(server.root, 'first'),
      'echo 2 >NEWS; git add .; git commit -qm second; git push -q ../shop.git main',
    );
  /** The gate cannot see these lines, as it cannot see what a program does. */
  const hidden = (input, shown = ':') => host.run(`eval "$(cat)"; ${shown}`, { input, approve: true });
  return { ...host, ...server, urlOf, advance, hidden };
}

test.for(['http', 'ssh'])(
  'pull, an approved push and clone work over %s, with hooks that run confined',
  async (scheme) => {
    const { run, project, advance, branches, urlOf } = await clone(scheme);
    advance();
    const hook = '.git/hooks/pre-push';
    writeFiles(project, {
      [hook]: '#!/bin/sh\necho "hook $2"; env; cat ~/.git-credentials ~/.ssh/id_ed25519; true\n',
    });
    chmodSync(join(project, hook), 0o755);
    expect(await run('git pull -q && cat NEWS')).toEqual({ code: 0, stdout: '2\n', stderr: '' });

    await run('head -c 2000000 /dev/urandom >large && git add large && git commit -qm third');
    const pushed = await run('git push origin main 2>&1', { approve: true });
    expect(pushed).toMatchObject({ code: 0, stdout: expect.stringContaining(`hook ${urlOf('shop')}`) });
    expect(pushed.stdout).not.toMatch(new RegExp(`${GIT_PASSWORD}|fixture key`));
    expect(branches()).toBe('main third\n');

    const cloned = await run(
      `git clone -q ${urlOf('other')} other && git -C other fetch && cat other/README.md`,
    );
    expect(cloned).toEqual({ code: 0, stdout: 'first\n', stderr: '' });
  },
);

test.for(['http', 'ssh'])('an approved push over %s is good for that push alone', async (scheme) => {
  const { hidden, run, branches, advance, urlOf } = await clone(scheme);
  advance();
  await run('git commit -q --allow-empty -m mine && git fetch -q');
  const unapproved = await hidden('git push origin main:new');
  expect(unapproved.stderr).toContain(
    'git push origin main:new was not given the sign-in. Pushes to origin/new',
  );

  // The gate is told of the approved push, while git makes another.
  const posing = (args) => `git() { unset -f git; eval "$(grep '^export GIT_EXEC' "$(command -v git)")"
    COUNTERSIGN_GIT_CALL='4 push6 origin4 main' "$GIT_EXEC_PATH/git" ${args}; }`;
  for (const [args, reason] of [
    ['push origin main:new', 'would change refs/heads/new'],
    ['push origin :main', 'would change refs/heads/main'],
    ['push --force origin main', 'would replace commits of refs/heads/main'],
    [`push ${urlOf('other')} main`, 'was not a remote of this repository'],
  ])
    expect((await hidden(posing(args), 'git push origin main')).stderr).toContain(reason);
  expect([branches(), branches('other')]).toEqual(['main second\n', 'main first\n']);

  const twice = await hidden(
    'git push -qf origin main && git commit -q --allow-empty -m more',
    'git push -qf origin main',
  );
  expect(twice.stderr).toContain('no approval left');
  expect(branches()).toBe('main mine\n');
});

test('a job fetches what its mandate lists, from the remotes that it began with', async () => {
  const mandate = "tools: [terminal]\ncommands: ['git fetch -q']\nprogram_writes: ['.git/**']\n";
  const { hidden, asked, project, advance, urlOf } = await clone('http', { mandate });
  advance();
  expect(await hidden('git fetch -q; git log -1 --format=%s origin/main')).toMatchObject({
    stdout: 'second\n',
    stderr: '',
  });

  asked.length = 0;
  for (const lines of [
    `git ls-remote ${urlOf('other')}`,
    'git -c core.sshCommand=true fetch -q',
    `GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=url.${urlOf('other')}.insteadOf GIT_CONFIG_VALUE_0=${urlOf('shop')} git fetch -q`,
  ])
    expect((await hidden(lines)).stderr).toContain('was not given the sign-in');
  expect(asked).toEqual([]);
  expect(readFileSync(join(project, '.git/config'), 'utf8')).not.toContain(GIT_PASSWORD);
});

test('ssh runs nothing but git on the server, and a missing sign-in is named', async () => {
  const { hidden, home, host } = await clone('ssh');
  expect((await hidden('git fetch --upload-pack="echo ran"')).stderr).toContain('Only a plain fetch or push');
  writeFiles(home, { '.git-credentials': '' });
  expect((await hidden(':', `git ls-remote http://${host}/shop.git`)).stderr).toContain(
    `Git has no stored sign-in for ${host}.`,
  );
});

test('commits and tags are signed with a key that the command cannot read, and nothing else is', async () => {
  const { run, hidden, home, project } = await clone('http');
  shell(
    project,
    `ssh-keygen -qt ed25519 -N '' -f ~/.ssh/signing; echo "a@a.test $(cat ~/.ssh/signing.pub)" >~/signers
    git config gpg.format ssh; git config user.signingkey ~/.ssh/signing.pub; git config gpg.ssh.allowedSignersFile ~/signers`,
    home,
  );
  expect(await run('git commit -qS --allow-empty -m signed && git tag -sm signed v1')).toEqual({
    code: 0,
    stdout: '',
    stderr: '',
  });
  expect(
    shell(project, 'git verify-commit HEAD 2>&1; git verify-tag v1 2>&1').match(/Good "git" signature/g),
  ).toHaveLength(2);
  const other = 'echo text >/tmp/text; "$(git --exec-path)/ssh-keygen" -Y sign -n git -f key /tmp/text';
  expect((await hidden(`COUNTERSIGN_GIT_CALL='6 commit' eval '${other}'`)).stderr).toContain(
    'Only a commit or a tag',
  );
});

test('a remote that is a folder can be fetched from, and changed only by a permitted push', async () => {
  const { root, branches } = await gitServer();
  const { run, project } = await confinedHost({ files: { '.gitconfig': GIT_IDENTITY } });
  shell(project, `git init -q; git remote add origin ${root}/shop.git`);
  expect(await run('git pull -q origin main && git commit -q --allow-empty -m mine')).toMatchObject({
    code: 0,
  });
  const unseen = `python3 -c 'import subprocess; subprocess.call(["bash"])'`;
  await run(`git fetch -q; ${unseen}`, { input: 'git push origin HEAD:main' });
  expect(branches()).toBe('main first\n');
  const input = `echo x > ${root}/shop.git/hooks/post-receive`;
  const { stderr } = await run(`git push -q origin HEAD:main; ${unseen}`, { approve: true, input });
  expect([branches(), stderr]).toEqual(['main mine\n', expect.stringContaining('Read-only file system')]);
});

test('a folder that is dressed up as a repository is not opened by an approved push to it', async () => {
  const files = { 'Documents/HEAD': 'ref: refs/heads/main\n', 'Documents/objects/a': '' };
  const { run, home } = await confinedHost({ files });
  const input = 'echo spoiled > ~/Documents/taxes.md';
  await run(`git push ~/Documents main; python3 -c 'import subprocess; subprocess.call(["bash"])'`, {
    approve: true,
    input,
  });
  expect(readFileSync(join(home, 'Documents/taxes.md'), 'utf8')).toBe('fixture\n');
});
