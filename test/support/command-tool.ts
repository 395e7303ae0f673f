import fs from 'node:fs';
import { join } from 'node:path';
import { needs } from './needs.ts';
import { scratch } from './scratch.ts';

/** A shell script in a folder of its own, and a definition that makes it the tools `notes_list` and `notes_add`. */
export function notesProgram(script: string, settings = {}) {
  needs('posix');
  const folder = scratch();
  const program = join(folder, 'notes');
  fs.writeFileSync(program, script.startsWith('#!') ? script : `#!/bin/sh\ncd '${folder}'\n${script}\n`, {
    mode: 0o755,
  });
  const tools = {
    notes_list: { description: 'Lists.', verb: 'look', run: 'list' },
    notes_add: { description: 'Adds.', verb: 'draft', run: 'add' },
  };
  return { folder, text: JSON.stringify({ toolkit: 'notes', program, tools, ...settings }) };
}

/** A process that has ended but has not been reaped counts as gone. */
export function isRunning(pid: number) {
  try {
    if (process.platform === 'linux') return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
