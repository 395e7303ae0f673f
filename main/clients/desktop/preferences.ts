// Carries the founder's settings out to the system: the halt shortcut and start at login.
import { app, globalShortcut } from 'electron';
import { messageOf } from '../../protocol/errors.ts';
import type { SettingValues } from '../../protocol/setup.ts';
import type { Capabilities } from '../../protocol/window.ts';
import type { Environment } from '../../system/paths.ts';
import { setAutostart } from './autostart.ts';
import { isWayland } from './display.ts';
import { iconPath } from './icons.ts';
import { ownCommand } from './own-command.ts';

function setStartAtLogin(wanted: boolean, env: Environment): void {
  const [path, ...args] = [...ownCommand(), '--hidden'];
  if (process.platform === 'linux') return setAutostart(wanted, [path, ...args], iconPath('window'), env);
  if (!env.COUNTERSIGN_HOME && (app.isPackaged || process.platform === 'win32')) {
    return app.setLoginItemSettings({ openAtLogin: wanted, path, args });
  }
  if (wanted) throw new Error('On this system, that needs the installed app and its usual data folder.');
}

function register(keys: string, action: () => void): boolean {
  try {
    return globalShortcut.register(keys, action);
  } catch {
    // Electron throws on keys that it cannot read.
    return false;
  }
}

export class Preferences {
  haltShortcut: Capabilities['haltShortcut'] = { keys: '', working: false };
  loginProblem?: string;
  readonly #env: Environment;
  readonly #halt: () => void;
  #startsAtLogin?: boolean;

  constructor(env: Environment, halt: () => void) {
    this.#env = env;
    this.#halt = halt;
  }

  apply(settings: SettingValues): void {
    const keys = settings.halt_shortcut;
    if (keys !== this.haltShortcut.keys) {
      globalShortcut.unregisterAll();
      const working = keys !== '' && register(keys, () => this.#pressed());
      this.haltShortcut = { keys, working, unconfirmed: working && isWayland() };
    }
    this.#applyLogin(settings.setup_done && settings.start_at_login);
  }

  #pressed(): void {
    this.haltShortcut = { ...this.haltShortcut, unconfirmed: false };
    this.#halt();
  }

  #applyLogin(wanted: boolean): void {
    // Merely opening a data folder that a script made must not add it to the founder's login.
    if (this.#env.COUNTERSIGN_HOME) this.#startsAtLogin ??= wanted;
    if (wanted === this.#startsAtLogin) return;
    this.#startsAtLogin = wanted;
    try {
      setStartAtLogin(wanted, this.#env);
      this.loginProblem = undefined;
    } catch (error) {
      this.loginProblem = `Start at login could not be set. ${messageOf(error)}`;
    }
  }
}
