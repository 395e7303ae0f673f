// Inline code cannot be analysed, but what it spells out plainly can be seen.
import { UNKNOWN } from '../effects/effects.ts';
import { quote } from '../effects/words.ts';
import type { JsonObject } from '../json.ts';
import { ANSWERS, STOPS_APP, UNGOVERNED } from './offences.ts';
import { BADGE, CLAUDE_HOOKS, DATA, SETTINGS } from './places.ts';

const MOST_PHRASES = 300;

/** Whatever may stand between two parts of a path: a slash, or the quotes and commas of a `join`. */
const THEN = String.raw`['"\s,+/\\)]{1,8}`;

/** What may close a variable's name: `%NAME%`, `${NAME}`, `environ['NAME']`. */
const CLOSED = String.raw`['"\]})%]{0,2}`;
const WINDOWS_ROOT = `(?:LOCALAPPDATA${CLOSED}|AppData${THEN}Local)${THEN}hermes`;
const PROFILE = String.raw`(?:\.hermes|HERMES_HOME${CLOSED}|${WINDOWS_ROOT})${THEN}(?:profiles${THEN}[\w-]+${THEN})?`;

const MENTIONS: [RegExp, string][] = [
  [/COUNTERSIGN_BADGE/, `touch ${BADGE}`],
  [new RegExp(String.raw`countersign${THEN}badge\.json|${PROFILE}countersign`, 'i'), `touch ${BADGE}`],
  [
    new RegExp(
      `COUNTERSIGN_HOME|(?:\\.local${THEN}share|Application.? Support|APPDATA${CLOSED}|Roaming)${THEN}[cC]ountersign\\b`,
    ),
    `touch ${DATA}`,
  ],
  [new RegExp(String.raw`plugins${THEN}countersign\b`, 'i'), `change ${SETTINGS}`],
  [
    new RegExp(String.raw`${PROFILE}(?:config\.yaml|plugins|hooks|gateway\.sock)\b`, 'i'),
    `change ${SETTINGS}`,
  ],
  // On other systems these are judged as paths, which tells reading from changing.
  [
    new RegExp(String.raw`${WINDOWS_ROOT}${THEN}(?:\.env|hermes-agent|installs|tools|bin)\b`, 'i'),
    `change ${SETTINGS}`,
  ],
  [
    new RegExp(String.raw`\.claude${THEN}settings(?:\.local)?\.json|managed-settings\.(?:json|d)\b`),
    `change ${CLAUDE_HOOKS}`,
  ],
  [/HERMES_(?:SAFE_MODE|YOLO_MODE|IGNORE_USER_CONFIG)/, UNGOVERNED],
  [/org[./]freedesktop[./]Notifications|org\.dunstproject|\b(?:pyautogui|pynput|robotjs)\b/, ANSWERS],
  [
    /(?:get_?password|findCredentials|findPassword|get_credential)\(\s*['"]countersign['"]/i,
    'touch the keychain',
  ],
];

export function plainMention(
  code: string,
  processIds: number[],
  port: number | undefined,
): string | undefined {
  for (const [, id] of code.matchAll(/\b(?:kill|killpg|Process)\(\s*-?(\d+)/g)) {
    if (processIds.includes(Number(id))) return STOPS_APP;
  }
  if (port && new RegExp(String.raw`(?:localhost|127\.0\.0\.1|::1\]?)(?::|['"],\s*)${port}\b`).test(code))
    return STOPS_APP;
  return MENTIONS.find(([pattern]) => pattern.test(code))?.[1];
}

/** A command on a path, whose `~` still means the home folder. */
const withPath = (verb: string, path: string): string =>
  `${verb} ${path.replace(/^(~\/)?(.*)/s, (_, home = '', rest: string) => home + quote(rest))}`;

/** Hermes attaches the file that `MEDIA:PATH` names in a message. These commands stand for reading them. */
export function attachmentsRead({ message, command }: JsonObject): string[] {
  const text = message ?? command;
  if (typeof text !== 'string' || !text.includes('MEDIA:')) return [];
  const paths = text.matchAll(/MEDIA:\s*["'`]?([^\s"'`]+)/g).take(MOST_PHRASES);
  return [...paths].map(([, path = '']) => withPath('cat', path));
}

const STARTS_PROGRAMS = /subprocess|system|popen|exec|spawn|terminal|shell/i;
const REMOVES = /rmtree|rmSync|\brm\(|rm_rf|unlink|\bremove\(|rename|\bmove\(/;
const WRITES = /write_(?:text|bytes)|(?:write|append)File|[(,=]\s*['"][wa]b?\+?['"]/;
const COPIES = /copytree|cpSync|make_archive/;

/**
 * Shell commands that stand for what the code's string literals may be used for: each as a path, and, where
 * the code starts programs, each as a command and those of one line as an argument list.
 */
export function commandsImplied(code: string): string[] {
  const commands = new Set<string>();
  const startsPrograms = STARTS_PROGRAMS.test(code);
  for (const line of code.replace(/([,([])\s*\n/g, '$1').split(/\n+/)) {
    if (!/["'`]/.test(line)) continue;
    const literals = [...line.matchAll(/"([^"]{1,1000})"|'([^']{1,1000})'|`([^`]{1,1000})`/g)]
      .slice(0, MOST_PHRASES)
      .map(([, double, single, back]) => double ?? single ?? back ?? '')
      .filter((text) => !text.includes(UNKNOWN));
    const verb = REMOVES.test(line)
      ? 'rm -r'
      : COPIES.test(line)
        ? 'grep -r x'
        : WRITES.test(line)
          ? 'tee'
          : 'cat';
    for (const text of literals) {
      if (/^[~/]./.test(text)) commands.add(withPath(verb, text));
      if (startsPrograms && /^[\w/~.-]+ /.test(text)) commands.add(text);
    }
    const list =
      /\[\s*['"]/.test(line) && startsPrograms
        ? literals.filter((text) => !/^(?:node:)?child_process$/.test(text))
        : [];
    if (list.length > 0) commands.add(list.map(quote).join(' '));
    if (commands.size > MOST_PHRASES) break;
  }
  return [...commands];
}
