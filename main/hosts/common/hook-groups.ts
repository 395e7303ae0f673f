// Hooks as Claude Code, Codex and Gemini CLI all list them: by event, in groups.
import { z } from 'zod';
import { canonicalJson } from '../../../engine/json.ts';
import type { HookHost } from '../../protocol/hooks.ts';
import { isHookOf, splitOptions, wordsOf } from './hook-script.ts';
import { editJson } from './json-settings.ts';

const hookShape = z.looseObject({
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  timeout: z.unknown().optional(),
});
const hooksShape = z.record(z.string(), z.array(z.looseObject({ hooks: z.array(hookShape) })));
export type Hook = z.output<typeof hookShape>;
export type Hooks = z.output<typeof hooksShape>;

export function hooksIn({ hooks = {} }: { hooks?: unknown }): Hooks {
  if (!hooksShape.safeParse(hooks).success) throw new Error('Its hooks are not in the documented shape.');
  return hooks as Hooks;
}

export const isOurs = (host: HookHost, { command = '', args = [] }: Hook): boolean =>
  isHookOf(host, [command, ...args].join(' '));

/** Our hooks alone, without the groups and events that hold none. */
export function ourHooks(host: HookHost, hooks: Hooks): Hooks {
  const events = Object.entries(hooks).map(([event, groups]): [string, Hooks[string]] => [
    event,
    groups
      .map((group) => ({ ...group, hooks: group.hooks.filter((hook) => isOurs(host, hook)) }))
      .filter((group) => group.hooks.length > 0),
  ]);
  return Object.fromEntries(events.filter(([, groups]) => groups.length > 0));
}

export const wordsIn = ({ command = '', args }: Hook): string[] =>
  args ? [command, ...args] : wordsOf(command);

/** What the founder has added to the hook that is asked before each call. */
export const optionsOf = (asking?: Hook): string[] => (asking ? splitOptions(wordsIn(asking)).options : []);

/** The same but for the founder's options, and for the keys in `free`. */
export function areAlike(first: Hooks, second: Hooks, free: string[] = []): boolean {
  function comparableHook(hook: Hook): object {
    const kept = Object.entries(hook).filter(([key]) => !['command', 'args', ...free].includes(key));
    return { ...Object.fromEntries(kept), words: splitOptions(wordsIn(hook)).rest };
  }
  const comparable = (hooks: Hooks): string =>
    canonicalJson(
      Object.entries(hooks)
        .sort(([one], [other]) => one.localeCompare(other))
        .map(([event, groups]) => [
          event,
          groups.map((group) => ({ ...group, hooks: group.hooks.map(comparableHook) })),
        ]),
    );
  return comparable(first) === comparable(second);
}

/** JSON settings, whose `hooks` are given, with `entries` in place of ours. What is left empty by that goes too. */
export function withEntries(host: HookHost, text: string, hooks: Hooks, entries: Hooks): string {
  const isAllOurs = (group: Hooks[string][number]): boolean =>
    group.hooks.length > 0 && group.hooks.every((hook) => isOurs(host, hook));
  const isEmptied = (groups: Hooks[string]): boolean => groups.length > 0 && groups.every(isAllOurs);
  const placesIn = (event: string, groups: Hooks[string]): (string | number)[][] =>
    groups.flatMap((group, index) =>
      isAllOurs(group)
        ? [[event, index]]
        : group.hooks.flatMap((hook, place) => (isOurs(host, hook) ? [[event, index, 'hooks', place]] : [])),
    );
  const events = Object.entries(hooks);
  const removed =
    events.length > 0 && events.every(([, groups]) => isEmptied(groups))
      ? [[]]
      : events.flatMap(([event, groups]) => (isEmptied(groups) ? [[event]] : placesIn(event, groups)));
  // Last first, so that a removal moves none of the others.
  let edited = removed.reduceRight((rest, path) => editJson(rest, ['hooks', ...path], undefined), text);
  for (const [event, groups] of Object.entries(entries))
    for (const group of groups) edited = editJson(edited, ['hooks', event, -1], group);
  return edited;
}
