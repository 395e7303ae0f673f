// The variables of one function's call, or of the whole program.
import { oneOf, type Value } from './values.ts';

export interface Scope {
  variables: Map<string, Value>;
  outer?: Scope;
  returned?: Value;
  /** While a branch runs: what each variable that it has set held before. */
  replaced?: Map<string, Value>;
}

export function setVariable(name: string, value: Value, { variables, replaced }: Scope): void {
  const before = variables.get(name);
  if (before && !replaced?.has(name)) replaced?.set(name, before);
  variables.set(name, value);
}

/** Unless `isTaken` is known, each variable that the branch sets may afterwards hold its earlier value too. */
export function inBranch(scope: Scope, isTaken: boolean | undefined, run: () => Value): Value {
  const outer = scope.replaced;
  const replaced = (scope.replaced = new Map<string, Value>());
  const result = run();
  scope.replaced = outer;
  for (const [name, before] of replaced) {
    const after = scope.variables.get(name) ?? before;
    scope.variables.set(name, before);
    if (isTaken !== false) setVariable(name, isTaken ? after : oneOf(after, before), scope);
  }
  return result;
}

/** Runs `run` while the variable that holds `from` holds `to`. */
export function narrowed(
  { variables }: Scope,
  { from, to }: NonNullable<Value['narrows']>,
  run: () => Value,
): Value {
  const [name = ''] = [...variables].findLast(([, value]) => value === from) ?? [];
  variables.set(name, to);
  const result = run();
  if (variables.get(name) === to) variables.set(name, from);
  return result;
}

/** The nearest scope that defines the variable. */
export function scopeOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables.has(name) ? scope : scopeOf(name, scope.outer);
}
