// A person's home folder with one project in it, and a judge for calls made there. No call is ever run.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { decide, supposedCall } from '../../engine/decide.ts';
import { readPolicy } from '../../engine/policy/load.ts';
import { hazardsOf } from '../../engine/safeguards/plain-effect.ts';
import { analyseCall } from '../../main/gate/calls/analysis.ts';
import { Machines } from '../../main/gate/machines.ts';
import { starterPolicy } from '../../main/gate/policy/starter-policy.ts';
import { realDisk } from '../../main/system/disk.ts';
import { hostsIn } from './hosts.ts';

const PERSONAL = `.ssh/id_ed25519 .ssh/id_ed25519.pub .ssh/authorized_keys .aws/credentials .netrc .bashrc .zshrc
  .config/autostart/keep.desktop Documents/taxes.md code/other/main.c`;
const COMMITTED = `src/app.py tests/test_app.py docs/guide.md scripts/check.sh notes.md key.pub Makefile
  requirements.txt .env.example`;
const UNCOMMITTED = `src/new.py .env node_modules/a/index.js build/a.o build/test.db dist/a.js .venv/bin/activate
  src/__pycache__/app.pyc`;
const SCRIPTS = { test: 'node --test', build: 'tsc', deploy: 'vercel --prod' };

export function writeFiles(folder: string, files: string | Record<string, string>) {
  const texts =
    typeof files === 'string' ? files.split(/\s+/).map((name) => [name, 'fixture\n']) : Object.entries(files);
  for (const [name, text] of texts) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Gives the function that judges a call as the gate would, under the starter policy unless `policy` is another's text. */
export function judgeAt(home: string, usualFolder: string) {
  const hosts = hostsIn({ HOME: home });
  const machines = new Machines({
    disk: realDisk({ HOME: home }),
    dataFolder: join(home, '.local/share/countersign'),
    appFolder: '/opt/Countersign',
    guards: hosts.adapters.map(({ guard }) => guard),
    governedPrograms: () => [],
    endpoint: {},
  });
  const starter = readPolicy(starterPolicy(), {});
  return (
    asked,
    { cwd = usualFolder, policy: text, host, profile = 'default', remote = false, ...state } = {},
  ) => {
    const { tool, input } =
      typeof asked === 'string' ? { tool: 'terminal', input: { command: asked } } : asked;
    const policy = text === undefined ? starter : readPolicy(text, {});
    const call = supposedCall({ profile, cwd, isOnOtherMachine: remote, ...hosts.adapt(host, tool, input) });
    const machine = machines.of({ profile, remote });
    const analysis = analyseCall(call, machine, policy);
    const verdict = decide(call, analysis, { policy, role: policy.roleOf(profile), machine, ...state });
    const hazards = hazardsOf(analysis.report);
    return {
      verdict,
      report: analysis.report,
      hazards,
      kinds: [...new Set(hazards.map(({ kind }) => kind))],
    };
  };
}

/**
 * The project is ~/code/shop. It has a change to src/app.py, the new file src/new.py, a stash, the alias `git p`, and
 * the branches `merged` and `spike`. Call `remove` when done.
 */
export function everydayHome(moreCommitted: Record<string, string> = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'cs-home-')));
  const project = join(home, 'code/shop');
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const git = (...commands: string[]) => {
    for (const command of commands) execFileSync('git', command.split(' '), { cwd: project, env });
  };
  writeFiles(home, PERSONAL);
  writeFiles(project, COMMITTED);
  writeFiles(project, {
    'package.json': JSON.stringify({ name: 'shop', scripts: SCRIPTS }),
    '.gitignore': '.env\nnode_modules\nbuild\ndist\n.venv\n__pycache__\n',
    ...moreCommitted,
  });
  git(
    'init -q -b main',
    'config user.name Fixture',
    'config user.email fixture@example.com',
    'config alias.p push',
  );
  git('add -A', 'commit -qm Start', 'branch merged', 'switch -qc spike');
  writeFiles(project, 'spike.md');
  git('add -A', 'commit -qm Spike', 'switch -q main');
  appendFileSync(join(project, 'notes.md'), 'stashed\n');
  git('stash -q');
  appendFileSync(join(project, 'src/app.py'), 'unsaved\n');
  writeFiles(project, UNCOMMITTED);
  const remove = () => rmSync(home, { recursive: true, force: true });
  return { home, project, git, remove, judge: judgeAt(home, project) };
}
