// Variables whose possible values always include the real one, wherever the shell may stop or jump.
import { UNKNOWN } from '../effects.ts';
import { ShellVariables, USUAL_SEPARATORS, type Changes, type Value } from '../shell/variables.ts';
import { INHERITED, isNumeric, NUMBER } from './stand-ins.ts';

const MOST_VALUES = 4;
/** A new shell has these too. */
const EVERY_SHELL_HAS = /^(?:[0@]|IFS)$/;

const plain = (text: string): Value[] => [{ items: [text], from: [] }];
const textOf = ({ items }: Value): string => items.join('\n');
export const isInherited = (values: Value[]): boolean =>
  values.some((value) => textOf(value).includes(INHERITED));

/** Few values that stand for all of `values`. */
function joined(values: Value[]): Value[] {
  const distinct = new Map(values.map((value) => [textOf(value), value]));
  if (isInherited(values)) return plain(INHERITED);
  if (distinct.size <= MOST_VALUES && !distinct.has(UNKNOWN) && !distinct.has(NUMBER))
    return [...distinct.values()];
  return plain(distinct.keys().every(isNumeric) ? NUMBER : UNKNOWN);
}

export class StrictVariables extends ShellVariables {
  /** Every value that has been set inside the innermost `perhaps`. */
  private history?: Map<string, Value[]>;

  constructor(home: string) {
    super({ HOME: home, IFS: USUAL_SEPARATORS, '?': NUMBER, $: NUMBER, RANDOM: NUMBER, SECONDS: NUMBER });
  }

  override possible(name: string): Value[] {
    return super.possible(name) ?? plain(INHERITED);
  }

  override merge(trials: Changes[]): void {
    for (const name of new Set(trials.flatMap((changes) => [...changes.keys()])))
      this.store(name, joined(trials.flatMap((changes) => changes.get(name) ?? this.possible(name))));
  }

  /**
   * Runs an action that the shell may leave at any point, or never start. Afterwards a variable may have any value
   * that it had on the way. Returns whether one may now have a value that it could not have before.
   */
  perhaps(action: () => void): boolean {
    const outer = this.history;
    const history = (this.history = new Map<string, Value[]>());
    try {
      this.trial(action);
    } finally {
      this.history = outer;
    }
    let hasWidened = false;
    for (const [name, values] of history) {
      const before = this.possible(name);
      const after = joined([...before, ...values]);
      hasWidened ||= after.map(textOf).join('\n') !== before.map(textOf).join('\n');
      this.store(name, after);
    }
    return hasWidened;
  }

  /** A new shell does not see the variables of the one that starts it. Call it inside a trial. */
  startShell(): void {
    for (const name of this.values.keys()) if (!EVERY_SHELL_HAS.test(name)) super.store(name, undefined);
  }

  protected override store(name: string, values: Value[] | undefined): void {
    this.history?.set(name, joined([...(this.history.get(name) ?? []), ...(values ?? [])]));
    super.store(name, values);
  }
}
