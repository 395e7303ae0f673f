// A job that is only watched, on a real gate, whose commands run in real bash. Everything is inside temporary folders.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { starterPolicy } from '../../main/gate/policy/starter-policy.ts';
import { writeFiles } from './everyday-home.ts';
import { needs } from './needs.ts';
import { scratch } from './scratch.ts';
import { startService } from './service.ts';

/** So that no card asks about what a fixture's script does. */
export const NO_SAFEGUARDS = starterPolicy().replaceAll(': card #', ': allow #');

/** Longer than the lag that the gate allows the clock of files. */
export const letFilesAge = () => pause(25);

/** `files` are put in the home folder, and the workdir is ~/shop. */
export async function shellJob(files: Record<string, string> = {}) {
  needs('posix');
  const home = scratch({ 'shop/README.md': 'fixture\n' });
  writeFiles(home, files);
  const workdir = join(home, 'shop');
  const app = await startService({
    policy: NO_SAFEGUARDS,
    env: {
      HOME: home,
      HERMES_HOME: join(home, '.hermes'),
      COUNTERSIGN_HOME: join(home, '.local/share/countersign'),
    },
  });
  let run = 1;

  const bash = (text: string, variables: Record<string, string> = {}) =>
    new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      const env = { PATH: process.env.PATH, HOME: home, ...variables };
      execFile('bash', ['-c', text], { cwd: workdir, env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
    });
  const call = (tool: string, input: Record<string, string>, extra = {}) =>
    app.agent().call(tool, input, {
      ...{ cwd: workdir, session_id: `s${run}`, origin: 'cron', ...extra },
      job: { id: 'nightly', name: 'nightly', run: String(run) },
    });

  /** Asks, runs what the gate hands back, and sends the result unless `isSilent`. */
  async function shell(command: string, { canConfine = false, isSilent = false } = {}) {
    await letFilesAge();
    const answer = await call('terminal', { command }, { can_confine: canConfine });
    if (answer.state !== 'allowed') throw new Error(`${answer.state}: ${answer.reason}`);
    const ran = await bash(answer.run_input?.command ?? command);
    if (!isSilent) await app.agent().send('POST', `/v1/calls/${answer.call_id}/result`, { outcome: 'ok' });
    return ran;
  }

  const propose = () => app.invoke('mandate.propose', { job: 'nightly' });
  /** The proposal's rules of one family. */
  const proposed = async (family: string) =>
    (await propose()).tracks
      .flatMap(({ rules }) => rules)
      .filter((rule) => rule.family === family)
      .map(({ text }) => text);

  return { app, home, workdir, bash, call, shell, propose, proposed, nextRun: () => void run++ };
}
