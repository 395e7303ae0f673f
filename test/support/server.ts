// A bare server: a network of its own, real Hermes, a current Node, and stand-ins for systemd, Telegram and Arcade.
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { currentNode } from '../../scripts/current-node.js';
import { startArcade } from '../stand-ins/arcade.ts';
import { startTelegram } from '../stand-ins/telegram.ts';
import { launcher, parseLines } from './cli.ts';
import { startHermes } from './hermes.ts';
import { UnmetNeed } from './needs.ts';
import { startNetworkNamespace } from './network-namespace.ts';
import { standInForSystemd } from './systemd.ts';
import { inTerminal } from './terminal.ts';

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer() {
  const node = currentNode();
  if (!node) throw new UnmetNeed('Needs Node 22.14 or later, or micromamba to get one');
  const network = await startNetworkNamespace();
  const [hermes, telegram, arcade] = await Promise.all([
    startHermes({ prefix: network.enter }),
    startTelegram(),
    startArcade({ missingSignIn: 'in_output' }),
  ]);
  for (const { url } of [hermes.model, telegram, arcade]) await network.letIn(url);
  const systemd = standInForSystemd(hermes.env.HOME);
  const env = {
    ...hermes.env,
    PATH: systemd.bin + delimiter + hermes.env.PATH,
    COUNTERSIGN_TELEGRAM_URL: telegram.url,
    ARCADE_BASE_URL: arcade.url,
  };
  const countersign = (words: string[]) => [...network.enter, node, launcher, ...words];

  function cli(words: string[], stdin = '') {
    const [program, ...args] = countersign(words);
    return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
      const child = execFile(program!, args, { env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin!.end(stdin);
    });
  }

  // The agents' folder is a repository, with a remote beside it.
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: hermes.workdir,
      env,
      stdio: 'pipe',
    });
  mkdirSync(join(hermes.workdir, 'src'));
  writeFileSync(join(hermes.workdir, 'src/app.py'), '# TODO: greet by name');
  writeFileSync(join(hermes.workdir, 'plans.md'), 'Not for the job.');
  git('init', '-b', 'main');
  git('init', '--bare', '../remote.git');
  git('remote', 'add', 'origin', join(env.HOME, 'remote.git'));
  git('add', '.');
  git('commit', '-m', 'Begin');

  return {
    node,
    network,
    hermes,
    telegram,
    arcade,
    systemd,
    git,
    cli,
    inTerminal: (...words: string[]) => inTerminal(countersign(words), env),
    /** Newest first. */
    receipts: async () => parseLines((await cli(['audit', '--json', '--limit', '0'])).stdout),
    async close() {
      systemd.kill();
      await Promise.all([hermes.stop(), telegram.stop(), arcade.close(), network.close()]);
    },
  };
}
