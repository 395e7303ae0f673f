import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/runtime.js';
import { needs } from '../support/needs.ts';
import { scratch } from '../support/scratch.ts';
import { expectDemoAndServe, installed, run, usersEnv } from './installed.ts';

// A copy of the working tree, so that uncommitted changes are tested and the checkout's build is left alone.
const checkout = mkdtempSync(join(tmpdir(), 'cs-checkout-'));

beforeAll(async () => {
  needs('posix');
  const isMade = (path: string) => /^(node_modules|\.git|\.venv|dist|release)\b/.test(relative(root, path));
  cpSync(root, checkout, { recursive: true, filter: (path) => !isMade(path) });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '-A'], [...identity, 'commit', '-m', 'Snapshot']]) {
    await run(['git', ...args], checkout);
  }
  symlinkSync(join(root, 'node_modules'), join(checkout, 'node_modules'));
});
afterAll(() => rmSync(checkout, { recursive: true, force: true }));

async function install(source: string, env?: NodeJS.ProcessEnv) {
  const project = scratch({ 'package.json': '{ "private": true }' });
  await run(
    ['npm', 'install', '--prefix', project, '--prefer-offline', '--no-audit', '--no-fund', source],
    project,
    env,
  );
  for (const file of ['plugin/plugin.yaml', 'policies/starter.yaml', 'dist/renderer/index.html']) {
    expect(existsSync(join(project, 'node_modules/countersign', file)), file).toBe(true);
  }
  return [join(project, 'node_modules/.bin/countersign')];
}

test('commands started at once in a checkout that was never built all succeed', async () => {
  const app = installed(['node', join(checkout, 'bin/countersign.js')]);
  const check = () => app.command('policy', 'check', join(checkout, 'policies/starter.yaml'));
  const outputs = await Promise.all(Array.from({ length: 4 }, check));
  expect(new Set(outputs).size).toBe(1);
  expect(readdirSync(checkout).filter((name) => name.startsWith('dist'))).toEqual(['dist']);
});

async function pack() {
  const folder = scratch();
  await run(['npm', 'pack', '--pack-destination', folder], checkout);
  return join(folder, readdirSync(folder)[0]!);
}

test("demo and serve run from npm pack's tarball", async () => {
  await expectDemoAndServe(await install(await pack()));
});

test('demo and serve run from a local git URL', async () => {
  await expectDemoAndServe(await install(`git+file://${checkout}`));
});

// npm 10, which comes with Node 20 and 22, does not know `allowScripts`, and builds what has a binding.gyp.
describe('under npm 10, with no compiler', () => {
  const BUILD_TOOLS = /^(?:np[mx]|g?make|python.*|(?:.*-)?(?:cc|[cg]\+\+|gcc|clang)(?:\W.*)?)$/;
  const tools = mkdtempSync(join(tmpdir(), 'cs-npm-10-'));
  const bin = join(tools, 'bin');
  const ownVariables = Object.entries(usersEnv).filter(([name]) => !name.startsWith('npm_'));
  const env = { ...Object.fromEntries(ownVariables), PATH: bin };

  beforeAll(async () => {
    await run(['npm', 'install', '--global', '--prefix', tools, '--prefer-offline', 'npm@10'], tools);
    const linked = new Set<string>();
    for (const folder of process.env.PATH!.split(delimiter).filter(existsSync)) {
      for (const name of readdirSync(folder)) {
        if (!BUILD_TOOLS.test(name) && !linked.has(name)) symlinkSync(join(folder, name), join(bin, name));
        linked.add(name);
      }
    }
    expect(await run(['npm', '--version'], tools, env)).toMatch(/^10\./);
  });
  afterAll(() => rmSync(tools, { recursive: true, force: true }));

  test('npm start installs, builds and runs a fresh clone, and prints only what was asked for', async () => {
    const clone = scratch();
    await run(['git', 'clone', checkout, '.'], clone);
    const start = ['npm', 'start', '--silent', '--', 'demo', '--terminal'];
    expect(await run(start, clone, env)).toMatch(/^Countersign demo[^]*left a receipt\.\n$/);
  });

  test('demo and serve run from a global install of the tarball', async () => {
    const prefix = scratch();
    await run(
      ['npm', 'install', '--global', '--prefix', prefix, '--prefer-offline', await pack()],
      prefix,
      env,
    );
    await expectDemoAndServe([join(prefix, 'bin/countersign')]);
  });

  // npm prepares a git dependency from its own lock file, with scripts on.
  test('demo and serve run from a local git URL', async () => {
    await expectDemoAndServe(await install(`git+file://${checkout}`, env));
  });
});
