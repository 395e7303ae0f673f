// The git commands of one call, each with what the commands before it have done to its repository.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { absolute, fullPath, tidy } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { UNKNOWN_PART } from '../plain-effect.ts';
import { readGit, type GitCommand } from './command.ts';
import { currentBranch, gitFolder, hasRef } from './repository.ts';

/** A git command with all that is known around it. `folder` is absolute. */
export interface GitCall extends GitCommand {
  run: ProgramRun;
  context: ReportContext;
  /** Its repository is the one around `folder`, and that folder is on the disk. */
  isFound: boolean;
  /** An option or a variable names the repository, so it need not be the one around `folder`. */
  namesRepository: boolean;
  /** The branch that an earlier command switches to, or `…` if that is only known when the call runs. */
  switchedTo?: string;
  /** The disk still shows all the work that this command could lose. */
  isDiskCurrent: boolean;
}

/** The disk is asked about this many git commands of a call. Later ones are taken at their worst. */
const MOST_LOOKED_UP = 100;

/** These bring no uncommitted work into the work tree, and no new commit onto a branch. */
const BRINGS_NO_WORK =
  /^(?:status|diff|log|show|rev-parse|ls-files|grep|remote|fetch|pull|add|checkout|switch|restore|clean|branch|worktree)$/;

/** Undefined if the command stays on the branch that it finds. */
function branchAfter({
  subcommand,
  operands,
  paths,
  folder,
  has,
  values,
  context,
}: GitCall): string | undefined {
  const { disk } = context.machine;
  const [first = ''] = operands;
  if (subcommand === 'branch' && has('-m', '-M', '--move'))
    return operands.length === 1 ? first : UNKNOWN_PART;
  if (/^(?:rebase|symbolic-ref)$/.test(subcommand) && operands.length > 1) return UNKNOWN_PART;
  if (subcommand === 'stash' && first === 'branch') return operands[1];
  if (subcommand !== 'checkout' && subcommand !== 'switch') return undefined;
  const [created] = values('-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan');
  if (created) return created;
  if (paths?.length || operands.length !== 1) return undefined;
  if (hasRef(`heads/${first}`, folder, disk) || hasRef(`remotes/origin/${first}`, folder, disk)) return first;
  return subcommand === 'checkout' && disk.locate(absolute(first, folder)).kind ? undefined : UNKNOWN_PART;
}

function readCalls(runs: ProgramRun[], context: ReportContext): Map<ProgramRun, GitCall> {
  const { disk, isStandIn } = context.machine;
  const calls = new Map<ProgramRun, GitCall>();
  const branches = new Map<string | undefined, string>();
  let isDiskCurrent = !isStandIn;
  for (const run of runs) {
    const { program, argv, variables } = run;
    if (program === 'mv') isDiskCurrent = false;
    if (program === 'gh' && argv.includes('checkout'))
      branches.set(gitFolder(run.folder, disk), UNKNOWN_PART);
    if (program !== 'git') continue;
    const command = readGit(argv.slice(1));
    const folder = tidy(fullPath(command.folder, run.folder, disk));
    const namesRepository = command.namesRepository || 'GIT_DIR' in variables || 'GIT_WORK_TREE' in variables;
    // A folder that is not there yet may be a clone that this call makes.
    const isFound =
      calls.size < MOST_LOOKED_UP &&
      !namesRepository &&
      !folder.includes(UNKNOWN) &&
      disk.locate(folder).kind === 'folder';
    const repository = isFound ? gitFolder(folder, disk) : undefined;
    const call = {
      ...command,
      run,
      context,
      folder,
      namesRepository,
      switchedTo: isFound ? branches.get(repository) : undefined,
      isFound,
      isDiskCurrent: isDiskCurrent && isFound,
    };
    calls.set(run, call);
    const branch = isFound && branchAfter(call);
    if (branch) branches.set(repository, branch);
    isDiskCurrent &&= BRINGS_NO_WORK.test(command.subcommand);
  }
  return calls;
}

const callsByRuns = new WeakMap<ProgramRun[], Map<ProgramRun, GitCall>>();

/** `runs` are all those of the call, which are read once. */
export function gitCallOf(run: ProgramRun, runs: ProgramRun[], context: ReportContext): GitCall | undefined {
  const calls = callsByRuns.get(runs) ?? readCalls(runs, context);
  callsByRuns.set(runs, calls);
  return calls.get(run) ?? readCalls([run], context).get(run);
}

/** The branch that is checked out when the command runs, if that can be told. */
export function branchOf({ switchedTo, isFound, folder, context }: GitCall): string | undefined {
  if (!isFound || switchedTo === UNKNOWN_PART) return undefined;
  return switchedTo ?? currentBranch(folder, context.machine.disk);
}
