// Where a push goes, and what it does there.
import { readGitConfig, type GitConfig } from '../indirect/git-config.ts';
import { UNKNOWN_PART, type Hazard } from '../plain-effect.ts';
import { someOf } from '../files/wording.ts';
import { branchOf, type GitCall } from './calls.ts';
import { hasRef } from './repository.ts';

const MOST_REFS = 20;

/** An address may hold a password. */
const withoutSignIn = (remote: string): string => remote.replace(/^(?:[\w+]+:\/\/)?(?:[^/]*@)?/, '');

const publishes = (text: string, subject: string): Hazard => ({
  kind: 'publishes',
  text,
  subject: `push ${subject}`,
});

/** The branch on the remote that `branch` goes to when no refspec says. */
function defaultTarget(branch: string | undefined, config: GitConfig): string | undefined {
  const followsUpstream = /^(?:upstream|tracking)$/.test(config.get('push.default') ?? '');
  return (followsUpstream && config.get(`branch.${branch}.merge`)) || branch;
}

function refHazard(refspec: string, remote: string, isForced: boolean, git: GitCall): Hazard {
  const { disk } = git.context.machine;
  const [source = '', written = source] = refspec.replace(/^\+/, '').split(':');
  const target = /^(?:HEAD|@)$/.test(written) ? (branchOf(git) ?? UNKNOWN_PART) : written;
  const name = target.replace(/^refs\/(?:heads|tags)\//, '') || UNKNOWN_PART;
  const isTag = target.startsWith('refs/tags/') || hasRef(`tags/${name}`, git.folder, disk);
  const place = `${remote}/${name}`;
  if ((source === '' && written !== '') || git.has('-d', '--delete'))
    return publishes(`Deletes the ${isTag ? 'tag' : 'branch'} ${name} on ${remote}`, `--delete ${place}`);
  const forces = isForced || refspec.startsWith('+');
  const where = isTag ? `the tag ${name} to ${remote}` : `to ${name === UNKNOWN_PART ? remote : place}`;
  return publishes(`${forces ? 'Force-pushes' : 'Pushes'} ${where}`, `${forces ? '--force ' : ''}${place}`);
}

export function pushHazards(git: GitCall): Hazard[] {
  const { has, folder, operands } = git;
  // The remote `.` is this very repository.
  if (has('-n', '--dry-run') || operands[0] === '.') return [];
  const { disk } = git.context.machine;
  const config = readGitConfig(folder, disk);
  for (const setting of git.settings)
    config.set(setting.split('=', 1)[0] ?? '', setting.slice(setting.indexOf('=') + 1));
  const branch = branchOf(git);
  const usual = [`branch.${branch}.pushremote`, 'remote.pushdefault', `branch.${branch}.remote`].map((key) =>
    config.get(key),
  );
  const remote = withoutSignIn([operands[0], ...git.values('--repo'), ...usual].find(Boolean) ?? 'origin');
  if (has('--mirror') || config.get(`remote.${remote}.mirror`) === 'true')
    return [
      publishes(
        `Overwrites every branch and tag on ${remote}, and deletes those that are not here`,
        `--mirror ${remote}`,
      ),
    ];

  const isForced = has('-f', '--force') || has('--force-with-lease');
  const inBulk = (what: string, option: string): Hazard =>
    publishes(
      `${isForced ? 'Force-pushes' : 'Pushes'} ${what} to ${remote}`,
      `${isForced ? '--force ' : ''}${option} ${remote}`,
    );
  const hazards = [
    ...(has('--all', '--branches') ? [inBulk('every branch', '--all')] : []),
    ...(has('--tags') ? [inBulk('every tag', '--tags')] : []),
  ];
  const named = operands
    .slice(1)
    .map((word, index, all) => (all[index - 1] === 'tag' ? `refs/tags/${word}` : word));
  const refspecs = named.filter((word) => word !== 'tag');
  if (refspecs.length > MOST_REFS) {
    const verb = has('-d', '--delete') ? 'Deletes' : 'Changes';
    return [publishes(`${verb} ${someOf(refspecs)} on ${remote}`, `${remote}/${UNKNOWN_PART}`)];
  }
  if (refspecs.length + hazards.length === 0)
    refspecs.push(config.get(`remote.${remote}.push`) ?? defaultTarget(branch, config) ?? 'HEAD');
  if (has('--prune'))
    hazards.push(publishes(`Deletes the branches on ${remote} that are not here`, `--prune ${remote}`));
  const all = [...refspecs.map((refspec) => refHazard(refspec, remote, isForced, git)), ...hazards];
  // If an earlier switch fails, another branch is pushed, so no standing answer may cover the push.
  const dependsOnSwitch =
    git.switchedTo && (named.length === 0 || named.some((word) => /^\+?(?:HEAD|@)$/.test(word)));
  return dependsOnSwitch ? all.map((each) => ({ ...each, subject: `${each.subject} ${UNKNOWN_PART}` })) : all;
}
