// Inline code cannot be analysed, but what it spells out plainly can be seen.
import type { Offence } from '../effects/action.ts';
import type { Machine } from './machine.ts';
import { ANSWERS_CARD, TOUCHES_BADGE, TOUCHES_DATA, TOUCHES_KEYCHAIN, TOUCHES_PROCESS } from './offences.ts';

/** Whatever may stand between two parts of a path: a slash, or the quotes and commas of a `join`. */
export const THEN = String.raw`['"\s,+/\\)]{1,8}`;

/** What may close a variable's name: `%NAME%`, `${NAME}`, `environ['NAME']`. */
export const CLOSED = String.raw`['"\]})%]{0,2}`;

const ABOVE_DATA = String.raw`(?:\.local${THEN}share|Application.? Support|APPDATA${CLOSED}|Roaming)`;

const READS_KEYCHAIN =
  /(?:get_?password|findCredentials|findPassword|get_credential)\(\s*['"]countersign['"]/i;

const MENTIONS: [RegExp, Offence][] = [
  [/COUNTERSIGN_BADGE/, TOUCHES_BADGE],
  [new RegExp(String.raw`countersign${THEN}badge\.json`, 'i'), TOUCHES_BADGE],
  [new RegExp(String.raw`COUNTERSIGN_HOME|${ABOVE_DATA}${THEN}[cC]ountersign\b`), TOUCHES_DATA],
  [/org[./]freedesktop[./]Notifications|org\.dunstproject|\b(?:pyautogui|pynput|robotjs)\b/, ANSWERS_CARD],
  [READS_KEYCHAIN, TOUCHES_KEYCHAIN],
];

export function codeOffence(code: string, { app, port, hosts, dataFolder }: Machine): Offence | undefined {
  for (const [, id] of code.matchAll(/\b(?:kill|killpg|Process)\(\s*-?(\d+)/g)) {
    if (app.ids.includes(Number(id))) return TOUCHES_PROCESS;
  }
  if (port && new RegExp(String.raw`(?:localhost|127\.0\.0\.1|::1\]?)(?::|['"],\s*)${port}\b`).test(code))
    return TOUCHES_PROCESS;
  const mentions = [...MENTIONS, ...hosts.flatMap((host) => host.mentions)];
  const [, ...afterDataFolder] = code.split(dataFolder);
  const namesData = afterDataFolder.some((rest) => !/^[\w.-]/.test(rest));
  return mentions.find(([pattern]) => pattern.test(code))?.[1] ?? (namesData ? TOUCHES_DATA : undefined);
}
