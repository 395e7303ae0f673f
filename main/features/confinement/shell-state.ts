// Carries a confined command's last folder and its exported variables back to the agent's own shell.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  EXPORTS,
  variablesIn,
  writeExports,
  type VariableChanges,
} from '../../../engine/confinement/variables.ts';
import { commandLine } from '../../../engine/text/words.ts';

const LARGEST_STATE = 2 ** 21;

const AWAIT_GATE = [
  'echo "mounted $$" >&3 && read -r <&3',
  '[[ $REPLY == run ]] || { echo "Countersign did not run this command. $REPLY" >&2; exit 126; }',
  'unset REPLY',
  'exec 3>&-',
];

/** They are set only now, because with `BASH_ENV` or `LD_PRELOAD` the job's code could speak to the gate first. */
function restoring(exports: VariableChanges): string {
  const steps = Object.entries(exports).map(([name, value]) =>
    commandLine(value === undefined ? ['unset', '-v', name] : ['export', `${name}=${value}`]),
  );
  return `{ ${[...steps, ':'].join('; ')}; } 2>/dev/null`;
}

/**
 * What bash runs inside the sandbox. On descriptor 3, it first lets the gate look at its mounts. On descriptor 9, it
 * leaves its state, unless the command exits: an unconfined shell would lose its state then too.
 */
export const scriptFor = (command: string, exports: VariableChanges): string =>
  [
    // One line, so that bash's messages number the command's own lines from 1.
    [...AWAIT_GATE, restoring(exports), `eval ${commandLine([command])} 9>&-`].join('; '),
    '{ set +eux -- $?; } 2>/dev/null',
    'builtin printf "%s\\0" "$PWD" >&9',
    'IFS=$\'\\n\'; for __name in $(builtin compgen -e); do builtin printf "%s\\0" "$__name=${!__name}"; done >&9',
    'exit $1',
  ].join('\n');

export interface Start {
  cwd: string;
  /** All that the command began with. */
  variables: VariableChanges;
  /** Those of them that earlier commands exported. */
  exports: VariableChanges;
}

/** What the command left on descriptor 9, in its own `folder`. Undefined if that is nothing, or too much. */
export function readState(folder: string): { cwd: string; fields: string[] } | undefined {
  const file = join(folder, 'state');
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size === 0 || size > LARGEST_STATE) return undefined;
  const [cwd = '', ...fields] = readFileSync(file, 'utf8').split('\0');
  return { cwd, fields };
}

/** Code for the agent's shell. The state is the command's own word, so all of it is quoted. */
export function carryOver(folder: string, start: Start): { code: string; problem?: string } {
  const state = readState(folder);
  if (!state) return { code: '' };
  const { cwd, fields } = state;
  const exports = writeExports(start.exports, start.variables, variablesIn(fields));
  const lines = [
    cwd !== start.cwd && cwd.startsWith('/') ? `cd ${commandLine([cwd])}` : '',
    exports && exports !== '{}' ? `export ${EXPORTS}=${commandLine([exports])}` : '',
  ];
  const problem = exports ? undefined : 'What this command exported is too large to keep for the next one.';
  return { code: lines.join('\n'), problem };
}
