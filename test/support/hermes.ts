// Real Hermes in a temporary home, talking to a scripted model on loopback.
//
//   const hermes = await startHermes({ profiles: ['cio'] });   // and `await hermes.stop()` at the end
//   hermes.install({ badges, dataFolder });                    // or let the app install, given `hermes.env`
//   const { told } = await hermes.chat([terminal('ls')], { profile: 'cio' });
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import type { ToolListing } from '../../engine/tools/tool.ts';
import { profileAt } from '../../main/hosts/hermes/home.ts';
import { installInProfile, type AppAddress } from '../../main/hosts/hermes/install.ts';
import { pythonBin } from '../../scripts/python-env.js';
import { startModel, type Script, type Step, type ToolCall } from '../stand-ins/model.ts';
import { needs } from './needs.ts';

export type { Script, Step, ToolCall };
export type Hermes = Awaited<ReturnType<typeof startHermes>>;

export const call = (tool: string, input: ToolCall['input'] = {}): ToolCall => ({ tool, input });
export const terminal = (command: string) => call('terminal', { command });
/** Hands `script` to a subagent. A cron run waits for it; a chat does not. */
export const delegate = (script: Script) => call('delegate_task', { goal: script.prompt });

interface RunOptions {
  profile?: string;
  cwd?: string;
  env?: Record<string, string>;
}

/** Everything that would reach beyond loopback is off. */
const offlineConfig = (url: string, model: string) => ({
  model: { provider: 'custom', default: model, base_url: url, api_key: 'test', context_length: 1_000_000 },
  security: { tirith_enabled: false, allow_lazy_installs: false },
  model_catalog: { enabled: false },
  auxiliary: { title_generation: { enabled: false } },
  curator: { enabled: false },
  lsp: { enabled: false },
  approvals: { mode: 'manual' },
});

export async function startHermes({
  profiles = [] as string[],
  /** Top-level keys to add to every profile's config.yaml. */
  config = {} as Record<string, unknown>,
  /** `priced` has a price that Hermes can look up. */
  modelName = 'scripted' as 'scripted' | 'priced',
  /** Variables to add to the environment. */
  env: added = {} as Record<string, string>,
  /** What `run` puts before Hermes's own command. */
  prefix = [] as string[],
} = {}) {
  needs('posix');
  const bin = pythonBin();
  const model = await startModel();
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'cs-hermes-')));
  const root = join(folder, '.hermes');
  const workdir = join(folder, 'work');
  const env = {
    HOME: folder,
    HERMES_HOME: root,
    PATH: bin + delimiter + process.env.PATH,
    LANG: 'C.UTF-8',
    ...added,
  };
  const children = new Set<ChildProcess>();
  const homeOf = (profile = 'default') => profileAt(root, profile).home;

  /** Without this note, a profile's first chat asks PyPI for a newer Hermes. */
  function skipUpdateCheck(profile?: string) {
    const note = { ts: Date.now() / 1000, behind: 0, rev: null, ver: '0.19.0' };
    fs.writeFileSync(join(homeOf(profile), '.update_check'), JSON.stringify(note));
  }

  function addProfile(name: string) {
    fs.mkdirSync(homeOf(name), { recursive: true });
    const settings = { ...offlineConfig(model.url, modelName), ...config };
    fs.writeFileSync(join(homeOf(name), 'config.yaml'), stringify(settings));
    skipUpdateCheck(name);
  }

  /** Runs `hermes ARGS`. */
  async function run(args: string[], { profile = 'default', cwd = workdir, ...options }: RunOptions = {}) {
    skipUpdateCheck(profile);
    const [program, ...words] = [...prefix, join(bin, 'hermes'), '-p', profile, ...args];
    const child = spawn(program!, words, {
      cwd,
      env: { ...env, ...options.env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    children.add(child);
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const)
      child[name].on('data', (data) => (output[name] += data));
    const [code] = await once(child, 'close');
    children.delete(child);
    return { code: code as number | null, ...output };
  }

  async function succeed(args: string[], options?: RunOptions) {
    const { code, stdout, stderr } = await run(args, options);
    if (code !== 0) throw new Error(`hermes ${args.join(' ')} exited with ${code}:\n${stdout}\n${stderr}`);
    return stdout;
  }

  async function follow(script: Script, args: string[], options?: RunOptions) {
    script.finished = false;
    const output = await succeed(args, options);
    if (script.error) throw script.error;
    if (!script.finished) throw new Error(`Hermes ended before the script did:\n${output}`);
    return { ...script };
  }

  /** Has the dispatcher start workers, and waits until task `id`'s has followed `steps` and completed it. */
  async function workTask(id: string, steps: Step[], { board = 'default', profile = 'default' } = {}) {
    const script = model.script([...steps, call('kanban_complete', { summary: 'Done.' })], id);
    skipUpdateCheck(profile);
    await succeed(['kanban', '--board', board, 'dispatch', '--json']);
    await expect.poll(() => script.finished, { timeout: 200_000 }).toBe(true);
    return { ...script, id };
  }

  fs.mkdirSync(workdir);
  for (const name of new Set(['default', ...profiles])) addProfile(name);

  return {
    /** Give this to the app or the command line, and they find this Hermes. */
    env,
    root,
    /** Where agents start. */
    workdir,
    model,
    homeOf,
    addProfile,
    run,
    workTask,

    /** Installs the plugin in each profile that `badges` names. */
    install(options: { badges: Record<string, string>; tools?: ToolListing[] } & AppAddress) {
      for (const [name, badge] of Object.entries(options.badges)) {
        installInProfile(profileAt(root, name), { badge, app: options, tools: options.tools ?? [] });
      }
    },

    /** One chat, to its end. To answer a card meanwhile, await it afterwards. */
    chat(steps: Step[], options?: RunOptions) {
      const script = model.script(steps);
      return follow(script, ['chat', '-Q', '-q', script.prompt], options);
    },

    /** An interactive chat on a terminal of its own, once it shows its prompt. */
    async openChat() {
      needs('linux');
      const child = spawn('script', ['-qec', 'stty cols 120 rows 40; exec hermes chat', '/dev/null'], {
        cwd: workdir,
        env: { ...env, TERM: 'xterm' },
      });
      children.add(child);
      child.once('exit', () => children.delete(child));
      let screen = '';
      child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
      const shows = (text: string) => expect.poll(() => screen, { timeout: 120_000 }).toContain(text);
      await shows('❯');
      return {
        shows,
        /** Enter comes once the words are on the screen, since with them it would count as pasted. */
        async type(line: string) {
          screen = '';
          child.stdin.write(line);
          await shows(line.split(' ').at(-1)!);
          child.stdin.write('\r');
        },
      };
    },

    /** Creates a job. Each `run(steps)` is one cron run of it. */
    async cronJob(name: string, { prompt = '', ...options }: RunOptions & { prompt?: string } = {}) {
      const script = model.script([]);
      const text = `${prompt} ${script.prompt}`.trim();
      const flags = ['--name', name, '--deliver', 'local', '--workdir', options.cwd ?? workdir];
      const created = await succeed(['cron', 'create', 'every 24h', text, ...flags], options);
      const id = /Created job: (\w+)/.exec(created)![1]!;
      return {
        id,
        name,
        run: (steps: Step[]) => follow(Object.assign(script, { steps }), ['cron', 'run', id], options),
      };
    },

    async stop() {
      await Promise.all([...children].map((child) => child.kill('SIGKILL') && once(child, 'exit')));
      await model.stop();
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
