import { closeSync, fsyncSync, openSync } from 'node:fs';

export function syncFile(path: string, flags = 'r+'): void {
  const descriptor = openSync(path, flags);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function syncFolder(folder: string): void {
  // Windows cannot open a folder, and keeps renames in order by itself.
  if (process.platform !== 'win32') syncFile(folder, 'r');
}
