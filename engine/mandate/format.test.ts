import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { job, mandateFrom, read, write } from '../../test/support/job.ts';
import { parseMandate } from './format.ts';
import { globMatcher } from './patterns.ts';
import { riskOf } from './risks.ts';

/** In the style that Mandate writes, with the bare values that it accepts. */
const IMPORTED = `# Mandate for nightly: generated from 3 observed run(s).
mandate: 1
job: nightly: triage # a name
workdir: ""
observed_runs: 3
tools:
  - "read_file"  # seen 4x, 3x from history
  - terminal
paths:
  read:
    - "."
    - "src"
    - **/*.txt # bare
  write:
    - "reports/*.md"  # seen 3x
commands:
  - "git log --oneline -n"
  - "grep -c"
  - "python3 -m -s -v"
  - "CI= PATH= npm test"
  - "gh issue list --state -L"
  - "gh issue view"
  - "rm -f"
  - "curl -s -X -d"
  - "=bash -c 'make test'"
hosts:
  - "news.test:8705"
  - *.co.uk
limits:
  max_writes_per_run: ~
`;

test("reads Mandate's files, however they were saved", () => {
  const mandate = mandateFrom(IMPORTED);
  expect(mandate).toMatchObject({
    job: 'nightly: triage',
    observedRuns: 3,
    maxWritesPerRun: null,
    maxScratchFilesPerRun: 0,
  });
  expect(mandate.rules).toContainEqual({ family: 'tools', text: 'read_file', seen: 4, fromHistory: 3 });
  expect(mandate.rules).toContainEqual({ family: 'read', text: '**/*.txt', seen: 0, fromHistory: 0 });
  const saved = [
    `\ufeff${IMPORTED}`,
    IMPORTED.replaceAll('\n', '\r\n'),
    IMPORTED.replace(/^ +/gm, '\t'),
    IMPORTED.replace(/^ +/gm, ''),
  ];
  for (const text of saved) expect(mandateFrom(text)).toEqual(mandate);
  expect(mandateFrom('{"mandate": 1, "paths": {"read": ["a"]}}').rules).toHaveLength(1);
});

test("keeps the meaning of Mandate's rules, less their holes", () => {
  const { blockedAmong, allowedAmong } = job(['.env', 'src/a.py', 'tests/t.py', 'reports/old.md']);
  const mandate = mandateFrom(IMPORTED);
  const meant = [
    ...[
      read('a/b/c.txt'),
      read('reports/old.md'),
      write('reports/old.md'),
      'rm -f reports/old.md',
      'grep -r x src',
      'git log -5',
      'CI=1 npm test',
    ],
    ...[
      'python3 -m unittest discover -s tests -v',
      'gh issue list --state open -L 5',
      "bash -c 'make test'",
      'bash  -c "make test"',
      'gh issue view 12',
      'curl -s news.test:8705/any?q=1',
      'curl a.co.uk',
    ],
  ];
  const holes = [
    ...[
      'grep -c . .env',
      'grep -r KEY .',
      read('../private/a.txt'),
      read('a/secrets.txt'),
      'rm -f src/a.py',
      'git log -p',
      'PATH=reports npm test',
      'npm test extra',
    ],
    ...[
      'python3 -m http.server',
      'python3 -s reports/old.md',
      'python3 -m unittest discover -s reports',
      'gh issue list --state .env',
      'gh issue list --web',
    ],
    ...[
      'curl -s -X POST -d @reports/old.md news.test:8705',
      'curl news.test',
      'curl a.co.uk:81',
      "ls; bash -c 'make test'",
      'bash -c make test',
      'gh issue view https://b.test/1',
    ],
  ];
  expect(blockedAmong(mandate, meant)).toEqual([]);
  expect(allowedAmong(mandate, holes)).toEqual([]);
});

test('flags the unsafe rules of an imported file, and only those', () => {
  const safe = mandateFrom(IMPORTED).rules.filter((rule) => !riskOf(rule));
  expect(safe.map(({ text }) => text)).toEqual([
    'read_file',
    'terminal',
    '**/*.txt',
    'src',
    'reports/*.md',
    'git log --oneline -n',
    'grep -c',
  ]);
  expect(riskOf({ family: 'hosts', text: '*.co.uk' })).toMatch(/Anyone can register/);
  expect(riskOf({ family: 'commands', text: 'git * -*' })).toMatch(/any arguments/);
});

test.each([
  ['mandate: 1\ncomands: []', 2, /Unknown key "comands".*commands/],
  ['job: x', 1, /mandate is missing/],
  ['mandate: 2', 1, /cannot be 2/],
  ['mandate: 1\nlimits:\n  max_writes_per_run: 1,000', 3, /must be a number/],
  ['mandate: 1\nhosts:\n  - a.test\n  - https://b.test/x', 4, /not a host rule/],
  [`mandate: 1\ncommands:\n  - "echo 'x"`, 3, /unclosed quote/],
])('reports the mistake in %j with its line', (text, line, message) => {
  const reading = parseMandate(text);
  const [problem] = reading.ok ? [] : reading.problems;
  expect(problem?.line).toBe(line);
  expect(`${problem?.message} ${problem?.suggestion}`).toMatch(message);
});

test('a damaged file is read or reported, never thrown', async () => {
  await fc.assert(
    fc.property(
      fc.nat(IMPORTED.length),
      fc.nat(20),
      fc.string({ unit: 'binary', maxLength: 5 }),
      (at, cut, inserted) => {
        const reading = parseMandate(IMPORTED.slice(0, at) + inserted + IMPORTED.slice(at + cut));
        expect(reading.ok || reading.problems.length > 0).toBe(true);
      },
    ),
  );
});

test('globs agree with the regular expressions that they stand for', async () => {
  const MEANINGS = { '*': '[^/]*', '**/': '(?:.*/)?', '**': '.*', '?': '[^/]' };
  const made = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 });
  await fc.assert(
    fc.property(made('a', 'b', '/', '*', '?'), made('a', 'b', '/'), (pattern, text) => {
      const reference = new RegExp(`^${pattern.replace(/\*\*\/?|[*?]/g, (token) => MEANINGS[token])}$`);
      expect(globMatcher(pattern)(text)).toBe(reference.test(text));
    }),
    { numRuns: 3000 },
  );
  expect(globMatcher(`${'*a'.repeat(200)}b`)('a'.repeat(2000))).toBe(false);
});
