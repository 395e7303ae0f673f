// Real Claude Code, for tests. It is installed once and cached.
import fs from 'node:fs';
import { join } from 'node:path';
import { inTurn } from './lock.js';
import { runQuietly } from './quiet.js';
import { cacheFolder } from './runtime.js';

const VERSION = '2.1.358';
// The main package only picks one of these, with an install script.
const PACKAGE = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
const isWindows = process.platform === 'win32';

const folder = join(cacheFolder, `claude-code-${VERSION}`);
const program = join(folder, 'node_modules', PACKAGE, isWindows ? 'claude.exe' : 'claude');

/** Installed aside and then moved, so that an interrupted install is never taken for a whole one. */
function install() {
  fs.mkdirSync(cacheFolder, { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  try {
    fs.writeFileSync(join(draft, 'package.json'), JSON.stringify({ dependencies: { [PACKAGE]: VERSION } }));
    const command = ['npm', 'install', '--prefix=.', '--ignore-scripts'];
    runQuietly('Installing Claude Code for the tests', [command], { cwd: draft, shell: isWindows });
    fs.rmSync(folder, { recursive: true, force: true });
    fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

export function claudeProgram() {
  if (!fs.existsSync(program)) inTurn(folder, () => fs.existsSync(program) || install());
  return program;
}
