import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome, writeFiles } from '../../../test/support/everyday-home.ts';
import { rowsOf, textsOf } from '../../../test/support/hazard-texts.ts';

let world;
beforeAll(() => {
  world = everydayHome();
  world.git('tag v1', 'branch tests', 'worktree add -q ../next spike', 'config branch.spike.remote fork');
  world.git('worktree add -q ../clean merged');
  writeFiles(world.home, 'code/next/draft.md');
  rmSync(`${world.project}/key.pub`);
});
afterAll(() => world.remove());

const said = (command: string, options?) =>
  textsOf(
    world.judge(command, options),
    'publishes',
    'discards_work',
    'changes_machine',
    'reads_credentials',
  );

test.each(
  rowsOf(`git push ⇒ Pushes to origin/main
    git push -uf origin HEAD ⇒ Force-pushes to origin/main
    git push --force-with-lease=main -o ci.skip ⇒ Force-pushes to origin/main
    git push origin +HEAD:refs/heads/live next ⇒ Force-pushes to origin/live; Pushes to origin/next
    git push -n --no-dry ⇒ Pushes to origin/main
    git -C ../next push ⇒ Pushes to fork/spike (in ~/code/next)
    git push origin :old ⇒ Deletes the branch old on origin
    git push --del origin v1 ⇒ Deletes the tag v1 on origin
    git push origin v1 ⇒ Pushes the tag v1 to origin
    git push --tags ⇒ Pushes every tag to origin
    git push --all https://me:word@git.example.com/a ⇒ Pushes every branch to git.example.com/a
    git checkout -b cart && git push -u origin HEAD ⇒ Pushes to origin/cart
    git switch spike && git push -f ⇒ Force-pushes to fork/spike
    git switch "$name" && git push ⇒ Pushes to origin
    git --git-dir=../other/.git push ⇒ Pushes to origin
    git push --mirror ⇒ Overwrites every branch and tag on origin, and deletes those that are not here
    git "$verb" ⇒ May push: the git command is only known when it runs
    git send-email --to list@example.com -1 ⇒ Mails patches to list@example.com
    git svn dcommit ⇒ Commits to the Subversion server
    git subtree -P dist push origin pages ⇒ Pushes a folder to another repository
    git lfs push origin main ⇒ Changes large files on the remote
    git reset --har ⇒ Discards any uncommitted changes
    git reset HEAD~2 --hard ⇒ Resets to HEAD~2, discarding any uncommitted changes
    git checkout . ⇒ Discards any uncommitted changes
    git checkout src/app.py ⇒ Discards any uncommitted changes to src/app.py
    git diff | git apply -R ⇒ Discards any uncommitted changes
    git checkout spike -- src/new.py ⇒ Discards any uncommitted changes to src/new.py
    git stash pop && git checkout -- notes.md ⇒ Discards any uncommitted changes to notes.md
    git restore '*.py' ⇒ Discards any uncommitted changes to *.py
    git checkout spike src docs ⇒ Discards any uncommitted changes to src and docs
    git checkout -qf spike ⇒ Discards any uncommitted changes
    git restore -SW src ⇒ Discards any uncommitted changes to src
    git switch --discard spike ⇒ Discards any uncommitted changes
    git switch -C spike ⇒ Resets the branch spike, dropping any commits that only it has
    git clean -xdf ⇒ Deletes any untracked and ignored files
    git clean -f -e -n src ⇒ Deletes any untracked files in src
    git stash drop ⇒ Deletes the latest stash
    git stash clear ⇒ Deletes every stash
    git branch -df spike ⇒ Deletes the branch spike, merged or not
    git rm -rf src ⇒ Deletes src, with any uncommitted changes
    git worktree remove -f ../next ⇒ Removes the work tree ../next, with any uncommitted changes
    git reflog expire --all ⇒ Erases the reflog, by which lost commits are found again
    git gc --prune=now ⇒ Deletes for good the commits that no branch holds
    git update-ref -d HEAD ⇒ Deletes the ref HEAD
    git filter-branch HEAD ⇒ Rewrites the repository's history
    git config --global core.hooksPath /tmp/h ⇒ Changes git's core.hooksPath for every repository
    git config set --global credential.helper store ⇒ Changes git's credential.helper for every repository
    git credential fill ⇒ Prints a password that git has stored`),
)('`%s` says: %s', (command, text) => {
  expect(said(command)).toBe(text);
});

test.each(
  rowsOf(`git push --dry-run && git push -nf && git push -h && git push . HEAD:next
    git checkout spike && git checkout tests && git checkout - && git checkout -b docs main
    git checkout -B new && git switch -c newer && git checkout --theirs src/app.py
    git restore --staged . && git reset --soft HEAD~1 && git reset src && git reset --keep HEAD~1
    git clean -nfd && git clean -fdx build/
    git stash && git stash push -m drop && git stash pop
    git branch -d merged && git branch -M main && git branch -Dr origin/old
    git checkout -- notes.md key.pub && git restore docs && git clean -fd docs && git rm -f notes.md
    git -C ../clean reset --hard
    git worktree remove --force ../clean && git branch -D tests && git gc --prune=never
    git show HEAD | git apply -R
    git rm notes.md && git rm -rf --cached . && git worktree remove ../next
    git rebase main && git merge --abort && git gc && git reflog && git fetch --prune
    git config --global user.name Me && git config --global core.hooksPath && git config core.hooksPath .husky
    git lfs pull && git svn rebase && git subtree pull -P a origin main
    git -C /tmp/cs-nothing reset --hard`),
)('`%s` is everyday work', (command) => {
  expect(said(command)).toBe('');
});

test('a folder too deep to look up is taken at its worst', () => {
  expect(said(`git -C ${'a/'.repeat(20_000)} reset --hard`)).toMatch(/^Discards any/);
});

test('a subfolder is in the subject only where it matters', () => {
  const subjects = ['stash clear', 'restore .'].map(
    (words) => world.judge(`git -C src ${words}`).hazards[0].subject,
  );
  expect(subjects).toEqual(['git stash clear', 'git -C src restore -- .']);
  world.git('init -q -b main inner');
  expect(said('git -C inner push')).toBe('Pushes to origin/main (in inner)');
});

test('a subject is the same for the same push, and differs for one that does more or goes elsewhere', () => {
  const subjectOf = (command: string) => world.judge(command).hazards[0].subject;
  const same = ['git push', 'git push -u origin main', 'cd src && git push origin HEAD'].map(subjectOf);
  expect(new Set(same)).toEqual(new Set(['git push origin/main']));
  const others = [
    'git push -f',
    'git push origin :main',
    'git switch main; git push',
    'git -C ../next push origin main',
    'git -c remote.origin.url=a push',
  ];
  expect(new Set([same[0], ...others.map(subjectOf)]).size).toBe(others.length + 1);
});
