// A lighter reading, with no grammar: strings, names, calls and assignments, as most scripting languages write them.
import { OverLimit } from '../../../effects/recorder.ts';
import {
  assign,
  list,
  literal,
  member,
  NOTHING,
  operation,
  steps,
  unescape,
  variable,
} from './expression.ts';
import type { Entry, Expression } from './expression.ts';

export interface Dialect {
  /** What starts a comment that runs to the end of its line. */
  comments: string[];
  /** Its one group finds what a double-quoted string fills in. */
  holes?: RegExp;
  /** Backticks, `%x(…)` and `qx(…)` run a command. */
  hasBackticks?: boolean;
  /** `a.b` calls the method `b`. */
  callsMembers?: boolean;
}

interface Token {
  kind: 'string' | 'name' | 'mark';
  text: string;
}

/** A part that Ruby fills in may hold the string's own mark. */
const STRING =
  /"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|(?<mark>["'`])(?:\\[^]|#\{[^{}\n]{0,200}\}|(?!\k<mark>)[^\\])*\k<mark>?/;
const QUOTED_COMMAND = /(?:%x|qx)(?:\([^)]*\)?|\{[^}]*\}?)/;
const TOKEN = new RegExp(
  `(?<string>${STRING.source}|${QUOTED_COMMAND.source})|(?<name>[$@]?\\w+)|::|->|=>|<-|[=!<>]=|\\.\\.|//|--|\\S|\\n`,
  'g',
);
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const JOINERS = ['+', '.', '..'];
const DECLARATIONS = ['my', 'our', 'local', 'const', 'let', 'var', 'await'];
const DEEPEST = 100;

function tokensOf(code: string, { comments }: Dialect): Token[] {
  const tokens: Token[] = [];
  const pattern = new RegExp(TOKEN);
  for (let found = pattern.exec(code); found; found = pattern.exec(code)) {
    const { 0: text, groups = {} } = found;
    if (comments.includes(text)) pattern.lastIndex = code.indexOf('\n', found.index) + 1 || code.length;
    if (DECLARATIONS.includes(text)) continue;
    const kind = groups.string ? 'string' : groups.name ? 'name' : 'mark';
    tokens.push({ kind, text: comments.includes(text) ? '\n' : text });
  }
  return tokens;
}

class TokenReader {
  private readonly tokens: Token[];
  private readonly dialect: Dialect;
  private position = 0;
  private depth: number;

  constructor(code: string, dialect: Dialect, depth = 0) {
    this.tokens = tokensOf(code, dialect);
    this.dialect = dialect;
    this.depth = depth;
  }

  /** Everything up to `closer`, or to the end. Marks that mean nothing here are passed over. */
  entries(closer?: string): Entry[] {
    const entries: Entry[] = [];
    while (this.peek() && !(closer && this.take(closer))) {
      const first = this.sum();
      if (!first) this.position++;
      else if (this.take('=>', ':')) {
        const key = first.type === 'name' ? literal(first.name) : first;
        entries.push({ key, value: this.sum() ?? NOTHING });
      } else entries.push({ value: this.take('=', '<-') ? assign(first, this.sum() ?? NOTHING) : first });
    }
    return entries;
  }

  private peek(ahead = 0): Token | undefined {
    return this.tokens[this.position + ahead];
  }

  private take(...marks: string[]): boolean {
    const isNext = marks.includes(this.peek()?.text ?? '');
    if (isNext) this.position++;
    return isNext;
  }

  private sum(): Expression | undefined {
    if (++this.depth > DEEPEST) throw new OverLimit();
    const parts = [this.chain()];
    while (parts[0] && this.take(...JOINERS)) parts.push(this.chain());
    this.depth--;
    return (
      parts[0] &&
      parts.filter((part) => part !== undefined).reduce((left, right) => operation('+', left, right))
    );
  }

