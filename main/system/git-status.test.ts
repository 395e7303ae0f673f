import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, utimesSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome, writeFiles } from '../../test/support/everyday-home.ts';
import { needs } from '../../test/support/needs.ts';
import { realDisk } from './disk.ts';
import { unsavedFiles } from './git-status.ts';

let world;
beforeAll(() => (world = everydayHome()));
afterAll(() => world.remove());

const statesIn = (folder: string) =>
  Object.fromEntries(unsavedFiles(folder, { HOME: world.home }).map(({ path, state }) => [path, state]));

test('it tells changed, staged, untracked and ignored files from saved ones', () => {
  writeFiles(world.project, 'staged.md');
  world.git('add staged.md');
  rmSync(`${world.project}/key.pub`);
  const states = statesIn(world.project);
  expect(states).toMatchObject({
    'src/app.py': 'changed',
    'staged.md': 'changed',
    'src/new.py': 'untracked',
    build: 'ignored',
  });
  expect(states).not.toHaveProperty(['notes.md']);
  expect(states).not.toHaveProperty(['key.pub']);
});

test('it reads a linked work tree, and a repository with no commit', () => {
  world.git('worktree add -q ../next spike', 'init -q ../fresh');
  writeFiles(world.home, 'code/next/a.md code/fresh/b.md');
  expect(statesIn(`${world.home}/code/next`)).toEqual({ 'a.md': 'untracked' });
  expect(statesIn(`${world.home}/code/fresh`)).toEqual({ 'b.md': 'untracked' });
});

test('where git hangs, the disk gives up, and does not ask it again at once', () => {
  needs('posix');
  world.git('init -q ../stuck');
  const folder = `${world.home}/code/stuck`;
  execFileSync('mkfifo', [`${folder}/.gitignore`, `${folder}/.git/index`]);
  const disk = realDisk({ HOME: world.home });
  expect(disk.unsavedIn(folder)).toBeUndefined();
  for (const name of ['.gitignore', '.git/index']) rmSync(`${folder}/${name}`);
  expect(disk.unsavedIn(folder)).toBeUndefined();
  expect(realDisk({ HOME: world.home }).unsavedIn(folder)).toEqual([]);
});

test.each(['core.fsmonitor', 'filter.any.clean'])(
  "it does not run the program in the repository's %s",
  (key) => {
    const mark = `${world.home}/ran`;
    const git = (...args: string[]) =>
      execFileSync('git', args, {
        cwd: world.project,
        env: { PATH: process.env.PATH, HOME: world.home },
        stdio: 'ignore',
      });
    writeFiles(world.project, { '.git/info/attributes': '* filter=any\n' });
    git('config', key, `touch ${mark}; cat /dev/null`);
    utimesSync(`${world.project}/notes.md`, 1, key.length);
    expect(statesIn(world.project)['src/app.py']).toBe('changed');
    expect(existsSync(mark)).toBe(false);

    // Git itself does run it, so the check above could fail.
    git('status');
    expect(existsSync(mark)).toBe(true);
    rmSync(mark);
    git('config', '--unset', key);
  },
);
