// The gate as a launchd agent.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../../protocol/text.ts';
import type { Environment } from '../../../system/paths.ts';
import { homeOf } from '../../../system/program.ts';
import { runManager, succeeds, type ServiceManager } from './manager.ts';

const LABEL = 'app.countersign.gate';
/** launchd kills a job that has not ended after twenty seconds. */
const STOP_SECONDS = 25;

const escaped = (text: string): string => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const string = (text: string): string => `<string>${escaped(text)}</string>`;
const entry = (key: string, value: string): string => `<key>${escaped(key)}</key>${value}`;

export function launchd(env: Environment): ServiceManager {
  const launchctl = (...args: string[]): Promise<string> => runManager(env, 'launchctl', ...args);
  const domain = `gui/${process.getuid?.()}`;
  const file = join(homeOf(env), 'Library/LaunchAgents', `${LABEL}.plist`);
  const log = join(homeOf(env), 'Library/Logs/countersign.log');
  const isActive = (): Promise<boolean> => succeeds(launchctl('print', `${domain}/${LABEL}`));

  /** `bootout` returns before the job has ended, and until then it cannot be loaded again. */
  async function stop(): Promise<void> {
    if (await isActive()) await launchctl('bootout', `${domain}/${LABEL}`);
    for (let waited = 0; waited < STOP_SECONDS && (await isActive()); waited++) await sleep(SECOND);
  }

  return {
    file,
    log,
    fileText: ({ command, args, env: variables }) =>
      [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
        '<plist version="1.0"><dict>',
        entry('Label', string(LABEL)),
        entry('ProgramArguments', `<array>${[command, ...args].map(string).join('')}</array>`),
        entry('EnvironmentVariables', '<dict>'),
        ...Object.entries(variables).map(([name, value]) => `  ${entry(name, string(value))}`),
        '</dict>',
        ...['RunAtLoad', 'KeepAlive', 'AbandonProcessGroup'].map((key) => entry(key, '<true/>')),
        ...['StandardOutPath', 'StandardErrorPath'].map((key) => entry(key, string(log))),
        '</dict></plist>',
        '',
      ].join('\n'),
    isFor: (text, home) => text.includes(entry('COUNTERSIGN_HOME', string(home))),
    check: async () => void (await launchctl('print-disabled', domain)),
    isActive,
    async start() {
      await stop();
      await launchctl('bootstrap', domain, file);
    },
    outlastLogout: async () => ['It runs while you are logged in on this Mac, and starts at each login.'],
    stop,
    disable: stop,
  };
}
