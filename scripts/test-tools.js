// Installs all that the tests use, once and before any worker starts, so that no test waits for a download.
import { ensureBuilt } from './freshness.js';
import { pythonBin } from './python-env.js';
import { electronProgram, LINUX_LIBRARIES } from './runtime.js';
import { ensurePackages } from './system-packages.js';

export const DESKTOP_PACKAGES = [
  ...'xvfb x11-utils dbus dunst xdotool openbox trayer gnome-keyring imagemagick fonts-dejavu-core'.split(
    ' ',
  ),
  ...LINUX_LIBRARIES,
];

/** The programs that the tests' agents and fixtures run. */
const COMMAND_PACKAGES = ['git'];

export function ensureTestTools() {
  if (process.platform === 'linux') {
    const browser = process.env.CHROMIUM ? [] : ['chromium'];
    ensurePackages([...DESKTOP_PACKAGES, ...COMMAND_PACKAGES, ...browser], 'the tests');
    electronProgram();
  }
  pythonBin();
  ensureBuilt();
}
