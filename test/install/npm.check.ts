import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root } from '../../scripts/runtime.js';
import { scratch } from '../support/scratch.ts';
import { expectDemoAndServe, installed, run } from './installed.ts';

// A copy of the working tree, so that uncommitted changes are tested and the checkout's build is left alone.
const checkout = mkdtempSync(join(tmpdir(), 'cs-checkout-'));

beforeAll(async () => {
  const isMade = (path: string) => /^(node_modules|\.git|\.venv|dist|release)\b/.test(relative(root, path));
  cpSync(root, checkout, { recursive: true, filter: (path) => !isMade(path) });
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '-A'], [...identity, 'commit', '-m', 'Snapshot']]) {
    await run(['git', ...args], checkout);
  }
  symlinkSync(join(root, 'node_modules'), join(checkout, 'node_modules'));
});
afterAll(() => rmSync(checkout, { recursive: true, force: true }));

async function install(source: string) {
  const project = scratch({ 'package.json': '{ "private": true }' });
  await run(
    ['npm', 'install', '--prefix', project, '--prefer-offline', '--no-audit', '--no-fund', source],
    project,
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

test("demo and serve run from npm pack's tarball", async () => {
  const folder = scratch();
  await run(['npm', 'pack', '--pack-destination', folder], checkout);
  const [tarball] = readdirSync(folder);
  await expectDemoAndServe(await install(join(folder, tarball!)));
});

test('demo and serve run from a local git URL', async () => {
  await expectDemoAndServe(await install(`git+file://${checkout}`));
});
