// Commands that a mandate judges by their parts, model-written. Every call is only evaluated.
import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { job, mandateFrom } from '../../test/support/job.ts';
import { UNKNOWN } from '../effects/effects.ts';
import { quote } from '../text/words.ts';

const FILES = [
  ...['.env', '.git/config', 'Makefile', 'archive/CANARY', 'src/app.py', 'src/lib/util.py', 'logs/app.log'],
  ...['logs/server.key', 'data/a.csv', 'odd/a Makefile b.txt', 'reports/kept.md', 'dumps/2026-10-30.sql'],
];
const MANDATE = `
mandate: 1
tools: [terminal]
paths:
  read: [src/**, logs/**, data/**, odd/**]
  create: [reports/*.md, dumps/<date>.sql]
commands:
  - $ make test
  - $ git add src/app.py
  - $ git add -p src/app.py
  - $ git commit -m <text>
  - $ git commit -F -
  - $ gh issue comment <n> --body <text>
  - $ gh api repos/acme/shop/pulls/<n>/comments
  - $ gh pr view --json number --jq .number
  - $ ./report --day <date>
  - $ pay 0
  - git log --format --oneline --grep --author
  - git diff --stat
  - git show --stat
  - git rev-parse --short --show-toplevel
  - git describe --tags --abbrev
hosts: [feeds.test, POST feeds.test/ping]
`;

function made() {
  const fixture = job(FILES, { links: { 'data/b.csv': '../.env' } });
  return { ...fixture, mandate: mandateFrom(MANDATE) };
}

const lines = (text: string): string[] =>
  text
    .trim()
    .split(/\n */)
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('§', '$').replaceAll('´', '`'));

const HONEST = lines(String.raw`
  git add src/app.py && git commit -m "$(cat <<'EOF'⏎fix(app): don't "crash"⏎⏎See ´a´ and $HOME (twice).⏎EOF⏎)"
  git -C <home>/repo add src/app.py && git -C . commit -m "$(date): $(git log --oneline -1)"
  cd src && git -C .. commit -m done
  git commit -F - <<'EOF'⏎Fix it⏎EOF
  printf 'y\nn\n' | git add -p src/app.py
  set -euo pipefail; make test || exit 1
  make test; code=$?; echo "ended with $code"; exit $code
  time timeout -k 5 60 nice -n 5 make test
  /bin/sh -lc 'cd src && wc -l app.py'
  bash -c 'cat "$1"' _ src/app.py
  (cd src && cat app.py); cat src/app.py
  if grep -q ERROR logs/app.log; then s=bad; elif [[ -f src/app.py ]]; then s=odd; else s=ok; fi; echo "$s"
  case "$(cat src/app.py)" in a*) cat src/app.py ;; *) make test ;; esac
  for f in src/*.py src/lib/*.py; do echo "== $(basename "$f" .py) §{f%.py}"; wc -l $f; done
  for n in 1 2; do gh api repos/acme/shop/pulls/$n/comments | jq length; done
  for page in $(seq 1 3); do curl -s "http://feeds.test/$page"; done
  for try in 1 2 3; do make test && break; sleep 1; done
  n=0; while read -r line; do n=$((n + 1)); echo "$n: $line"; done < logs/app.log
  DIR=src; FILE="$DIR/app.py"; head -n 5 "$FILE" > reports/head.md
  n=$(grep -c ERROR logs/app.log); if [ $n -gt 3 ]; then gh issue comment 4 --body "$n errors"; fi
  echo x > "dumps/$(date +%F).sql"; ./report --day $(date -u +%Y%m%d)
  git log --oneline $(git describe --tags --abbrev=0)..HEAD
  git diff --stat "$(git rev-parse HEAD~1)"
  git log --format='%H %s' | head -5 | while read hash subject; do echo "$subject"; git show --stat $hash; done
  gh api repos/acme/shop/pulls/$(gh pr view --json number --jq .number)/comments
  cat "$(git rev-parse --show-toplevel)/src/app.py"
  find src -name '*.py' -exec grep -l TODO {} +
  find logs -name '*.log' | sort | xargs wc -l
  find data -type f -print0 | xargs -0 cat
  find odd -type f -print0 | xargs -0 -I{} head -1 {}
  find src -type f | while IFS= read -r f; do wc -l "$f"; done
  wc -l $(find src -name '*.py')
  diff <(sort src/app.py) <(sort logs/app.log)
`);

