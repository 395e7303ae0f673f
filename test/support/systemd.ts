import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../../engine/text/words.ts';

const STAND_IN = join(import.meta.dirname, '../stand-ins/systemctl.ts');

/** Puts stand-ins for systemctl and loginctl in a folder of `home`, which then has to be first on PATH. */
export function standInForSystemd(home: string, { mayLinger = true } = {}) {
  const bin = join(home, 'system-bin');
  const programs = {
    systemctl: `ELECTRON_RUN_AS_NODE=1 exec ${commandLine([process.execPath, STAND_IN])} "$@"`,
    loginctl: `case "$*" in
      *enable-linger*) ${mayLinger ? 'touch "$HOME/linger"' : 'echo "Access denied" >&2; exit 1'} ;;
      *) [ -e "$HOME/linger" ] && echo Linger=yes || echo Linger=no ;;
    esac`,
  };
  mkdirSync(bin, { recursive: true });
  for (const [name, text] of Object.entries(programs)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${text}\n`);
    chmodSync(join(bin, name), 0o755);
  }
  const pid = () =>
    existsSync(join(home, 'service.pid'))
      ? Number(readFileSync(join(home, 'service.pid'), 'utf8'))
      : undefined;
  return {
    bin,
    pid,
    unitFile: join(home, '.config/systemd/user/countersign.service'),
    log: () => readFileSync(join(home, 'service.log'), 'utf8'),
    kill() {
      if (pid() && existsSync(`/proc/${pid()}`)) process.kill(pid()!, 'SIGKILL');
    },
  };
}
