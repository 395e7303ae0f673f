// The gate as a systemd user unit.
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { messageOf, Refusal } from '../../../protocol/errors.ts';
import type { Environment } from '../../../system/paths.ts';
import { homeOf } from '../../../system/program.ts';
import { runManager, succeeds, type ServiceManager } from './manager.ts';

const UNIT = 'countersign.service';

/** A unit's quotes take JSON's escapes, and `%` starts a specifier. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');
const variableLine = (name: string, value: string): string => `Environment=${quoted(`${name}=${value}`)}`;

export function systemd(env: Environment): ServiceManager {
  const systemctl = (...args: string[]): Promise<string> => runManager(env, 'systemctl', '--user', ...args);
  const { username } = userInfo();
  return {
    // The manager does not share this shell's XDG_CONFIG_HOME.
    file: join(homeOf(env), '.config/systemd/user', UNIT),
    log: '`journalctl --user -u countersign`',
    fileText: ({ command, args, env: variables }) =>
      [
        '[Unit]',
        'Description=Countersign, the gate for your agents',
        'StartLimitIntervalSec=0',
        '',
        '[Service]',
        // Variables are expanded in the arguments, but not in the program's own path.
        `ExecStart=${[command, ...args.map((word) => word.replaceAll('$', '$$$$'))].map(quoted).join(' ')}`,
        ...Object.entries(variables).map(([name, value]) => variableLine(name, value)),
        'Restart=always',
        'RestartSec=2',
        '# The gate ends its own programs. A Hermes gateway that it has restarted must outlast it.',
        'KillMode=process',
        '',
        '[Install]',
        'WantedBy=default.target',
        '',
      ].join('\n'),
    isFor: (text, home) => text.includes(variableLine('COUNTERSIGN_HOME', home)),
    async check() {
      await systemctl('show-environment').catch((error: unknown) => {
        throw new Refusal(
          'service_failed',
          `${messageOf(error)}\nThis needs systemd, and a login of this user's own: over SSH, not through su or sudo. Without systemd, have your own supervisor run \`countersign serve\`.`,
        );
      });
    },
    isActive: () => succeeds(systemctl('is-active', '--quiet', UNIT)),
    async start() {
      await systemctl('daemon-reload');
      await systemctl('enable', UNIT);
      await systemctl('restart', UNIT);
    },
    async outlastLogout() {
      const lingers = async (): Promise<boolean> =>
        (await runManager(env, 'loginctl', 'show-user', username, '--property=Linger').catch(messageOf)) ===
        'Linger=yes';
      if (await lingers()) return [];
      await succeeds(runManager(env, 'loginctl', '--no-ask-password', 'enable-linger', username));
      if (await lingers()) return [];
      return [
        `It will stop when you log out, and will not start at boot, until you run \`sudo loginctl enable-linger ${username}\`.`,
      ];
    },
    stop: async () => void (await systemctl('stop', UNIT)),
    disable: async () => void (await systemctl('disable', '--now', UNIT)),
  };
}
