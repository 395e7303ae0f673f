// How far a secret value reaches. A mask must never hide code from the founder, so it covers characters that mean
// something to a shell only where they are known to be quoted, and never covers a substitution.
import { readQuoting, type Quoting } from './quoting.ts';

export type Span = [start: number, end: number];

/** `dotenv`: every value in it is private. `settings`: it is data, where `name: value` runs nothing. */
export type FileKind = 'dotenv' | 'settings';

/**
 * How many places of one kind are examined in a text. Megabytes of source code have fewer, and every agent waits
 * while a text that is made of nothing else is read.
 */
export const MOST_PLACES = 50_000;

const END_OF_PLAIN_TEXT = /[\s"'`;&|<>()]|\$[({[]|\\+(?:[nrt\s"'`;&|<>()]|\$[({[]|$)/g;
// The group is how a single quote is written inside a single-quoted script.
const OPENING_QUOTE = /('\\''|'"'"')|[$bfru]?(?:"""|\\{0,7}["'])/y;
const ESCAPED_OPERATOR = /\\[ ';&|<>()]/y;
const SUBSTITUTION = /\$[({[]|`|[\r\n]|\\[nr]/;
const LONGEST_QUOTED_VALUE = 1024;
const MOST_PIECES = 16;

const SHELL = String.raw`(?:sudo +(?:-\w+ +){0,3})?(?:[\w/]{0,20}/)?(?:ba|z|da|k|fi)?sh\b`;
/** These join their arguments and hand them to a shell, which reads them without their quotes. */
const JOINS_ARGUMENTS =
  /(?<![\w./-])(?:ssh|watch|parallel|tmux|adb|alias|cmd|powershell|pwsh|iex) [^\n]*$|(?:sh|su) -\w?c \S*$/i;
const RUNS_ITS_OWN_TEXT = [
  new RegExp(String.raw`\| *${SHELL}`),
  /sh(?<=\b(?:ba|z|da|k|fi)?sh) +</,
  /\beval +(?!"?\$\()/,
  /\.env\b(?<=(?:^|[\s;&])(?:source|\.) \S{1,100})/,
];
const VARIABLE_THAT_IS_RUN = new RegExp(
  String.raw`(?:^|[;&|\n\x60]|\$\(|\b(?:eval|exec|sudo|env|source|then|do|sh|bash) | -[a-z]?c )[ \t]{0,20}["']?\$\{?(\w+)` +
    String.raw`|\$\{?(\w{1,80})\}?["']? *\| *${SHELL}`,
  'g',
);

const WORD = String.raw`(?:[^\s"'\\;&|]|"[^"]*"|'[^']*'|\\.)*`;
const BEFORE_A_COMMAND = new RegExp(
  String.raw`(?:^|[\n;&|(\x60]|-c ["'])[ \t]*(?:(?:\w+=|\d?[<>] ?)${WORD}[ \t]+)+["']?$`,
);

/** Whether text is more likely a piece of a script than a password. */
export function looksLikeCode(text: string): boolean {
  return (
    SUBSTITUTION.test(text) ||
    /^\s/.test(text) ||
    (/[;&|<>]/.test(text) && /\s/.test(text)) ||
    (/\w\(/.test(text) && text.includes(')') && /^\W|[\s;{]/.test(text))
  );
}

export const joinsArguments = (command: string): boolean => JOINS_ARGUMENTS.test(command);

/** What a sticky `pattern` matches at `at`, or the next match of a global one from there. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** A text that is searched for secrets. What is costly to know about it is worked out when first asked. */
export class Source {
  readonly text: string;
  readonly kind: FileKind | undefined;
  #quoting?: Quoting;
  #runsItsOwnText?: boolean;
  #variablesRun?: Set<string | undefined>;
  #lastPlain: Span = [0, 0];

  constructor(text: string, kind?: FileKind) {
    this.text = text;
    this.kind = kind;
  }

  get quoting(): Quoting {
    return (this.#quoting ??= readQuoting(this.text));
  }

  /** Something in it pipes text to a shell, evaluates it or sources it, so quotes prove nothing. */
  get runsItsOwnText(): boolean {
    return (this.#runsItsOwnText ??= RUNS_ITS_OWN_TEXT.some((pattern) => pattern.test(this.text)));
  }

  /** Whether the variable's value is run as a command, as in `TOKEN=reboot; $TOKEN`. */
  runsVariable(name: string): boolean {
    this.#variablesRun ??= new Set(
      this.text.includes('$') ? this.text.matchAll(VARIABLE_THAT_IS_RUN).map((use) => use[1] ?? use[2]) : [],
    );
    return this.#variablesRun.has(name);
  }

  /** Whether a shell would take the word at `at` for a command, since only variables and redirections come before it. */
  startsCommand(at: number): boolean {
    if (this.kind) return false;
    return /[ \t]["']?$/.test(this.before(at, 2)) && BEFORE_A_COMMAND.test(this.before(at, 120));
  }

  isInHeredoc(at: number): boolean {
    return this.quoting.heredocs.some(({ start, end }) => start <= at && at < end);
  }

  matches(pattern: RegExp): Iterable<RegExpExecArray> {
    return this.text.matchAll(pattern).take(MOST_PLACES);
  }

  before(at: number, length: number): string {
    return this.text.slice(Math.max(0, at - length), at);
  }

  /** The end of the characters from `at` that mean nothing to a shell, and so can always be masked. */
  plainEnd(at: number): number {
    // Remembered, or megabytes without a break would be read again for each name in them.
    if (at < this.#lastPlain[0] || at >= this.#lastPlain[1])
      this.#lastPlain = [at, matchAt(END_OF_PLAIN_TEXT, this.text, at)?.index ?? this.text.length];
    return this.#lastPlain[1];
  }

  /** The value that starts at `at`, without its quotes. It may be empty. */
  valueAt(at: number): Span {
    const [opening = '', inScript] = matchAt(OPENING_QUOTE, this.text, at) ?? [];
    const start = at + opening.length;
    const plainEnd = this.#beforeInterpolation(start, this.plainEnd(start));
    if (inScript || (!opening && !/["'\\]/.test(this.text.charAt(plainEnd)))) return [start, plainEnd];
    const isQuoted = this.quoting.quotes.has(start - 1);
    // The quote closes a string, as in print("password:",x).
    if (opening && !isQuoted && /[,+.:\]}]/.test(this.text.charAt(start))) return [start, start];
    const end = opening && !isQuoted ? plainEnd : this.#endOfWord(opening ? start - 1 : start);
    return [start, end > plainEnd && this.#isInert([start, end], start - 1) ? end : plainEnd];
  }

  /** In Python's f"{run()}", the call starts at the brace. */
  #beforeInterpolation(start: number, end: number): number {
    const brace =
      this.text[end] === '(' ? this.before(end, Math.min(100, end - start)).search(/#?\{[\w.]*$/) : -1;
    return brace < 0 ? end : Math.max(start, end - 100) + brace;
  }

  /** Follows a word through its quoted and escaped pieces. A word that starts with a quote ends before its last one. */
  #endOfWord(start: number): number {
    const { text, quoting } = this;
    let [at, end] = [start, start];
    for (let piece = 0; piece < MOST_PIECES; piece++) {
      const close = quoting.quotes.get(at)?.close;
      const next =
        close === undefined ? (matchAt(ESCAPED_OPERATOR, text, at) ? at + 2 : this.plainEnd(at)) : close + 1;
      if (next === at) break;
      at = end = next;
      if (close === undefined) continue;
      // An escaped closing quote, as in \"a b\", keeps its backslash.
      if (quoting.quotes.has(start)) end = text.startsWith('\\"', close - 1) ? close - 1 : close;
      if (!/["'\\\w]/.test(text.charAt(at)) || text.startsWith('\\n', at)) break;
    }
    return end;
  }

  #isInert([start, end]: Span, quoteAt: number): boolean {
    if (end - start > LONGEST_QUOTED_VALUE || looksLikeCode(this.text.slice(start, end))) return false;
    const keepsItsQuotes = this.quoting.quotes.get(quoteAt)?.isNested;
    return !this.runsItsOwnText && (keepsItsQuotes || !joinsArguments(this.before(start, 200)));
  }

  /**
   * For a value inside a quoted word that is data and not a script, as in `-H "X-Key: a;b"`: the value up to `end`,
   * or else up to the closing quote. If that could hide code, only its plain start.
   */
  restOfQuote(quoteAt: number, start: number, end?: number): Span {
    const isQuote = /["']/.test(this.text.charAt(quoteAt));
    const close = isQuote ? this.quoting.quotes.get(quoteAt)?.close : undefined;
    const whole: Span = [start, Math.min(end ?? Infinity, close ?? start)];
    const plainEnd = Math.min(this.plainEnd(start), end ?? Infinity);
    return whole[1] > plainEnd && this.#isInert(whole, quoteAt) ? whole : [start, plainEnd];
  }

  /** For a value in a file that is not run: the rest of its line, up to a comment. */
  restOfLine(at: number): Span {
    const value = this.valueAt(at);
    if (value[0] !== at || value[1] - at > LONGEST_QUOTED_VALUE) return value;
    const [line = ''] = this.text.slice(at, at + LONGEST_QUOTED_VALUE).split(/[ \t]#|[\r\n]/, 1);
    const rest = line.trimEnd();
    return looksLikeCode(rest) ? value : [at, Math.max(value[1], at + rest.length)];
  }
}
