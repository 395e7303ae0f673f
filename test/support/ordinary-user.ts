// Runs a file of tests as a user other than root, as the product's users are.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { commandLine } from '../../engine/text/words.ts';
import { hostProgram } from '../../scripts/hosts.js';
import { pythonBin } from '../../scripts/python-env.js';
import { cacheFolder, electronProgram, root } from '../../scripts/runtime.js';
import { needs } from './needs.ts';
import { scratch } from './scratch.ts';

const USER_ID = 4242;

/** The outermost folder above `path` that other users may not enter, such as /root. */
function closedAbove(path: string): string | undefined {
  const parent = dirname(path);
  if (parent === path) return undefined;
  return closedAbove(parent) ?? (fs.statSync(parent).mode & 0o001 ? undefined : parent);
}

/** Commands for a private mount namespace, in which a closed folder is replaced by one that holds only the tools. */
function mountsToReach(tools: string[], aside: string): string[][] {
  const closed = Map.groupBy(tools, closedAbove);
  return [...closed].flatMap(([folder, paths]) =>
    folder === undefined
      ? []
      : [
          ['mount', '--rbind', folder, aside],
          ['mount', '-t', 'tmpfs', '-o', 'mode=755', 'tmpfs', folder],
          ...paths.flatMap((path) => [
            ['mkdir', '-p', path],
            ['mount', '--rbind', join(aside, relative(folder, path)), path],
          ]),
        ],
  );
}

async function runAsOrdinaryUser(file: string): Promise<void> {
  needs('mount');
  const folder = scratch({
    // The session bus refuses a user who has no name.
    passwd: `${fs.readFileSync('/etc/passwd', 'utf8')}tester:x:${USER_ID}:${USER_ID}::/nonexistent:/bin/bash\n`,
    'home/vitest.config.mjs': `import config from ${JSON.stringify(join(root, 'vitest.config.ts'))};
      const { test } = config.test.projects.find(({ test }) => test.name === 'e2e');
      export default { root: ${JSON.stringify(root)}, cacheDir: import.meta.dirname, test: { ...test, globalSetup: [] } };`,
    'aside/.keep': '',
  });
  const home = join(folder, 'home');
  fs.chownSync(home, USER_ID, USER_ID);
  // Each of these began as a temporary folder, which only its maker may enter.
  const installed = [pythonBin(), hostProgram('claude-code')].map((path) =>
    join(cacheFolder, relative(fs.realpathSync(cacheFolder), fs.realpathSync(path)).split('/')[0]!),
  );
  for (const path of [folder, ...installed]) fs.chmodSync(path, 0o755);

  const programs = [process.execPath, electronProgram(), join(pythonBin(), 'python')];
  const tools = [root, cacheFolder, ...programs.map((path) => dirname(dirname(fs.realpathSync(path))))];
  const vitest = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--configLoader', 'native'];
  const steps = [
    ...mountsToReach([...new Set(tools)].sort(), join(folder, 'aside')),
    ['mount', '--bind', join(folder, 'passwd'), '/etc/passwd'],
    [
      ...['exec', 'setpriv', `--reuid=${USER_ID}`, `--regid=${USER_ID}`, '--clear-groups', process.execPath],
      ...[...vitest, '--config', join(home, 'vitest.config.mjs'), file],
    ],
  ];
  const { PATH, ELECTRON_RUN_AS_NODE, ELECTRON_OVERRIDE_DIST_PATH, TEST_WITHOUT } = process.env;
  const child = spawn('unshare', ['--mount', 'sh', '-ec', steps.map(commandLine).join('\n')], {
    cwd: root,
    env: {
      ...{ PATH, ELECTRON_RUN_AS_NODE, ELECTRON_OVERRIDE_DIST_PATH, TEST_WITHOUT },
      ...{ HOME: home, XDG_CACHE_HOME: dirname(cacheFolder), NO_COLOR: '1' },
    },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  onTestFinished(() => void child.kill());
  const [printed, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  expect(code, printed + errors).toBe(0);
  expect(printed).toMatch(/Tests +\d+ passed \(/);
}

/** Declares the tests of `file`. For root, it declares instead one test that runs that file as another user. */
export function asOrdinaryUser(file: string, declare: () => void): void {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return declare();
  test(
    'every test of this file passes for a user other than root',
    () => (needs('desktop'), runAsOrdinaryUser(file)),
    600_000,
  );
}
