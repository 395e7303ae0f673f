// Reads a makefile's rules, as far as that takes no running of commands.
import { absolute } from '../../effects/paths.ts';
import type { Sources } from './lead.ts';
import { indexOutside, splitAtCommas, type MakeVariables } from './make-variables.ts';

export interface Rule {
  /** Expanded. */
  prerequisites: string[];
  /** As written. */
  recipe: string[];
}

const MOST_FILES = 16;
const ASSIGNMENT = /^(?:(?:export|override)\s+){0,2}([^\s:=?+!]+)\s*(:{0,3}=|[?+!]=)(.*)/s;
const CONDITION = /^(else\s+)?if(n?)(eq|def)\b(.*)/s;
/** What stands for a variable of the environment, or for a command's output. */
const UNSETTLED = /[$\0]/;

export class Makefile {
  readonly rules = new Map<string, Rule[]>();
  /** The `$(shell …)` commands that reading it runs. */
  readonly commands: string[] = [];
  isFromDisk = true;
  firstTarget?: string;
  private readonly variables: MakeVariables;
  private readonly folder: string;
  private readonly sources: Sources;
  /** For each open condition, whether its present branch is left out, and whether an earlier one was certainly taken. */
  private readonly conditions: { isSkipped: boolean; isSettled: boolean }[] = [];
  private rule?: Rule;
  private filesLeft = MOST_FILES;

  constructor(folder: string, variables: MakeVariables, sources: Sources) {
    this.folder = folder;
    this.variables = variables;
    this.sources = sources;
  }

  /** Returns whether there is such a file. */
  include(path: string): boolean {
    const isReadable = this.filesLeft-- > 0 && !UNSETTLED.test(path);
    const file = isReadable ? this.sources.textOf(absolute(path, this.folder)) : undefined;
    if (!file) return false;
    this.isFromDisk &&= file.isFromDisk;
    const lines = file.text
      .replace(/\\\r?\n\t?/g, ' ')
      .split(/\r?\n/)
      .values();
    for (const line of lines) {
      this.sources.step(0.25);
      const isSkipped = this.conditions.at(-1)?.isSkipped;
      const statement = line.replace(/(?<!\\)#.*/s, '').trim();
      const defined = /^define\s+([\w.-]+)/.exec(statement)?.[1];
      if (line.startsWith('\t') && this.rule) {
        if (!isSkipped) this.rule.recipe.push(line.slice(1));
      } else if (defined) {
        const body: string[] = [];
        for (const inner of lines)
          if (inner.trim() === 'endef') break;
          else body.push(inner);
        if (!isSkipped) this.variables.assign(defined, '=', body.join('\n'));
      } else if (!this.branch(statement) && !isSkipped && statement) this.read(statement);
    }
    return true;
  }

  /** Undefined where the environment or a command decides, so that both branches count. */
  private truthOf(test: string, operands: string): boolean | undefined {
    if (test === 'def') return this.variables.has(operands.trim()) ? true : undefined;
    const sides = splitAtCommas(operands.trim().replace(/^\((.*)\)$/s, '$1'));
    const [left = '', right] = sides.map((side) => this.variables.expand(side).trim());
    return right === undefined || UNSETTLED.test(left + right) ? undefined : left === right;
  }

  /** Returns whether the statement is part of a condition. */
  private branch(statement: string): boolean {
    const { conditions } = this;
    const [, isElse, negated, test, operands = ''] = CONDITION.exec(statement) ?? [];
    if (!test && statement !== 'else' && statement !== 'endif') return false;
    const before = isElse || !test ? conditions.pop() : undefined;
    if (statement === 'endif') return true;
    const truth = test ? this.truthOf(test, operands) : true;
    const holds = truth === undefined ? undefined : truth !== (negated === 'n');
    const isSettled = before?.isSettled ?? false;
    const isSkipped = (conditions.at(-1)?.isSkipped ?? false) || isSettled || holds === false;
    conditions.push({ isSkipped, isSettled: isSettled || holds === true });
    return true;
  }

  private wordsOf(text: string): string[] {
    return this.variables.expand(text).match(/[^\s|]+/g) ?? [];
  }

  private read(statement: string): void {
    this.rule = undefined;
    const [, name, operator = '', value = ''] = ASSIGNMENT.exec(statement) ?? [];
    if (name) {
      this.variables.assign(name, operator, value.trim());
      const runsAtOnce = operator === '!=' || (operator.includes(':') && value.includes('$(shell'));
      if (runsAtOnce) this.commands.push(`: ${this.variables.expand(`$(${name})`)}`);
      return;
    }
    const included = /^[-s]?include\s(.*)/s.exec(statement)?.[1];
    if (included) return this.wordsOf(included).forEach((path) => this.include(path));
    const colon = indexOutside(statement, ':');
    if (colon === statement.length) return;
    const semicolon = indexOutside(statement, ';', colon);
    const needs = statement.slice(colon, semicolon).replace(/^:+/, '').trim();
    // A variable for one target is taken for all, since the others are unlikely to use it.
    if (ASSIGNMENT.test(needs)) return this.read(needs);
    const recipe = semicolon < statement.length ? [statement.slice(semicolon + 1)] : [];
    const rule = (this.rule = { prerequisites: this.wordsOf(needs), recipe });
    for (const target of this.wordsOf(statement.slice(0, colon))) {
      if (!this.rules.get(target)?.push(rule)) this.rules.set(target, [rule]);
      if (!/^\.[^/]*$|%/.test(target)) this.firstTarget ??= target;
    }
  }
}
