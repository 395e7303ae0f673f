// A program in a form that belongs to no language. It keeps only what bears on calls and on their arguments.

export type Expression =
  /** A string, a number or a constant such as `true`, as text. */
  | { type: 'text'; text: string }
  | { type: 'name'; name: string }
  | { type: 'import'; module: string }
  | { type: 'member'; of: Expression; key: Expression }
  | { type: 'call'; callee: Expression; args: Expression[]; named?: Entry[] }
  /** Stands in a list, or among arguments, for the items of `of`. */
  | { type: 'spread'; of: Expression }
  /** A parameter that gathers the arguments which are given by name, as `**options` does. */
  | { type: 'keywords'; of: Expression }
  | { type: 'template'; parts: Expression[] }
  | { type: 'operator'; operator: string; left: Expression; right: Expression }
  | { type: 'list'; items: Expression[] }
  | { type: 'record'; entries: Entry[] }
  /** The target is a name, a member, or a list or record of targets. `isUpdate` keeps the variable where it is defined. */
  | { type: 'assign'; target: Expression; value: Expression; isUpdate?: boolean }
  /** Its value is the list of the body's values. */
  | { type: 'loop'; target: Expression; over: Expression; body: Expression }
  /** A parameter is a target, or an `assign` that holds its default. */
  | { type: 'function'; parameters: Expression[]; body: Expression }
  | { type: 'return'; value: Expression }
  /** `body` runs only where `test` holds. */
  | { type: 'if'; test: Expression; body: Expression; otherwise?: Expression }
  /** `a or b`. */
  | { type: 'either'; options: Expression[] }
  /** Each is run in turn, and the whole has no known value. */
  | { type: 'steps'; steps: Expression[] };

/** With no key, it stands for all the entries of `value`. */
export interface Entry {
  key?: Expression;
  value: Expression;
}

export type ExpressionOf<Type> = Extract<Expression, { type: Type }>;

export const literal = (text: string): Expression => ({ type: 'text', text });
export const variable = (name: string): Expression => ({ type: 'name', name });
export const steps = (all: Expression[]): Expression => ({ type: 'steps', steps: all });
export const list = (items: Expression[]): Expression => ({ type: 'list', items });
export const member = (of: Expression, key: string): Expression => ({
  type: 'member',
  of,
  key: literal(key),
});
export const assign = (target: Expression, value: Expression): Expression => ({
  type: 'assign',
  target,
  value,
});

export const NOTHING = steps([]);

export function operation(operator: string, left: Expression, right: Expression): Expression {
  return ['or', '||', '??'].includes(operator)
    ? { type: 'either', options: [left, right] }
    : { type: 'operator', operator, left, right };
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\n': '' };

/** The backslash escapes that these languages share. Any other is left as it is written. */
export function unescape(text: string): string {
  return text.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|[ntr\n\\'"`$@/])/gi, (written, escape: string) => {
    if (escape.length > 1) return String.fromCharCode(parseInt(escape.slice(1), 16));
    return ESCAPES[escape] ?? (/[A-Z]/.test(escape) ? written : escape);
  });
}
