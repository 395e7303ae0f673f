// What some tests need of the system. Where it is absent they are skipped, and listed after the run.

const isLinux = process.platform === 'linux';

const NEEDS = {
  posix: { isMet: process.platform !== 'win32', words: 'a POSIX shell, signals and file modes' },
  linux: { isMet: isLinux, words: "Linux's own programs" },
  desktop: { isMet: isLinux, words: "Linux's throwaway desktop" },
  mount: { isMet: isLinux && process.getuid?.() === 0, words: 'root on Linux, to mount a file system' },
  namespaces: {
    isMet: isLinux && process.getuid?.() === 0,
    words: 'root on Linux, to make a network namespace',
  },
};

/** runner.ts turns a failure by this name into a skip. */
export class UnmetNeed extends Error {
  override name = 'UnmetNeed';
}

/**
 * Skips the running test, or from `beforeAll` its whole suite, unless the system has `need`.
 * `TEST_WITHOUT=desktop,posix` shows what a system without those would skip.
 */
export function needs(need: keyof typeof NEEDS): void {
  const { isMet, words } = NEEDS[need];
  if (!isMet || process.env.TEST_WITHOUT?.split(',').includes(need)) throw new UnmetNeed(`Needs ${words}`);
}