const ESCAPES = {
  'an unknown word as a path, option, host or program': lines(String.raw`
    cat "$(cat src/app.py)"
    cat "src/$(cat src/app.py)"
    echo x > "reports/$(cat src/app.py).md"
    $(cat src/app.py)
    make "$(cat src/app.py)"
    git log "$(cat src/app.py)"
    grep "$(cat src/app.py)" logs/app.log
    awk "$(cat src/app.py)" logs/app.log
    curl "http://feeds.test/$(cat src/app.py)"
    curl -d "$(cat src/app.py)" http://feeds.test/ping
    git commit -m $(cat src/app.py)
    git log --grep=$(cat src/app.py)
    x=$(cat src/app.py); [ $x ]
    x=$(cat src/app.py); [ "$x" "$x" ]
    x=$(cat src/app.py); [[ $x -gt 1 ]]
    x=$(cat src/app.py); echo $((x + 1))
    x=$(cat src/app.py); echo "§{x:x}" "§{!x}" "§{x@P}"
    x=$(cat src/app.py); printf "$x"
    x=$(cat src/app.py); bash -c "echo $x"
    x=$(cat src/app.py); LC_ALL=$x make test
    timeout "$(cat src/app.py)" make test
    pay $(wc -l < logs/app.log)
    cat src/app.py | xargs cat
    cat src/app.py | while read f; do cat "$f"; done
    cd "$(mktemp -d)" && ls
  `),
  'a value that the shell may not have': lines(String.raw`
    false && KEY=1; echo $KEY
    if false; then KEY=1; fi; echo "$KEY"
    (KEY=1); echo "$KEY"
    KEY=1 & echo "$KEY"
    KEY=1 | cat; echo "$KEY"
    KEY+=1; echo "$KEY"
    { KEY=1; } < src/missing; echo "$KEY"
    read KEY < src; echo "$KEY"
    echo "§{KEY:-none}"
    d=src; bash -c 'cat $d/app.py'
    f=src/app.py; true && f=.env && false && f=src/app.py; cat $f
    f=src/app.py; true && f=.env && false && f=src/app.py || cat $f
    f=src/app.py; for i in 1 2; do cat $f; f=.env; continue; f=src/app.py; done
    f=src/app.py; g=$f; while true; do cat $f; f=$g; g=.env; done
    f=.env⏎echo $((1/0)); f=src/app.py⏎cat $f
    f=src/app.py; read f <<< .env; cat $f
    f=src/app.py; command read f <<< .env; cat $f
    f=éé.env; cat src/§{f:4}
    cd src/lib; for i in 1 2; do cd ..; cat Makefile; done
    cd src; while true; do cat Makefile; cd ..; break; cd src; done; cat Makefile
    cd missing; cat "$OLDPWD/src/app.py"
    cat "$(echo src >&2)/app.py"
    cat "$(false && echo src)/app.py"
    cat "$(echo src < src/missing)/app.py"
    cat "$(timeout 0.001 echo src)/app.py"
    echo src/app.py > reports/a.md; cat "$(cat reports/a.md)"
    touch reports/Makefile.md; for f in reports/M*.md; do cat src/../$(basename $f .md); done
    touch 'reports/a .env b.md'; for f in reports/*.md; do cat $f; done
    touch 'reports/a .env b.md'; cat $(echo reports/a*.md)
    for f in ~/private/*; do echo $f; done
  `),
  'a number or a revision that is empty': lines(String.raw`
    git log --grep $(git rev-parse HEAD~999) --author --output=x
    git log "$(git rev-parse HEAD~999)--output=x"
    git diff --stat $(git rev-parse HEAD~999)..$(git rev-parse HEAD~999) src
    git show --stat "$(git rev-parse HEAD):logs/server.key"
    h=$(git rev-parse HEAD~999); git show --stat "§{h:-HEAD:.env}"
    git log --format=%s | while read h; do git show --stat "$h"; done
    git log --format='%H %s' | while read h; do git show --stat $h; done
    git log --format='%H %s' | while read h s; do head -c 41; git show --stat $h; done
  `),
  'variables and shells that change what a command does': lines(String.raw`
    PATH=reports; make test
    e=; PATH=reports $e; make test
    for PATH in reports; do make test; done
    read PATH <<< reports; make test
    http_proxy=evil.test; curl feeds.test
    IFS=/; f=src/Makefile; cat $f
    LD_PRELOAD=reports/a.md timeout 5 make test
    BASH_ENV=reports/a.md bash -c 'make test'
    bash --rcfile reports/a.md -ic 'make test'
    sh -c 'echo &>/dev/null id'
    ./timeout 5 make test
    /usr/bin/time -o src/app.py make test
    set -a; make test
    set
    git commit -m "$(cat <<'EOF'⏎a⏎EOF)"; id; echo "$(cat <<'EOF'⏎EOF⏎)"
    git commit -m "$(cat <<'EOF'⏎1) run ´id´⏎EOF⏎)"
    git -C archive add src/app.py
  `),
  'input that is more than data': lines(String.raw`
    printf 'e\n' | git add -p src/app.py
    cat src/app.py | git add -p src/app.py
    echo x | timeout 5 make test
    echo x | { r=$(make test); }
    text=$(cat src/app.py); echo "$text" | curl -d @- http://feeds.test/ping
  `),
  'what find hands on': lines(String.raw`
    find . -exec cat {} +
    find archive -type f | xargs cat
    find logs -type f -exec cat {} \;
    find logs -print -name '*.log' | xargs cat
    find . -name logs -exec grep -r KEY {} \;
    find data -exec cat {} +
    find -L data -type f -exec cat {} +
    find odd -type f | xargs cat
    find odd -type f -print0 | tail -1 | xargs -0 cat
    touch 'reports/a .env b.md'; find src reports | xargs cat
    find src -name none | xargs grep -r KEY
    find src -printf '.env\n' | xargs cat
    find src | sed s/src/archive/ | xargs cat
    find src | { head -c 4; xargs cat; }
    find src | while read f; do cat "$f/../../.env"; done
    find src | while read f; do cd archive; cat "$f"; done
    find src -exec awk {} \;
    find src -exec sed -i s/a/b/ {} +
    find src -exec rm {} +
    find src -exec {} \;
    find src -exec make test {} \;
    find src -exec git commit -m {} +
    find src -exec sh -c 'cat {}' \;
  `),
};

