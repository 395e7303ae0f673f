// A Python environment with real Hermes and the plugin's linters, for tests. It is made once and cached.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { runQuietly } from './quiet.js';
import { cacheFolder } from './runtime.js';
import { ensurePackages } from './system-packages.js';

const REQUIREMENTS = [
  'hermes-agent==0.19.0',
  // What Hermes's MCP client and Telegram gateway need, at the versions that it pins.
  'mcp==1.26.0',
  'aiohttp==3.14.1',
  'python-telegram-bot==22.6',
  'ruff==0.17.8',
  'mypy==2.5.0',
  'pytest==9.2.0',
];
const CANDIDATES = ['python3', 'python3.13', 'python3.12', 'python3.11', 'python'];
const [BIN, PYTHON] = process.platform === 'win32' ? ['Scripts', 'python.exe'] : ['bin', 'python'];

const succeeds = (python, code) => spawnSync(python, ['-c', code]).status === 0;

function findPython() {
  const python = CANDIDATES.find((name) =>
    succeeds(name, 'import sys; assert (3, 11) <= sys.version_info[:2] <= (3, 13)'),
  );
  if (!python) throw new Error('The tests run Hermes 0.19.0, which needs Python 3.11, 3.12 or 3.13.');
  if (!succeeds(python, 'import ensurepip')) ensurePackages(['python3-venv'], 'the Hermes test environment');
  return python;
}

/** An environment cannot be moved, so each maker builds its own and the first to finish links it. */
function build(link) {
  const python = findPython();
  fs.mkdirSync(cacheFolder, { recursive: true });
  const folder = fs.mkdtempSync(`${link}-`);
  try {
    runQuietly('Installing Hermes for the tests', [
      [python, '-m', 'venv', folder],
      [join(folder, BIN, 'pip'), 'install', '--disable-pip-version-check', ...REQUIREMENTS],
    ]);
    // A link that leads nowhere is left when the environment or its Python was removed.
    if (!fs.existsSync(join(link, BIN, PYTHON))) fs.rmSync(link, { force: true, recursive: true });
    fs.symlinkSync(folder, link, 'junction');
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    if (error.code !== 'EEXIST') throw error;
  }
}

/** The folder that holds `hermes`, `python`, `ruff`, `mypy` and `pytest`. */
export function pythonBin() {
  const digest = createHash('sha256').update(REQUIREMENTS.join()).digest('hex').slice(0, 8);
  const link = join(cacheFolder, `python-${digest}`);
  if (!fs.existsSync(join(link, BIN, PYTHON))) build(link);
  return fs.realpathSync(join(link, BIN));
}
