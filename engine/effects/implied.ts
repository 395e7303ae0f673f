// Inline code and messages cannot be analysed, but what they spell out can be turned into commands that can.
import type { JsonObject } from '../json.ts';
import { quote } from '../text/words.ts';
import { UNKNOWN } from './effects.ts';

const MOST_PHRASES = 300;

/** A command on a path, whose `~` still means the home folder. */
const withPath = (command: string, path: string): string =>
  `${command} ${path.replace(/^(~\/)?(.*)/s, (_, home = '', rest: string) => home + quote(rest))}`;

/** `MEDIA:PATH` in a message attaches that file, whether a tool or a command sends the message. */
export function attachmentsRead({ message, command }: JsonObject): string[] {
  const text = message ?? command;
  if (typeof text !== 'string' || !text.includes('MEDIA:')) return [];
  const paths = text.matchAll(/MEDIA:\s*["'`]?([^\s"'`]+)/g).take(MOST_PHRASES);
  return [...paths].map(([, path = '']) => withPath('cat', path));
}

const STARTS_PROGRAMS = /subprocess|system|popen|exec|spawn|terminal|shell/i;
/** What a line of code does with its paths, as a command that does the same. Any other line reads them. */
const PATH_USES: [RegExp, string][] = [
  [/rmtree|rmSync|\brm\(|rm_rf|unlink|\bremove\(|rename|\bmove\(/, 'rm -r'],
  [/copytree|cpSync|make_archive/, 'grep -r x'],
  [/write_(?:text|bytes)|(?:write|append)File|[(,=]\s*['"][wa]b?\+?['"]/, 'tee'],
];

/**
 * Shell commands that stand for what the code's string literals may be used for: each as a path, and, where
 * the code starts programs, each as a command and those of one line as an argument list.
 */
export function commandsInCode(code: string): string[] {
  const commands = new Set<string>();
  const startsPrograms = STARTS_PROGRAMS.test(code);
  for (const line of code.replace(/([,([])\s*\n/g, '$1').split(/\n+/)) {
    if (!/["'`]/.test(line)) continue;
    const literals = [...line.matchAll(/"([^"]{1,1000})"|'([^']{1,1000})'|`([^`]{1,1000})`/g)]
      .slice(0, MOST_PHRASES)
      .map(([, double, single, back]) => double ?? single ?? back ?? '')
      .filter((text) => !text.includes(UNKNOWN));
    const use = PATH_USES.find(([pattern]) => pattern.test(line))?.[1] ?? 'cat';
    for (const text of literals) {
      if (/^[~/]./.test(text)) commands.add(withPath(use, text));
      if (startsPrograms && /^[\w/~.-]+ /.test(text)) commands.add(text);
    }
    const words = literals.filter((text) => !/^(?:node:)?child_process$/.test(text));
    if (startsPrograms && /\[\s*['"]/.test(line) && words.length > 0)
      commands.add(words.map(quote).join(' '));
    if (commands.size > MOST_PHRASES) break;
  }
  return [...commands];
}
