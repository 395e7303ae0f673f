/** "laptop", or "laptop 2" if that is taken in any case. */
export function unusedName(wanted: string, taken: string[]): string {
  const isTaken = (name: string): boolean => taken.some((each) => each.toLowerCase() === name.toLowerCase());
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted} ${number}`;
  return name;
}
