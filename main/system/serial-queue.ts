/** Gives a function that starts each piece of work once the one before has ended, whether or not that failed. */
export function serialQueue(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<void> = Promise.resolve();
  const forget = (): void => undefined;
  return (work) => {
    const result = last.then(work);
    last = result.then(forget, forget);
    return result;
  };
}
