import { mkdirSync, symlinkSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { everydayHome, writeFiles } from '../../../test/support/everyday-home.ts';
import { rowsOf } from '../../../test/support/hazard-texts.ts';

let world;
beforeAll(() => {
  world = everydayHome();
  writeFiles(
    world.home,
    `.git/HEAD package.json .nvm/.git/HEAD .nvm/nvm.sh .config/nvim/.git/HEAD .config/app/settings.json
    Documents/thesis/one.md Pictures/2025/a.jpg clients/acme/.git/HEAD apps/store/package.json
    apps/store/web/package.json apps/store/web/src/a.ts .hermes/memories/MEMORY.md`,
  );
  world.git('worktree add -q ../shop-next spike');
  mkdirSync(`${world.home}/empty`);
  symlinkSync(world.project, `${world.home}/shortcut`);
  symlinkSync(`${world.home}/Documents`, `${world.project}/papers`);
});
afterAll(() => world.remove());

const inHome = (path: string) => path.replace('~', world.home);
const projectOf = (command: string, cwd: string, more = {}) =>
  world.judge(command, { cwd: inHome(cwd), ...more }).report.project?.replace(world.home, '~') ?? 'none';

test.each(
  rowsOf(`~/code/shop/src ⇒ ~/code/shop
    ~/shortcut ⇒ ~/code/shop
    ~/code/shop-next/docs ⇒ ~/code/shop-next
    ~/apps/store/web/src ⇒ ~/apps/store
    ~/code/other ⇒ ~/code/other
    ~/Documents/thesis ⇒ ~/Documents/thesis
    ~/empty ⇒ ~/empty
    ~/.config/nvim ⇒ ~/.config/nvim
    ~ ⇒ none
    ~/.. ⇒ none
    / ⇒ none
    /etc/ssh ⇒ none
    /usr/local ⇒ none
    /tmp ⇒ none
    ~/Documents ⇒ none
    ~/Pictures/2025 ⇒ none
    ~/.config ⇒ none
    ~/.config/app ⇒ none
    ~/.ssh ⇒ none
    ~/code ⇒ none
    ~/clients ⇒ none`),
)('a call that starts in %s has the project %s, though the home folder is a repository', (cwd, project) => {
  expect(projectOf('ls', cwd)).toBe(project);
});

test.each(
  rowsOf(`cd ~/code/shop && rm -rf build ⇒ ~/code/shop
    git -C code/shop status ⇒ ~/code/shop
    cp apps/store/package.json code/shop/a.json ⇒ ~/code/shop
    cd Documents/thesis && rm one.md ⇒ none
    rm -rf .nvm/nvm.sh ⇒ none`),
)('from the home folder, `%s` works in %s', (command, project) => {
  expect(projectOf(command, '~')).toBe(project);
});

test('from the home folder, work in a project is silent, and deleting it is not', () => {
  const patch = {
    tool: 'patch',
    input: { path: '~/code/shop/src/app.py', old_string: 'a', new_string: 'b' },
  };
  const calls = [patch, 'cd ~/code/shop && rm -rf build', 'rm -rf code/shop', 'rm -r Documents'];
  const verdicts = calls.map((call) => world.judge(call, { cwd: world.home }).verdict.kind);
  expect(verdicts).toEqual(['allow', 'allow', 'ask', 'ask']);
});

test.each(
  rowsOf(`src/app.py ⇒ project
    papers/taxes.md ⇒ outside
    ../shop-next/notes.md ⇒ project
    ../other/main.c ⇒ outside
    ~/Documents/taxes.md ⇒ outside
    /tmp/cs-nothing/a ⇒ scratch
    ~/.cache/pip/a ⇒ scratch
    ~/.hermes/memories/MEMORY.md ⇒ scratch
    ~/.hermes/profiles/ops/skills/a/SKILL.md ⇒ scratch
    ~/.hermes/SOUL.md ⇒ outside
    ~/.claude/plans/a.md ⇒ scratch
    ~/.claude/projects/shop/memory/a.md ⇒ scratch
    ~/.claude/projects/shop/1.jsonl ⇒ outside`),
)('%s is placed: %s', (path, place) => {
  const { effects } = world.judge({ tool: 'read_file', input: { path } }).report;
  expect(effects.map((effect) => effect.place)).toEqual([place]);
});

test.each(
  rowsOf(`rm -rf build && rm a.py && echo x > b.py && sed -i s/a/b/ c.py && grep -r x . ⇒ allow
    rm -rf /tmp/a ⇒ allow
    rm -rf src ⇒ ask
    rm -rf * ⇒ ask
    rm ../other/a.c ⇒ ask
    echo x > ~/notes.md ⇒ ask
    cat .env ⇒ ask
    git checkout src/a.py ⇒ ask
    git checkout main ⇒ allow`),
)('on another machine, `%s` is: %s', (command, kind) => {
  expect(world.judge(command, { cwd: '/home/bob/shop', remote: true }).verdict.kind).toBe(kind);
});
