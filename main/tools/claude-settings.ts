// Puts the hook into Claude Code's settings.json, and takes it out, leaving everything else as it was.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, Refusal } from '../../engine/errors.ts';
import { canonicalJson } from '../../engine/json.ts';
import { commandLine } from '../../engine/tools/command-line.ts';
import { readTextFile, replaceFile } from '../service/files.ts';
import type { Environment } from '../service/places.ts';
import { launchOf } from './launch.ts';
import { homeOf } from './program.ts';

/** Claude Code lets a call through when its hook times out, so the hook gives up well before this. */
const HOOK_TIMEOUT_SECONDS = 600;
const OURS = /\bhook claude-code\b/;

const settingsShape = z.looseObject({
  hooks: z
    .record(
      z.string(),
      z.array(z.looseObject({ hooks: z.array(z.looseObject({ command: z.string().optional() })) })),
    )
    .optional(),
});
type Settings = z.output<typeof settingsShape>;
type Hooks = NonNullable<Settings['hooks']>;

export const claudeFolder = (env: Environment): string =>
  env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
/** In the data folder, which no agent may read. */
export const badgeFileOf = (home: string): string => join(home, 'claude-code.badge');

function ourHooks(home: string): Hooks {
  const { command, args, env } = launchOf(home, 'hook', 'claude-code', '--badge-file', badgeFileOf(home));
  const variables = Object.entries(env).map(([name, value]) => `${name}=${commandLine([value])}`);
  const line = [...variables, commandLine([command, ...args])].join(' ');
  const report = [{ matcher: '*', hooks: [{ type: 'command', command: line, async: true }] }];
  // Only exit status 2 blocks a call, so any crash, and a missing program, is turned into that.
  const ask = {
    type: 'command',
    command: `${line} || exit 2`,
    timeout: HOOK_TIMEOUT_SECONDS,
    onFailure: 'block',
  };
  return { PreToolUse: [{ matcher: '*', hooks: [ask] }], PostToolUse: report, PostToolUseFailure: report };
}

/** The hooks for which `keep` holds, without the entries and events that are left empty by it. */
function filterHooks(hooks: Hooks, keep: (isOurs: boolean) => boolean): Hooks {
  const events = Object.entries(hooks).map(([event, entries]): [string, Hooks[string]] => [
    event,
    entries
      .map((entry) => ({
        ...entry,
        hooks: entry.hooks.filter(({ command = '' }) => keep(OURS.test(command))),
      }))
      .filter((entry) => entry.hooks.length > 0),
  ]);
  return Object.fromEntries(events.filter(([, entries]) => entries.length > 0));
}

export class ClaudeSettings {
  readonly path: string;
  readonly #home: string;

  constructor(env: Environment, home: string) {
    this.path = join(claudeFolder(env), 'settings.json');
    this.#home = home;
  }

  #read(): { text: string; settings: Settings } {
    try {
      const text = existsSync(this.path) ? readTextFile(this.path) : '';
      const settings: unknown = JSON.parse(text.trim() || '{}');
      if (!settingsShape.safeParse(settings).success)
        throw new Error('Its hooks are not in the documented shape.');
      // Not the schema's copy, which would reorder the keys.
      return { text, settings: settings as Settings };
    } catch (error) {
      throw new Refusal(
        'invalid_file',
        `${this.path} cannot be read, and was left alone. ${messageOf(error)}`,
      );
    }
  }

  /** `outdated`: it starts another installation, or has been edited. */
  state(): { hook: 'absent' | 'installed' | 'outdated'; allHooksOff: boolean } {
    const { settings } = this.#read();
    const ours = filterHooks(settings.hooks ?? {}, (isOurs) => isOurs);
    const isCurrent = canonicalJson(ours) === canonicalJson(ourHooks(this.#home));
    const hook = Object.keys(ours).length === 0 ? 'absent' : isCurrent ? 'installed' : 'outdated';
    return { hook, allHooksOff: settings.disableAllHooks === true };
  }

  /** Returns where the earlier file was copied, if there was one to change. */
  write(installed: boolean, now: number): string | undefined {
    if (this.state().hook === (installed ? 'installed' : 'absent')) return undefined;
    const { text, settings } = this.#read();
    const hooks = filterHooks(settings.hooks ?? {}, (isOurs) => !isOurs);
    for (const [event, entries] of Object.entries(installed ? ourHooks(this.#home) : {})) {
      hooks[event] = [...(hooks[event] ?? []), ...entries];
    }
    const stamp = new Date(now).toISOString().replace(/\D/g, '');
    const backup = text ? join(this.#home, 'backups', `claude-code-settings-${stamp}.json`) : undefined;
    if (backup) replaceFile(backup, readFileSync(this.path));
    const changed = { ...settings, hooks: Object.keys(hooks).length > 0 ? hooks : undefined };
    replaceFile(this.path, `${JSON.stringify(changed, null, /^[ \t]+/m.exec(text)?.[0] ?? 2)}\n`);
    return backup;
  }
}
