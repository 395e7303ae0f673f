import { join } from 'node:path';
import { ensureInstalled } from './freshness.js';
import { pythonBin } from './python-env.js';
import { exitWith } from './quiet.js';
import { runSteps } from './steps.js';
import { ensureTestTools } from './test-tools.js';

process.on('uncaughtException', exitWith);
ensureInstalled();
ensureTestTools();
runSteps([
  ['pytest', join(pythonBin(), 'pytest'), ['-q', '-rfEs']],
  ['Vitest', process.execPath, ['scripts/node.js', 'node_modules/vitest/vitest.mjs', 'run']],
]);
