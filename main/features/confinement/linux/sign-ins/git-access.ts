// Decides whether one connection of a confined git gets the founder's sign-in, and holds a push to what was judged.
import type { Readable } from 'node:stream';
import {
  addressesOf,
  allowsUpdate,
  connects,
  FOLLOWED_TAGS,
  hostOf,
  provesDescent,
  pushesIn,
  readUpdates,
  type RefUpdate,
} from '../../../../../engine/confinement/git-remotes.ts';
import { absolute } from '../../../../../engine/effects/paths.ts';
import { readGit } from '../../../../../engine/safeguards/git/command.ts';
import { readGitConfig, type GitConfig } from '../../../../../engine/safeguards/indirect/git-config.ts';
import { commandLine } from '../../../../../engine/text/words.ts';
import type { ConfinedCommand } from '../../part.ts';
import { outputOf, type Caller } from './callers.ts';
import type { KnownRemotes } from './known-remotes.ts';
import { readStart } from './read-start.ts';
import { refuse } from './refuse.ts';
import { notedArguments } from './shims.ts';

/** In bytes, of the commits that one push adds to one branch. */
const LONGEST_PROOF = 2 ** 24;

export interface GitAccess {
  /** The repository's settings, if the job cannot have changed them. */
  config?: GitConfig;
  /** Reads the list of changes that opens a push, and gives its bytes. It throws if one was not judged. */
  checkPush(request: Readable): Promise<{ bytes: Buffer; isEmpty: boolean }>;
}

/** `tell` records the refusal, and gives the sentence for the agent. */
type GitAnswer = GitAccess | { tell(): string };
export type GitJudge = (caller: Caller, address: string) => GitAnswer;

/** What the shim says that git was asked. Only what these arguments would be given is given. */
export function claimOf({ variables, cwd }: Caller) {
  const args = notedArguments(variables.COUNTERSIGN_GIT_CALL);
  const start = variables.COUNTERSIGN_GIT_FOLDER?.startsWith('/') ? variables.COUNTERSIGN_GIT_FOLDER : cwd;
  const git = readGit(args);
  return { argv: ['git', ...args], start, git, folder: absolute(git.folder, start) };
}

async function addsOnly(caller: Caller, update: RefUpdate): Promise<boolean> {
  const commits = commandLine(['git', 'rev-list', '--ancestry-path', `${update.from}..${update.to}`]);
  const listing = await caller.run(`${commits} | git cat-file --batch`);
  return provesDescent(await outputOf(listing, LONGEST_PROOF).catch(() => Buffer.alloc(0)), update);
}

/** `stop` records a refusal. Only one push is let through. */
function pushChecker(
  caller: Caller,
  pushes: string[],
  names: string[],
  stop: (reason: string) => string,
): GitAccess['checkPush'] {
  let isSpent = false;
  return async (request) => {
    const { updates, bytes } = await readStart(request, readUpdates);
    const allowed = isSpent ? [] : pushes;
    isSpent ||= updates.length > 0;
    for (const update of updates) {
      const answer = allowsUpdate(allowed, names, update);
      if (answer === 'no')
        throw new Error(
          stop(`It would change ${update.ref} in a way or a place that the command does not show.`),
        );
      if (answer === 'if it adds' && !(await addsOnly(caller, update)))
        throw new Error(stop(`It would replace commits of ${update.ref}, and the command is no force-push.`));
    }
    return { bytes, isEmpty: updates.length === 0 };
  };
}

/** For the command's own git. */
export function judgeGit(command: ConfinedCommand, known: KnownRemotes): GitJudge {
  return (caller, address) => {
    const { argv, start, git, folder } = claimOf(caller);
    const config = known.configAt(folder);
    const remotes = known.at(folder);
    const settings = config ?? readGitConfig('/', command.machine.disk);
    const spelled = [...git.operands, ...git.values('--repo')].filter((word) =>
      addressesOf(word, settings).includes(address),
    );
    const names = remotes.filter((remote) => remote.address === address).map(({ name }) => name);

    let judged = argv;
    let verdict = command.inner.decide({ argv, folder: start });
    const pushes = pushesIn(verdict.report);
    const isExplained = pushes.length > 0 || connects([git.subcommand, ...git.operands]);
    // A hook, an alias or a partial clone connects with no word of it in the arguments, and so may a new submodule.
    if (!isExplained || names.length + spelled.length === 0) {
      judged = ['git', 'fetch', names[0] ?? `https://${address}`];
      if (!verdict.denial) verdict = command.inner.decide({ argv: judged, folder });
      else judged = argv;
    }
    const stop = (reason: string): string => refuse(command, argv, reason);
    const { denial } = verdict;
    if (denial) return { tell: () => (verdict.commit(), refuse(command, judged, denial.reason)) };

    // A role lets any script fetch from anywhere, which must not make the gate its way to other servers.
    const isNear = remotes.some((remote) => hostOf(remote.address) === hostOf(address));
    const isInSight = spelled.length > 0 && (verdict.isSeen || command.by === 'mandate');
    const isPush = pushes.length > 0 && names.length + spelled.length === 0;
    if (isPush || !(isNear || isInSight))
      return { tell: () => stop(`${address} was not a remote of this repository when the work began.`) };

    verdict.commit();
    if (git.subcommand === 'clone')
      known.noteClone({ name: git.values('-o', '--origin')[0] ?? 'origin', address });
    const followsTags =
      pushes.length > 0 && (git.has('--follow-tags') || settings.get('push.followtags') === 'true');
    const written = spelled.map((url) => url.replace(/^(?:[\w+]+:\/\/)?(?:[^/]*@)?/, ''));
    const allowed = followsTags ? [...pushes, FOLLOWED_TAGS] : pushes;
    return { config, checkPush: pushChecker(caller, allowed, [...names, ...written], stop) };
  };
}

/** For a git that a permitted gh has started with `args`, as for `gh pr checkout`. It may only fetch. */
export function judgeGitOf(
  command: ConfinedCommand,
  known: KnownRemotes,
  args: string[],
  cwd: string,
): GitJudge {
  const git = readGit(args);
  const folder = absolute(git.folder, cwd);
  return (caller, address) => {
    const stop = (reason: string): string =>
      refuse(command, ['git', git.subcommand, ...git.operands], reason);
    const settings = readGitConfig('/', command.machine.disk);
    const isSpelled = git.operands.some((word) => addressesOf(word, settings).includes(address));
    const isKnown = known.at(folder).some((remote) => remote.address === address);
    if (!connects([git.subcommand, ...git.operands]) || !(isSpelled || isKnown))
      return { tell: () => stop(`${address} was not a remote of this repository when the work began.`) };
    if (git.subcommand === 'clone') known.noteClone({ name: 'origin', address });
    return { config: known.configAt(folder), checkPush: pushChecker(caller, [], [], stop) };
  };
}
