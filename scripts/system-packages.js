import { spawnSync } from 'node:child_process';
import { inTurn } from './lock.js';
import { runQuietly } from './quiet.js';

const APT = ['apt-get', '-q', '-y', '-o', 'DPkg::Lock::Timeout=300', '-o', 'Acquire::Retries=3'];

const outputOf = (program, ...args) => spawnSync(program, args, { encoding: 'utf8' }).stdout ?? '';

// Debian 13 and Ubuntu 24.04 renamed some libraries with a t64 suffix.
const renamed = (name) => `${name}t64`;
const nameHere = (name) => (outputOf('apt-cache', 'show', renamed(name)) ? renamed(name) : name);

function missingOf(names) {
  const format = '${Package} ${db:Status-Status}\n';
  const rows = outputOf('dpkg-query', '-W', '-f', format, ...names, ...names.map(renamed)).split('\n');
  return names.filter((name) => ![name, renamed(name)].some((each) => rows.includes(`${each} installed`)));
}

function install(names, purpose) {
  const options = { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
  runQuietly("Reading Debian's package lists", [[...APT, 'update']], options);
  const command = [...APT, 'install', '--no-install-recommends', ...names.map(nameHere)];
  runQuietly(`Installing system packages for ${purpose}`, [command], options);
}

/** Installs Debian packages when running as root; otherwise names the ones that are missing. */
export function ensurePackages(names, purpose) {
  const missing = missingOf(names);
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0 || !outputOf('apt-get', '--version')) {
    throw new Error(
      `System packages are missing for ${purpose}. On Debian or Ubuntu, run:\n` +
        `  sudo apt-get install ${missing.map(nameHere).join(' ')}`,
    );
  }
  // `apt-get update` does not wait for its lock, so a second one at the same time would fail.
  inTurn('apt', () => {
    const stillMissing = missingOf(missing);
    if (stillMissing.length > 0) install(stillMissing, purpose);
  });
}
