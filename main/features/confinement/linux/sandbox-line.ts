// The line of shell that starts a program in a sandbox.
import type { VariableChanges } from '../../../../engine/confinement/variables.ts';
import { commandLine } from '../../../../engine/text/words.ts';
import { mountOptions, type Mount } from '../mounts.ts';
import type { Session } from './session.ts';

interface Sandbox {
  bwrap: string;
  /** The file that holds `syscallFilter`. */
  filter: string;
  session: Session;
  mounts: Mount[];
  /** Changes to the environment of whoever runs the line. */
  variables: VariableChanges;
  cwd: string;
}

export function sandboxLine(
  { bwrap, filter, session, mounts, variables, cwd }: Sandbox,
  argv: string[],
): string {
  const environment = Object.entries(variables).flatMap(([name, value]) =>
    value === undefined ? ['--unsetenv', name] : ['--setenv', name, value],
  );
  // A user namespace of its own keeps it from looking through /proc at what the session's other commands see.
  const rights = ['--unshare-user', '--cap-drop', 'ALL', '--seccomp', '4'];
  const options = [...rights, ...mountOptions(mounts), ...environment, '--chdir', cwd];
  return `${commandLine([...session.entrance, bwrap, ...options, '--', ...argv])} 4<${commandLine([filter])}`;
}
