// A confined command behaves as it does unconfined, and ends on a halt.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { CONFINED_ROLE, confinedHost } from '../../../test/support/confined.ts';
import { sleepers } from '../../../test/support/sleepers.ts';

test('output, input and exit codes pass through', async () => {
  const { run } = await confinedHost();
  expect(await run('tr a-z A-Z; echo err >&2; exit 7', { input: 'in\n' })).toEqual({
    code: 7,
    stdout: 'IN\n',
    stderr: 'err\n',
  });
  expect(await run(`set -eux; cat <<'EOF'\n$it's\nEOF\n# the end`)).toMatchObject({
    code: 0,
    stdout: "$it's\n",
    stderr: '++ cat\n',
  });
  expect(await run('false')).toEqual({ code: 1, stdout: '', stderr: '' });
});

test('the folder and exported variables reach the next command, and not the shell outside', async () => {
  const { run, shell, project } = await confinedHost({ variables: { KEPT: 'a', GONE: 'b' } });
  await run(`cd src && export GREETING="it's \\$5" PATH="$PWD:$PATH" && unset GONE; LOCAL=1`);
  await run('export SECOND=2');
  expect((await run('pwd; echo "$GREETING|$SECOND|$KEPT|$GONE|$LOCAL|${PATH%%:*}"')).stdout).toBe(
    `${project}/src\nit's $5|2|a|||${project}/src\n`,
  );
  expect(shell.exported).toContain(`PATH="${process.env.PATH}"`);
});

test('a background process outlives its command, and a later one can end it', async () => {
  const { run } = await confinedHost();
  const { sleep, running } = sleepers();
  await run(`${sleep} >/dev/null 2>&1 & echo $! > pid`);
  await expect.poll(running).toHaveLength(1);
  expect((await run('kill "$(cat pid)"')).code).toBe(0);
  await expect.poll(running).toEqual([]);
});

test("a host's timeout, which kills the process group, ends the command", async () => {
  const { permit, start } = await confinedHost();
  const { sleep, running } = sleepers();
  const { child } = start(await permit(sleep));
  await expect.poll(running).toHaveLength(1);
  process.kill(-child.pid, 'SIGTERM');
  await expect.poll(running).toEqual([]);
});

test('a halt ends a running command and its children, and one that has not started never does', async () => {
  const { app, permit, start } = await confinedHost();
  const { sleep, running } = sleepers();
  const { ended } = start(await permit(`setsid ${sleep} & trap '' TERM; ${sleep}`));
  const late = await permit('echo ran');
  await expect.poll(running).toHaveLength(2);
  await app.invoke('halt', {});
  expect(await ended).toMatchObject({
    code: 137,
    stderr: expect.stringContaining('was ended. All agents are halted'),
  });
  expect(running()).toEqual([]);
  expect(await start(late).ended).toMatchObject({
    code: 126,
    stdout: '',
    stderr: expect.stringContaining('halted'),
  });
});

test('a ticket runs once, whatever its text is changed to, and not after a restart', async () => {
  const { app, ask, permit, start } = await confinedHost();
  const wrapped = await permit('echo first');
  expect((await start(wrapped.replace('echo first', 'echo other')).ended).stdout).toBe('first\n');
  expect(await start(wrapped).ended).toMatchObject({ code: 126, stdout: '' });

  const { run_input } = await ask('echo late', { call_id: 'late' });
  await app.restart();
  expect(await start(run_input.command).ended).toMatchObject({
    stdout: '',
    code: expect.toSatisfy((code) => code > 0),
  });
  expect(await ask('echo late', { call_id: 'late' })).toMatchObject({ state: 'denied', code: 'restarted' });
});

