// `npm run test:hosts`. These download about 1 GB of agents, so they are not part of `npm test`.
import { configDefaults, defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/hosts/*.check.ts'],
    globalSetup: ['test/hosts/setup.ts'],
    runner: 'test/support/runner.ts',
    reporters: [...configDefaults.reporters, './test/support/skip-reporter.ts'],
    maxWorkers: 2,
    testTimeout: 180_000,
    expect: { poll: { timeout: 90_000, interval: 100 } },
  },
});