  private chain(): Expression | undefined {
    let value = this.single();
    while (value) {
      const [next, after] = [this.peek(), this.peek(1)];
      const isCallable = value.type === 'name' ? !value.name.startsWith('$') : value.type === 'member';
      if (value.type === 'call' && this.startsBlock())
        value = { ...value, args: [...value.args, this.block()] };
      else if (next && after && this.isMemberOf(value, next, after)) {
        value = member(value, after.text);
        this.position += 2;
        if (this.dialect.callsMembers && next.text === '.' && !this.startsArguments())
          value = callOf(value, []);
      } else if (this.take('(')) value = callOf(value, this.entries(')'));
      else if (this.take('[') || (value.type === 'name' && value.name === '$ENV' && this.take('{'))) {
        const [index] = this.entries(CLOSERS[next?.text ?? '']);
        const key = index?.value ?? NOTHING;
        value = {
          type: 'member',
          of: value,
          key: next?.text === '{' && key.type === 'name' ? literal(key.name) : key,
        };
      } else if (isCallable && next && next.kind !== 'mark') value = callOf(value, this.bareArguments());
      else break;
    }
    return value;
  }

  /** Ruby's `{ |item| … }` or `do |item| … end`, which is the last argument of the call before it. */
  private startsBlock(): boolean {
    return ['{', 'do'].includes(this.peek()?.text ?? '') && this.peek(1)?.text === '|';
  }

  private block(): Expression {
    const closer = this.peek()?.text === 'do' ? 'end' : '}';
    this.position += 2;
    const parameters = this.entries('|').map(({ value }) => value);
    return { type: 'function', parameters, body: steps(this.entries(closer).map(({ value }) => value)) };
  }

  private startsArguments(): boolean {
    const next = this.peek();
    if (!next || this.startsBlock()) return false;
    return next.kind !== 'mark' || next.text === '(' || next.text === '=';
  }

  /** In Perl and PHP a dot joins text, so there it follows no `$variable` and leads to none. */
  private isMemberOf(value: Expression, mark: Token, name: Token): boolean {
    if (name.kind !== 'name' || name.text.startsWith('$')) return false;
    if (mark.text !== '.') return mark.text === '::' || mark.text === '->';
    return !(value.type === 'name' && value.name.startsWith('$'));
  }

  /** `system "git", "push"` needs no brackets. */
  private bareArguments(): Entry[] {
    const entries: Entry[] = [];
    do entries.push({ value: this.sum() ?? NOTHING });
    while (this.take(','));
    return entries;
  }

  private single(): Expression | undefined {
    const token = this.peek();
    const closer = token?.kind === 'mark' ? CLOSERS[token.text] : undefined;
    if (!token || (token.kind === 'mark' && !closer)) return undefined;
    this.position++;
    if (token.kind === 'string') return this.string(token.text);
    if (!closer) return /^\d/.test(token.text) ? literal(token.text) : variable(token.text);
    const entries = this.entries(closer);
    if (entries.some(({ key }) => key)) return { type: 'record', entries };
    return closer === ')' && entries.length === 1
      ? entries[0]?.value
      : list(entries.map(({ value }) => value));
  }

  private string(written: string): Expression {
    const { holes, hasBackticks } = this.dialect;
    const opening = /^(?:"""|'''|[%q]x.|.)/.exec(written)?.[0] ?? '';
    const content = written.slice(opening.length, opening[1] === 'x' ? -1 : -opening.length);
    const pieces = holes && opening !== "'" ? content.split(holes) : [content];
    const parts = pieces.map((piece, index) =>
      index % 2
        ? (new TokenReader(piece, this.dialect, this.depth).sum() ?? NOTHING)
        : literal(unescape(piece)),
    );
    const text: Expression = { type: 'template', parts };
    return hasBackticks && !/^["']/.test(opening) ? callOf(variable('system'), [{ value: text }]) : text;
  }
}

function callOf(callee: Expression, entries: Entry[]): Expression {
  const args = entries.filter(({ key }) => !key).map(({ value }) => value);
  return { type: 'call', callee, args, named: entries.filter(({ key }) => key) };
}

export function readTokens(code: string, dialect: Dialect): Expression {
  return steps(new TokenReader(code, dialect).entries().map(({ value }) => value));
}
