// One session of a real agent, with a home of its own, a dummy key and a scripted model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startAgentModel, type AgentStep } from '../stand-ins/agent-model.ts';

/** `start` is given the model's address. The session is run to its end, and this gives what the model was last sent. */
export async function runAgent(
  home: string,
  cwd: string,
  steps: AgentStep[],
  start: (url: string) => { words: string[]; env?: Record<string, string> },
) {
  const model = await startAgentModel(steps);
  onTestFinished(model.close);
  const { PATH, SystemRoot } = process.env;
  const { words, env: added } = start(model.url);
  const proxies = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' };
  const env = {
    PATH,
    SystemRoot,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: home,
    PWD: cwd,
    ...proxies,
    ...added,
  };
  const child = spawn(words[0]!, words.slice(1), { cwd, env, stdio: ['ignore', 'ignore', 'pipe'] });
  onTestFinished(() => void child.kill());
  const [complaint, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (status !== 0) throw new Error(`${words[0]} exited with ${status}: ${complaint}`);
  return model.transcript;
}
