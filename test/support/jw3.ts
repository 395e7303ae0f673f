import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { commandLine } from '../../engine/text/words.ts';

const standIn = join(import.meta.dirname, '../stand-ins/jw3.ts');

export const JW3_DEFINITION = fs.readFileSync(
  join(import.meta.dirname, '../../policies/tools/jw3.yaml'),
  'utf8',
);

/** Puts the stand-in `jw3` in a new folder. Add `folder` to the app's PATH. */
export function installJw3() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'cs-jw3-')));
  const [program, log] = [join(folder, 'jw3'), join(folder, 'calls.jsonl')];
  const start = commandLine([process.execPath, standIn, folder]);
  fs.writeFileSync(program, `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${start} "$@"\n`, { mode: 0o755 });
  fs.writeFileSync(log, '');
  const calls = (): { args: string[]; env: Record<string, string> }[] =>
    fs
      .readFileSync(log, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    folder,
    program,
    calls,
    lines: () => calls().map(({ args }) => args.join(' ')),
    /** From now on it refuses every live call. */
    throwKillSwitch: () => fs.writeFileSync(join(folder, 'kill-switch'), ''),
    remove: () => fs.rmSync(folder, { recursive: true, force: true }),
  };
}