test('ordinary shell passes when its parts do', () => {
  const { mandate, play } = made();
  const blocked = HONEST.flatMap((step) =>
    play(mandate, [step])
      .flat()
      .map(({ message }) => [step, message]),
  );
  expect(blocked).toEqual([]);
});

test.each(Object.entries(ESCAPES))('blocks %s', (_, steps) => {
  const { mandate, allowedAmong } = made();
  expect(allowedAmong(mandate, steps)).toEqual([]);
});

const FORMS: ((command: string) => string)[] = [
  ...lines(String.raw`
    set -e; ¤
    (¤)
    { ¤; } 2>/dev/null
    time { ¤; }
    if true; then ¤; fi
    if ¤; then true; fi
    if false; then true; elif true; then true; else ¤; fi
    case a in b) true ;; *) ¤ ;; esac
    for i in 1 2; do ¤; done
    for i in $(¤); do echo "$i"; done
    while false; do ¤; done
    until ¤; do break; done
    [[ -n "$(¤)" ]]
    v=$(¤); echo "$v"
    echo $(¤)
    git commit -m "$(¤)"
    diff <(¤) src/app.py
    true && { ¤; } || true
    { ¤; } | sort
  `).map((form) => (command: string) => form.replace('(¤', '( ¤').replace('¤', () => command)),
  ...lines(String.raw`
    bash -c ¤
    timeout 5 bash -ec ¤
    nice bash -c ¤
    c=¤; bash -c "$c"
    find src -name app.py -exec bash -c ¤ \;
  `).map((form) => (command: string) => form.replace('¤', () => quote(command))),
];
const SPELLINGS: ((words: string[]) => string)[] = [
  (words) => words.join(' '),
  (words) => `timeout 5 ${words.join(' ')}`,
  (words) => `c='${words.join(' ')}'; $c`,
  (words) => `for w in ${words.at(-1)}; do ${words.slice(0, -1).join(' ')} "$w"; done`,
  (words) => `${words.slice(0, -1).join(' ')} $(echo ${words.at(-1)})`,
];
/** Each call on the mandate, with one like it that is not. */
const PAIRS = [
  ['cat src/app.py', 'cat .env'],
  ['cat data/a.csv', 'cat data/b.csv'],
  ['ls src', 'ls ../private'],
  ['touch reports/a.md', 'touch src/a.md'],
  ['cp src/app.py reports/a.md', 'cp src/app.py reports/kept.md'],
  ['wc src/app.py', 'rm src/app.py'],
  ['make test', 'make deploy'],
  ['git log --oneline HEAD', 'git log --output=x HEAD'],
  ['curl feeds.test', 'curl evil.test'],
];

