// A shell's variables. After a branch that may or may not be taken, one variable can have several possible values.
import { UNKNOWN, type ProgramRun, type Variables } from '../effects.ts';

export interface Value {
  /** One for a plain variable, and any number for an array. */
  items: string[];
  /** The runs whose output it was made from. */
  from: ProgramRun[];
  /** The variables of the agent's environment that it was made from. */
  expands?: string[];
}

/** Possible values by name, the likeliest first. Undefined where the variable is not set. */
export type Changes = Map<string, Value[] | undefined>;

/** The name under which the positional parameters are kept, as an array. */
export const ARGUMENTS = '@';
export const USUAL_SEPARATORS = ' \t\n';

const MOST_VALUES = 8;
const MOST_COMBINATIONS = 16;

function distinct(values: Value[]): Value[] {
  const byText = Map.groupBy(values, ({ items }) => items.join('\n'));
  const kept = [...byText.values()].map((same) => ({
    items: same[0]?.items ?? [],
    expands: same.find(({ expands }) => expands?.length)?.expands,
    from: [...new Set(same.flatMap(({ from }) => from))],
  }));
  if (kept.length <= MOST_VALUES) return kept;
  const from = [...new Set(kept.slice(MOST_VALUES - 1).flatMap((value) => value.from))];
  return [...kept.slice(0, MOST_VALUES - 1), { items: [UNKNOWN], from }];
}

export class ShellVariables {
  private readonly assumed: Variables;
  protected readonly values: Changes = new Map();
  /** What the innermost trial must put back. */
  private undo?: Changes;
  /** What the innermost function must put back. */
  private hidden?: Changes;
  /** The open choices of the command that is being expanded. */
  private choices?: Map<string, { taken: number; count: number }>;
  /** While this is set, a variable with several possible values is unknown. */
  private isUnsure = false;

  constructor(assumed: Variables) {
    this.assumed = assumed;
  }

  lookUp(name: string): Value | undefined {
    const values = this.possible(name);
    if (this.isUnsure && values && values.length > 1)
      return { items: [UNKNOWN], from: values.flatMap(({ from }) => from) };
    return values?.[this.choose(name, values.length)];
  }

  get(name: string): string | undefined {
    return this.lookUp(name)?.items[0];
  }

  set(name: string, value: string | string[], from: ProgramRun[] = [], expands?: string[]): void {
    this.store(name, [{ items: [value].flat(), from, expands }]);
  }

  /** Which of `count` possibilities holds in this turn of `eachChoice`. */
  choose(name: string, count: number): number {
    if (count < 2 || !this.choices) return 0;
    const choice = this.choices.get(name) ?? { taken: 0, count };
    this.choices.set(name, choice);
    return choice.taken % count;
  }

  isChosen(name: string): boolean {
    return this.choices?.has(name) ?? false;
  }

  /**
   * Repeats `action` for each combination of the choices that it meets, while `mayGoOn`. One last turn with unknown
   * values stands for the combinations that are left.
   */
  eachChoice(action: () => void, mayGoOn: () => boolean): void {
    const outer = { choices: this.choices, isUnsure: this.isUnsure };
    const choices = (this.choices = new Map<string, { taken: number; count: number }>());
    try {
      for (let turn = 0; turn < MOST_COMBINATIONS; turn++) {
        action();
        const advanced = choices.values().some((each) => (each.taken = (each.taken + 1) % each.count) > 0);
        if (!advanced) return;
        if (!mayGoOn()) break;
      }
      this.isUnsure = true;
      action();
    } finally {
      Object.assign(this, outer);
    }
  }

  /** Runs `action`, takes back what it has set, and returns that. */
  trial<Result>(action: () => Result): { result: Result; changes: Changes } {
    const outer = this.undo;
    const undo = (this.undo = new Map() as Changes);
    try {
      const result = action();
      return { result, changes: new Map(undo.keys().map((name) => [name, this.values.get(name)])) };
    } finally {
      for (const [name, values] of undo) this.values.set(name, values);
      this.undo = outer;
    }
  }

  /** One of these trials really happens. A variable that only some of them give a value is taken to have one. */
  merge(trials: Changes[]): void {
    const changed = new Map<string, Value[][]>();
    for (const changes of trials.toReversed()) {
      for (const [name, values = []] of changes) {
        if (!changed.get(name)?.push(values)) changed.set(name, [values]);
      }
    }
    for (const [name, lists] of changed) {
      const values = [...lists, lists.length < trials.length ? (this.possible(name) ?? []) : []].flat();
      this.store(name, values.length > 1 ? distinct(values) : values.length > 0 ? values : undefined);
    }
  }

  /** Runs `action` as a function or a sourced file, which has arguments and local variables of its own. */
  withArguments<Result>(args: string[], from: ProgramRun[], action: () => Result): Result {
    const outer = this.hidden;
    const hidden = (this.hidden = new Map() as Changes);
    this.makeLocal(ARGUMENTS);
    this.set(ARGUMENTS, args, from);
    try {
      return action();
    } finally {
      for (const [name, values] of hidden) this.store(name, values);
      this.hidden = outer;
    }
  }

  makeLocal(name: string): void {
    if (this.hidden?.has(name) === false) this.hidden.set(name, this.values.get(name));
  }

  protected possible(name: string): Value[] | undefined {
    const assumed = Object.hasOwn(this.assumed, name) ? this.assumed[name] : undefined;
    return this.values.get(name) ?? (assumed === undefined ? undefined : [{ items: [assumed], from: [] }]);
  }

  protected store(name: string, values: Value[] | undefined): void {
    if (this.undo?.has(name) === false) this.undo.set(name, this.values.get(name));
    this.values.set(name, values);
  }
}
