import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { HermesProfile } from './home.ts';

/** Countersign's own folder in a profile: its badge, its list of tools, and backups. */
export const stateFolder = (profile: HermesProfile): string => join(profile.home, 'countersign');

/** Replaces a file in one step, through a symbolic link and keeping its mode. A new file is private. */
export function replaceFile(path: string, content: string | Uint8Array, forcedMode?: number): void {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(path) : path;
  const draft = `${target}.${process.pid}.tmp`;
  fs.mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
  try {
    fs.writeFileSync(draft, content, { mode: 0o600, flush: true });
    fs.chmodSync(draft, forcedMode ?? existing?.mode ?? 0o600);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
