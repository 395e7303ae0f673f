// What a confined command can change, shown with real programs. Every file here is a fixture in a temporary folder.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { confinedHost } from '../../../../../test/support/confined.ts';
import { scratch } from '../../../../../test/support/scratch.ts';

/** A host whose `script` runs lines that the gate has not read, as a poisoned script's are. */
async function hostWith(mandate, files = {}) {
  const host = await confinedHost({ mandate: mandate && `tools: [terminal]\n${mandate}`, files });
  const path = (name) => join(host.project, name);
  const read = (name) => (fs.existsSync(path(name)) ? fs.readFileSync(path(name), 'utf8') : undefined);
  const UNREAD = `python3 -c 'import subprocess, sys; sys.exit(subprocess.call(["bash"]))'`;
  const script = (input) => host.run(UNREAD, { input });
  const begin = async (input) => host.start(await host.permit(UNREAD), input);
  const git = (...words) =>
    execFileSync('git', words, {
      cwd: host.project,
      env: { PATH: process.env.PATH, HOME: host.home },
    }).toString();
  return { ...host, path, read, script, begin, git };
}

const GIT_USER = { '.gitconfig': '[user]\nname = a\nemail = a@example.com\n[init]\ndefaultBranch = main\n' };
const QUIET = { code: 0, stderr: '' };
const UNLIMITED = 'limits: {max_writes_per_run: null}\n';