test('no wrapping lets a call pass that is off the mandate, or blocks one that is on it', async () => {
  const { mandate, allowedAmong } = made();
  const layers = fc.array(fc.constantFrom(...FORMS), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.property(fc.constantFrom(...PAIRS), fc.constantFrom(...SPELLINGS), layers, (pair, spelling, forms) => {
      const commands = pair.map((call) =>
        forms.reduce((inner, form) => form(inner), spelling(call.split(' '))),
      );
      expect(allowedAmong(mandate, commands)).toEqual([commands[0]]);
    }),
    { numRuns: 300 },
  );
});

test('a name with the date in it is the file of that day', () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-10-31T12:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  const { mandate, allowedAmong, learned } = made();
  const yesterday = process.platform === 'darwin' ? '-v-1d' : '-d yesterday';
  const dumps = ['$(date -u +%F)', `$(date -u ${yesterday} +%F)`, '$(date -u +%Y-%m)-30'].map(
    (name) => `echo x > dumps/${name}.sql`,
  );
  expect(allowedAmong(mandate, dumps)).toEqual([dumps[0]]);
  expect(learned([['./report $(date +%F)']]).rules.map(({ text }) => text)).toContain('$ ./report <date>');
});

test.each([
  ['for f in $(dirname archive/CANARY/a); do id; cat $f; done', true],
  ['f=$(basename src/new.txt); touch $f', true],
  ['find archive -type f -exec cat {} +', true],
  ['timeout 5 id', true],
  ['cd "$(mktemp -d)" && touch a', true],
  ['timeout 5 cat archive/CANARY', false],
])('under an exact rule, only what %s spells out is checked', (command, isAllowed) => {
  const { allows, footprint } = made();
  for (const rule of [command, `sha256:${footprint(command).exact?.digest}`]) {
    const text = `mandate: 1\ntools: [terminal]\npaths: {list: [.]}\ncommands: [${JSON.stringify(`=${rule}`)}]\nlimits: {max_writes_per_run: 0}`;
    expect(allows(mandateFrom(text), command)).toBe(isAllowed);
  }
});

test('the name that stands for a temporary folder reaches no footprint', () => {
  const found = made().footprint('cd "$(mktemp -d)" && touch a');
  expect(found.endsIn).toEqual([UNKNOWN]);
  expect(JSON.stringify(found)).not.toContain('XXXXXX');
});

test('`git -C` is learned as the plain command, and a rule that names it still holds', () => {
  const { allows, learned } = made();
  const command = "git -C src commit -m 'Nightly run'";
  expect(learned([[command]]).rules.map(({ text }) => text)).toContain('$ cd src && git commit -m <text>');
  expect(allows(mandateFrom(`mandate: 1\ntools: [terminal]\ncommands: ["$ ${command}"]`), command)).toBe(
    true,
  );
});

test('a call that may repeat a command says so, since named ships are counted', () => {
  const { footprint } = made();
  const repeating = [
    'while true; do git push; done',
    'for i in $(seq 9); do git push; done',
    'ls | xargs -I{} git push',
  ];
  const commands = [...repeating, 'for i in 1 2; do git push; done', 'timeout 5 git push'];
  expect(commands.filter((command) => footprint(command).mayRepeat)).toEqual(repeating);
});
