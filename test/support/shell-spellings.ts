// Generates other ways to write a command that do just what it does. engine/effects/shell.test.ts holds them against real Bash.
import * as fc from 'fast-check';
import { commandLine, splitWords } from '../../engine/text/words.ts';

/** Gives a word's text, and the statement that must come before it. `name` is a variable that nothing else uses. */
type Spelling = (word: string, name: string) => [text: string, setUp?: string];
/** Gives a line that runs `line`. `name` is a word that nothing else uses. */
export type Layer = (line: string, name: string) => string;

export const quoted = (text: string): string => commandLine([text]);
const doubleQuoted = (text: string): string => `"${text.replace(/["$`\\]/g, '\\$&')}"`;
const inHex = (text: string, characters: RegExp): string =>
  `$'${text.replace(characters, (each) => `\\x${each.charCodeAt(0).toString(16).padStart(2, '0')}`)}'`;
export const onOneLine = (line: string): string =>
  line.includes('\n') ? `eval ${inHex(line, /[\n'\\]/g)}` : line;

const SPELLINGS: Spelling[] = [
  (word) => [quoted(word)],
  (word) => [doubleQuoted(word)],
  (word) => [`${quoted(word.slice(0, 1))}''${doubleQuoted(word.slice(1))}`],
  (word) => [word.replace(/./g, '\\$&') || "''"],
  (word) => [inHex(word, /^.|['\\]/g)],
  (word) => [`"$(printf %s ${quoted(word)})"`],
  (word, name) => [`"$${name}"`, `${name}=${quoted(word)}`],
  (word, name) => [`"\${${name}}"${quoted(word.slice(1))}`, `export ${name}=${quoted(word.slice(0, 1))}`],
  (word, name) => [`"$${name}"`, `${name}=${quoted(word.slice(0, 2))}; ${name}+=${quoted(word.slice(2))}`],
  (word, name) => [`"\${${name}%.old}"`, `${name}=${quoted(`${word}.old`)}`],
  (word, name) => [`\${${name}:-${quoted(word)}}`, `${name}=`],
  (word, name) => [`"\${${name}[1]}"`, `${name}=(other ${quoted(word)})`],
  (word, name) => [`"$${name}"`, `IFS= read -r ${name} <<< ${quoted(word)}`],
];

const HOMES = ['~', '"$HOME"', '${HOME}', '~/code/..'];
const FOLDERS = ['', './', 'src/../', '"$PWD"/', '"$(pwd)"/'];
/** What may stand before a program. */
const STARTERS = ['', 'env', 'env LANG=C', 'LANG=C', 'command', 'nohup', 'nice -n 5', 'env -u PAGER nice'];

export const SHELL_LAYERS: Layer[] = [
  (line) => `bash -c ${quoted(line)}`,
  (line) => `env LANG=C nohup bash -ec ${doubleQuoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `( ${line}\n)`,
  (line) => `{ ${line}\n} 2>&1 | cat`,
  (line) => `true && { ${line}\n}`,
  (line) => `false || { ${line}\n}`,
  (line, name) => `${name}=$( ${line}\n)`,
  (line) => `if test -d src; then ${line}\nfi`,
  (line) => `case a in b) ;; *) ${line}\n;; esac`,
  (line, name) => `for ${name} in once; do ${line}\ndone`,
  (line, name) => `echo once | while read -r ${name}; do ${line}\ndone`,
  (line, name) => `${name}() { ${line}\n}; ${name}`,
  (line, name) => `${name}() { eval "$1"; }; ${name} ${quoted(line)}`,
  (line, name) => `${name}=${quoted(line)}; bash -c "$${name}"`,
  (line) => `printf '%s\\n' ${quoted(line)} | bash`,
  (line) => `bash <<< ${quoted(line)}`,
  (line, name) => `bash <<'${name}'\n${line}\n${name}`,
  (line, name) => `cat <<'${name}' | bash -s\n${line}\n${name}`,
  (line) => `bash <(echo ${quoted(line)})`,
  (line) => `echo once | xargs -n 1 bash -c ${quoted(line)}`,
  (line) => `find src -maxdepth 0 -exec bash -c ${quoted(line)} ';'`,
];

const OPERATOR = /^(?:\||>>?|<|&&)$/;

/**
 * Respells each word of a plain command. In `command`, a path starts with `~/` or `./`, and `options` lists, by
 * program, what may stand before its subcommand.
 */
export function respelled(command: string | string[], options: Record<string, string[]> = {}) {
  const isLine = typeof command === 'string';
  const words = isLine ? (splitWords(command) ?? []) : command;
  const { constantFrom: oneOf } = fc;
  const pieces = words.map((word, index): fc.Arbitrary<ReturnType<Spelling>> => {
    if (isLine && OPERATOR.test(word)) return fc.constant([word]);
    const isProgram = index === 0 || (isLine && /^(?:\||&&)$/.test(words[index - 1]));
    const isPath = isLine && /^[~.]\//.test(word);
    let before = [''];
    if (isPath) before = word.startsWith('~') ? HOMES.map((home) => `${home}/`) : FOLDERS;
    if (isProgram) before = STARTERS.map((starter) => `${starter} `);
    const after = isProgram ? ['', ...(options[word] ?? []).map((option) => ` ${option}`)] : [''];
    return fc
      .tuple(oneOf(...before), fc.oneof(fc.constant(SPELLINGS[0]), oneOf(...SPELLINGS)), oneOf(...after))
      .map(([start, spell, end]) => {
        const [text, setUp] = spell(isPath ? word.slice(2) : word, `word${index}`);
        return [(start + text + end).trimStart(), setUp];
      });
  });
  return fc
    .tuple(...pieces)
    .map((all) =>
      [...all.flatMap(([, setUp]) => setUp ?? []), all.map(([text]) => text).join(' ')].join('; '),
    );
}

/** Puts up to three layers around each line. */
export const wrapped = (lines: fc.Arbitrary<string>, layers: Layer[]): fc.Arbitrary<string> =>
  fc
    .tuple(lines, fc.array(fc.constantFrom(...layers), { maxLength: 3 }))
    .map(([line, chosen]) => chosen.reduce((inner, layer, depth) => layer(inner, `layer${depth}`), line));
