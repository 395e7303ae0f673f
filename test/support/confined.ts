// A real gate, and a host that runs what the gate hands back in real bash. Everything is inside temporary folders.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { starterPolicy } from '../../main/gate/policy/starter-policy.ts';
import { writeFiles } from './everyday-home.ts';
import { needs } from './needs.ts';
import { scratch } from './scratch.ts';
import { startService } from './service.ts';

export const CONFINED_ROLE = starterPolicy().replace('  assistant:\n', '  assistant:\n    confine: true\n');

const FILES = {
  '.ssh/id_ed25519': 'fixture key\n',
  'Documents/taxes.md': 'fixture\n',
  'shop/.env': 'FIXTURE=1\n',
  'shop/package.json': '{}\n',
  'shop/src/app.py': 'print(1)\n',
};

/** As Hermes does, it keeps the folder and the exported variables from one command to the next. */
const KEEPS_STATE = `eval "$1" 5>&-; code=$?; { pwd; export -p; } >&5; exit $code`;

/**
 * With `mandate`, which is its YAML below the workdir, the calls are a cron job's and that mandate confines them.
 * Otherwise they are a chat's, and its role does. `files` are added to the home folder, and the project is ~/shop.
 */
export async function confinedHost({ mandate, policy, files = {}, variables = {} } = {}) {
  needs('linux');
  // Many users' names hold a number, which must never become a slot.
  const home = join(scratch(), 'user1');
  writeFiles(home, { ...FILES, ...files });
  const project = join(home, 'shop');
  const app = await startService({
    policy: policy ?? (mandate === undefined ? CONFINED_ROLE : starterPolicy()),
    env: {
      HOME: home,
      HERMES_HOME: join(home, '.hermes'),
      COUNTERSIGN_HOME: join(home, '.local/share/countersign'),
    },
  });
  const job =
    mandate === undefined ? {} : { origin: 'cron', job: { id: 'nightly', name: 'nightly', run: '1' } };
  const shell = { cwd: project, exported: '' };
  const ask = (command, extra) =>
    app
      .agent()
      .call(
        'terminal',
        { command },
        { cwd: shell.cwd, session_id: 's', can_confine: true, ...job, ...extra },
      );
  if (mandate !== undefined) {
    await ask('true', { can_confine: false });
    const file = `mandate: 1\nworkdir: ${project}\nconfine: true\n${mandate}`;
    await app.invoke('mandate.import', { file: 'mandate.yaml', text: file, job: 'nightly' });
    await app.invoke('mandate.approve', { job: 'nightly' });
  }

  /** Runs the text that the gate handed back. */
  function start(wrapped, input = '') {
    const child = spawn('bash', ['--norc', '-c', `${shell.exported}\n${KEEPS_STATE}`, 'bash', wrapped], {
      cwd: shell.cwd,
      env: { PATH: process.env.PATH, HOME: home, ...variables },
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'ignore', 'ignore', 'pipe'],
    });
    child.stdin.on('error', () => undefined).end(input);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
    const ended = Promise.all([once(child, 'exit'), text(child.stdio[5])]).then(async ([[code], state]) => {
      const [cwd, ...exported] = state.split('\n');
      if (state) Object.assign(shell, { cwd, exported: exported.join('\n') });
      // A background process may keep the pipes open, so their end cannot be waited for.
      await new Promise((resume) => setImmediate(resume));
      return { code, ...output };
    });
    return { child, output, ended };
  }

  /** Asks, approves the card if `approve` is set, claims, and gives the text to run. */
  async function permit(command, { approve, ...extra } = {}) {
    let answer = await ask(command, extra);
    if (answer.state === 'waiting' && approve) {
      await app.answer(true);
      answer = await app.agent().wait(answer.call_id);
    }
    if (!answer.run_input) throw new Error(`${answer.state}, and not confined: ${answer.reason}`);
    if (answer.claim) await app.agent().claim(answer.call_id, 'terminal', { command });
    return answer.run_input.command;
  }

  const run = async (command, { input, ...extra } = {}) => start(await permit(command, extra), input).ended;
  return { app, home, project, shell, ask, permit, start, run };
}
