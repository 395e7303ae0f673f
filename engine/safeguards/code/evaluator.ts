// Follows a program as far as its values can be known, and hands each call of a library to `Library`.
// Every branch is taken, and a loop turns once for each known item. Nothing is run.
import { UNKNOWN } from '../../effects/effects.ts';
import { OverLimit } from '../../effects/recorder.ts';
import { operate } from './operators.ts';
import { scopeOf, type Scope } from './scope.ts';
import type { Entry, Expression, ExpressionOf } from './syntax/expression.ts';
import {
  isKnown,
  LONGEST_NAME,
  isTelling,
  itemsOf,
  joinValues,
  listValue,
  madeOf,
  recordValue,
  SOMETHING,
  textValue,
  weightOf,
} from './values.ts';
import type { Arguments, LibraryCall, Value } from './values.ts';

export interface Library {
  /** A module, or a name that the code does not define. */
  named(name: string): Value;
  member(of: Value, key: string): Value;
  knows(name: string): boolean;
  call(call: LibraryCall): Value;
}

const MOST_STEPS = 300_000;

export class Evaluator {
  private readonly library: Library;
  private readonly globals: Scope = { variables: new Map() };
  /** The modules all of whose names were imported. */
  private readonly openModules = new Set<string>();
  private readonly uncalled = new Map<Expression, Value>();
  private readonly called = new Set<Expression>();
  private readonly running = new Set<Expression>();
  private steps = 0;

  constructor(library: Library) {
    this.library = library;
  }

  run(program: Expression): void {
    this.value(program, this.globals);
  }

  /** A function that the code seems not to call may be called in a way that was not followed. */
  runUncalled(): void {
    for (const { run } of this.uncalled.values()) run?.({ args: [] });
  }

  /** Throws once the work passes its bound. */
  step(count = 1): void {
    if ((this.steps += count) > MOST_STEPS) throw new OverLimit();
  }

  invoke(callee: Value, given: Arguments): Value {
    if (callee.run) return callee.run(given);
    if (callee.fields && !callee.name) {
      // A class stands for its own instances.
      const { fields } = callee;
      (fields.get('__init__') ?? fields.get('constructor'))?.run?.({ ...given, receiver: callee });
      return callee;
    }
    return this.library.call({ ...given, receiver: callee, name: callee.name ?? '' });
  }

  private value(node: Expression, scope: Scope): Value {
    const value = this.compute(node, scope);
    this.step(weightOf(value));
    return value;
  }

  private compute(node: Expression, scope: Scope): Value {
    const of = (inner: Expression): Value => this.value(inner, scope);
    switch (node.type) {
      case 'text':
        return textValue(node.text);
      case 'name':
        return scopeOf(node.name, scope)?.variables.get(node.name) ?? this.undefinedName(node.name);
      case 'import':
        return this.library.named(node.module);
      case 'member':
        return this.library.member(of(node.of), of(node.key).text);
      case 'call':
        return this.call(node, scope);
      case 'spread':
        return of(node.of);
      case 'template':
        return joinValues(
          node.parts.map(of).map((part) => (part.items ? joinValues(part.items, ' ') : part)),
        );
      case 'operator':
        return operate(node.operator, of(node.left), of(node.right));
      case 'list':
        return listValue(this.items(node.items, scope));
      case 'record':
        return this.record(node.entries, scope);
      case 'assign':
        return this.bind(node.target, of(node.value), scope, node.isUpdate);
      case 'loop':
        return listValue(
          [...itemsOf(of(node.over))].flatMap((item) => {
            this.bind(node.target, item, scope);
            return this.items([node.body], scope);
          }),
        );
      case 'function':
        return this.define(node, scope);
      case 'return': {
        const value = of(node.value);
        if (!scope.returned || isTelling(value)) scope.returned = value;
        return value;
      }
      case 'if':
        return this.guarded(node, scope);
      case 'either': {
        const options = node.options.map(of);
        return options.find(isKnown) ?? options.find(isTelling) ?? SOMETHING;
      }
      case 'steps':
        node.steps.forEach(of);
        return SOMETHING;
    }
  }

