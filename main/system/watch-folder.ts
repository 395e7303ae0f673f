import { watch } from 'node:fs';
import { logError } from './log.ts';

// Editors save in several steps.
const SAVE_PAUSE = 150;

/** Calls `onSaved` after each burst of changes, and `onChange` at once for each. Returns the function that stops. */
export function watchFolder(folder: string, onSaved: () => Promise<void>, onChange?: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const watcher = watch(folder, { persistent: false }, () => {
    clearTimeout(timer);
    timer = setTimeout(() => onSaved().catch(logError), SAVE_PAUSE);
    onChange?.();
  }).on('error', logError);
  return () => {
    clearTimeout(timer);
    watcher.close();
  };
}