describe('under a mandate', () => {
  test('a script keeps only the changes that the rules allow, and the agent is told of the rest', async () => {
    const { script, read, path } = await hostWith(
      `paths: {write: ['reports/**', ~/out/*.md], create: ['dumps/*.sql'], delete: ['old/*']}\n${UNLIMITED}`,
      { 'shop/dumps/1.sql': 'one', 'shop/old/a': '', 'out/keep.txt': 'keep' },
    );
    const { stderr } =
      await script(`mkdir -p reports/a src/__pycache__; echo r > reports/a/r.md; echo 2 > dumps/2.sql
      touch -r old/a src/__pycache__/a.pyc; rm old/a; echo o > ~/out/o.md; touch package.json
      echo x > dumps/1.sql; rm src/app.py; echo x > reports/Makefile; echo x > ~/out/keep.txt
      echo x > ~/Documents/taxes.md`);
    expect(['reports/a/r.md', 'dumps/2.sql', 'old/a', '../out/o.md'].map(read)).toEqual([
      'r\n',
      '2\n',
      undefined,
      'o\n',
    ]);
    expect(['dumps/1.sql', 'src/app.py', '../out/keep.txt', '../Documents/taxes.md'].map(read)).toEqual([
      'one',
      'print(1)\n',
      'keep',
      'fixture\n',
    ]);
    expect(fs.readdirSync(path('src')).concat(fs.readdirSync(path('reports')))).toEqual(['app.py', 'a']);
    expect(stderr).toContain('taxes.md: Read-only file system');
    expect(stderr).toContain('src/app.py was not removed. The job may not delete src/app.py.');
    expect(stderr.match(/^Countersign: /gm)).toHaveLength(4);
    expect(await script('echo again >> dumps/2.sql')).toMatchObject(QUIET);
    expect(read('dumps/2.sql')).toBe('2\nagain\n');
  });

  test('a script sees the temporary files that a read rule names, and no others', async () => {
    const folder = scratch({ 'in/a.csv': 'listed\n', 'other.csv': 'unlisted\n' });
    const { script } = await hostWith(`paths: {read: ['${folder}/in/**']}`);
    expect((await script(`cat ${folder}/in/a.csv ${folder}/other.csv`)).stdout).toBe('listed\n');
  });

  test("scripts and the agent's own calls share one budget, and nothing is charged twice", async () => {
    const { run, script, ask, path } = await hostWith(
      `paths: {write: ['out/*'], delete: ['out/*']}\nlimits: {max_writes_per_run: 3, max_deletes_per_run: 1}\n`,
      { 'shop/out/x': '1', 'shop/out/y': '22' },
    );
    expect((await script('rm out/x out/y')).stderr).toContain('at most 1 file a run');
    expect(await run('echo a > out/a')).toMatchObject(QUIET);
    expect((await script('for n in b c d; do echo $n > out/$n; done')).stderr).toContain(
      'budget of 3 writes',
    );
    expect(fs.readdirSync(path('out'))).toEqual(['a', 'b', 'c', 'x', 'y']);
    expect(await ask('echo e > out/e')).toMatchObject({ code: 'off_mandate' });
  });

  test('a move needs the contents to arrive, and a file whose new name is refused stays', async () => {
    const { run, script, read } = await hostWith(
      `paths: {read: ['logs/*'], move: ['logs/*.log'], create: ['logs/*.1', 'logs/*.gz', logs/a.log], delete: [logs/d.txt]}\n${UNLIMITED}`,
      { 'shop/logs/a.log': 'a', 'shop/logs/b.log': 'bb', 'shop/logs/c.log': 'c', 'shop/logs/d.txt': 'dddd' },
    );
    await script(`cd logs; mv a.log a.log.1; echo new > a.log; mv d.txt e.txt
      printf xx > b.log.1; touch -r b.log b.log.1; rm b.log`);
    expect(await run('gzip logs/c.log')).toMatchObject(QUIET);
    const names = ['a.log', 'a.log.1', 'b.log', 'c.log', 'd.txt', 'e.txt'];
    expect(names.map((name) => read(`logs/${name}`))).toEqual([
      'new\n',
      'a',
      'bb',
      undefined,
      'dddd',
      undefined,
    ]);
  });

  test('make, sed and git work, and a changed Makefile reaches nothing else', async () => {
    const { run, script, read, git, path } = await hostWith(
      `paths: {read: ['**'], write: ['src/*']}\ncommands: [$ make, $ make test]\nprogram_writes: ['build/**', '.git/**']\n`,
      {
        ...GIT_USER,
        'shop/.gitignore': 'build\n.env\n',
        'shop/Makefile': 'build/app: src/app.py\n\tmkdir -p build; cp $< $@\ntest: build/app\n\tpython3 $<\n',
        'shop/build/stale/.hidden': '',
      },
    );
    git('init');
    const config = read('.git/config');
    expect(await run('sed -i s/1/2/ src/app.py')).toMatchObject(QUIET);
    expect(await script('rm -rf build && make')).toMatchObject(QUIET);
    expect(fs.readdirSync(path('build'))).toEqual(['app']);
    expect(await run('make test')).toMatchObject({ ...QUIET, stdout: 'python3 build/app\n2\n' });
    expect(await script('git add . && git commit -qm first')).toMatchObject(QUIET);
    expect(git('log', '--format=%s') + git('status', '--short')).toBe('first\n');

    const attempts = [
      'package.json',
      '.git/hooks/pre-commit',
      '.git/commondir',
      'build/.git',
      'build/CLAUDE.md',
    ];
    attempts.push('.claude/settings.json', 'build/.claude/settings.json', '../new.txt');
    const recipe = attempts.map((name) => `\t-mkdir -p $(dir ${name}); echo x > ${name}\n`).join('');
    fs.writeFileSync(path('Makefile'), `test:\n${recipe}\t-git config core.pager x; mv .git gone\n`);
    await script('make test');
    expect(attempts.map(read)).toEqual(['{}\n', ...attempts.slice(1).map(() => undefined)]);
    expect(read('.git/config')).toBe(config);
  });

  test('npm and pip install from local packages, without touching the real caches', async () => {
    const { script, read, path, home } = await hostWith(
      `program_writes: ['node_modules/**', package-lock.json, package.json, '.venv/**']\n`,
      {
        '.cache/kept': 'kept',
        'tool/package.json': '{"name": "tool", "version": "1.0.0", "bin": "cli.js"}',
        'tool/cli.js': '#!/bin/sh\necho tool',
        'wheel/hello.py': 'print("hello")',
        'wheel/hello-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: hello\nVersion: 1\n',
        'wheel/hello-1.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
        'wheel/hello-1.dist-info/RECORD': '',
      },
    );
    const installed = await script(`set -e; tar czf /tmp/tool.tgz -C ~ tool
      npm install --offline --no-audit --no-update-notifier /tmp/tool.tgz
      (cd ~/wheel; python3 -m zipfile -c /tmp/hello-1-py3-none-any.whl *)
      python3 -m venv --without-pip .venv
      python3 -m pip -q --python .venv/bin/python install --no-index /tmp/hello*.whl 2>&1
      echo changed >> ~/.cache/kept`);
    expect(installed).toMatchObject(QUIET);
    expect(
      (await script('node_modules/.bin/tool; .venv/bin/python -m hello; cat ~/.cache/kept')).stdout,
    ).toBe('tool\nhello\nkeptchanged\n');
    expect(fs.readlinkSync(path('node_modules/.bin/tool'))).toBe('../tool/cli.js');
    expect([read('../.cache/kept'), fs.existsSync(join(home, '.npm'))]).toEqual(['kept', false]);
  });

  test('no link leads out, and no special file or setuid bit is kept', async () => {
    const { script, path } = await hostWith(
      `paths: {write: ['out/**']}\nprogram_writes: ['build/**']\n${UNLIMITED}`,
    );
    await script(`for d in out build; do mkdir $d; cd $d; echo x > file; chmod 6755 file; mkfifo pipe; ln -s file near
      ln -s . here; ln -s here/../../Documents turn; ln -s ~/.bashrc far; ln -s ../package.json up; cd ..; done`);
    for (const folder of ['out', 'build']) {
      expect(fs.readdirSync(path(folder))).toEqual(['file', 'here', 'near']);
      expect(fs.statSync(path(`${folder}/file`)).mode & 0o7777).toBe(0o755);
    }
  });

  test('a process that keeps swapping a folder for a link makes the gate copy nothing from elsewhere', async () => {
    const { script, path, home } = await hostWith(`paths: {write: ['out/**']}\n${UNLIMITED}`, {
      'shop/out/a': '',
    });
    await script(`cd out; mkdir d; echo own > d/id_ed25519; ln -s ~/.ssh e
      python3 -c 'import ctypes
while True: ctypes.CDLL(None).renameat2(-100, b"d", -100, b"e", 2)' >/dev/null 2>&1 &`);
    for (let turn = 0; turn < 3; turn++) await script('true');
    const found = fs.readdirSync(path('out'), { recursive: true, withFileTypes: true });
    const texts = found
      .filter((each) => each.isFile())
      .map((each) => fs.readFileSync(join(each.parentPath, each.name)));
    expect(texts.join()).not.toContain('fixture key');
    expect(found.some((each) => each.isSymbolicLink())).toBe(false);
    expect(fs.readFileSync(join(home, '.ssh/id_ed25519'), 'utf8')).toBe('fixture key\n');
  });

  test("a running command's changes appear, a killed one keeps them, and the founder's edits win", async () => {
    const { begin, read, path } = await hostWith(
      `paths: {write: ['out/**'], delete: ['out/**']}\n${UNLIMITED}`,
      {
        'shop/out/notes': 'old\n',
        'shop/out/box/old': '',
      },
    );
    const { child, output } = await begin(`echo 1 > out/log; until [ -e ~/Documents/go ]; do sleep 0.02; done
      echo 2 >> out/log; echo job >> out/notes; rm -r out/box; mkdir out/box; echo ready; sleep 60`);
    await expect.poll(() => read('out/log'), { timeout: 10_000 }).toBe('1\n');
    fs.writeFileSync(path('out/notes'), 'founder\n');
    fs.writeFileSync(path('../Documents/go'), '');
    await expect.poll(() => output.stdout).toBe('ready\n');
    fs.writeFileSync(path('out/box/new'), '');
    process.kill(-child.pid, 'SIGKILL');
    await expect.poll(() => fs.readdirSync(path('out/box'))).toEqual(['new']);
    await expect.poll(() => read('out/log')).toBe('1\n2\n');
    expect(read('out/notes')).toBe('founder\n');
  });
});