  private undefinedName(name: string): Value {
    this.step(this.openModules.size);
    const module = [...this.openModules].find((each) => this.library.knows(`${each}.${name}`));
    return this.library.named(module ? `${module}.${name}` : name);
  }

  private items(nodes: Expression[], scope: Scope): Value[] {
    return nodes.flatMap((node) =>
      node.type === 'spread' ? itemsOf(this.value(node, scope)) : this.value(node, scope),
    );
  }

  private record(entries: Entry[], scope: Scope): Value {
    const pairs = entries.flatMap(({ key, value: node }): [string, Value][] => {
      const value = this.value(node, scope);
      return key
        ? [[this.value(key, scope).text, value]]
        : [...(value.fields ?? [[UNKNOWN, value] as [string, Value]])];
    });
    return recordValue(new Map(pairs));
  }

  private call({ callee, args, named }: ExpressionOf<'call'>, scope: Scope): Value {
    const given = (): Arguments => ({
      args: this.items(args, scope),
      named: this.record(named ?? [], scope).fields,
    });
    if (callee.type !== 'member') return this.invoke(this.value(callee, scope), given());
    const receiver = this.value(callee.of, scope);
    const key = this.value(callee.key, scope).text;
    const own = receiver.fields?.get(key);
    if (own?.run ?? own?.name) return this.invoke(own, { ...given(), receiver });
    return this.library.call({
      ...given(),
      receiver,
      name: `${receiver.name ?? ''}.${key.slice(0, LONGEST_NAME)}`,
    });
  }

  private bind(target: Expression, value: Value, scope: Scope, isUpdate = false): Value {
    this.step();
    if (target.type === 'name' && target.name === '*') this.openModules.add(value.name ?? '');
    else if (target.type === 'name')
      ((isUpdate && scopeOf(target.name, scope)) || scope).variables.set(target.name, value);
    else if (target.type === 'assign')
      this.bind(target.target, isTelling(value) ? value : this.value(target.value, scope), scope);
    else if (target.type === 'member')
      this.value(target.of, scope).fields?.set(this.value(target.key, scope).text, value);
    else if (target.type === 'list')
      this.bindEach(target.items, { args: value.items ?? target.items.map(() => madeOf([value])) }, scope);
    else if (target.type === 'record')
      for (const { key, value: inner } of target.entries)
        this.bind(inner, key ? this.library.member(value, this.value(key, scope).text) : value, scope);
    return value;
  }

  private bindEach(targets: Expression[], { args, named }: Arguments, scope: Scope): void {
    for (const [index, target] of targets.entries()) {
      const plain = target.type === 'assign' ? target.target : target;
      const byName = plain.type === 'name' ? named?.get(plain.name) : undefined;
      if (target.type === 'spread') this.bind(target.of, listValue(args.slice(index)), scope);
      else this.bind(target, byName ?? args[index] ?? SOMETHING, scope);
    }
  }

  private define(node: ExpressionOf<'function'>, outer: Scope): Value {
    const [first] = node.parameters;
    const takesReceiver = first?.type === 'name' && first.name === 'self';
    const run = ({ args, named, receiver = SOMETHING }: Arguments): Value => {
      if (this.running.has(node)) return madeOf(args);
      this.uncalled.delete(node);
      this.called.add(node);
      this.running.add(node);
      const scope: Scope = { variables: new Map(receiver.fields && [['this', receiver]]), outer };
      this.bindEach(node.parameters, { args: takesReceiver ? [receiver, ...args] : args, named }, scope);
      this.value(node.body, scope);
      this.running.delete(node);
      return scope.returned ?? SOMETHING;
    };
    const value = { ...SOMETHING, run };
    if (!this.called.has(node)) this.uncalled.set(node, value);
    return value;
  }

  private guarded({ test, body }: ExpressionOf<'if'>, scope: Scope): Value {
    const { narrows } = this.value(test, scope);
    if (!narrows) return this.value(body, scope);
    this.step(scope.variables.size);
    const [name = ''] = [...scope.variables].findLast(([, value]) => value === narrows.from) ?? [];
    scope.variables.set(name, narrows.to);
    const result = this.value(body, scope);
    scope.variables.set(name, narrows.from);
    return result;
  }
}
