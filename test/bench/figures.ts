// What every benchmark gives, and the arithmetic that they share.
export interface Figure {
  what: string;
  value: number;
  /** Absent on a figure that only explains another. */
  target?: { atMost: number } | { atLeast: number };
  /** Default: a ratio. */
  unit?: string;
  /** The two sides of the ratio. */
  detail?: string;
}

export function percentile(values: number[], share: number) {
  return values.toSorted((first, second) => first - second)[Math.floor(values.length * share)]!;
}

export const median = (values: number[]) => percentile(values, 0.5);
export const rounded = (value: number) => Number(value.toPrecision(3)).toLocaleString('en-US');

export function ratio(what: string, ours: number, theirs: number, unit: string, target?: Figure['target']) {
  return { what, value: ours / theirs, target, detail: `${rounded(ours)} / ${rounded(theirs)} ${unit}` };
}

/** Has the sides take turns, so that whatever else the machine does hits all alike. Gives each one's results. */
export async function inTurns<Result>(turns: number, sides: (() => Result | Promise<Result>)[]) {
  const results = sides.map((): Result[] => []);
  for (let turn = 0; turn < turns; turn++)
    for (const [index, side] of sides.entries()) results[index]!.push(await side());
  return results;
}

export async function millisecondsOf(action: () => unknown) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

const TURN_MILLISECONDS = 20;
const [WARM_UP_TURNS, TURNS] = [15, 45];

/** For each side, the median time in microseconds of one of the `count` answers that a pass of it gives. */
export async function microsecondsEach(count: number, passes: (() => unknown)[]) {
  const turnOf = (pass: () => unknown) => () => {
    const started = performance.now();
    let done = 0;
    for (; performance.now() - started < TURN_MILLISECONDS; done += count) pass();
    return ((performance.now() - started) * 1000) / done;
  };
  const times = await inTurns(WARM_UP_TURNS + TURNS, passes.map(turnOf));
  return times.map((each) => median(each.slice(WARM_UP_TURNS)));
}
