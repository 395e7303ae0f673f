// Each installed command hook, whole, against starting Node and against cc-safety-net's hook.
import assert from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseToml } from '../../main/hosts/codex/toml.ts';
import { parseSettings } from '../../main/hosts/common/json-settings.ts';
import { initialise } from '../../main/local-gate.ts';
import { HOOK_HOST_NAMES, HOOK_HOSTS } from '../../main/protocol/hooks.ts';
import { hostProgram } from '../../scripts/hosts.js';
import { pythonBin } from '../../scripts/python-env.js';
import { electronProgram, root } from '../../scripts/runtime.js';
import { startDesktopSession, stopProcess, until } from '../support/desktop-session.ts';
import { openService } from '../support/open-service.ts';
import { type Figure, inTurns, median, ratio } from './figures.ts';
import { makeWorkdir, POLICY, SHELL_CALL } from './workload.ts';

const [WARM_UP, ROUNDS] = [20, 60];
const SHELL_TOOLS = { 'claude-code': 'Bash', codex: 'Bash', gemini: 'run_shell_command', opencode: 'bash' };
const { ELECTRON_RUN_AS_NODE, ...usersEnv } = process.env;

/** The words that each host would start, before a call and after it, read from what the installer wrote. */
function installedHooks(home: string): Record<string, [string[], string[]]> {
  const read = (path: string) => fs.readFileSync(join(home, path), 'utf8');
  const lines = ({ hooks }, events: string[]) =>
    events.map((event) => ['/bin/sh', '-c', hooks[event][0].hooks[0].command]);
  const { command, args, report } = JSON.parse(
    /^const HOOK = (.*);$/m.exec(read('.config/opencode/plugins/countersign.js'))![1]!,
  );
  return {
    'claude-code': lines(parseSettings(read('.claude/settings.json'), {}), ['PreToolUse', 'PostToolUse']),
    codex: lines(parseToml(read('.codex/config.toml')), ['PreToolUse', 'PostToolUse']),
    gemini: lines(parseSettings(read('.gemini/settings.json'), {}), ['BeforeTool', 'AfterTool']),
    opencode: [
      [command, ...args],
      [command, ...args, ...report],
    ],
  };
}

function packagedProgram(folder: string): string[] {
  const output = `--config.directories.output=${folder}/release`;
  execFileSync('node', ['scripts/package.js', '--linux', 'dir', output], {
    cwd: root,
    env: usersEnv,
    stdio: 'ignore',
  });
  return [join(folder, 'release/linux-unpacked/countersign')];
}

async function measureWith(name: string, programIn: (folder: string) => string[]): Promise<Figure[]> {
  const desktop = await startDesktopSession();
  const env = { ...desktop.env, COUNTERSIGN_HOME: join(desktop.folder, 'data'), COUNTERSIGN_PORT: '0' };
  await initialise(env, { policy: POLICY, profiles: [] });
  const installing = await openService({ env });
  for (const { topic } of Object.values(HOOK_HOSTS)) await installing.founder.invoke(`${topic}.install`, {});
  await installing.close();
  // The app under test writes its own copy as it starts.
  const script = join(env.COUNTERSIGN_HOME, 'hooks/hook');
  fs.rmSync(script);
  const [program, ...args] = programIn(desktop.folder);
  const app = spawn(program!, ['--no-sandbox', ...args, '--hidden'], { env, stdio: 'ignore' });
  const cwd = makeWorkdir(desktop.folder);
  const timer = spawn(join(pythonBin(), 'python'), [join(import.meta.dirname, 'timer.py')], {
    cwd,
    env: { HOME: env.HOME, PATH: usersEnv.PATH },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const timings = createInterface({ input: timer.stdout })[Symbol.asyncIterator]();
  try {
    await until(() => fs.statSync(join(env.COUNTERSIGN_HOME, 'endpoint.proof')));
    await sleep(2000);
    const hooks = installedHooks(env.HOME);
    async function time(words: string[], payload: object = {}) {
      timer.stdin.write(`${JSON.stringify([words, JSON.stringify(payload)])}\n`);
      const { done, value } = await timings.next();
      assert(!done, `${words} failed.`);
      return Number(value);
    }
    const payloadOf = (host: string) => {
      const call = { tool_name: SHELL_TOOLS[host], tool_input: SHELL_CALL.input, tool_use_id: randomUUID() };
      return {
        session_id: 'one',
        cwd,
        hook_event_name: host === 'gemini' ? 'BeforeTool' : 'PreToolUse',
        ...call,
      };
    };
    const both = (host: string) => async () => {
      const [[asking, reporting], payload] = [hooks[host]!, payloadOf(host)];
      const result = { hook_event_name: host === 'gemini' ? 'AfterTool' : 'PostToolUse', tool_response: {} };
      return [await time(asking, payload), await time(reporting, { ...payload, ...result })];
    };
    const rival = ['/bin/sh', '-c', `'${hostProgram('cc-safety-net')}' hook --coding-cli`];
    const sides = [
      async () => [await time(['node', '-e', ''])],
      async () => [await time(rival, payloadOf('claude-code'))],
      ...HOOK_HOST_NAMES.map(both),
    ];
    const [[node], [theirs], ...ours] = (await inTurns(WARM_UP + ROUNDS, sides)).map((all) =>
      all[0]!.map((_, part) => median(all.slice(WARM_UP).map((each) => each[part]!))),
    );
    await stopProcess(app);
    const stored = await openService({ env });
    const { receipts } = await stored.founder.invoke('receipts.list', {
      filter: { outcome: 'ok' },
      limit: 1000,
    });
    await stored.close();
    assert.equal(receipts.length, (WARM_UP + ROUNDS) * HOOK_HOST_NAMES.length);
    return [
      ...HOOK_HOST_NAMES.flatMap((host, index) => [
        ratio(`${HOOK_HOSTS[host].title}, ${name}, against starting Node`, ours[index]![0]!, node!, 'ms', {
          atMost: 0.5,
        }),
        ratio('  reporting the result', ours[index]![1]!, node!, 'ms', { atMost: 0.5 }),
      ]),
      ratio("The slowest of them, against cc-safety-net's hook", Math.max(...ours.flat()), theirs!, 'ms', {
        atMost: 1,
      }),
    ];
  } finally {
    timer.stdin.end();
    await stopProcess(app);
    await desktop.close();
  }
}

export async function measure(): Promise<Figure[]> {
  const fromCheckout = await measureWith('from a checkout', () => [electronProgram(), root]);
  return [...fromCheckout, ...(await measureWith('packaged', packagedProgram))];
}
