// Lets gh, git and a few more use their own sign-in, which no process of the command ever holds.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { addressOf, type Remote } from '../../../../../engine/confinement/git-remotes.ts';
import { exposesSignIn, usesSignIn, type SignIn } from '../../../../../engine/confinement/sign-ins.ts';
import { findSecretArguments } from '../../../../../engine/secrets/find.ts';
import { commandLine } from '../../../../../engine/text/words.ts';
import { signInTable } from '../../tables.ts';
import { forwardPort } from '../network/forward.ts';
import type { ConfinedCommand, PartMaker } from '../../part.ts';
import { removeTree } from '../../remove-tree.ts';
import type { LinuxSession } from '../session.ts';
import { Callers, SHIM_PORT, startOf, type Caller } from './callers.ts';
import { FileCopies } from './file-copies.ts';
import { judgeGit, judgeGitOf, type GitJudge } from './git-access.ts';
import { GitHttp } from './git-http.ts';
import { sign, SIGNERS } from './git-signing.ts';
import { carrySsh } from './git-ssh.ts';
import { KnownRemotes } from './known-remotes.ts';
import { answerOf, findOwnProgram, ownVariables } from '../../outside.ts';
import { refuse, runUnsigned } from './refuse.ts';
import { KEY, Shims } from './shims.ts';
import { ownFiles, runSibling, type SiblingUses } from './sibling.ts';

/** What the commands of one session share. */
interface Shared {
  callers: Callers;
  http: GitHttp;
  shims: Shims;
  programs: Map<string, { path: string; signIn: SignIn }>;
  git?: { path: string; helpers: string };
  cloned: Remote[];
  /** For a mandate. A role's remotes are read again for each command. */
  remotes: KnownRemotes;
}

interface Serving extends Shared {
  uses: SiblingUses;
  command: ConfinedCommand<LinuxSession>;
}

const LONGEST_LIST = 2 ** 20;
const NOT_LISTED = 'In the sandbox, only its everyday commands have that.';
const NAMES_SIGN_IN = 'One of its arguments leads to the files that hold it.';

async function share(uses: SiblingUses, command: ConfinedCommand<LinuxSession>): Promise<Shared> {
  const { session, machine } = command;
  const http = new GitHttp();
  const shims = new Shims(join(session.folder, 'shims'), uses.shimsAt);
  const cloned: Remote[] = [];
  const remotes = new KnownRemotes(machine.disk, cloned);
  const shared: Shared = {
    callers: new Callers(http.accept),
    http,
    shims,
    programs: new Map(),
    cloned,
    remotes,
  };
  for (const [name, signIn] of signInTable()) {
    const path = findOwnProgram(command, name);
    if (!path) continue;
    shared.programs.set(name, { path, signIn });
    shims.add(name, signIn.settable);
  }
  async function addGit(path: string | undefined): Promise<void> {
    const helpers = path && (await answerOf([path, '--exec-path'], ownVariables(command)))?.trim();
    if (!helpers || !existsSync(helpers)) return;
    await shims.addGit(
      path,
      helpers,
      SIGNERS.filter((name) => findOwnProgram(command, name)),
    );
    shared.git = { path, helpers };
  }
  await Promise.all([
    forwardPort(session, SHIM_PORT, shared.callers.accept),
    addGit(findOwnProgram(command, 'git')),
  ]);
  return shared;
}

function serveGit({ command, http, git, remotes }: Serving, caller: Caller, judge: GitJudge): Promise<void> {
  const signer = SIGNERS.includes(caller.program) && findOwnProgram(command, caller.program);
  if (signer) return sign(command, remotes, caller, signer);
  if (caller.program === 'ssh') return carrySsh(command, caller, judge);
  if (!git || !/^git-remote-https?$/.test(caller.program))
    throw new Error(`${caller.program} has no sign-in here.`);
  return http.carry(command, caller, judge, { git: git.path, helper: join(git.helpers, caller.program) });
}

