// Puts the hook into Codex's config.toml. Codex skips a hook without a word unless that file also records it as trusted.
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../engine/hashes.ts';
import { canonicalJson, type JsonObject } from '../../../engine/json.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { earlierProcesses } from '../common/earlier-processes.ts';
import {
  areAlike,
  hooksIn,
  isOurs,
  optionsOf,
  ourHooks,
  type Hook,
  type Hooks,
} from '../common/hook-groups.ts';
import { requireScript, scriptLine, scriptOf, type HookMode } from '../common/hook-script.ts';
import type { HostParts } from '../common/hooked-host.ts';
import { objectOf } from '../common/payload.ts';
import { SettingsFile } from '../common/settings-file.ts';
import type { HookState, HostSetup } from '../common/status.ts';
import { codexFolder, MANAGED_FOLDER } from './folders.ts';
import { parseToml, peekAtToml, withLineIn, withoutTables, withTable } from './toml.ts';

const MODES: Record<string, HookMode> = {
  PreToolUse: 'ask',
  PostToolUse: 'report',
  SessionStart: 'start',
  Stop: 'report',
};
/** Codex's own default, which is part of a hook's hash. */
const TIMEOUT_SECONDS = 600;
/** A command with no terminal has its input closed, and `write_stdin` then has nothing to type into. */
const NO_TERMINALS = 'unified_exec_tty = false # Countersign: no hook sees what is typed into a terminal.';
const REQUIREMENTS = join(MANAGED_FOLDER, 'requirements.toml');
const UNTRUSTED = 'Codex does not trust the hook as it now stands, and skips it.';
const TYPES_UNSEEN = 'unified_exec_tty is on, so Codex can type into a running command, which no hook sees.';

function read(text: string) {
  const settings = parseToml(text);
  const { state, ...events } = objectOf(settings.hooks);
  return { hooks: hooksIn({ hooks: events }), trust: objectOf(state), features: objectOf(settings.features) };
}

/** Where each of our hooks stands. A hook's trust is recorded under its event and place. */
const placesOfOurs = (hooks: Hooks) =>
  Object.entries(hooks).flatMap(([event, groups]) =>
    groups.flatMap((group, index) =>
      group.hooks.flatMap((hook, place) => {
        const name = event.replace(/(?<=[a-z])(?=[A-Z])/g, '_').toLowerCase();
        const isAlone = group.hooks.length === 1;
        const key = ['hooks', event, index, ...(isAlone ? [] : ['hooks', place])];
        return isOurs('codex', hook)
          ? { key, suffix: `:${name}:${index}:${place}`, hash: hashOf(name, hook) }
          : [];
      }),
    ),
  );

/** As Codex computes it. The tests hold this against the real one. */
function hashOf(event_name: string, hook: Hook): string {
  const whole = { async: false, timeout: TIMEOUT_SECONDS, ...hook };
  return `sha256:${sha256(canonicalJson({ event_name, hooks: [whole] }))}`;
}

function entriesFor(home: string, options: string[], timeout: unknown = TIMEOUT_SECONDS): Hooks {
  const hookFor = (mode: HookMode): Hook => ({
    type: 'command',
    command: scriptLine(home, 'codex', mode, options),
    ...(mode === 'ask' && { timeout, onFailure: 'block' }),
  });
  return Object.fromEntries(
    Object.entries(MODES).map(([event, mode]) => [event, [{ hooks: [hookFor(mode)] }]]),
  );
}

function switchedOff(path: string, features: JsonObject): string | undefined {
  const required = peekAtToml(REQUIREMENTS);
  if (required.allow_managed_hooks_only === true) return `allow_managed_hooks_only is on in ${REQUIREMENTS}`;
  const isOff = ({ hooks, codex_hooks }: JsonObject): boolean => (hooks ?? codex_hooks) === false;
  const file = (isOff(objectOf(required.features)) && REQUIREMENTS) || (isOff(features) && path);
  return file ? `The feature "hooks" is off in ${file}` : undefined;
}