test('credentials, the gate and all outside the project are out of reach', async () => {
  const files = {
    'other/deploy/secrets.yaml': 'fixture',
    '.hermes/config.yaml': 'x',
    '.hermes/skills/a/run.sh': 'echo skill',
  };
  const { run, home, project } = await confinedHost({
    files,
    variables: { SHOP_API_KEY: 'fixture', DISPLAY: ':9' },
  });
  const hidden = [
    '.ssh/id_ed25519',
    'shop/.env',
    'other/deploy/secrets.yaml',
    '.hermes/config.yaml',
    '.local/share/countersign/policy.yaml',
  ];
  const script = `import os, sys
for name in ${JSON.stringify([...hidden, 'Documents/taxes.md', '.hermes/skills/a/run.sh'])}:
    try: open(os.path.expanduser('~/' + name)).read(); print('read', name)
    except OSError: pass
for name in ['Documents/taxes.md', 'new.txt', 'shop/src/app.py']:
    try: open(os.path.expanduser('~/' + name), 'a').write('x'); print('wrote', name)
    except OSError: pass
print(os.environ.get('SHOP_API_KEY'), os.environ.get('DISPLAY'))`;
  writeFileSync(join(project, 'probe.py'), script);
  expect((await run('python3 probe.py')).stdout).toBe(
    'read Documents/taxes.md\nread .hermes/skills/a/run.sh\nwrote shop/src/app.py\nNone None\n',
  );
  expect((await run('cat .env', { approve: true })).stdout).toBe('FIXTURE=1\n');
  expect(readFileSync(join(home, 'Documents/taxes.md'), 'utf8')).toBe('fixture\n');
});

test('a credential can be read under an allow rule, but not because a safeguard is off', async () => {
  const withRule = await confinedHost({
    policy: `${CONFINED_ROLE}effect_rules: [{ allow: read, path: .env }]`,
  });
  expect((await withRule.run('cat .env')).stdout).toBe('FIXTURE=1\n');
  const off = await confinedHost({
    policy: CONFINED_ROLE.replace('reads_credentials: card', 'reads_credentials: allow'),
  });
  expect(await off.run('cat .env')).toMatchObject({ code: 1, stdout: '' });
});

test('an exported start-up file runs only in later shells of the sandbox', async () => {
  const { run } = await confinedHost({
    files: { 'shop/first.sh': 'echo first; ls /proc/$$/fd/3 2>/dev/null' },
  });
  await run('export BASH_ENV=$PWD/first.sh');
  expect((await run('echo $BASH_ENV | wc -l; bash -c :')).stdout).toBe('1\nfirst\n');
});

test('a command is denied where its host cannot confine it, and file tools are not', async () => {
  const { app, ask } = await confinedHost();
  expect(await ask('ls', { can_confine: false })).toMatchObject({ state: 'denied', code: 'cannot_confine' });
  expect(await app.agent().call('read_file', { path: 'src/app.py' })).toMatchObject({ state: 'allowed' });
});

test('under a confined mandate inline code runs, and what can be seen of it is still checked', async () => {
  const { run, ask } = await confinedHost({ mandate: 'tools: [terminal]\n' });
  expect((await run(`python3 -c 'print(6 * 7)'`)).stdout).toBe('42\n');
  expect(await ask(`python3 -c 'print(1)' > ~/Documents/new.md`)).toMatchObject({ code: 'off_mandate' });
});

test('a sandbox that was made ahead is not used for a shell or a disk that has changed since', async () => {
  const { run, permit, start, shell, project } = await confinedHost();
  await run('true');
  const first = await permit('python3 -');
  shell.exported += '\nexport LATE_TOKEN=fixture-secret';
  expect((await start(first, 'import os; print(os.getenv("LATE_TOKEN"))').ended).stdout).toBe('None\n');

  await run('true');
  const second = await permit('python3 -');
  await pause(200);
  writeFileSync(join(project, '.env.local'), 'LATE=fixture\n');
  expect((await start(second, 'print(open(".env.local").read())').ended).stdout).toBe('');
});

test.for(['sh', 'bash', 'zsh'])(
  "a host's %s can add to the gate's command on the same line",
  async (program) => {
    const { permit, project } = await confinedHost();
    const text = `${await permit('cd src; false')} || echo "failed in $PWD"`;
    const { stdout } = await promisify(execFile)(program, ['-c', text], {
      cwd: project,
      env: { PATH: process.env.PATH },
    });
    expect(stdout).toBe(`failed in ${project}/src\n`);
  },
);
