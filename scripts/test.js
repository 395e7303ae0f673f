import { join } from 'node:path';
import './install.js';
import { pythonBin } from './python-env.js';
import { runSteps } from './steps.js';
import { ensureTestTools } from './test-tools.js';

ensureTestTools();
runSteps([
  ['pytest', join(pythonBin(), 'pytest'), ['-q', '-rfEs']],
  ['Vitest', process.execPath, ['scripts/node.js', 'node_modules/vitest/vitest.mjs', 'run']],
]);
