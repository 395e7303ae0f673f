// The scripts that install things, with a stand-in for apt. `npm run test:install` uses the real npm.
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { root } from '../scripts/runtime.js';
import { needs } from './support/needs.ts';
import { scratch } from './support/scratch.ts';

/** Like the real one, it fails at once when another holds its lock. */
const APT_GET = `#!/bin/sh
[ "$1" = --version ] && echo apt 2.6 && exit
mkdir lock || { echo 'E: Could not get lock'; exit 100; }
echo "$*" >> calls; echo 'Pages of progress'; sleep 0.3; rmdir lock
case "$*" in
  *absent*) echo 'E: Unable to locate package absent' >&2; exit 100 ;;
  *install*) echo 'xvfb installed' > installed ;;
esac`;

function machine() {
  needs('posix');
  const folder = scratch({
    'bin/apt-get': APT_GET,
    'bin/apt-cache': '#!/bin/sh\n[ "$2" = libasound2t64 ] && echo "Package: $2"',
    'bin/dpkg-query': '#!/bin/sh\ncat installed',
  });
  const bin = join(folder, 'bin');
  for (const name of readdirSync(bin)) chmodSync(join(bin, name), 0o755);
  function ensure(name: string, user = 0) {
    const script = `
      import { ensurePackages } from '${pathToFileURL(join(root, 'scripts/system-packages.js'))}';
      process.getuid = () => ${user};
      ensurePackages(['${name}'], 'the tests');`;
    const env = { PATH: bin + delimiter + process.env.PATH, TMPDIR: folder };
    return new Promise<{ failed: boolean; output: string }>((resolve) =>
      execFile('node', ['--input-type=module', '-e', script], { cwd: folder, env }, (error, stdout, stderr) =>
        resolve({ failed: Boolean(error), output: stdout + stderr }),
      ),
    );
  }
  return { folder, ensure };
}

test('commands that need a package at the same time install it once, in two lines', async () => {
  const { folder, ensure } = machine();
  const runs = await Promise.all([ensure('xvfb'), ensure('xvfb'), ensure('xvfb')]);
  expect(runs.filter(({ failed }) => failed)).toEqual([]);
  expect(runs.map(({ output }) => output).join('')).toBe(
    "Reading Debian's package lists…\nInstalling system packages for the tests…\n",
  );
  expect(readFileSync(join(folder, 'calls'), 'utf8')).toMatch(/^.* update\n.* xvfb\n$/);
});

test('a step that fails shows its log', async () => {
  const { failed, output } = await machine().ensure('absent');
  expect(failed).toBe(true);
  expect(output).toContain('Pages of progress\nE: Unable to locate package absent\n');
});

test('without root, the package is named as this system knows it', async () => {
  const { folder, ensure } = machine();
  expect((await ensure('libasound2', 1000)).output).toContain('sudo apt-get install libasound2t64\n');
  expect(existsSync(join(folder, 'calls'))).toBe(false);
});

test('the lock file tells npm 10 not to compile better-sqlite3', () => {
  const { packages } = JSON.parse(readFileSync(join(root, 'package-lock.json'), 'utf8'));
  const advice = 'npm dropped `"gypfile": false` from its entry in package-lock.json. Put the line back.';
  expect(packages['node_modules/better-sqlite3'].gypfile, advice).toBe(false);
});

test("the build has React's production bundle, even when vitest started it", () => {
  const assets = join(root, 'dist/renderer/assets');
  const scripts = readdirSync(assets).filter((name) => name.endsWith('.js'));
  const code = scripts.map((name) => readFileSync(join(assets, name), 'utf8')).join('\n');
  expect(code.includes('Minified React error')).toBe(true);
  expect(code.includes('Download the React DevTools')).toBe(false);
});
