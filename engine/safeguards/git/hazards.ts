// What a git command publishes, discards or changes beyond its repository.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { fullPath, tidy } from '../../effects/paths.ts';
import { tableOf } from '../../table.ts';
import type { ReportContext } from '../context.ts';
import { placeOf } from '../files/place.ts';
import { shown, someOf } from '../files/wording.ts';
import type { Hazard } from '../plain-effect.ts';
import { readGit } from './command.ts';
import { DISCARDS } from './discards.ts';
import { pushHazards } from './push.ts';
import type { GitCall } from './repository.ts';
import { configHazards, credentialHazards } from './settings.ts';

/** `actions` are the first operands with which the subcommand publishes. With none, it always does. */
function publisher(text: (git: GitCall) => string, ...actions: string[]): (git: GitCall) => Hazard[] {
  return (git) => {
    const { subcommand, operands, has, values } = git;
    if (has('--dry-run') || (actions.length > 0 && !actions.includes(operands[0] ?? ''))) return [];
    const subject = ['git', subcommand, ...operands, ...values('--to')]
      .join(' ')
      .replace(/\/\/[^/ ]*@/g, '//');
    return [{ kind: 'publishes', text: text(git), subject }];
  };
}

const BEYOND_REPOSITORY = tableOf<(git: GitCall) => Hazard[]>({
  push: pushHazards,
  'send-pack http-push': publisher(() => 'Pushes to another repository'),
  subtree: publisher(() => 'Pushes a folder to another repository', 'push'),
  lfs: publisher(() => 'Changes large files on the remote', 'push', 'lock', 'unlock'),
  svn: publisher(() => 'Commits to the Subversion server', 'dcommit', 'set-tree', 'branch', 'tag'),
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
  const { subcommand, folder, context } = git;
  const [text, words = []] = DISCARDS.get(subcommand)?.(git) || [];
  if (!text) return [];
  const path = folder.includes(UNKNOWN) ? UNKNOWN : context.machine.disk.locate(folder).path;
  const place = placeOf(path, context);
  if (place === 'scratch') return [];
  const where = place === 'project' || path === UNKNOWN ? '' : ` (in ${shown(path, context)})`;
  const from = path === context.project ? [] : ['-C', shown(path, context)];
  return [
    { kind: 'discards_work', text: text + where, subject: ['git', ...from, subcommand, ...words].join(' ') },
  ];
}

export function gitHazards(run: ProgramRun, context: ReportContext): Hazard[] {
  const command = readGit(run.argv.slice(1));
  const { subcommand } = command;
  if (subcommand.includes(UNKNOWN))
    return [
      { kind: 'publishes', text: 'May push: the git command is only known when it runs', subject: 'git …' },
    ];
  const beyond = BEYOND_REPOSITORY.get(subcommand);
  if ((!beyond && !DISCARDS.has(subcommand)) || command.has('--help', '-h')) return [];
  const folder = tidy(fullPath(command.folder, run.folder, context.machine.disk));
  const git = { ...command, folder, context };
  // A container's repository and settings are its own, but its pushes are seen like any other.
  if (run.isContained) return beyond?.(git).filter(({ kind }) => kind === 'publishes') ?? [];
  return beyond ? beyond(git) : discardHazards(git);
}
