/** Whether the runs differ in which of the texts they used. A job that repeats itself needs no room to vary. */
export function variesByRun(uses: { run: string; text: string }[]): boolean {
  const all = new Set(uses.map(({ text }) => text));
  return [...Map.groupBy(uses, ({ run }) => run).values()].some(
    (ofRun) => new Set(ofRun.map(({ text }) => text)).size < all.size,
  );
}
