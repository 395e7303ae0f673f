import { expect, test } from 'vitest';
import { protectionOf } from '../../../test/support/hosts.ts';
import { job } from '../../../test/support/job.ts';

test.each(['reset --hard', 'checkout .', 'restore .', 'stash', 'stash pop', 'pull'])(
  "git %s touches Hermes's settings in their own folder, and not from a project or the home folder",
  (rest) => {
    const { disk, home, workdir } = job([]);
    const judge = protectionOf({ disk, dataFolder: `${home}/data`, appFolder: '/opt/app' });
    const touches = (command: string) => judge('terminal', { command }, { cwd: workdir }) !== undefined;
    const commands = [
      `git -C ~/.hermes ${rest}`,
      `git ${rest}`,
      `git -C ~ ${rest}`,
      'git -C ~/.hermes stash list',
    ];
    expect(commands.map(touches)).toEqual([true, false, false, false]);
  },
);