/** gh takes the repository from this list, so a remote that the job has put there must not be on it. */
function knownRemotesOnly(listed: string, known: Remote[]): string {
  const isKnown = (line: string): boolean =>
    known.some(({ address }) => address === addressOf(line.split(/\s+/)[1] ?? ''));
  return listed
    .split(/(?<=\n)/)
    .filter(isKnown)
    .join('');
}

/** The git that a program with a sign-in starts runs in the command's own sandbox, where the repository is. */
async function runGitFor(serving: Serving, caller: Caller, git: Caller): Promise<void> {
  const { command, callers, remotes } = serving;
  if (
    findSecretArguments(git.args).some((spans) => spans.length > 0) &&
    !git.args.some((word) => word.startsWith('credential.'))
  )
    throw new Error('Git was to be given a credential.');
  const judge = judgeGitOf(command, remotes, git.args, caller.cwd);
  const { key, release } = callers.admit(async (transport) => serveGit(serving, transport, judge));
  try {
    const running = await caller.run(`${KEY}=${key} ${commandLine(['git', ...git.args])}`);
    running.input.end();
    if (git.args.join(' ').endsWith('remote -v')) {
      const listed = await startOf(running.output, LONGEST_LIST);
      running.output = Readable.from(knownRemotesOnly(listed.toString(), remotes.at(caller.cwd)));
    }
    git.step(`finish ${await git.standInFor(running)}`);
  } finally {
    release();
  }
}

async function serveProgram(serving: Serving, caller: Caller, path: string, signIn: SignIn): Promise<void> {
  const { uses, command } = serving;
  const { args, cwd } = caller;
  const argv = [caller.program, ...args];
  if (!usesSignIn(signIn, args))
    return runUnsigned(caller, [path, ...args], () => refuse(command, argv, NOT_LISTED));

  const folder = join(command.session.folder, randomUUID());
  const files = new FileCopies(command, caller, folder);
  const set = signIn.settable.flatMap((name) => {
    const value = caller.variables[name];
    return value && value !== command.hostVariables[name] ? [[name, value] as const] : [];
  });
  const variables = Object.fromEntries(set);
  const verdict = command.inner.decide({
    argv,
    folder: cwd,
    variables,
    exposesSignIn: exposesSignIn(signIn, args),
  });
  if (!verdict.denial && files.namesAny(ownFiles(command, signIn.files)))
    return caller.fail(refuse(command, argv, NAMES_SIGN_IN));
  verdict.commit();
  if (verdict.denial) return caller.fail(refuse(command, argv, verdict.denial.reason));
  try {
    const onGit = (git: Caller): Promise<void> => runGitFor(serving, caller, git);
    const status = await runSibling(uses, command, caller, { path, signIn, variables, files, onGit });
    await files.copyOut();
    caller.step(`finish ${status}`);
  } finally {
    await removeTree(folder);
  }
}

export function signInsPart(uses: SiblingUses): PartMaker<LinuxSession> {
  const sessions = new WeakMap<LinuxSession, Promise<Shared>>();
  return async (command) => {
    const { session, hostVariables, machine } = command;
    const sharing = sessions.get(session) ?? share(uses, command);
    sessions.set(session, sharing);
    const shared = await sharing;
    const remotes = command.by === 'mandate' ? shared.remotes : new KnownRemotes(machine.disk, shared.cloned);
    remotes.prepare(command);
    const serving = { ...shared, remotes, uses, command };
    const { key, release } = shared.callers.admit(async (caller) => {
      const program = shared.programs.get(caller.program);
      return program
        ? serveProgram(serving, caller, program.path, program.signIn)
        : serveGit(serving, caller, judgeGit(command, remotes));
    });
    return {
      mounts: [shared.shims.mount],
      variables: { [KEY]: key, PATH: `${shared.shims.programs}:${hostVariables.PATH ?? '/usr/bin:/bin'}` },
      close: release,
    };
  };
}