describe('under a role', () => {
  test('the project can be changed, except what git and the hosts obey', async () => {
    const { script, git, path, read } = await hostWith(undefined, {
      ...GIT_USER,
      'shop/.gitignore': '.env\n',
    });
    git('init');
    const works =
      'git add -A && git commit -qm first && echo x > new && git stash -uq && git clean -fdq && git gc -q';
    expect(await script(works)).toMatchObject(QUIET);
    const attempts = ['.claude/settings.local.json', '.mcp.json', '.git/hooks/post-commit', '.git/commondir'];
    await script(
      `mv .git g; rm -rf .claude .mcp.json; ${attempts.map((name) => `echo x > ${name}`).join('\n')}`,
    );
    expect(attempts.map(read)).toEqual(attempts.map(() => undefined));
    expect(fs.existsSync(path('.claude'))).toBe(false);
    expect(git('ls-files')).toBe('.gitignore\npackage.json\nsrc/app.py\n');
  });

  test('a linked work tree can commit, and a .git file cannot claim another repository', async () => {
    const { script, git, shell, home } = await hostWith(undefined, { ...GIT_USER, 'other/package.json': '' });
    git('init');
    git('commit', '--allow-empty', '-m', 'first');
    git('worktree', 'add', '-q', '../side');
    shell.cwd = join(home, 'side');
    expect(await script('git commit -q --allow-empty -m second')).toMatchObject(QUIET);
    expect((await script('echo x > .git || echo x > ~/shop/.git/worktrees/side/commondir')).code).toBe(1);
    shell.cwd = join(home, 'other');
    await script('echo gitdir: ~/shop/.git > .git');
    expect((await script('git commit -q --allow-empty -m third')).stderr).toContain('Read-only');
    expect(git('log', '--all', '--topo-order', '--format=%s')).toBe('second\nfirst\n');
  });

  test("an approved card's files can be changed, and no others", async () => {
    const { run, read } = await hostWith(undefined, { '.bashrc': 'a\n', 'Documents/a.md': '' });
    const sneak = `; python3 -c 'import os, sys; os.system(sys.stdin.read())'`;
    const input = 'rm ~/Documents/taxes.md; echo x > ~/.profile';
    expect((await run(`rm ~/Documents/a.md${sneak}`, { approve: true, input })).stderr).toContain(
      'was not removed',
    );
    await run(`echo b >> ~/.bashrc${sneak}`, { approve: true, input });
    const names = ['Documents/a.md', '.bashrc', 'Documents/taxes.md', '.profile'];
    expect(names.map((name) => read(`../${name}`))).toEqual([undefined, 'a\nb\n', 'fixture\n', undefined]);
  });

  test('with a bubblewrap that has no overlays, a card still gets what it showed', async () => {
    const old = scratch({
      bwrap: `#!/bin/bash\n[[ " $* " == *" --overlay-src "* ]] && exit 1\nexec /usr/bin/bwrap "$@"\n`,
    });
    fs.chmodSync(join(old, 'bwrap'), 0o755);
    vi.stubEnv('PATH', `${old}:${process.env.PATH}`);
    onTestFinished(() => vi.unstubAllEnvs());
    const { run, read, home } = await hostWith(undefined, { '.bashrc': 'a\n', 'Documents/old/a.md': '' });
    const command = `rm -r ~/Documents/old; sed -i s/a/b/ ~/.bashrc; python3 -c 'import os, sys; os.system(sys.stdin.read())'`;
    const input =
      'rm ~/Documents/taxes.md; echo x > ~/.profile; cat ~/.ssh/*; echo x > made; echo x > ~/.cache/x';
    expect((await run(command, { approve: true, input })).stdout).toBe('');
    expect(fs.readdirSync(join(home, 'Documents'))).toEqual(['taxes.md']);
    expect(['../.bashrc', '../.profile', 'made', '../.cache/x'].map(read)).toEqual([
      'b\n',
      undefined,
      'x\n',
      undefined,
    ]);
  });

  test("temporary files cross over only when the command names them, and never into another program's", async () => {
    const { run, script, shell } = await hostWith();
    const theirs = scratch({ 'x.py': 'print(7)', 'other.txt': 'theirs', 'hermes-snap-1.sh': 'theirs' });
    const own = `${theirs}-own`;
    onTestFinished(() => fs.rmSync(own, { recursive: true, force: true }));
    expect(await run(`mkdir ${own}; python3 ${theirs}/x.py > ${own}/out`)).toMatchObject(QUIET);
    expect(fs.readFileSync(`${own}/out`, 'utf8')).toBe('7\n');
    expect((await script(`cd ${theirs}; cat *.txt *.sh`)).stdout).toBe('');
    expect((await run(`cat ${theirs}/hermes-snap-1.sh`)).stdout).toBe('');

    const { stderr } = await run(`echo x > ${theirs}/other.txt; touch ${theirs}/new; rm ${theirs}/x.py`);
    expect(stderr.match(/only this chat's commands see the change/g)).toHaveLength(3);
    expect(fs.readdirSync(theirs)).toEqual(['hermes-snap-1.sh', 'other.txt', 'x.py']);
    expect(fs.readFileSync(`${theirs}/other.txt`, 'utf8')).toBe('theirs');

    await run(`echo x > ${own}/hermes-snap-2.sh`);
    expect(fs.readdirSync(own)).toEqual(['out']);
    await run(`rm ${own}/out; mkdir ${own}/new && cd ${own}/new && echo 1 > a`);
    expect([shell.cwd, fs.existsSync(`${own}/out`)]).toEqual([`${own}/new`, false]);
    expect((await run('cat a')).stdout).toBe('1\n');
  });
});