export function codexSetup(parts: HostParts): HostSetup {
  const { env, home } = parts;
  const folder = codexFolder(env);
  const file = new SettingsFile(parts, 'codex', join(folder, 'config.toml'));
  const { path } = file;
  /** Codex follows links to its folder only if CODEX_HOME names it, which a terminal may set and the app not. */
  const spellings = (): string[] => [
    ...new Set([path, join(orUndefined(() => realpathSync(folder)) ?? folder, 'config.toml')]),
  ];

  function without(text: string): string {
    const { hooks, trust } = read(text);
    const ours = placesOfOurs(hooks);
    const isOurTrust = (name: string): boolean =>
      ours.some(({ suffix, hash }) => {
        return (
          spellings().some((each) => name === each + suffix) || objectOf(trust[name]).trusted_hash === hash
        );
      });
    const rest = withoutTables(text, (key) =>
      key[0] === 'hooks' && key[1] === 'state' && key.length === 3
        ? isOurTrust(String(key[2]))
        : ours.some((our) => our.key.every((part, index) => key[index] === part)),
    );
    if (placesOfOurs(read(rest).hooks).length > 0)
      throw new Error("Take Countersign's hook out of it by hand.");
    return rest.replace(`features.${NO_TERMINALS}\n`, '').replace(`\n${NO_TERMINALS}`, '');
  }

  function withOurs(text: string): string {
    const asking = ourHooks('codex', read(text).hooks).PreToolUse?.[0]?.hooks[0];
    let edited = without(text);
    for (const [event, [group]] of Object.entries(entriesFor(home, optionsOf(asking), asking?.timeout)))
      edited = withTable(
        withTable(edited, `[[hooks.${event}]]`),
        `[[hooks.${event}.hooks]]`,
        group?.hooks[0],
      );
    try {
      for (const { suffix, hash } of placesOfOurs(read(edited).hooks))
        for (const name of spellings().map((each) => each + suffix)) {
          // This would be the trust of a hook that once stood in the same place.
          edited = withoutTables(edited, (key) => key.join() === `hooks,state,${name}`);
          edited = withTable(edited, `[hooks.state.${JSON.stringify(name)}]`, { trusted_hash: hash });
        }
      if (read(edited).features.unified_exec_tty !== undefined) return edited;
      edited = withLineIn(edited, 'features', NO_TERMINALS) ?? `features.${NO_TERMINALS}\n${edited}`;
      read(edited);
      return edited;
    } catch (error) {
      throw new Error('Its hooks or features are written inline. Give each a [table] of its own.', {
        cause: error,
      });
    }
  }

  function stateIn(text: string): HookState {
    const { hooks, trust, features } = read(text);
    const ours = ourHooks('codex', hooks);
    const facts = { switchedOff: switchedOff(path, features), changedAt: file.changedAt };
    if (Object.keys(ours).length === 0) return { ...facts, condition: 'absent' };
    if (!areAlike(ours, entriesFor(home, []), ['timeout'])) return { ...facts, condition: 'edited' };
    const isTrusted = placesOfOurs(hooks).every(({ suffix, hash }) =>
      spellings().every((each) => {
        const { trusted_hash, enabled } = objectOf(trust[each + suffix]);
        return trusted_hash === hash && enabled !== false;
      }),
    );
    if (!isTrusted) return { ...facts, condition: 'edited', problem: UNTRUSTED };
    if (!existsSync(scriptOf(home))) return { ...facts, condition: 'moved' };
    // Installing sets it again if it is unset, and leaves the founder's own choice alone.
    const { unified_exec_tty: hasTerminals } = features;
    const condition = hasTerminals === undefined ? 'outdated' : 'current';
    return { ...facts, condition, gaps: hasTerminals === false ? [] : [TYPES_UNSEEN] };
  }

  return {
    folder,
    path,
    alsoDoes: [
      'Marks the hook as trusted, and switches off interactive terminals, whose input no hook sees.',
    ],
    state: () => file.read(stateIn),
    install() {
      requireScript('codex');
      return file.install(withOurs, without);
    },
    uninstall: () => file.uninstall(without),
    silentSessions: (_, installedAt) => earlierProcesses('codex', env, installedAt),
  };
}
