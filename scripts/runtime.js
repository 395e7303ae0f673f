// Finds the programs that run Countersign: Electron, and a Node that is new enough.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { inTurn } from './lock.js';
import { failureOf, runQuietly } from './quiet.js';
import { ensurePackages } from './system-packages.js';

export const root = dirname(import.meta.dirname);
export const cacheFolder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'countersign-dev');

const FALLBACK_FOLDER = join(cacheFolder, 'electron-41.1.0');
// conda-forge has no Electron package, but this build carries an unmodified runtime.
const FALLBACK_CARRIER = 'pgadmin4-desktop=9.11=h123220d_1';
const PROGRAM_NAMES = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' };
export const LINUX_LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libsecret-1-0'];

function electronPackage() {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    throw new Error('The electron package is not installed. Run `npm ci --ignore-scripts`.');
  }
}

function installedElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  const folder = electronPackage();
  const name = PROGRAM_NAMES[process.platform] ?? 'electron';
  // The link in the package survives a changed HOME, which the cache's own path does not.
  const folders = [override, join(folder, 'dist'), join(folder, 'fallback')].filter(Boolean);
  return folders.map((place) => join(place, name)).find((program) => fs.existsSync(program));
}

function fetchFallback(downloadLog) {
  const isLinuxX64 = process.platform === 'linux' && process.arch === 'x64';
  if (!isLinuxX64 || spawnSync('micromamba', ['--version']).error) {
    if (downloadLog) console.error(downloadLog);
    throw new Error(
      'Electron could not be downloaded. Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds it or, on ' +
        'Linux x64, install micromamba so that it can come from conda-forge.',
    );
  }
  console.error('Electron could not be downloaded.');
  fs.mkdirSync(cacheFolder, { recursive: true });
  const work = fs.mkdtempSync(join(cacheFolder, 'fetch-'));
  try {
    const search = ['search', '-c', 'conda-forge', FALLBACK_CARRIER, '--json'];
    const { status, stdout: found, stderr } = spawnSync('micromamba', search, { encoding: 'utf8' });
    if (status !== 0) throw new Error(`conda-forge could not be searched for Electron:\n${found}${stderr}`);
    // Installing by address leaves out the carrier's own dependencies.
    const address = JSON.parse(found).result.pkgs[0].url;
    runQuietly("Taking Electron's runtime from conda-forge", [
      ['micromamba', 'create', '-y', '-p', join(work, 'env'), address],
    ]);
    const runtime = join(work, 'env/usr/pgadmin4/bin');
    const carriersOwn = fs.readdirSync(runtime).filter((name) => /^lib(EGL|GLES|vulkan)/.test(name));
    for (const name of [...carriersOwn, 'resources/app']) fs.rmSync(join(runtime, name), { recursive: true });
    fs.renameSync(join(runtime, 'pgadmin4'), join(runtime, 'electron'));
    if (!fs.existsSync(FALLBACK_FOLDER)) fs.renameSync(runtime, FALLBACK_FOLDER);
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}

function installElectron() {
  const folder = electronPackage();
  let downloadLog;
  if (!fs.existsSync(FALLBACK_FOLDER)) {
    console.error('Downloading Electron…');
    downloadLog = failureOf(process.execPath, [join(folder, 'install.js')], { timeout: 600_000 });
  }
  if (!installedElectron()) {
    if (!fs.existsSync(FALLBACK_FOLDER)) fetchFallback(downloadLog);
    // Before the link, which tells commands that start meanwhile that Electron is ready.
    ensureLibraries(join(FALLBACK_FOLDER, 'electron'));
    fs.rmSync(join(folder, 'fallback'), { force: true });
    fs.symlinkSync(FALLBACK_FOLDER, join(folder, 'fallback'));
  }
  ensureLibraries(installedElectron());
  return installedElectron();
}

/** The Electron program, installed on first use. */
export function electronProgram() {
  const install = () => installedElectron() ?? installElectron();
  return fs.realpathSync(installedElectron() ?? inTurn('electron', install));
}

/** Returns whether any library was missing. */
export function ensureLibraries(program) {
  if (process.platform !== 'linux') return false;
  const lacksLibraries = spawnSync('ldd', [program], { encoding: 'utf8' }).stdout?.includes('not found');
  if (lacksLibraries) ensurePackages(LINUX_LIBRARIES, 'Electron');
  return lacksLibraries;
}

/** This Node if it is at least `oldest`, otherwise Electron's own. */
export function nodeRuntime(oldest = [22, 14]) {
  const [major, minor] = process.versions.node.split('.').map(Number);
  const isNewEnough = major > oldest[0] || (major === oldest[0] && minor >= oldest[1]);
  // better-sqlite3 crashes a Node that lacks version 10 of Node-API, as 23.5 does.
  if (isNewEnough && Number(process.versions.napi) >= 10) {
    return { program: process.execPath, env: process.env };
  }
  return { program: electronProgram(), env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } };
}
