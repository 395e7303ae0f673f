// The variables of one function's call, or of the whole program.
import type { Value } from './values.ts';

export interface Scope {
  variables: Map<string, Value>;
  outer?: Scope;
  returned?: Value;
}

/** The nearest scope that defines the variable. */
export function scopeOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables.has(name) ? scope : scopeOf(name, scope.outer);
}
