import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/runtime.js';
import { scratch } from './scratch.ts';

const support = (name: string) => JSON.stringify(join(import.meta.dirname, name));

function runSample(body: string) {
  const folder = scratch({
    'vitest.config.mjs': `export default { test: {
      globals: true, runner: ${support('runner.ts')}, reporters: ['default', ${support('skip-reporter.ts')}] } };`,
    'sample.test.js': `import { needs } from ${support('needs.ts')};\n${body}`,
  });
  return spawnSync(process.execPath, [join(root, 'node_modules/vitest/vitest.mjs'), 'run'], {
    cwd: folder,
    env: { ELECTRON_RUN_AS_NODE: '1', NO_COLOR: '1', TEST_WITHOUT: 'desktop' },
    encoding: 'utf8',
  });
}

test('an unmet need skips a test or a suite, and the run names each', () => {
  const { status, stdout } = runSample(`
    test('alone', () => needs('desktop'));
    test('plain', () => expect(1).toBe(1));
    describe('suite', () => {
      let app;
      beforeAll(() => needs('desktop'));
      afterAll(() => app.close());
      test('inside', () => app.open());
    });`);
  expect(stdout).toContain('1 passed | 2 skipped');
  expect(stdout).toContain(
    "Skipped 2. Needs Linux's throwaway desktop:\n  sample.test.js > alone\n  sample.test.js > suite > inside",
  );
  expect(status).toBe(0);
});

test('a failure that came before the unmet need still fails the run', () => {
  const { status, stdout } = runSample(`
    test('wrong', () => { expect.soft(1).toBe(2); needs('desktop'); });`);
  expect(stdout).toContain('1 failed');
  expect(status).toBe(1);
});
