// What a git command publishes, discards or changes beyond its repository.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { isWithin } from '../../effects/paths.ts';
import { findUpwards } from '../../effects/upwards.ts';
import { tableOf } from '../../table.ts';
import type { ReportContext, Touched } from '../context.ts';
import { placeOf } from '../files/place.ts';
import { shown, someOf } from '../files/wording.ts';
import type { Hazard } from '../plain-effect.ts';
import { gitCallOf, type GitCall } from './calls.ts';
import { DISCARDS } from './discards.ts';
import { pushHazards } from './push.ts';
import { configHazards, credentialHazards } from './settings.ts';

/** `actions` are the first operands with which the subcommand publishes. With none, it always does. */
function publisher(text: (git: GitCall) => string, ...actions: string[]): (git: GitCall) => Hazard[] {
  return (git) => {
    const { subcommand, operands, has, values } = git;
    if (has('--dry-run') || (actions.length > 0 && !actions.includes(operands[0] ?? ''))) return [];
    const subject = [subcommand, ...operands, ...values('--to')].join(' ').replace(/\/\/[^/ ]*@/g, '//');
    return [{ kind: 'publishes', text: text(git), subject }];
  };
}

/** Their subjects, like those of discards, start with the subcommand. */
const BEYOND_REPOSITORY = tableOf<(git: GitCall) => Hazard[]>({
  push: pushHazards,
  'send-pack http-push': publisher(() => 'Pushes to another repository'),
  subtree: publisher(() => 'Pushes a folder to another repository', 'push'),
  lfs: publisher(() => 'Changes large files on the remote', 'push', 'lock', 'unlock'),
  svn: publisher(() => 'Commits to the Subversion server', 'dcommit', 'set-tree', 'branch', 'tag'),
  flow: (git) => (git.operands.includes('publish') ? publisher(() => 'Pushes a branch')(git) : []),
  p4: publisher(() => 'Submits to the Perforce server', 'submit'),
  'send-email': publisher(
    ({ values }) => `Mails patches${values('--to').length > 0 ? ` to ${someOf(values('--to'))}` : ''}`,
  ),
  'imap-send': publisher(() => 'Puts patches in a mailbox'),
  config: configHazards,
  'credential credential-store credential-cache credential-osxkeychain credential-manager credential-libsecret':
    credentialHazards,
});

function discardHazards(git: GitCall): Hazard[] {
  const [text, words = []] = DISCARDS.get(git.subcommand)?.(git) || [];
  return text ? [{ kind: 'discards_work', text, subject: [git.subcommand, ...words].join(' ') }] : [];
}

/** Their paths start from the folder. Any other subcommand does the same from anywhere in the repository. */
const TAKES_PATHS = /^(?:checkout|checkout-index|restore|clean|rm|apply|worktree|submodule|subtree)$/;

/** Says which repository is meant where it is not the project's, so that what is allowed here is not allowed there. */
function located(
  hazards: Hazard[],
  { subcommand, folder, settings, namesRepository, context }: GitCall,
): Hazard[] {
  const { disk } = context.machine;
  const path = folder.includes(UNKNOWN) ? UNKNOWN : disk.locate(folder).path;
  const place = placeOf(path, context);
  const nearest = findUpwards(['.git'], path, disk)?.folder;
  const project = place === 'project' ? context.project : undefined;
  // A clone or a submodule inside the project is another repository.
  const top = project && !(nearest && isWithin(nearest, project)) ? project : (nearest ?? path);
  const where = top === project || path === UNKNOWN ? '' : ` (in ${shown(project ? top : path, context)})`;
  const from = TAKES_PATHS.test(subcommand) || !project ? path : top;
  // A setting can point the same remote's name at another address.
  const isRedirected = namesRepository || settings.some((setting) => /^(?:remote|url)\./i.test(setting));
  return hazards.flatMap(({ kind, text, subject }) => {
    if (kind !== 'publishes' && kind !== 'discards_work') return { kind, text, subject: `git ${subject}` };
    if (kind === 'discards_work' && place === 'scratch') return [];
    const options = [
      ...(from === project ? [] : ['-C', shown(from, context)]),
      ...(isRedirected ? ['-c', UNKNOWN] : []),
    ];
    return { kind, text: text + where, subject: ['git', ...options, subject].join(' ') };
  });
}

export function gitHazards(run: ProgramRun, context: ReportContext, { runs }: Touched): Hazard[] {
  const git = gitCallOf(run, runs, context);
  if (!git) return [];
  const { subcommand } = git;
  // A script that passes its arguments on to git has been followed with the ones that it is given.
  if (subcommand.includes(UNKNOWN) && !run.isFromDisk)
    return [
      { kind: 'publishes', text: 'May push: the git command is only known when it runs', subject: 'git …' },
    ];
  const hazardsOf = BEYOND_REPOSITORY.get(subcommand) ?? (DISCARDS.has(subcommand) && discardHazards);
  if (!hazardsOf || git.has('--help', '-h')) return [];
  // A container's repository and settings are its own, but its pushes are seen like any other.
  return located(
    hazardsOf(git).filter(({ kind }) => !run.isContained || kind === 'publishes'),
    git,
  );
}
