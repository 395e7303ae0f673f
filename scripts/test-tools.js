// Installs all that the tests use, once and before any worker starts, so that no test waits for a download.
import { hostProgram } from './hosts.js';
import { currentNode } from './current-node.js';
import { ensureBuilt } from './freshness.js';
import { pythonBin } from './python-env.js';
import { electronProgram, LINUX_LIBRARIES } from './runtime.js';
import { ensurePackages } from './system-packages.js';

export const DESKTOP_PACKAGES = [
  ...['xvfb', 'x11-utils', 'xdotool', 'openbox', 'trayer', 'dbus', 'dunst', 'gnome-keyring'],
  ...['imagemagick', 'fonts-dejavu-core'],
  ...LINUX_LIBRARIES,
];

/** Other programs that tests run. */
const COMMAND_PACKAGES = [
  'git',
  'gh',
  'openssh-client',
  'openssl',
  'sway',
  'bubblewrap',
  'socat',
  'zsh',
  'make',
  'curl',
  'iproute2',
];

/** The built app and, on Linux, a desktop to run it on. */
export function ensureAppTools(otherPackages = []) {
  if (process.platform === 'linux') {
    ensurePackages([...DESKTOP_PACKAGES, ...otherPackages], 'the tests');
    electronProgram();
  }
  ensureBuilt();
}

export function ensureTestTools() {
  ensureAppTools([...COMMAND_PACKAGES, ...(process.env.CHROMIUM ? [] : ['chromium'])]);
  pythonBin();
  hostProgram('claude-code');
  if (process.platform === 'linux') currentNode();
}
