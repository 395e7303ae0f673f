// The real agents, for tests, and a rival's hook, for a benchmark. Each is installed once, when first asked
// for, and cached.
import fs from 'node:fs';
import { join } from 'node:path';
import { inTurn } from './lock.js';
import { runQuietly } from './quiet.js';
import { cacheFolder } from './runtime.js';

const isWindows = process.platform === 'win32';
const SYSTEM = `${process.platform}-${process.arch}`;

/** Where the main package only picks a native one with an install script, the native one is named. */
const PACKAGES = {
  'claude-code': [`@anthropic-ai/claude-code-${SYSTEM}`, '2.1.358', isWindows ? 'claude.exe' : 'claude'],
  codex: ['@openai/codex', '0.177.3', 'bin/codex.js'],
  gemini: ['@google/gemini-cli', '0.72.0', 'bundle/gemini.js'],
  opencode: [`opencode-${SYSTEM}`, '1.19.5', 'bin/opencode'],
  'cc-safety-net': ['cc-safety-net', '2.4.5', '../.bin/cc-safety-net'],
};

/** Installed aside and then moved, so that an interrupted install is never taken for a whole one. */
function install(name, folder, dependencies) {
  fs.mkdirSync(cacheFolder, { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  try {
    fs.writeFileSync(join(draft, 'package.json'), JSON.stringify({ dependencies }));
    const command = ['npm', 'install', '--prefix=.', '--ignore-scripts'];
    runQuietly(`Installing ${name} for the tests`, [command], { cwd: draft, shell: isWindows });
    fs.rmSync(folder, { recursive: true, force: true });
    fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

export function hostProgram(name) {
  const [npmName, version, file] = PACKAGES[name];
  const folder = join(cacheFolder, `${name}-${version}`);
  const program = join(folder, 'node_modules', npmName, file);
  if (!fs.existsSync(program))
    inTurn(folder, () => fs.existsSync(program) || install(name, folder, { [npmName]: version }));
  return program;
}
