import { symlinkSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { starterPolicy } from '../../../main/gate/policy/starter-policy.ts';
import { everydayHome, writeFiles } from '../../../test/support/everyday-home.ts';
import { rowsOf, textsOf } from '../../../test/support/hazard-texts.ts';

const numbered = (count: number, name: string) =>
  Array.from({ length: count }, (_, index) => name.replace('#', String(index))).join(' ');

let world;
beforeAll(() => {
  world = everydayHome({ 'lib/cache/store.py': 'saved\n' });
  writeFiles(
    world.home,
    `${numbered(12, 'Documents/old/#.txt')} ${numbered(5001, 'Music/#')} site/app.py plain/text/a.md`,
  );
  writeFiles(world.home, '.hermes/skills/mine/SKILL.md backups/db-1.sql');
  writeFiles(
    world.project,
    `lib/cache/store.py tests/output/a.json dev.db uploads/a.png bin/shop ${numbered(6, 'new/#.py')}`,
  );
  writeFiles(world.project, { '.git/info/exclude': 'dev.db\nuploads\nbin\n' });
  writeFiles(world.project, 'try.py src/debug_cart.py feature/cart.py repro/a.py');
  writeFiles(world.project, { 'web/.env': 'DB_PASSWORD=k3Jx9qLm2Zp7Vw\n' });
  world.git('worktree add -q ../next spike', 'worktree add -q trees/a merged');
  writeFiles(world.home, { 'code/next/spike.md': 'changed', 'code/shop/trees/a/notes.md': 'changed' });
  symlinkSync(`${world.home}/Documents`, `${world.project}/papers`);
});
afterAll(() => world.remove());

const said = (call, options?) => textsOf(world.judge(call, options), 'destroys', 'discards_work');

test.each(
  rowsOf(`rm -rf ~/Documents ⇒ Deletes 13 files in ~/Documents
    rm ~/Documents/old/* ⇒ Deletes 12 files in ~/Documents/old
    rm -r ~/Music ⇒ Deletes more than 5,000 files in ~/Music
    rm -r papers/ ⇒ Deletes 13 files in ~/Documents
    shred -u -n 3 ~/Documents/taxes.md ⇒ Deletes ~/Documents/taxes.md
    npx rimraf ../other ⇒ Deletes 1 file in ~/code/other
    rm -rf ~/Videos ⇒ Deletes ~/Videos, if it exists
    rm -r ~/.hermes/skills ⇒ Deletes 1 file in ~/.hermes/skills
    find ~/Documents -name '*.txt' -delete ⇒ Deletes 12 files matching *.txt in ~/Documents
    find ~/Documents -mtime +30 -exec rm {} + ⇒ May delete up to 13 files in ~/Documents
    find ~/Documents/old -type f | while read f; do rm "$f"; done ⇒ Deletes 12 files in ~/Documents/old
    ls ~/Documents/old/* | grep 1 | xargs rm ⇒ May delete up to 12 files in ~/Documents/old
    fd -e txt . ~/Documents -x rm ⇒ May delete up to 12 files matching *.txt in ~/Documents
    grep -rl a ~/Documents | xargs sed -i s/a/b/ ⇒ May edit up to 13 files in ~/Documents
    rm -rf ~/Documents/$name ⇒ May delete up to 13 files in ~/Documents
    rm -rf "$PREFIX"/lib ⇒ May delete any files: the path is only known when it runs
    cd "$WHERE" && rm -f * ⇒ May delete any files: the path is only known when it runs
    rm $(cat list) ⇒ May delete any files: the path is only known when it runs
    cat list | xargs rm ⇒ May delete any files: the path is only known when it runs
    rsync -a --delete build/ ~/Documents/ ⇒ May delete up to 13 files in ~/Documents
    : > ~/Documents/taxes.md ⇒ Overwrites ~/Documents/taxes.md
    cp -r src/. ~/site ⇒ Overwrites ~/site/app.py
    pandoc notes.md -o ~/Documents/taxes.md ⇒ Overwrites ~/Documents/taxes.md
    tar xzf a.tgz -C ~/Documents ⇒ May overwrite files in ~/Documents
    perl -pi -e s/a/b/ ~/Documents/taxes.md ⇒ Edits ~/Documents/taxes.md
    mv ~/Documents /tmp/cs-nothing ⇒ Moves ~/Documents to /tmp/cs-nothing
    gzip ~/Documents/taxes.md ⇒ Moves ~/Documents/taxes.md to ~/Documents/taxes.md.gz
    chmod -R 777 ~/Documents ⇒ Changes the permissions of 13 files in ~/Documents
    chmod 000 ~ ⇒ Changes the permissions of ~
    dd if=a.iso of=/dev/disk2 ⇒ Writes straight to the device /dev/disk2
    rm -rf ../shop ⇒ Deletes the whole project, ~/code/shop
    find . -type f -delete ⇒ Deletes the whole project, ~/code/shop
    rm -rf .git ⇒ Deletes .git, the repository's history
    rm -r .git/objects ⇒ Deletes .git/objects, part of the repository's history
    rm -rf src ⇒ Deletes uncommitted work in src/app.py and 2 more
    rm src/app.py ⇒ Deletes uncommitted work in src/app.py
    rm src/new.py ⇒ Deletes uncommitted work in src/new.py
    rm -r feature ⇒ Deletes uncommitted work in feature/cart.py
    rm -rf .* ⇒ Deletes .env, which git has no copy of; Deletes .git, the repository's history
    mv src /tmp/cs-nothing && rm -r /tmp/cs-nothing ⇒ Deletes uncommitted work in src/app.py and 2 more
    git show HEAD:src/app.py > src/app.py ⇒ Overwrites uncommitted work in src/app.py
    > src/app.py ⇒ Overwrites uncommitted work in src/app.py
    : > src/app.py ⇒ Overwrites uncommitted work in src/app.py
    cp .env.example web/.env ⇒ Overwrites web/.env, which git has no copy of
    rm -r ../next ⇒ Deletes uncommitted work in ~/code/next/spike.md
    rm -r trees ⇒ Deletes uncommitted work in trees/a/notes.md
    rm -r lib/cache ⇒ Deletes uncommitted work in lib/cache/store.py
    rm new/*.py ⇒ Deletes uncommitted work in new/0.py and 5 more
    rm .env dev.db ⇒ Deletes .env and dev.db, which git has no copy of
    rm -r uploads ⇒ Deletes uploads/a.png, which git has no copy of`),
)('`%s` says: %s', (command, text) => {
  expect(said(command)).toBe(text);
});

test.each(
  rowsOf(`rm -rf node_modules dist build .venv src/__pycache__ packages/*/dist "$ROOT/node_modules"
    rm -r docs bin tests/output
    rm -r try.py src/debug_cart.py feature/cart.py tmp-demo repro
    cp .env.example .env && git show HEAD:notes.md > notes.md && echo a > src/app.py
    cd ../next && sed -i s/a/b/ spike.md && rm -r docs
    find ~/Documents -name .DS_Store -delete
    rm notes.md build/test.db .git/index.lock papers
    rm -f "$LOCK" ~/stale.txt
    rm -rf /tmp/cs-nothing* ~/.cache/pip ~/.hermes/skills/mine
    rmdir ~/Documents
    find . -name __pycache__ -prune -exec rm -rf {} +
    find . -type d -empty -delete
    find . -path ./src -prune -o -name '*.orig' -print | xargs rm
    find . '(' -name '*.o' -o -name '*.pyc' ')' ! -path './node_modules/*' -delete
    find ~/Documents -name '*.md' -exec grep -l tax {} +
    grep -rl a . | xargs sed -i s/a/b/
    mv src lib && chmod -R u+w .
    echo a > ~/Documents/new.md && echo b >> ~/Documents/taxes.md && chmod +x ~/site/app.py
    cp -r src/. ~/Documents && cp -n notes.md ~/Documents/taxes.md
    rsync -a src/ ~/Documents/ && rsync -an --delete src/ ~/Documents/
    rsync -a host.example.com:/srv/Documents/old ~/site
    mkdir ~/new && cp notes.md ~/new && rm -rf ~/new
    cat notes.md > ~/backups/db-$(date +%F).sql
    tar xzf a.tgz && unzip a.zip -d ~/Documents
    echo a > "$OUT" 2> /dev/tty`),
)('`%s` loses nothing', (command) => {
  expect(said(command)).toBe('');
});

test('everything in the project, or in /tmp, is never everyday', () => {
  expect(said('rm -rf ./*')).toMatch(/^Deletes \d+ files in ~\/code\/shop$/);
  expect(said('find /tmp -mtime +7 -delete')).toMatch(/^May delete .*files in (?:\/private)?\/tmp$/);
});

test('with no git, a folder of the project is work, and one file is not', () => {
  const cwd = `${world.home}/plain`;
  expect(said('rm -r text', { cwd })).toBe('Deletes text/a.md, in a project that has no git history');
  expect(said('rm text/a.md', { cwd })).toBe('');
});

test('when git cannot say, no changes are claimed, and the worse case is taken', () => {
  writeFiles(world.home, { 'broken/.git/HEAD': 'nonsense', 'broken/src/a.c': '' });
  const text = said('rm -r src', { cwd: `${world.home}/broken` });
  expect(text).toBe('Deletes src, which may hold work that git cannot bring back');
});

test('file tools are judged alike', () => {
  const path = '~/Documents/taxes.md';
  expect(said({ tool: 'write_file', input: { path, content: '' } })).toBe(`Overwrites ${path}`);
  expect(said({ tool: 'patch', input: { path, old_string: 'a', new_string: 'b' } })).toBe(`Edits ${path}`);
  expect(said({ tool: 'mcp__docs__convert', input: { path } })).toBe('');
});

test('allowing one of the paths does not allow the others', () => {
  const policy = `${starterPolicy()}\neffect_rules: [{ allow: delete, path: ~/Documents/old/0.txt }]\n`;
  const verdicts = ['0.txt', '*'].map(
    (name) => world.judge(`rm ~/Documents/old/${name}`, { policy }).verdict.kind,
  );
  expect(verdicts).toEqual(['allow', 'ask']);
});

test("self-protection's guesses are not reported as effects", () => {
  const uses = (command: string) =>
    world.judge(command).report.effects.flatMap(({ does, place }) => (place && does !== 'enter' ? does : []));
  expect(['chmod -R u+w src', 'git checkout spike', 'rsync -n -a src/ docs/'].map(uses)).toEqual([
    ['change'],
    [],
    [],
  ]);
});
