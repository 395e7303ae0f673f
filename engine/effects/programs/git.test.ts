import { expect, test } from 'vitest';
import { job } from '../../../test/support/job.ts';
import { placesOf, placeTouched } from '../../protection/places.ts';
import { effectsOf } from '../tools.ts';

test.each(['reset --hard', 'checkout .', 'restore .', 'stash', 'stash pop', 'pull'])(
  "git %s touches Hermes's settings in their own folder, and not from a project or the home folder",
  (rest) => {
    const { disk, home, workdir } = job([]);
    const layout = {
      dataFolder: `${home}/data`,
      appFolder: '/opt/app',
      hermesRoots: [`${home}/.hermes`],
      programFiles: [],
    };
    const places = placesOf(layout, disk);
    const touches = (command: string) =>
      effectsOf('terminal', { command }, { disk, folders: [workdir] }).files.some((effect) =>
        placeTouched(effect, places, false),
      );
    const commands = [
      `git -C ~/.hermes ${rest}`,
      `git ${rest}`,
      `git -C ~ ${rest}`,
      'git -C ~/.hermes stash list',
    ];
    expect(commands.map(touches)).toEqual([true, false, false, false]);
  },
);
