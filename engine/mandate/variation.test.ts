// What a learned mandate takes for the same work, and the nearest calls that it must not. They are only evaluated.
import { expect, test } from 'vitest';
import { job, mandateFrom, write, type Step } from '../../test/support/job.ts';
import { renderMandate } from './format.ts';
import { widen } from './widen.ts';

const FILES = [
  '.env',
  'in/a.pdf',
  'in/b.pdf',
  'in/c.pdf',
  'tools/sum.py',
  'dumps/2026-01-01.csv',
  'pkg/a.js',
];
const TLS = 'openssl s_client -connect a.test:443';

test.each<[seen: Step, same: Step[], different: Step[]]>([
  [
    'git log --oneline',
    ['git status -sb', "git tag -l 'v*'", 'git branch -avv', 'git diff --name-only'],
    [
      'git diff',
      'git diff --stat -p',
      'git show --stat',
      'git branch -l x',
      'git tag -n x',
      'GIT_DIR=in git status',
    ],
  ],
  [
    'gh pr view 1 -R a/b',
    ['gh pr view --repo=a/b 22 --json title -q .title'],
    ['gh pr view 1', 'gh pr view 1 -R a/b -R a/c', 'gh pr view 1 -R a/b -q env', 'gh pr view 1 -R a/b --web'],
  ],
  ['gh pr list', ['gh pr list -S draft:true -L 5'], ['gh pr list -S repo:a/c', 'gh pr list -R a/c']],
  ['gh api repos/a/1/pulls/2', ['gh api repos/a/1/pulls/3 --paginate'], ['gh api repos/a/2/pulls/2']],
  ['npm audit', ['npm audit --omit dev'], ['npm audit --omit --registry=b.test', 'npm audit --omit -- fix']],
  [
    'journalctl -u web',
    ['journalctl --unit=web -n 5 --since -1h'],
    ['journalctl', 'journalctl -u web -n _UID=0'],
  ],
  [
    'kubectl get cm -l a=b',
    ['kubectl get cm --selector a=b --no-headers'],
    ['kubectl get cm', 'kubectl get cm -l a=b -A'],
  ],
  [
    'python3 tools/sum.py in/a.pdf',
    ['python ./tools/sum.py <home>/repo/in/a.pdf'],
    [
      'python3 ../tools/sum.py in/a.pdf',
      'python3 <home>/tools/sum.py in/a.pdf',
      'python3 tools/sum.py in/b.pdf',
    ],
  ],
  [
    'date',
    [`printf '%s' "$(date)"`],
    ['printf "$(date)"', `printf -- "$(date)"`, `printf '%s' "$(cat .env)"`],
  ],
  [
    'python3 -m pytest -q',
    ['python -m pytest -vv --tb=short'],
    ['python3 -m pytest -p x', 'python3 -m pytest in'],
  ],
  ['npm install ./pkg', [], ['npm install pkg']],
  [
    `echo | ${TLS}`,
    [`${TLS} -servername a.test </dev/null | openssl x509 -noout -dates`],
    [
      `echo x | ${TLS}`,
      `{ echo x; echo; } | ${TLS}`,
      `${TLS} -servername b.test`,
      `${TLS} -proxy b.test:80`,
      'openssl x509 -in .env',
    ],
  ],
  [
    'tar -tf in/a.pdf',
    ['tar tzvf in/b.pdf', 'pdftotext -layout in/b.pdf -'],
    ['tar xf in/a.pdf', 'tar -tf in/a:b', 'pdftotext in/b.pdf'],
  ],
  [
    'mv in/a.pdf done/2026/01/',
    ['mkdir -p done/2027/02 && mv in/a.pdf done/2027/02/'],
    ['rm in/a.pdf', 'mv in/a.pdf in/a.tmp', 'mv in/a.pdf done/2026/01/ && echo > done/2026/01/a.pdf'],
  ],
  [write('dumps/2026-01-02.csv'), [write('dumps/2026-02-03.csv')], [write('dumps/2026-01-01.csv')]],
])('after %j, it allows the same work and no other', (seen, same, different) => {
  const { learned, blockedAmong, allowedAmong } = job(FILES);
  const mandate = learned([[seen]]);
  expect(blockedAmong(mandate, [seen, ...same])).toEqual([]);
  expect(allowedAmong(mandate, different)).toEqual([]);
});

test.each(['git log', 'git <overview>'])('the rule %s alone gives no overview', (rule) => {
  expect(
    job([]).allows(mandateFrom(`mandate: 1\ntools:\n- terminal\ncommands:\n- ${rule}`), 'git status'),
  ).toBe(false);
});

test('deletes have a limit of their own, across calls, which widening raises', () => {
  const { play, allows } = job(FILES);
  const mandate = mandateFrom(
    'mandate: 1\ntools:\n- terminal\npaths:\n  delete:\n  - in/*.pdf\nlimits:\n  max_deletes_per_run: 2',
  );
  const steps = ['rm in/a.pdf', 'rm in/b.pdf', 'rm in/c.pdf'];
  const verdicts = play(mandate, steps);
  expect(verdicts.map((found) => found[0]?.message)).toEqual([
    undefined,
    undefined,
    'The job may delete at most 2 files a run.',
  ]);
  expect(
    allows(mandateFrom(renderMandate(widen(mandate, verdicts.flat(), 'exactly').mandate)), ...steps),
  ).toBe(true);
});

test('the folders that one call reads through share one limit', () => {
  const { footprint } = job(Array.from({ length: 100 }, (_, index) => `in/${index}.md`));
  const searching = (times: number) => footprint(`grep -r x ${'in '.repeat(times)}`).unanalysable;
  expect([searching(3), searching(500)]).toEqual([undefined, 'reads through too many files to check']);
});

test('an output named like the inputs is not allowed among them', () => {
  const { learned, allowedAmong } = job(['issues/1.md', 'issues/2.md']);
  const mandate = learned([1, 2].map((number) => [`cat issues/${number}.md`, write(`replies/${number}.md`)]));
  expect(allowedAmong(mandate, [write('replies/3.md'), write('issues/3.md')])).toEqual([
    write('replies/3.md'),
  ]);
});

test('an exact rule for quoted text does not allow the same text expanded', () => {
  const { learned, allows } = job([]);
  const mandate = learned([["sudo ls '$(id)' '*'"]]);
  const verdicts = [`sudo  ls '$(id)' "*"`, `sudo ls "$(id)" '*'`, "sudo ls '$(id)' *"].map((step) =>
    allows(mandate, step),
  );
  expect(verdicts).toEqual([true, false, false]);
});

test.each([
  'ping -c 1 192.0.2.#',
  'probe 192.0.2.#',
  'probe 192.0.2.1:#',
  'ssh web# uptime',
  'nc -z a.test 8#',
  'psql -h db# -l',
])('neither learning nor a pattern makes a slot of the host in %s', (template) => {
  const { learned, play, allowedAmong } = job([]);
  const steps = ['1', '2', '3', '4'].map((number) => template.replace('#', number));
  const mandate = learned([steps.slice(0, 2)]);
  const widened = widen(mandate, play(mandate, steps.slice(2, 3)).flat(), 'byPattern').mandate;
  expect(allowedAmong(widened, steps)).toEqual(steps.slice(0, 3));
});
