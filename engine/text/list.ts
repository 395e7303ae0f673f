/** "a, b, and c". */
export function listOf(names: string[]): string {
  return new Intl.ListFormat('en').format(names);
}
