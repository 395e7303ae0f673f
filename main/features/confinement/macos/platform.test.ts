// The macOS sandbox, as far as Linux can show it. A script stands in for sandbox-exec: it keeps the profile, and runs
// the command unconfined. So every command here is harmless, and what would be refused is only asked of the profile.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { unconfinedWarning } from '../../../../engine/confinement/confinement.ts';
import { readProfile } from '../../../../test/stand-ins/seatbelt.ts';
import { confinedHost } from '../../../../test/support/confined.ts';
import { loopbackServer } from '../../../../test/support/loopback-server.ts';
import { scratch } from '../../../../test/support/scratch.ts';
import { sleepers } from '../../../../test/support/sleepers.ts';

const standIn = vi.hoisted(() => ({ program: '' }));
vi.mock('../linux/platform.ts', async () => ({ linuxPlatform: (await import('./platform.ts')).macPlatform }));
vi.mock('./self-test.ts', () => ({ examine: () => ({ programs: standIn, obstacles: {} }) }));

function programs(scripts) {
  const folder = scratch(scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  return folder;
}

function passThrough() {
  const folder = programs({ exec: '#!/bin/bash\n[[ $1 == -f ]] && cp "$2" "$0.sb"\nshift 2\nexec "$@"\n' });
  return (standIn.program = join(folder, 'exec'));
}

async function mac(options = {}) {
  const program = passThrough();
  const host = await confinedHost(options);
  /** Runs the command, and gives those of `targets` on which its profile allows an operation. */
  async function profileOf(command, extra) {
    expect(await host.run(command, extra)).toMatchObject({ code: 0, stderr: '' });
    const allows = readProfile(readFileSync(`${program}.sb`, 'utf8'));
    const full = (target) => (/^(?:localhost:|com\.)/.test(target) ? target : join(host.project, target));
    return (operation, targets, type) =>
      targets
        .split(/\s+/)
        .filter((each) => allows(operation, full(each), type))
        .join(' ');
  }
  return { ...host, profileOf };
}

const GIT = { 'shop/.git/HEAD': 'ref: refs/heads/main\n', 'shop/.git/config': '', 'shop/.git/objects/a': '' };
const MANDATE = `
tools: [terminal]
paths: { write: [src/**], create: [reports/*.md, 'dumps/<date>.sql'], delete: [old/*.log] }
program_writes: [build/**, .git/**]
`;

test('a sandbox that confines nothing fails its trial', async () => {
  const { examine } = await vi.importActual('./self-test.ts');
  const { programs: found, obstacles } = examine(() => scratch(), passThrough());
  expect(found).toBeUndefined();
  expect(obstacles.role).toBe(
    'The sandbox of this Mac failed its trial. It allowed a change that no rule covers.',
  );
});

test("a job's profile allows the changes that its mandate does, and hides credentials and the gate", async () => {
  const files = {
    ...GIT,
    'shop/reports/kept.md': '',
    'shop/src/Makefile': '',
    'shop/src/a "b\\.key': '',
    'shop/old/a.log': '',
  };
  const { profileOf } = await mac({ mandate: MANDATE, files });
  const allowed = await profileOf('python3 -c pass');
  const mayChange = 'src/app.py src/new/b.py reports/new.md dumps/2026-10-31.sql build/.cache/a .git/index';
  const mayNot = `src/Makefile src/.hidden src/AGENTS.md reports/kept.md reports/a.sh reports/deep/a.md dumps/x.sql
    package.json build/CLAUDE.md .git/config .git/hooks/pre-push ../Documents/taxes.md ../.profile`;
  expect(allowed('file-write-data', `${mayChange} ${mayNot}`)).toBe(mayChange);
  expect(allowed('file-write-unlink', 'old/a.log src/app.py build/a .git')).toBe('old/a.log build/a');
  expect(allowed('file-write-create', 'reports src/new elsewhere', 'DIRECTORY')).toBe('reports src/new');
  expect(allowed('file-write-create', 'reports/link.md', 'SYMLINK')).toBe('');
  const hidden = '.env ../.ssh/id_ed25519 ../.local/share/countersign/countersign.db';
  expect(allowed('file-read-data', `src/app.py ${hidden}`)).toBe('src/app.py');
  expect(allowed('mach-lookup', 'com.apple.SecurityServer com.apple.windowserver.active')).toBe('');
});

test("a role's profile opens the project but for what is obeyed, and a card's file for that command alone", async () => {
  const { profileOf } = await mac({ files: GIT });
  const targets = 'new .git/index .git/config .git/hooks/a .claude/settings.json .env ../Documents/taxes.md';
  expect(
    (await profileOf('echo x >> ~/Documents/taxes.md; : > ~/.bashrc', { approve: true }))(
      'file-write-data',
      targets,
    ),
  ).toBe('new .git/index ../Documents/taxes.md');
  expect((await profileOf('true'))('file-write-data', targets)).toBe('new .git/index');
});

test('a command reaches only its own proxy, which holds it to the mandate', async () => {
  const [listed, other] = [await loopbackServer(), await loopbackServer()];
  const { run, profileOf } = await mac({
    mandate: `tools: [terminal]\nprogram_hosts: ['localhost:${listed.port}']`,
  });
  const ports = `localhost:${listed.port} localhost:${other.port}`;
  expect((await profileOf('python3 -c pass'))('network-outbound', ports)).toBe(`localhost:${listed.port}`);
  const input = [listed, other].map(({ port }) => `curl -sf http://127.0.0.1:${port}/`).join('\n');
  const { stdout, stderr } = await run('eval "$(cat)"', { input });
  expect([stdout, other.asked]).toEqual(['served\n', []]);
  expect(stderr).toContain(`The sandbox refused the request GET localhost:${other.port}/`);
});

test('the folder, variables, input and exit code carry over, and a timeout or a halt ends every process', async () => {
  const { app, run, permit, start } = await mac();
  expect(await run('cd src; export A=1; cat; false', { input: 'typed' })).toEqual({
    code: 1,
    stdout: 'typed',
    stderr: '',
  });
  expect((await run('echo "$A ${PWD##*/}"')).stdout).toBe('1 src\n');
  const { sleep, running } = sleepers();
  for (const end of [({ pid }) => process.kill(-pid, 'SIGKILL'), () => app.invoke('halt', {})]) {
    const { child } = start(await permit(`(${sleep} &); ${sleep}`));
    await expect.poll(running).toHaveLength(2);
    await end(child);
    await expect.poll(running).toEqual([]);
  }
});

test('gh gets its token only in a call that runs no other code', async () => {
  const gh =
    '#!/bin/bash\n[[ $1 == auth && $3 ]] && exec echo token-in-keychain\necho "${GH_TOKEN:+signed in}"\n';
  const { run } = await mac({ variables: { PATH: `${programs({ gh })}:${process.env.PATH}` } });
  const outputOf = async (command) => (await run(command, { approve: true })).stdout.trim();
  expect(await outputOf('gh pr list | head -1')).toBe('signed in');
  for (const command of [
    'gh pr list; python3 -c pass',
    'gh api user --jq env.A',
    'A=1 gh pr list',
    'export A=1; gh pr list',
    'gh pr list',
  ])
    expect([command, await outputOf(command)]).toEqual([command, '']);
});

test('where git cannot be lent its sign-in, an approved push is said to leave the sandbox', () => {
  const push = [{ effect: { does: 'run', program: 'git' }, hazard: { kind: 'publishes' } }];
  expect(unconfinedWarning(push, {})).toBeUndefined();
  expect(unconfinedWarning(push, { lacksSignInRelay: true })).toContain('unconfined, because git');
});
