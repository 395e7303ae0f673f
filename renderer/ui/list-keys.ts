const PAGE = 10;
const STEPS = new Map([
  ['ArrowDown', 1],
  ['j', 1],
  ['ArrowUp', -1],
  ['k', -1],
  ['PageDown', PAGE],
  ['PageUp', -PAGE],
  ['End', Infinity],
  ['Home', -Infinity],
]);

/** Where a key moves the selection in a list. `index` is -1 when nothing is selected. */
export function indexAfterKey(key: string, index: number, length: number): number | undefined {
  const step = STEPS.get(key);
  return step === undefined || length === 0 ? undefined : Math.min(length - 1, Math.max(0, index + step));
}
