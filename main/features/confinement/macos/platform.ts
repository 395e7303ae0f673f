// The sandbox of macOS, which is Seatbelt.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../../../../engine/text/words.ts';
import { createAvailability } from '../availability.ts';
import { bashRunning } from '../bash.ts';
import { CACHE_VARIABLES } from '../cache-variables.ts';
import { mountsOf, type Part } from '../part.ts';
import type { Platform, PlatformUses } from '../platform.ts';
import { readsPart } from '../reads.ts';
import { ghSignIn } from './gh-sign-in.ts';
import { networkPart } from './network.ts';
import { profileOf } from './profile.ts';
import { examine } from './self-test.ts';
import { MacSession } from './session.ts';
import { writeStatements } from './writes.ts';

/** npm and pip stop at settings that they cannot read, and theirs are hidden for the tokens in them. */
const NO_SETTINGS = { npm_config_userconfig: '/dev/null', PIP_CONFIG_FILE: '/dev/null' };

/** Job control gives the command a process group of its own, by which a halt finds all that it has started. */
const IN_OWN_GROUP = [...bashRunning('set -m; "$@"; exit $?'), 'bash'];

function temporaryFiles({ temporary }: MacSession): Part {
  const caches = [...Object.keys(CACHE_VARIABLES), 'PIP_CACHE_DIR', 'GOCACHE'];
  return {
    mounts: [{ kind: 'writable', path: temporary }],
    variables: {
      TMPDIR: temporary,
      ...Object.fromEntries(caches.map((name) => [name, join(temporary, name)])),
      ...NO_SETTINGS,
    },
  };
}

export function macPlatform({ clock, madeFolder, ownPorts }: PlatformUses): Platform<MacSession> {
  const { obstacle, programs } = createAvailability(clock, () => examine(madeFolder));
  const reads = readsPart();
  return {
    obstacle,
    startSession: async (folder) => new MacSession(folder),
    async addParts(command, parts) {
      const { variables, hosts = [] } = (await ghSignIn(command)) ?? {};
      parts.push(await reads(command), temporaryFiles(command.session));
      parts.push({ statements: writeStatements(command), variables });
      parts.push(await networkPart(command, hosts, ownPorts));
    },
    startCode({ folder }, parts, variables, argv) {
      const profile = join(folder, 'profile.sb');
      const statements = parts.flatMap((part) => part.statements ?? []);
      writeFileSync(profile, profileOf(statements, mountsOf(parts)));
      // Not through `env`, because anyone can read a process's arguments.
      const settings = Object.entries(variables).map(([name, value]) =>
        commandLine(value === undefined ? ['unset', '-v', name] : ['export', `${name}=${value}`]),
      );
      return [...settings, commandLine([...IN_OWN_GROUP, programs().program, '-f', profile, ...argv])].join(
        '\n',
      );
    },
  };
}
