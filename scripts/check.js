import { join } from 'node:path';
import { SOURCES } from './freshness.js';
import './install.js';
import { pythonBin } from './python-env.js';
import { runSteps } from './steps.js';

const CRUISER = 'node_modules/dependency-cruiser/bin/dependency-cruise.mjs';
const python = pythonBin();
runSteps([
  ['Prettier', process.execPath, ['node_modules/prettier/bin/prettier.cjs', '--check', '.']],
  ['ESLint', process.execPath, ['node_modules/eslint/bin/eslint.js', '--max-warnings=0', '.']],
  // dependency-cruiser needs a newer Node than the app does.
  ['layers', process.execPath, ['scripts/node.js', CRUISER, ...SOURCES]],
  ['unused code', process.execPath, ['node_modules/knip/bin/knip.js']],
  ['tsc', process.execPath, ['node_modules/typescript/bin/tsc']],
  ['ruff', join(python, 'ruff'), ['check']],
  ['ruff format', join(python, 'ruff'), ['format', '--check']],
  ['mypy', join(python, 'mypy'), []],
  ['actionlint', process.execPath, ['scripts/actionlint.js']],
]);
