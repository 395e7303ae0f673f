import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { needs } from './needs.ts';
import { scratch } from './scratch.ts';

function untilFull(write: (count: number) => void) {
  try {
    for (let count = 0; ; count++) write(count);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
  }
}

/** A real file system of its own, until the running test ends. */
export function smallDisk(megabytes = 8) {
  needs('mount');
  const folder = scratch();
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m,nr_inodes=200`, 'tmpfs', folder]);
  onTestFinished(() => void execFileSync('umount', ['--lazy', folder]));
  const filler = join(folder, 'filler');
  return {
    folder,
    /** Takes every free block and, with `inodes`, the room for any further file too. */
    fill({ inodes = false } = {}) {
      mkdirSync(filler, { recursive: true });
      untilFull(() => appendFileSync(join(filler, 'blocks'), Buffer.alloc(4096)));
      if (inodes) untilFull((count) => writeFileSync(join(filler, `${Date.now()}-${count}`), ''));
    },
    free: () => rmSync(filler, { recursive: true }),
  };
}
