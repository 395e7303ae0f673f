// Python's syntax tree as an expression.
import { parser } from '@lezer/python';
import { tableOf } from '../../../table.ts';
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
import { childOfKind, convertBy, isOperand, operandsOf, splitAt, templateOf, treeParser } from './tree.ts';
import type { Converter, SyntaxNode } from './tree.ts';

const parse = treeParser(parser);
const convert = (node?: SyntaxNode): Expression => convertBy(CONVERTERS, node);
const inBrackets = (node?: SyntaxNode): SyntaxNode[] => node?.children.slice(1, -1) ?? [];
const has = (nodes: SyntaxNode[], kind: string): boolean => nodes.some((node) => node.kind === kind);
const joined = (nodes: SyntaxNode[] = []): string => nodes.map(({ text }) => text).join('');

function item(nodes: SyntaxNode[]): Expression {
  const value = convert(nodes.find(isOperand));
  return nodes[0]?.kind === '*' ? { type: 'spread', of: value } : value;
}

/** `a, b` is a list even without brackets. */
const sequence = (nodes: SyntaxNode[] = []): Expression =>
  has(nodes, ',') ? list(splitAt(',', nodes).map(item)) : item(nodes);

function string(node: SyntaxNode): Expression {
  const [opening = '', prefix = '', mark = ''] = /^(\w*)('''|"""|.)/.exec(node.text) ?? [];
  const isFormat = node.kind === 'FormatString';
  const holes = node.children.filter(({ kind }) => kind === 'FormatReplacement');
  return templateOf(node, { start: opening.length, end: node.text.length - mark.length }, holes, {
    text(written) {
      const text = isFormat ? written.replace(/([{}])\1/g, '$1') : written;
      return /r/i.test(prefix) ? text : unescape(text);
    },
    hole: (hole) => convert(operandsOf(hole)[0]),
  });
}

function comprehension(nodes: SyntaxNode[]): Expression {
  const [result = [], ...clauses] = splitAt('for', nodes);
  const results = result.filter(isOperand).map(convert);
  const innermost = results.length > 1 ? list(results) : (results[0] ?? NOTHING);
  return clauses.reduceRight((inner: Expression, clause, index): Expression => {
    const [head = [], ...tests] = splitAt('if', clause);
    const [target, over] = splitAt('in', head);
    const body = tests.reduce(
      (rest, test): Expression => ({ type: 'if', test: item(test), body: rest }),
      inner,
    );
    const loop: Expression = { type: 'loop', target: sequence(target), over: sequence(over), body };
    return index === 0 ? loop : { type: 'spread', of: loop };
  }, innermost);
}

function call({ children: [callee, argumentList] }: SyntaxNode): Expression {
  const nodes = inBrackets(argumentList);
  if (has(nodes, 'for')) return { type: 'call', callee: convert(callee), args: [comprehension(nodes)] };
  const args: Expression[] = [];
  const named: Entry[] = [];
  for (const group of splitAt(',', nodes)) {
    const [first, second, third] = group;
    if (first?.kind === '**') named.push({ value: convert(second) });
    else if (first && second?.kind === 'AssignOp')
      named.push({ key: literal(first.text), value: convert(third) });
    else args.push(item(group));
  }
  return { type: 'call', callee: convert(callee), args, named };
}

function imports({ children }: SyntaxNode): Expression {
  const at = children.findIndex(({ kind }) => kind === 'import');
  const from = joined(children.slice(1, at));
  const names = children.slice(at + 1).filter(({ kind }) => kind !== '(' && kind !== ')');
  const bindings = splitAt(',', names).map((group) => {
    const [path = '', alias] = splitAt('as', group).map(joined);
    if (path === '*') return assign(variable('*'), { type: 'import', module: from });
    if (from) return assign(variable(alias ?? path), member({ type: 'import', module: from }, path));
    const module = alias ? path : (path.split('.')[0] ?? '');
    return assign(variable(alias ?? module), { type: 'import', module });
  });
  return steps(bindings);
}

function functionOf(node: SyntaxNode, body: Expression): Expression {
  const nodes = childOfKind(node, 'ParamList')?.children ?? [];
  const named = nodes.filter(({ kind }) => !['(', ')', 'TypeDef'].includes(kind));
  const parameters = splitAt(',', named).map((group): Expression => {
    const [name = [], usual] = splitAt('AssignOp', group);
    if (name[0]?.kind === '**') return { type: 'keywords', of: item(name) };
    return usual ? assign(item(name), item(usual)) : item(name);
  });
  return { type: 'function', parameters, body };
}

const nameOf = (node: SyntaxNode): string => childOfKind(node, 'VariableName')?.text ?? '';
const bodyOf = (node: SyntaxNode): Expression => convert(childOfKind(node, 'Body'));

function classOf(node: SyntaxNode): Expression {
  const statements = operandsOf(childOfKind(node, 'Body') ?? node).map(convert);
  const entries = statements.map((each): Entry =>
    each.type === 'assign' && each.target.type === 'name'
      ? { key: literal(each.target.name), value: each.value }
      : { value: each },
  );
  return assign(variable(nameOf(node)), { type: 'record', entries });
}

/** Tests and bodies alternate, and the body of `else` has no test. */
function branches([test = NOTHING, body, ...rest]: Expression[]): Expression {
  return body ? { type: 'if', test, body, otherwise: branches(rest) } : test;
}

const CONVERTERS: ReadonlyMap<string, Converter> = tableOf<Converter>({
  VariableName: ({ text }) => variable(text),
  'Number Boolean None': ({ text }) => literal(text.toLowerCase()),
  'String FormatString': string,
  ContinuedString: (node) => ({ type: 'template', parts: operandsOf(node).map(convert) }),
  'ArrayExpression TupleExpression SetExpression': (node) => list(splitAt(',', inBrackets(node)).map(item)),
  'ArrayComprehensionExpression ComprehensionExpression SetComprehensionExpression DictionaryComprehensionExpression':
    (node) => comprehension(inBrackets(node)),
  DictionaryExpression(node) {
    const entries = splitAt(',', inBrackets(node)).map(([key, ...rest]) => ({
      key: key?.kind === '**' ? undefined : convert(key),
      value: convert(rest.at(-1)),
    }));
    return { type: 'record', entries };
  },
  'ParenthesizedExpression AwaitExpression': (node) => convert(operandsOf(node)[0]),
  MemberExpression({ children: [of, second, property] }) {
    const key = property ? literal(property.text) : convert(inBrackets(second)[0]);
    return { type: 'member', of: convert(of), key };
  },
  CallExpression: call,
  PrintStatement: (node) => ({
    type: 'call',
    callee: variable('print'),
    args: operandsOf(node).map(convert),
  }),
  BinaryExpression: ({ children }) =>
    operation(joined(children.slice(1, -1)), convert(children[0]), convert(children.at(-1))),
  ConditionalExpression(node) {
    const [first, test, second] = operandsOf(node);
    return { type: 'if', test: convert(test), body: convert(first), otherwise: convert(second) };
  },
  'AssignStatement NamedExpression'({ children }) {
    const sides = splitAt('AssignOp', children).map(sequence);
    return sides.reduceRight((value, target) => assign(target, value));
  },
  UpdateStatement({ children: [target, operator, ...value] }) {
    const name = convert(target);
    return assign(name, operation(operator?.text.slice(0, -1) ?? '', name, sequence(value)));
  },
  ImportStatement: imports,
  IfStatement: (node) => branches(operandsOf(node).map(convert)),
  ForStatement({ children }) {
    const [target, over] = splitAt(
      'in',
      children.filter(({ kind }) => kind !== 'Body'),
    );
    const [body = NOTHING, ...otherwise] = children.filter(({ kind }) => kind === 'Body').map(convert);
    return steps([{ type: 'loop', target: sequence(target), over: sequence(over), body }, ...otherwise]);
  },
  WithStatement(node) {
    const opened = splitAt(
      ',',
      node.children.filter(({ kind }) => kind !== 'Body'),
    ).map((group) => {
      const [value = [], target] = splitAt('as', group);
      return target ? assign(item(target), item(value)) : item(value);
    });
    return steps([...opened, bodyOf(node)]);
  },
  FunctionDefinition: (node) => assign(variable(nameOf(node)), functionOf(node, bodyOf(node))),
  LambdaExpression: (node) => functionOf(node, { type: 'return', value: convert(node.children.at(-1)) }),
  DecoratedStatement: ({ children }) => convert(children.at(-1)),
  ClassDefinition: classOf,
  ReturnStatement: ({ children }) => ({ type: 'return', value: sequence(children.slice(1)) }),
});

/** Undefined where the code cannot be parsed within bounds. */
export function readPython(code: string): Expression | undefined {
  // Code that is indented as a whole, as in a here-document, is still meant to be run.
  const indent = /^[ \t]*(?=\S)/m.exec(code)?.[0];
  const flush = indent ? `\n${code}`.replaceAll(`\n${indent}`, '\n') : code;
  // The grammar takes the bracket of `with (a / b).open()` for a list of items, unless a word stands before it.
  const tree = parse(`${flush.replace(/\bwith (?=\([^:\n]{0,200}\)\.\w)/g, 'with await ')}\n`);
  return tree && convert(tree);
}
