// Signs a confined git's commits and tags. The founder's gpg or ssh-keygen runs outside the sandbox, and signs nothing else.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expandHome } from '../../../../../engine/effects/paths.ts';
import { readGitConfig } from '../../../../../engine/safeguards/indirect/git-config.ts';
import { commandLine } from '../../../../../engine/text/words.ts';
import type { ConfinedCommand } from '../../part.ts';
import { outputOf, type Caller } from './callers.ts';
import { claimOf } from './git-access.ts';
import type { KnownRemotes } from './known-remotes.ts';
import { ownVariables, start } from '../../outside.ts';
import { refuse, runUnsigned } from './refuse.ts';

/** As git starts them, with the arguments joined by NUL. */
const REQUESTS: Record<string, RegExp> = {
  gpg: /^--status-fd=2\0-bsau\0(?<key>[^-\0][^\0]*)$/,
  'ssh-keygen': /^-Y\0sign\0-n\0git\0-f\0[^\0]+\0(?:-U\0)?(?<file>[^\0]+)$/,
};
export const SIGNERS = Object.keys(REQUESTS);

const SIGNS = /^(?:commit|commit-tree|tag|merge|pull|rebase|cherry-pick|revert|am)$/;
const GIT_OBJECT = /^(?:tree [\da-f]{40,64}\n(?:parent|author) |object [\da-f]{40,64}\ntype )/;
const LARGEST_OBJECT = 2 ** 20;

/** A key that is written out in the settings is one that the SSH agent holds. */
function sshKeyFile(command: ConfinedCommand, key: string): string {
  if (!/^(?:key::|ssh-)/.test(key)) return expandHome(key, command.machine.disk.home);
  const path = join(command.folder, 'signing-key.pub');
  writeFileSync(path, key.replace(/^key::/, ''));
  return path;
}

/** `path` is that of the real program. */
export async function sign(
  command: ConfinedCommand,
  known: KnownRemotes,
  caller: Caller,
  path: string,
): Promise<void> {
  const request = REQUESTS[caller.program]?.exec(caller.args.join('\0'))?.groups;
  if (!request) return runUnsigned(caller, [path, ...caller.args], () => undefined);
  const { argv, start: folder, git, folder: repository } = claimOf(caller);
  const { denial } = command.inner.decide({ argv, folder });
  // What needs the founder is the change itself, which git makes in the sandbox with or without a signature.
  if (denial && denial.code !== 'needs_human') return caller.fail(refuse(command, argv, denial.reason));

  const reading = await caller.run(request.file ? commandLine(['cat', request.file]) : 'cat <&74');
  const object = await outputOf(reading, LARGEST_OBJECT);
  if (!SIGNS.test(git.subcommand) || !GIT_OBJECT.test(object.toString('latin1', 0, 200)))
    return caller.fail(refuse(command, argv, 'Only a commit or a tag can be signed.'));

  const config = known.configAt(repository) ?? readGitConfig('/', command.machine.disk);
  const args = request.file
    ? ['-Y', 'sign', '-n', 'git', '-f', sshKeyFile(command, config.get('user.signingkey') ?? '')]
    : caller.args;
  const signer = start([path, ...args], ownVariables(command), caller.signal);
  signer.input.end(object);
  if (request.file) {
    const signature = await buffer(signer.output);
    const saving = await caller.run(`cat >${commandLine([`${request.file}.sig`])}`);
    await outputOf(saving, 0, signature);
    signer.output = Readable.from([]);
  }
  caller.step(`finish ${await caller.standInFor(signer)}`);
}
