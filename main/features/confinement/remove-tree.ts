import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { promisify } from 'node:util';

/** Also removes folders that their owner may not enter, as the kernel leaves in an overlay's work folder. */
export async function removeTree(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove().catch(() => promisify(execFile)('chmod', ['-R', 'u+rwX', folder]).then(remove, remove));
}
