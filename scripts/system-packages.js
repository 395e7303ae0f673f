import { spawnSync } from 'node:child_process';

const isInstalled = (name) =>
  spawnSync('dpkg-query', ['-W', '-f', '${Status}', name], { encoding: 'utf8' }).stdout?.endsWith(
    ' installed',
  );

/** Installs Debian packages when running as root; otherwise names the ones that are missing. */
export function ensurePackages(names, purpose) {
  // Debian 13 and Ubuntu 24.04 renamed some libraries with a t64 suffix.
  const missing = names.filter((name) => !isInstalled(name) && !isInstalled(`${name}t64`));
  if (missing.length === 0) return;
  const apt = (...args) =>
    spawnSync('apt-get', ['-q', '-y', '-o', 'DPkg::Lock::Timeout=300', ...args], {
      stdio: ['ignore', 2, 2],
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    }).status === 0;
  if (process.getuid?.() === 0 && apt('update') && apt('install', '--no-install-recommends', ...missing)) {
    return;
  }
  throw new Error(
    `${purpose} needs system packages that could not be installed. On Debian or Ubuntu, run:\n` +
      `  sudo apt-get install ${missing.join(' ')}`,
  );
}
