// The line of shell that starts a program in a sandbox.
import type { VariableChanges } from '../../../../engine/confinement/variables.ts';
import { commandLine } from '../../../../engine/text/words.ts';
import { inOrder, type Mount } from '../mounts.ts';
import type { LinuxSession } from './session.ts';

interface Sandbox {
  /** The file that holds `syscallFilter`. */
  filter: string;
  session: LinuxSession;
  mounts: Mount[];
  /** Changes to the environment of whoever runs the line. */
  variables: VariableChanges;
  cwd: string;
}

function optionsFor(mount: Mount): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case 'readable':
      return ['--ro-bind-try', mount.from ?? path, path];
    case 'writable':
      return ['--bind', mount.from ?? path, path];
    case 'empty':
      return ['--tmpfs', path];
    case 'masked':
      // No device can be opened on this mount. Programs that look for an optional file, such as .env, pass over it.
      return ['--ro-bind', '/dev/null', path];
    case 'overlay': {
      const { upper } = mount;
      return [
        '--overlay-src',
        path,
        ...(upper ? ['--overlay', upper.folder, upper.work] : ['--tmp-overlay']),
        path,
      ];
    }
  }
}

function mountOptions(mounts: Mount[]): string[] {
  const ordered = inOrder(mounts);
  return [
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--bind', '/proc', '/proc'],
    ...ordered.flatMap(optionsFor),
    // Last, because the mounts below such a folder need their mount points made in it.
    ...ordered.flatMap(({ kind, path }) => (kind === 'empty' ? ['--remount-ro', path] : [])),
  ];
}

export function sandboxLine({ filter, session, mounts, variables, cwd }: Sandbox, argv: string[]): string {
  const environment = Object.entries(variables).flatMap(([name, value]) =>
    value === undefined ? ['--unsetenv', name] : ['--setenv', name, value],
  );
  // A user namespace of its own keeps it from looking through /proc at what the session's other commands see.
  const rights = ['--unshare-user', '--cap-drop', 'ALL', '--seccomp', '4'];
  const options = [...rights, ...mountOptions(mounts), ...environment, '--chdir', cwd];
  return `${commandLine([...session.entrance, session.programs.bwrap, ...options, '--', ...argv])} 4<${commandLine([filter])}`;
}
