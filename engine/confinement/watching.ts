// A watched command runs unconfined, with only its proxy variables changed. This says when even that is too much,
// and gives the shell text that does it.
import type { Disk } from '../effects/disk.ts';
import type { Variables } from '../effects/effects.ts';
import type { JsonObject } from '../json.ts';
import { readGitConfig } from '../safeguards/indirect/git-config.ts';
import type { EffectReport } from '../safeguards/plain-effect.ts';
import { commandLine, quote } from '../text/words.ts';
import type { VariableChanges } from './variables.ts';

/** These hand their variables to another user, container or machine, or to a process that outlives the command. */
const PASSES_VARIABLES_ON =
  /^(?:sudo|doas|su|pkexec|docker.*|podman.*|nerdctl|buildah|minikube|kind|k3d|vagrant|flatpak|unshare|bwrap|firejail|nohup|setsid|disown|tmux|screen|at|batch|systemd-run|pm2|gradlew?|bazel|env|printenv)$/;
const TO_BACKGROUND = /(?<![&>|<])&(?:[\s);]|$)/;
const SOCKS = /^(?!https?:)\w+:\/\//;

export const isSentToBackground = (input: JsonObject): boolean =>
  input.background === true || input.run_in_background === true;

/** Whether the command might behave otherwise with proxy variables, or would go on using them after it has ended. */
export function changesWithProxy(command: string, input: JsonObject, { effects }: EffectReport): boolean {
  if (isSentToBackground(input) || TO_BACKGROUND.test(command) || /proxy/i.test(command)) return true;
  return effects.some((effect) => effect.does === 'run' && PASSES_VARIABLES_ON.test(effect.program));
}

/** The recording proxy can go only through another HTTP proxy. */
export const hasOtherKindOfProxy = (variables: Variables): boolean =>
  Object.entries(variables).some(
    ([name, value]) => /^(?:https?|all)_proxy$/i.test(name) && SOCKS.test(value),
  );

/** The hosts that git and gh reach with their own sign-in. A rule for them would open them to every other program. */
export function signInHosts({ effects, project }: EffectReport, disk: Disk): string[] {
  const programs = new Set(effects.flatMap((effect) => (effect.does === 'run' ? effect.program : [])));
  const settings = programs.has('git') && project ? [...readGitConfig(project, disk)] : [];
  const remotes = settings.flatMap(
    ([name, value]) => (/^remote\..*url$/.test(name) && URL.parse(value)?.host) || [],
  );
  return [...remotes, ...(programs.has('gh') ? ['github.com', 'api.github.com'] : [])];
}

/** `script` is assets/confine/watch.sh. */
export const callingGate = (script: string, ticket: string): string =>
  `/bin/bash -p ${commandLine([script, ticket])} "$$" 2>/dev/null </dev/null`;

/** If the script or the gate is gone, the first line does nothing and the command runs as it was written. */
export const watchedCommand = (command: string, begin: string): string =>
  `eval "$(${begin})"\neval ${quote(command)}\neval "\${countersign_after-}\n(exit $?)"`;

/** Sets the variables, and leaves the code that puts back each one that the command has not itself changed. */
export function settingVariables(changes: VariableChanges, before: Variables, end: string): string {
  // The shell's own exceptions, and its proxy for other protocols, stay as they are.
  const set = Object.entries(changes).flatMap(([name, value]) =>
    value === undefined ? [] : { name, value },
  );
  const restore = set.map(({ name, value }) => {
    const earlier = before[name] === undefined ? `unset ${name}` : `${name}=${quote(before[name])}`;
    return `[ "\${${name}-}" != ${quote(value)} ] || ${earlier}`;
  });
  const after = [...restore, 'unset countersign_after', `${end} || :`].join('\n');
  return [
    ...set.map(({ name, value }) => `export ${name}=${quote(value)}`),
    `countersign_after=${quote(after)}`,
  ].join('\n');
}
