import { spawnSync } from 'node:child_process';
import { root } from './runtime.js';

/** Runs every `[name, program, args]` from the project's root, and exits with 1 if any failed. */
export function runSteps(steps) {
  const failed = steps.filter(([name, program, args]) => {
    console.log(`\n== ${name}`);
    const { status, error } = spawnSync(program, args, { cwd: root, stdio: 'inherit' });
    if (error) console.error(error.message);
    return status !== 0;
  });
  if (failed.length > 0) console.error(`\nFailed: ${failed.map(([name]) => name).join(', ')}.`);
  process.exit(failed.length > 0 ? 1 : 0);
}
