import { join } from 'node:path';
import { ensureInstalled } from './freshness.js';
import { pythonBin } from './python-env.js';
import { runSteps } from './steps.js';

ensureInstalled();
runSteps([
  ['pytest', join(pythonBin(), 'pytest'), ['-q']],
  ['Vitest', process.execPath, ['scripts/node.js', 'node_modules/vitest/vitest.mjs', 'run']],
]);
