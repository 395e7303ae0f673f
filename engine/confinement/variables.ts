// The environment of a confined command.
import { isObject } from '../json.ts';
import { findSecrets } from '../secrets/find.ts';
import { secrecyOf } from '../secrets/names.ts';

/** An undefined value unsets the variable. */
export type VariableChanges = Record<string, string | undefined>;

/**
 * What confined commands have exported, as JSON. The agent's own shell keeps only this, and for as long as it would keep
 * any variable. It must not take them as they are: with `PATH` or `LD_PRELOAD`, it would run the job's code unconfined.
 */
export const EXPORTS = 'COUNTERSIGN_EXPORTS';

/** The system allows one variable 128 KiB. */
const LARGEST_EXPORTS = 100_000;
const LEADS_OUT =
  /^(?:COUNTERSIGN_\w+|DISPLAY|WAYLAND_\w+|XAUTHORITY|DBUS_\w+|XDG_RUNTIME_DIR|SSH_A\w+|GPG_AGENT_INFO|TMUX|SWAYSOCK)$/;
const SET_BY_THE_SHELL = /^(?:_|SHLVL|PWD)$/;

/** A credential, or the way to the desktop or the gate. */
export function isWithheld(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  if (secrecy === 'password' || secrecy === 'credential') return !value.startsWith('/');
  return LEADS_OUT.test(name) || findSecrets(value).length > 0;
}

/** Reads `NAME=VALUE` fields. */
export function variablesIn(fields: string[]): Record<string, string> {
  const named = fields.filter((field) => /^[A-Za-z_]\w*=/.test(field));
  return Object.fromEntries(named.map((field) => field.split(/=(.*)/s, 2) as [string, string]));
}

export function readExports(text = '{}'): VariableChanges {
  const parsed: unknown = JSON.parse(text);
  const entries = Object.entries(isObject(parsed) ? parsed : {});
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? value : undefined]),
  );
}

/** The new value of `EXPORTS` for a command that began with `before` and ended with `after`. Undefined if it is too large. */
export function writeExports(
  earlier: VariableChanges,
  before: VariableChanges,
  after: VariableChanges,
): string | undefined {
  const names = Object.keys({ ...before, ...after });
  const changed = names.filter((name) => before[name] !== after[name] && !SET_BY_THE_SHELL.test(name));
  const exports = { ...earlier, ...Object.fromEntries(changed.map((name) => [name, after[name]])) };
  const text = JSON.stringify(exports, (_, value: unknown) => value ?? null);
  return Buffer.byteLength(text) > LARGEST_EXPORTS ? undefined : text;
}
