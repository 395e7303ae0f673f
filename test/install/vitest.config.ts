// The slow checks of `npm run test:install`, which `npm test` leaves out.
import { configDefaults, defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/install/*.check.ts'],
    globalSetup: ['test/install/setup.ts'],
    runner: 'test/support/runner.ts',
    reporters: [...configDefaults.reporters, './test/support/skip-reporter.ts'],
    maxWorkers: 2,
    testTimeout: 600_000,
    hookTimeout: 600_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
