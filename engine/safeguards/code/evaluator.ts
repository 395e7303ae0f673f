// Follows a program as far as its values can be known, and hands each call of a library to `Library`.
// Every branch is taken, and a loop turns once for each known item. Nothing is run.
import { UNKNOWN } from '../../effects/effects.ts';
import { OverLimit } from '../../effects/recorder.ts';
import { operate } from './operators.ts';
import { inBranch, narrowed, scopeOf, setVariable, type Scope } from './scope.ts';
import type { Entry, Expression, ExpressionOf } from './syntax/expression.ts';
import {
  isKnown,
  LONGEST_NAME,
  isInformative,
  itemsOf,
  joinValues,
  listValue,
  madeOf,
  NONE,
  oneOf,
  recordValue,
  SOMETHING,
  textValue,
  truthOf,
  variantsOf,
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
  private readonly uncalled = new Map<Expression, Pick<Value, 'run'> & Pick<Arguments, 'receiver'>>();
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
    for (const { run, receiver } of this.uncalled.values()) run?.({ args: [], receiver });
  }

  /** Throws once the work passes its bound. */
  step(count = 1): void {
    if ((this.steps += count) > MOST_STEPS) throw new OverLimit();
  }

  invoke(callee: Value, given: Arguments): Value {
    // Functions such as `partial` call others without evaluating an expression, so each call counts too.
    this.step(1 + given.args.length);
    if (callee.run) return callee.run(given);
    if (callee.fields && !callee.name) {
      // A class stands for its own instances.
      const { fields } = callee;
      const setUp = fields.get('__init__') ?? fields.get('constructor');
      if (setUp) setUp.run?.({ ...given, receiver: callee });
      else for (const [key, value] of given.named ?? []) fields.set(key, value);
      return callee;
    }
    return this.callLibrary({ ...given, receiver: callee, name: callee.name ?? '' });
  }

  /** The call is recorded once more for each other value that one of its arguments may have. */
  private callLibrary(call: LibraryCall): Value {
    const { args, named = new Map<string, Value>() } = call;
    const keys = [...named.keys()];
    // The methods of text and lists do nothing worth recording, and some of them change their object.
    const variants = call.name.startsWith('.') ? [] : variantsOf([...args, ...named.values()]);
    return variants.reduce((result, values) => {
      this.step(values.reduce((sum, value) => sum + weightOf(value), 0));
      const byName = new Map(keys.map((key, at) => [key, values[args.length + at] ?? SOMETHING]));
      return oneOf(result, this.library.call({ ...call, args: values.slice(0, args.length), named: byName }));
    }, this.library.call(call));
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
      case 'keywords':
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
        scope.returned = scope.returned ? oneOf(value, scope.returned) : value;
        return value;
      }
      case 'if':
        return this.branch(node, scope);
      case 'either': {
        const options = node.options.map(of);
        const possible = options.filter((option) => truthOf(option) !== false);
        return possible.find(isKnown) ?? possible.find(isInformative) ?? options.at(-1) ?? SOMETHING;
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
    const receiver = recordValue(new Map(pairs));
    for (const { value: node } of entries) {
      const method = this.uncalled.get(node);
      if (method) this.uncalled.set(node, { ...method, receiver });
    }
    return receiver;
  }

  private call({ callee, args, named }: ExpressionOf<'call'>, scope: Scope): Value {
    const given = (): Arguments => ({
      args: this.items(args, scope),
      named: this.record(named ?? [], scope).fields,
      isComplete: args.every(({ type }) => type !== 'spread') && (named ?? []).every(({ key }) => key),
    });
    if (callee.type !== 'member') return this.invoke(this.value(callee, scope), given());
    const receiver = this.value(callee.of, scope);
    const key = this.value(callee.key, scope).text;
    const own = receiver.fields?.get(key);
    if (own?.run ?? own?.name) return this.invoke(own, { ...given(), receiver });
    return this.callLibrary({
      ...given(),
      receiver,
      name: `${receiver.name ?? ''}.${key.slice(0, LONGEST_NAME)}`,
    });
  }

  private bind(target: Expression, value: Value, scope: Scope, isUpdate = false): Value {
    this.step();
    if (target.type === 'name' && target.name === '*') this.openModules.add(value.name ?? '');
    else if (target.type === 'name')
      setVariable(target.name, value, (isUpdate && scopeOf(target.name, scope)) || scope);
    else if (target.type === 'assign')
      this.bind(target.target, isInformative(value) ? value : this.value(target.value, scope), scope);
    else if (target.type === 'member')
      this.value(target.of, scope).fields?.set(this.value(target.key, scope).text, value);
    else if (target.type === 'list')
      this.bindEach(target.items, { args: value.items ?? target.items.map(() => madeOf([value])) }, scope);
    else if (target.type === 'record')
      for (const { key, value: inner } of target.entries)
        this.bind(inner, key ? this.library.member(value, this.value(key, scope).text) : value, scope);
    return value;
  }

  private bindEach(targets: Expression[], { args, named, isComplete }: Arguments, scope: Scope): void {
    const missing = isComplete ? textValue(NONE) : SOMETHING;
    for (const [index, target] of targets.entries()) {
      const plain = target.type === 'assign' ? target.target : target;
      const given = (plain.type === 'name' ? named?.get(plain.name) : undefined) ?? args[index];
      if (target.type === 'spread') this.bind(target.of, listValue(args.slice(index)), scope);
      else if (target.type === 'keywords') this.bind(target.of, recordValue(new Map(named)), scope);
      else if (given) this.bind(plain, given, scope);
      else this.bind(target, target.type === 'name' ? missing : SOMETHING, scope);
    }
  }

  private define(node: ExpressionOf<'function'>, outer: Scope): Value {
    const [first] = node.parameters;
    const takesReceiver = first?.type === 'name' && first.name === 'self';
    const run = (given: Arguments): Value => {
      const { args, receiver = SOMETHING } = given;
      if (this.running.has(node)) return madeOf(args);
      this.uncalled.delete(node);
      this.called.add(node);
      this.running.add(node);
      const scope: Scope = { variables: new Map(receiver.fields && [['this', receiver]]), outer };
      this.bindEach(node.parameters, { ...given, args: takesReceiver ? [receiver, ...args] : args }, scope);
      this.value(node.body, scope);
      this.running.delete(node);
      return scope.returned ?? SOMETHING;
    };
    const value = { ...SOMETHING, run };
    if (!this.called.has(node)) this.uncalled.set(node, value);
    return value;
  }

  /** Both branches are followed whatever the test gives, since a loop that turns once does not show every value of it. */
  private branch({ test, body, otherwise }: ExpressionOf<'if'>, scope: Scope): Value {
    const tested = this.value(test, scope);
    const { narrows } = tested;
    const runBody = (): Value => this.value(body, scope);
    if (narrows) this.step(scope.variables.size);
    const truth = truthOf(tested);
    // A flag may well change later in a loop, so only a test for a missing value settles what is assigned.
    const isTaken = test.type === 'operator' || tested.text === NONE ? truth : undefined;
    const first = inBranch(scope, isTaken, narrows ? () => narrowed(scope, narrows, runBody) : runBody);
    if (!otherwise) return first;
    const second = inBranch(scope, isTaken === undefined ? undefined : !isTaken, () =>
      this.value(otherwise, scope),
    );
    return truth === undefined ? oneOf(first, second) : truth ? first : second;
  }
}
