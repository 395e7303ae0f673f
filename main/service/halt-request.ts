import { existsSync, readFileSync, rmSync } from 'node:fs';
import type { Halt } from '../../engine/halt.ts';
import { parseObject } from '../../engine/json.ts';
import { replaceFile } from './files.ts';
import { filesIn } from './places.ts';

/** For when neither the app nor its store answers. The file can only halt: removing it resumes nothing. */
export function leaveHaltRequest(home: string, reason: string): void {
  replaceFile(filesIn(home).haltRequest, JSON.stringify({ reason }));
}

export function obeyHaltRequest(home: string, halt: Halt): void {
  const file = filesIn(home).haltRequest;
  if (!existsSync(file)) return;
  const reason = parseObject(readFileSync(file, 'utf8'))?.reason;
  halt.stop(typeof reason === 'string' ? reason : '', 'the command line');
  rmSync(file, { force: true });
}
