// Parses code with one of Lezer's parsers, within bounds, into plain nodes.
import type { parser as anyParser } from '@lezer/python';
import { literal, NOTHING, steps, type Expression } from './expression.ts';

type Parser = typeof anyParser;
type Cursor = ReturnType<ReturnType<Parser['parse']>['cursor']>;

export interface SyntaxNode {
  /** The grammar's name for it, which for a keyword or a mark is its text. */
  kind: string;
  text: string;
  from: number;
  children: SyntaxNode[];
}

const LONGEST_CODE = 48_000;
/** Recovering from syntax errors costs far more than parsing, so only short code is given that. */
const LONGEST_RECOVERED = 16_000;
const DEEPEST = 200;

function nodeAt(cursor: Cursor, code: string, depth: number): SyntaxNode {
  if (depth > DEEPEST) throw new RangeError('The code is nested too deeply.');
  const { name, from, to } = cursor;
  const children: SyntaxNode[] = [];
  if (cursor.firstChild()) {
    do if (!cursor.name.endsWith('Comment')) children.push(nodeAt(cursor, code, depth + 1));
    while (cursor.nextSibling());
    cursor.parent();
  }
  return { kind: name, text: code.slice(from, to), from, children };
}

/** The function gives undefined for code that is too long, too deep or too broken. */
export function treeParser(lenient: Parser): (code: string) => SyntaxNode | undefined {
  const strict = lenient.configure({ strict: true });
  return (code) => {
    if (code.length > LONGEST_CODE) return undefined;
    try {
      return nodeAt((code.length > LONGEST_RECOVERED ? strict : lenient).parse(code).cursor(), code, 0);
    } catch (error) {
      if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
      throw error;
    }
  };
}

/** Keywords, marks and operators are not operands. */
export const isOperand = ({ kind }: SyntaxNode): boolean => /^(?:[A-Z]\w*(?<!Op)|this|⚠)$/.test(kind);

export const operandsOf = (node: SyntaxNode): SyntaxNode[] => node.children.filter(isOperand);

export const childOfKind = (node: SyntaxNode, kind: string): SyntaxNode | undefined =>
  node.children.find((child) => child.kind === kind);

/** The runs of nodes between those of one kind. Empty runs are left out. */
export function splitAt(kind: string, nodes: SyntaxNode[]): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node.kind === kind) groups.push([]);
    else groups.at(-1)?.push(node);
  }
  return groups.filter((group) => group.length > 0);
}

export type Converter = (node: SyntaxNode) => Expression;

/** A node that has no converter is read for the calls inside it. */
export function convertBy(converters: ReadonlyMap<string, Converter>, node?: SyntaxNode): Expression {
  if (!node) return NOTHING;
  return (
    converters.get(node.kind)?.(node) ?? steps(operandsOf(node).map((each) => convertBy(converters, each)))
  );
}

/** A string whose `holes` are filled in when it runs. `inside` bounds its content within the node's text. */
export function templateOf(
  node: SyntaxNode,
  inside: { start: number; end: number },
  holes: SyntaxNode[],
  read: { text(written: string): string; hole: Converter },
): Expression {
  let position = inside.start;
  const textUpTo = (end: number): Expression => literal(read.text(node.text.slice(position, end)));
  const parts = holes.flatMap((hole) => {
    const before = textUpTo(hole.from - node.from);
    position = hole.from - node.from + hole.text.length;
    return [before, read.hole(hole)];
  });
  return { type: 'template', parts: [...parts, textUpTo(inside.end)] };
}
