import { join } from 'node:path';
import { ensureInstalled, SOURCES } from './freshness.js';
import { pythonBin } from './python-env.js';
import { exitWith } from './quiet.js';
import { runSteps } from './steps.js';

process.on('uncaughtException', exitWith);
ensureInstalled();
const python = pythonBin();
runSteps([
  ['Prettier', process.execPath, ['node_modules/prettier/bin/prettier.cjs', '--check', '.']],
  ['ESLint', process.execPath, ['node_modules/eslint/bin/eslint.js', '--max-warnings=0', '.']],
  // dependency-cruiser needs a newer Node than the app does.
  [
    'layers',
    process.execPath,
    ['scripts/node.js', 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs', ...SOURCES],
  ],
  ['unused code', process.execPath, ['node_modules/knip/bin/knip.js']],
  ['tsc', process.execPath, ['node_modules/typescript/bin/tsc']],
  ['ruff', join(python, 'ruff'), ['check']],
  ['ruff format', join(python, 'ruff'), ['format', '--check']],
  ['mypy', join(python, 'mypy'), []],
  ['actionlint', process.execPath, ['scripts/actionlint.js']],
]);
