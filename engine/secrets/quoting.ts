// Which quotes open a string, as a shell reads them, also in a script that is itself quoted.

interface Quote {
  /** Where its closing quote is. */
  close: number;
  /** It lies inside another string. */
  isNested: boolean;
}

interface Heredoc {
  /** Where its `<<` is. */
  operator: number;
  start: number;
  end: number;
}

export interface Quoting {
  /** By the position of the opening quote. */
  quotes: Map<number, Quote>;
  heredocs: Heredoc[];
}

interface Opening {
  mark: string;
  at: number;
}

const MARK = /\\{1,15}["'`$()]?|\$?['(]|["`)\n]|(?<![^\s;&|])#|(?<!<)<<-? ?\\?["']?([A-Za-z_]\w{0,40})["']?/g;
// Past these limits no quote counts as opening a string, so less is masked and no code is hidden.
const MOST_MARKS = 200_000;
const MOST_HEREDOCS = 1000;
const DEEPEST = 32;

const isSubstitution = ({ mark }: Opening): boolean => mark === '$(' || mark === '`';

/** The strings and substitutions that are open at the point reached, outermost first. */
class Nesting {
  readonly open: Opening[] = [];
  readonly #quotes: Map<number, Quote>;

  constructor(quotes: Map<number, Quote>) {
    this.#quotes = quotes;
  }

  /** Quoting starts afresh inside a substitution. */
  get #strings(): Opening[] {
    return this.open.slice(this.open.findLastIndex(isSubstitution) + 1);
  }

  read(token: string, at: number): void {
    const mark = token.replace(/^\\+/, '');
    const backslashes = token.length - mark.length;
    const isEscaped = backslashes % 2 === 1;
    const last = at + token.length - 1;
    if (mark.endsWith("'")) this.#singleQuote(mark, last, isEscaped);
    else if (mark === '"') this.#doubleQuote(isEscaped ? token : mark, last);
    else if (!isEscaped) this.#bracket(mark, at);
  }

  #singleQuote(mark: string, at: number, isEscaped: boolean): void {
    const opening = this.#strings.find((each) => each.mark.endsWith("'"));
    // A backslash escapes nothing between single quotes, except in $'…'.
    if (isEscaped && opening?.mark !== "'") return;
    if (opening) this.#close(opening, at);
    else this.open.push({ mark, at });
  }

  #doubleQuote(mark: string, at: number): void {
    const strings = this.#strings;
    const opening = strings.find((each) => each.mark === mark);
    if (opening) this.#close(opening, at);
    else if (mark === '"' || strings.some((each) => each.mark === '"')) this.open.push({ mark, at });
  }

  #bracket(mark: string, at: number): void {
    const innermost = this.open.at(-1)?.mark;
    if ((mark === ')' && innermost === '$(') || (mark === '`' && innermost === '`')) this.open.pop();
    else if (mark === '(' && innermost === '$(') this.open.push({ mark: '$(', at });
    else if ((mark === '$(' || mark === '`') && !this.#strings[0]?.mark.endsWith("'"))
      this.open.push({ mark, at });
  }

  #close(opening: Opening, close: number): void {
    this.open.length = this.open.indexOf(opening);
    this.#quotes.set(opening.at, { close, isNested: this.#strings.length > 0 });
  }
}

export function readQuoting(text: string): Quoting {
  const quoting: Quoting = { quotes: new Map(), heredocs: [] };
  const outside = new Nesting(quoting.quotes);
  let nesting = outside;
  let commentDepth = Infinity;
  let heredoc: (Heredoc & { lastLine: RegExp }) | undefined;

  function endLine(at: number): void {
    // A quote that a comment opened ends with the comment.
    nesting.open.length = Math.min(nesting.open.length, commentDepth);
    commentDepth = Infinity;
    if (!heredoc) return;
    if (nesting === outside) {
      heredoc.start = at + 1;
      quoting.heredocs.push(heredoc);
      nesting = new Nesting(quoting.quotes);
    }
    heredoc.lastLine.lastIndex = at + 1;
    if (!heredoc.lastLine.test(text)) return;
    heredoc.end = at;
    [heredoc, nesting] = [undefined, outside];
  }

  for (const { 0: token, 1: word, index } of text.matchAll(MARK).take(MOST_MARKS)) {
    if (token === '\n') endLine(index);
    else if (token === '#') commentDepth = Math.min(commentDepth, nesting.open.length);
    else if (word === undefined) nesting.read(token, index);
    else if (!heredoc && commentDepth === Infinity) {
      const lastLine = new RegExp(String.raw`[ \t]*${word}(?![^\r\n"')])`, 'y');
      heredoc = { operator: index, start: index, end: text.length, lastLine };
    }
    if (nesting.open.length < commentDepth) commentDepth = Infinity;
    if (nesting.open.length > DEEPEST || (!heredoc && quoting.heredocs.length === MOST_HEREDOCS)) break;
  }
  return quoting;
}
