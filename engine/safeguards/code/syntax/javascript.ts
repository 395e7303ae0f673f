// The syntax tree of JavaScript or TypeScript as an expression.
import { parser } from '@lezer/javascript';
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

const parse = treeParser(parser.configure({ dialect: 'ts' }));
const convert = (node?: SyntaxNode): Expression => convertBy(CONVERTERS, node);
const contentOf = (node?: SyntaxNode): string => unescape(node?.text.slice(1, -1) ?? '');
const groupsIn = (node?: SyntaxNode): SyntaxNode[][] => splitAt(',', node?.children.slice(1, -1) ?? []);

/** An argument, an item, a parameter or a declaration: `a`, `...a` or `a = 1`. */
function item(nodes: SyntaxNode[]): Expression {
  const [first, ...rest] = nodes.filter(isOperand);
  if (first?.kind === 'Spread') return { type: 'spread', of: convert(rest[0]) };
  const hasValue = rest.some(({ kind }) => kind === 'Equals');
  return hasValue ? assign(convert(first), convert(rest.at(-1))) : convert(first);
}

function functionOf(node: SyntaxNode): Expression {
  const listed = childOfKind(node, 'ParamList')?.children.filter(({ kind }) => !'()'.includes(kind));
  const last = node.children.at(-1);
  const body: Expression = last?.kind === 'Block' ? convert(last) : { type: 'return', value: convert(last) };
  return { type: 'function', parameters: splitAt(',', listed ?? []).map(item), body };
}

/** A member of an object, of a class or of a pattern. */
function entry(node: SyntaxNode): Entry {
  const [first, ...rest] = operandsOf(node);
  if (!first || first.kind === 'Spread') return { value: convert(rest[0]) };
  const isComputed = first.kind === 'String' || node.children[0]?.kind === '[';
  const key = isComputed ? convert(first) : literal(first.text);
  if (childOfKind(node, 'ParamList')) return { key, value: functionOf(node) };
  if (childOfKind(node, ':')) return { key, value: convert(rest[0]) };
  return { key, value: node.kind === 'PropertyDeclaration' ? convert(rest.at(-1)) : variable(first.text) };
}

const record = (node?: SyntaxNode): Expression => ({
  type: 'record',
  entries: node ? operandsOf(node).map(entry) : [],
});

function template(node: SyntaxNode): Expression {
  const holes = node.children.filter(({ kind }) => kind === 'Interpolation');
  return templateOf(node, { start: 1, end: node.text.length - 1 }, holes, {
    text: unescape,
    hole: ({ children }) => convert(children[1]),
  });
}

function call(node: SyntaxNode): Expression {
  const args = groupsIn(childOfKind(node, 'ArgList')).map(item);
  return { type: 'call', callee: convert(operandsOf(node)[0]), args };
}

function imports(node: SyntaxNode): Expression {
  const module: Expression = { type: 'import', module: contentOf(childOfKind(node, 'String')) };
  const whole = node.children.filter(({ kind }) => kind === 'VariableDefinition');
  const parts = groupsIn(childOfKind(node, 'ImportGroup'));
  return steps([
    ...whole.map((name) => assign(convert(name), module)),
    ...parts.map((group) => assign(convert(group.at(-1)), member(module, group[0]?.text ?? ''))),
  ]);
}

/** A function can be called above its declaration. */
function block(node: SyntaxNode): Expression {
  const rank = ({ kind }: SyntaxNode): number => Number(kind !== 'FunctionDeclaration');
  return steps(
    operandsOf(node)
      .sort((first, second) => rank(first) - rank(second))
      .map(convert),
  );
}

const declared = (node: SyntaxNode): Expression => convert(childOfKind(node, 'VariableDefinition'));

const CONVERTERS: ReadonlyMap<string, Converter> = tableOf<Converter>({
  'Script Block': block,
  'VariableName VariableDefinition this': ({ text }) => variable(text),
  'Number BooleanLiteral': ({ text }) => literal(text),
  String: (node) => literal(contentOf(node)),
  TemplateString: template,
  'ArrayExpression ArrayPattern': (node) => list(groupsIn(node).map(item)),
  'ObjectExpression ObjectPattern': record,
  'ParenthesizedExpression AwaitExpression PostfixExpression': (node) => convert(operandsOf(node)[0]),
  MemberExpression(node) {
    const [of, key] = operandsOf(node);
    return {
      type: 'member',
      of: convert(of),
      key: key?.kind.endsWith('PropertyName') ? literal(key.text) : convert(key),
    };
  },
  'CallExpression NewExpression': call,
  TaggedTemplateExpression: ({ children: [tag, text] }) => ({
    type: 'call',
    callee: convert(tag),
    args: [convert(text)],
  }),
  DynamicImport: (node) => ({
    type: 'call',
    callee: variable('require'),
    args: operandsOf(node).map(convert),
  }),
  BinaryExpression({ children: [left, operator, right] }) {
    const isCast = operator?.kind === 'as' || operator?.kind === 'satisfies';
    return isCast ? convert(left) : operation(operator?.text ?? '', convert(left), convert(right));
  },
  VariableDeclaration({ children }) {
    const declarations = splitAt(',', children).map(item);
    return steps(declarations.map((each) => (each.type === 'name' ? assign(each, NOTHING) : each)));
  },
  AssignmentExpression({ children: [left, operator, right] }) {
    const [target, given] = [convert(left), convert(right)];
    const value =
      operator?.kind === 'Equals' ? given : operation(operator?.text.slice(0, -1) ?? '', target, given);
    return { type: 'assign', target, value, isUpdate: true };
  },
  ImportDeclaration: imports,
  'IfStatement ConditionalExpression'(node) {
    const [test = NOTHING, body = NOTHING, otherwise] = operandsOf(node).map(convert);
    return { type: 'if', test, body, otherwise };
  },
  ForStatement(node) {
    const head = childOfKind(node, 'ForOfSpec');
    if (!head) return steps(operandsOf(node).map(convert));
    const [target = NOTHING, over = NOTHING] = operandsOf(head).map(convert);
    return { type: 'loop', target, over, body: convert(node.children.at(-1)) };
  },
  FunctionDeclaration: (node) => assign(declared(node), functionOf(node)),
  'FunctionExpression ArrowFunction': functionOf,
  ClassDeclaration: (node) => assign(declared(node), record(childOfKind(node, 'ClassBody'))),
  ReturnStatement: (node) => ({ type: 'return', value: convert(operandsOf(node)[0]) }),
});

/** Undefined where the code cannot be parsed within bounds. */
export function readJavaScript(code: string): Expression | undefined {
  const tree = parse(code);
  return tree && convert(tree);
}
