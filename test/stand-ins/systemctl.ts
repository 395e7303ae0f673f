// `systemctl --user`, for one unit, as systemctl(1), systemd.service(5) and systemd.syntax(7) describe it. It runs the
// unit's ExecStart with the unit's variables alone. It restarts nothing by itself.
import { spawn } from 'node:child_process';
import { existsSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const HOME = process.env.HOME!;
const [scope, verb, ...rest] = process.argv.slice(2);
const unit = rest.find((word) => !word.startsWith('-')) ?? '';
const unitFile = join(HOME, '.config/systemd/user', unit);
const [pidFile, logFile, enabledFile] = ['pid', 'log', 'enabled'].map((end) =>
  join(HOME, `service.${end}`),
) as [string, string, string];

function fail(message: string, code = 1): never {
  console.error(message);
  process.exit(code);
}

/** The items of each line that sets `key`. Specifiers are resolved first, and then quotes and escapes. */
function itemsOf(key: string): string[] {
  const values = [...readFileSync(unitFile, 'utf8').matchAll(new RegExp(`^${key}=(.*)$`, 'gm'))].map(
    ([, value = '']) =>
      value.replace(/%(.)/g, (_, letter) =>
        letter === '%' ? '%' : fail(`The specifier %${letter} is not stood in for.`),
      ),
  );
  return values.flatMap((value) =>
    [...value.matchAll(/"((?:[^"\\]|\\.)*)"|\S+/g)].map(([bare, quoted]) =>
      (quoted ?? bare).replace(/\\(.)/g, '$1'),
    ),
  );
}

/** Nothing may be there to collect a process that has ended, so its state is read. */
function runningPid(): number | undefined {
  const pid = existsSync(pidFile) ? Number(readFileSync(pidFile, 'utf8')) : 0;
  try {
    return /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')) ? undefined : pid;
  } catch {
    return undefined;
  }
}

async function stop(): Promise<void> {
  const pid = runningPid();
  if (pid) process.kill(pid, 'SIGTERM');
  while (runningPid()) await sleep(20);
  rmSync(pidFile, { force: true });
}

function start(): void {
  const variables = itemsOf('Environment').map((item) => item.split(/=(.*)/s).slice(0, 2));
  const env = { HOME, PATH: '/usr/bin:/bin', ...Object.fromEntries(variables) };
  const [program = '', ...args] = itemsOf('ExecStart');
  const expanded = args.map((word) =>
    word.replace(/\$(?:\$|\{(\w+)\})/g, (_, name) => (name ? (env[name] ?? '') : '$')),
  );
  const log = openSync(logFile, 'a');
  const child = spawn(program, expanded, { env, cwd: HOME, detached: true, stdio: ['ignore', log, log] });
  writeFileSync(pidFile, String(child.pid));
  child.unref();
}

if (scope !== '--user') fail('Only the user manager is stood in for.');
if (verb === 'is-active') process.exit(runningPid() ? 0 : 3);
if (unit && !existsSync(unitFile)) fail(`Failed to ${verb} ${unit}: Unit ${unit} not found.`, 5);
if (verb === 'enable') writeFileSync(enabledFile, '');
if (verb === 'disable') rmSync(enabledFile, { force: true });
if (verb === 'stop' || verb === 'restart' || rest.includes('--now')) await stop();
if (verb === 'restart') start();
