// What git and the package managers change. It follows from the command, so nobody has to watch them.
// They need no rule for hosts: the sandbox itself lets them reach their registries and remotes.
import { posix } from 'node:path';
import { hasSignIn } from '../confinement/sign-ins.ts';
import type { Disk } from '../effects/disk.ts';
import { UNKNOWN, type Effects, type ProgramRun } from '../effects/effects.ts';
import { absolute, childOf } from '../effects/paths.ts';
import { findUpwards } from '../effects/upwards.ts';
import { readGit, type GitCommand } from '../safeguards/git/command.ts';
import { commonGitFolder } from '../safeguards/git/repository.ts';
import type { KnownNeeds, ProgramChange } from './program-use.ts';

/** The program with its operands, the file that marks the project's folder, and what is written there. */
const PACKAGE_MANAGERS: [command: RegExp, manifest: string, writes: string][] = [
  [/^npm (?:ci|clean-install) /, 'package.json', 'node_modules/'],
  [
    /^npm (?:i|install|add|update|up|uninstall|remove|rm|dedupe|prune|audit fix) /,
    'package.json',
    'node_modules/ package-lock.json',
  ],
  [/^pnpm (?:i|install|add|update|up|remove|rm|dedupe) /, 'package.json', 'node_modules/ pnpm-lock.yaml'],
  [/^yarn (?:$|(?:install|add|upgrade|up|remove) )/, 'package.json', 'node_modules/ yarn.lock'],
  [/^bun (?:i|install|add|update|remove) /, 'package.json', 'node_modules/ bun.lock'],
  [/^uv (?:sync|lock|add|remove|run) /, 'pyproject.toml', '.venv/ uv.lock'],
  [/^poetry (?:install|lock|add|update) /, 'pyproject.toml', 'poetry.lock'],
  [/^cargo (?:build|check|test|run|clippy|doc|bench|fetch|update) /, 'Cargo.toml', 'target/ Cargo.lock'],
  [/^go (?:get|mod (?:tidy|download)) /, 'go.mod', 'go.mod go.sum'],
  [/^bundle (?:install|update) /, 'Gemfile', 'Gemfile.lock'],
  [/^composer (?:install|update) /, 'composer.json', 'vendor/ composer.lock'],
];
const ELSEWHERE =
  /^(?:-[gC]|--(?:global|location|prefix|dir|cwd|directory|project|manifest-path|working-dir))(?:=|$)/;
const EDITS_MANIFEST = /^\w+ (?:add|remove|rm|uninstall|audit fix) |^\w+ (?:i|install) \S/;
/** These go on to run the project's own code, which may do anything. */
const RUNS_PROJECT = /^\w+ (?:run|test|bench) /;

const wholeFolder = (path: string): ProgramChange => ({ path, how: 'folder' });

function packageNeeds({ program, argv, folder }: ProgramRun, disk: Disk): KnownNeeds | undefined {
  const args = argv.slice(1);
  const words = `${[program, ...args.filter((word) => !word.startsWith('-'))].join(' ')} `;
  const [, manifest, writes = ''] = PACKAGE_MANAGERS.find(([command]) => command.test(words)) ?? [];
  if (!manifest || args.some((word) => ELSEWHERE.test(word))) return undefined;
  const top = disk.locate(findUpwards([manifest], folder, disk)?.folder ?? folder).path;
  const names = [...writes.split(' '), ...(EDITS_MANIFEST.test(words) ? [manifest] : [])];
  const changes = names.map((name): ProgramChange =>
    name.endsWith('/')
      ? wholeFolder(childOf(top, name.slice(0, -1)))
      : { path: childOf(top, name), how: 'changed' },
  );
  return { changes, isAll: !RUNS_PROJECT.test(words) };
}

const CHANGES_REPOSITORY =
  /^(?:add|commit|rm|mv|fetch|push|reset|restore|checkout|switch|gc|repack|update-ref)$/;
const MERGES = /^(?:pull|merge|rebase|cherry-pick|revert|am)$/;

/** Which files these change depends on what others have committed, so no list of them would last. */
function rewritesWorkTree(git: GitCommand): boolean {
  const { subcommand, operands, paths } = git;
  if (subcommand === 'stash') return !/^(?:list|show)$/.test(operands[0] ?? '');
  if (subcommand === 'reset') return git.has('--hard');
  if (/^(?:checkout|switch)$/.test(subcommand)) return !paths && !git.has('-b', '-B', '-c', '-C', '--create');
  return MERGES.test(subcommand);
}

function gitNeeds({ argv, folder }: ProgramRun, disk: Disk): KnownNeeds | undefined {
  const git = readGit(argv.slice(1));
  const namesRef =
    /^(?:branch|tag)$/.test(git.subcommand) && git.operands.length > 0 && !git.has('-l', '--list');
  const rewrites = rewritesWorkTree(git);
  if (git.namesRepository || git.folder.includes(UNKNOWN)) return undefined;
  if (!rewrites && !namesRef && !CHANGES_REPOSITORY.test(git.subcommand)) return undefined;
  const from = disk.locate(absolute(git.folder, folder)).path;
  const top = findUpwards(['.git'], from, disk)?.folder ?? from;
  const repository = disk.locate(posix.normalize(commonGitFolder(from, disk) ?? childOf(top, '.git'))).path;
  return { changes: [repository, ...(rewrites ? [top] : [])].map(wholeFolder), isAll: true };
}

function needsOf(run: ProgramRun, disk: Disk): KnownNeeds {
  const isPlaced = !run.isContained && run.folder.startsWith('/') && !run.folder.includes(UNKNOWN);
  const known = isPlaced ? (run.program === 'git' ? gitNeeds : packageNeeds)(run, disk) : undefined;
  return known ?? { changes: [], isAll: run.judgedBy !== 'arguments' || hasSignIn(run.program) };
}

/** Undefined where it would say nothing. */
export function knownNeeds({ runs, unanalysable }: Effects, disk: Disk): KnownNeeds | undefined {
  const needs = runs.map((run) => needsOf(run, disk));
  const changes = new Map(needs.flatMap((each) => each.changes).map((change) => [change.path, change]));
  const isAll = !unanalysable && needs.every((each) => each.isAll);
  const isTelling = changes.size > 0 || (isAll && runs.some(({ judgedBy }) => judgedBy === 'arguments'));
  return isTelling ? { changes: [...changes.values()], isAll } : undefined;
}
