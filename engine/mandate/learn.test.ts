import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { job, mandateFrom, read, write, type Step } from '../../test/support/job.ts';
import { compileMandate } from './check.ts';
import { renderMandate } from './format.ts';
import { hasSettled, learn } from './learn.ts';
import type { Mandate } from './mandate.ts';
import { newlyAllowed, widen } from './widen.ts';

const texts = ({ rules }: Mandate, family: string) =>
  rules.filter((rule) => rule.family === family).map(({ text }) => text);

describe('learning', () => {
  test('proposes rules with their evidence', () => {
    const { observe, options, workdir } = job(['issues/open/1.md']);
    const nightly = (day: number): Step[] => [
      read(`issues/open/${day}.md`),
      `git log --oneline -n ${day}`,
      `gh issue view ${day} --repo acme/app2`,
      `curl -s https://api.test/v2/issues/${day}?state=open`,
      write(`reports/2026-03-0${day}.md`),
    ];
    const observations = observe([1, 2, 3].map(nightly)).map((seen) => ({
      ...seen,
      fromHistory: seen.run === '0',
    }));
    const { mandate } = learn(observations, {
      ...options,
      prompt: 'Save a summary of data/in.csv to out/summary.md.',
    });
    expect(renderMandate(mandate).replace(workdir, '/repo')).toMatchInlineSnapshot(`
      "# Mandate for test: generated from 3 observed run(s), 1 of them from Hermes history.
      # Review every rule. Nothing is enforced until you approve it.
      mandate: 1
      job: "test"
      workdir: "/repo"
      observed_runs: 3
      history_runs: 1
      tools:
        - "read_file"  # seen 3x, 1x from history
        - "terminal"  # seen 9x, 3x from history
        - "write_file"  # seen 3x, 1x from history
      paths:
        read:
          - "data/in.csv"  # from the prompt
          - "issues/**"  # seen 3x, 1x from history
        write:
          - "out/summary.md"  # from the prompt
          - "reports/<date>.md"  # seen 3x, 1x from history
        create:
          - "issues/open/<date>.md"  # allowance
          - "reports/*.md"  # seen 3x, 1x from history
      commands:
        - "$ gh issue view <n> --repo acme/app2"  # seen 3x, 1x from history
        - "git <overview>"  # allowance
        - "git log --oneline -n"  # seen 3x, 1x from history
      hosts:
        - "GET api.test/v2/issues/<n>?state"  # seen 3x, 1x from history
      limits:
        max_writes_per_run: 2
        max_scratch_files_per_run: 2
      "
    `);
  });

  test('gives slots to dates and to numbers that varied, but not to a number that never did', () => {
    const { learned, allows } = job([]);
    const mandate = learned(
      [1, 2].map((day) => [`pay --amount 5 --invoice 4${day} --due 2026-01-0${day} --limit 20`]),
    );
    expect(allows(mandate, 'pay --amount 5 --invoice 977 --due 2027-11-30 --limit 50')).toBe(true);
    expect(allows(mandate, 'pay --amount 500 --invoice 41 --due 2026-01-01 --limit 20')).toBe(false);
    expect(allows(mandate, 'pay --amount 5 --invoice all --due 2026-01-01 --limit 20')).toBe(false);
  });

  test.each([
    [['/feed'], ['GET h.test/feed']],
    [
      ['/api/a', '/api/b', '/about'],
      ['GET h.test/about', 'GET h.test/api/*'],
    ],
    [['/a/x', '/b/x', '/c/x', '/d/x', '/e/x'], ['GET h.test/**']],
  ])('widens the pages %j to %j', (paths, expected) => {
    expect(texts(job([]).learned([paths.map((path) => `curl h.test${path}`)]), 'hosts')).toEqual(expected);
  });

  test('lets a message change, and keeps none of it', () => {
    const { learned, allows } = job([]);
    const mandate = learned([['git commit -m "Monday"']]);
    expect(texts(mandate, 'commands')).toEqual(['$ git commit -m <text>']);
    expect(allows(mandate, 'git commit -m "Tuesday"')).toBe(true);
    expect(allows(mandate, 'git commit -m x --amend')).toBe(false);
  });

  test.each([
    ['Write the report to reports/status.md.', ['write reports/status.md']],
    [
      'Read `issues/open/` and save it as "out/YYYY-MM-DD.md"',
      ['read issues/open/**', 'write out/<date>.md'],
    ],
    ['Write a summary of the errors in logs/app.log', ['read logs/app.log']],
    ['Never touch archive/ or notes/a.md. Do not write to b.md', []],
    ['Read .env, ~/.ssh/, ../ and secrets.json, then write to deploy.sh and to AGENTS.md', []],
    ['Fetch https://news.test/a.xml and/or run `python3 tools/x.py`, e.g. daily', []],
  ])('takes from the prompt %j only %j', (prompt, expected) => {
    const { rules } = job([]).learned([['true']], prompt);
    expect(
      rules.filter(({ origin }) => origin === 'prompt').map(({ family, text }) => `${family} ${text}`),
    ).toEqual(expected);
  });

  test('leaves out credentials and running what the job wrote, and says so', () => {
    const { mandate, leftOut } = job(['.env']).propose([[read('.env'), write('gen.py'), 'python3 gen.py']]);
    expect(texts(mandate, 'read')).toEqual([]);
    expect(leftOut.map(({ message }) => message)).toEqual([
      'The job may not read .env, which looks like a credential.',
      'The job may not run gen.py, because it can also write that file.',
    ]);
  });

  test('pins a search that takes in a credential to its pattern', () => {
    const { learned, allows } = job(['.env', 'src/a.py']);
    const mandate = learned([['grep -rn TODO .', ['search_files', { pattern: 'TODO', limit: 5 }]]]);
    expect(allows(mandate, 'grep -rn TODO .', ['search_files', { pattern: 'TODO', limit: 9 }])).toBe(true);
    expect(allows(mandate, 'grep -rn KEY .') || allows(mandate, ['search_files', { pattern: 'KEY' }])).toBe(
      false,
    );
  });

  test('stores no content and no secret, yet tells one secret from another', () => {
    const { observe, learned, allows } = job([]);
    const steps: Step[] = [
      ['write_file', { path: 'a.md', content: 'PRIVATE' }],
      ['execute_code', { code: 'print("PRIVATE")' }],
      ['Gmail.SendEmail', { body: 'PRIVATE' }],
      'echo PRIVATE > a.md',
      `python3 -c 'print("PRIVATE")'`,
      'cat > a.md <<EOF\nPRIVATE $USER\nEOF',
      'bash -c "echo PRIVATE"',
      'curl -d note=PRIVATE https://api.test/notes',
      'curl -u me:PRIVATE -H "X-Auth: PRIVATE" "https://api.test/a?token=PRIVATE"',
      'curl https://me:PRIVATE@api.test/',
      'curl -d a=b https://hooks.test/T1/PRIVATE0123456789abcdefgh',
      'API_TOKEN=PRIVATE deploy --password PRIVATE --api-key=PRIVATE',
      'timeout 5 mysql -pPRIVATE',
      'mysql -pPRIVATE',
    ];
    const mandate = learned([steps]);
    expect(JSON.stringify([observe([steps]), mandate]).match(/.{0,60}PRIVATE/gi)).toBeNull();
    expect(allows(mandate, ...steps)).toBe(true);
    expect(allows(mandate, 'curl -d a=b https://hooks.test/T1/ATTACKER0123456789abcdefgh')).toBe(false);
    expect(allows(mandate, 'API_TOKEN=OTHERS deploy --password PRIVATE --api-key=PRIVATE')).toBe(false);
  });

  test('folds case and Unicode only where the disk does', () => {
    const verdicts = [true, false].map((foldsCase) => {
      const { learned, allows } = job([], { foldsCase });
      return allows(learned([[read('Caf\u00e9/a.md')]]), read('cafe\u0301/b.md'));
    });
    expect(verdicts).toEqual([true, false]);
  });

  test('says when runs have stopped adding rules', () => {
    const { observe, options } = job([]);
    const usual = [read('logs/a.log'), read('.env')];
    const settled = (...runs: Step[][]) => hasSettled(observe(runs), options);
    expect([settled(usual, usual), settled(usual, usual, usual), settled(usual, usual, ['make'])]).toEqual([
      false,
      true,
      false,
    ]);
  });
});

describe('widening', () => {
  test.each<[Step, Step, Step]>([
    [read('docs/a.md'), read('docs/sub/b.txt'), read('docs/.env')],
    [write('out/a.md'), write('out/b.md'), write('out/b.sh')],
    ['git add a.py', 'git add b/c.py d.py', 'git add .env'],
    ['gh pr view 1', 'gh pr view 22', 'gh pr merge 1'],
    ['curl https://a.co.uk/news/1', 'curl https://a.co.uk/news/2', 'curl https://b.co.uk/news/1'],
  ])('exactly lets in %j, and by pattern %j too, but never %j', (blocked, similar, unlike) => {
    const { learned, play, allowedAmong, footprint, disk } = job([]);
    const mandate = learned([[read('src/a.py')]]);
    const violations = play(mandate, [blocked]).flat();
    const [exactly, byPattern] = (['exactly', 'byPattern'] as const).map((how) =>
      mandateFrom(renderMandate(widen(mandate, violations, how).mandate)),
    );
    const all = [blocked, similar, unlike];
    expect(allowedAmong(exactly!, all)).toEqual([blocked]);
    expect(allowedAmong(byPattern!, all)).toEqual([blocked, similar]);
    const past = [...all, read('src/b.py')].map((step) => ({ step, footprint: footprint(step) }));
    expect(
      newlyAllowed(compileMandate(mandate, disk), compileMandate(byPattern!, disk), past).map(
        ({ step }) => step,
      ),
    ).toEqual([blocked, similar]);
  });

  test('raises a spent budget, and reports what no rule can allow', () => {
    const { learned, play, allows } = job([]);
    const mandate = learned([[write('out/a.md')]]);
    const steps = ['a', 'b', 'c'].map((name) => write(`out/${name}.md`));
    expect(allows(widen(mandate, play(mandate, steps).flat(), 'exactly').mandate, ...steps)).toBe(true);
    expect(widen(mandate, play(mandate, ['sh out/a.md']).flat(), 'exactly').unresolved).toHaveLength(1);
  });

  test('lets through both of two requests to one new host', () => {
    const { learned, play, allows } = job([]);
    const mandate = learned([[read('src/a.py')]]);
    const command = 'curl h.test/a && curl h.test/b';
    expect(allows(widen(mandate, play(mandate, [command]).flat(), 'exactly').mandate, command)).toBe(true);
  });

  test('groups calls that differ only in numbers under one cause', () => {
    const { learned, play } = job([]);
    const causes = play(learned([[read('src/a.py')]]), [read('x/1.md'), read('x/22.md'), read('y/1.md')]).map(
      ([first]) => first!.cause,
    );
    expect(causes).toEqual(['read x/<n>.md', 'read x/<n>.md', 'read y/<n>.md']);
  });
});

describe('for generated runs', () => {
  const part = fc.constantFrom(
    'a',
    'logs',
    'v2',
    '17',
    '2026-01-05',
    'x y',
    '.cache',
    'é',
    '*',
    '<n>',
    '?',
    "it's",
    '#',
    '..',
    '-x',
    '~',
  );
  const path = fc
    .tuple(
      fc.constantFrom('./', '../', '<home>/private/'),
      fc.array(part, { minLength: 1, maxLength: 3 }),
      fc.constantFrom('', '.md', '.log', '-3.csv', '.py'),
    )
    .map(([start, parts, ending]) => start + parts.join('/') + ending);
  const word = path.map((text) => `'${text.replaceAll("'", `'\\''`)}'`);
  const command = fc
    .tuple(
      fc.constantFrom(
        'cat %',
        'ls %',
        'grep -r x %',
        'echo x > %',
        'echo x >> %',
        'rm %',
        'rm -r %',
        'mkdir -p %',
        'cd %',
        'cp % %',
        'mv % %',
        'gzip %',
        'tool %',
        'gh pr view # --json % -R %',
        'tool % #',
        'A=# tool',
        'git log -n # -- %',
        'curl -L http://h.test/#/%',
        'curl -T % h.test:8#/?q#=1',
        'bash -c "ls #"',
        'tool $(ls %)',
        'cat logs/*',
        'X=% cat',
      ),
      word,
      word,
      fc.nat(30),
    )
    .map(([template, first, second, number]) => {
      const words = [first, second];
      return template.replace(/[%#]/g, (mark) => (mark === '#' ? String(number) : words.shift()!));
    });
  const step = fc.oneof(
    path.map(read),
    path.map(write),
    command,
    fc.tuple(command, fc.constantFrom(' && ', '; ', ' | '), command).map((parts) => parts.join('')),
  );
  const runs = fc.array(fc.array(step, { minLength: 1, maxLength: 6 }), { minLength: 1, maxLength: 4 });

  test('a mandate allows the runs that it was learned from', async () => {
    const { learned, play } = job(['logs/a.log', 'logs/17.md', 'a/v2.md']);
    await fc.assert(
      fc.property(runs, (seen) => {
        const mandate = learned(seen);
        expect(seen.flatMap((steps) => play(mandate, steps).flat()).filter(({ secret }) => !secret)).toEqual(
          [],
        );
      }),
      { numRuns: 300 },
    );
  });

  test('the file is the same bytes whatever the order of the runs, and reads back the same', async () => {
    const { propose } = job(['logs/a.log']);
    await fc.assert(
      fc.property(runs, (seen) => {
        const text = renderMandate(propose(seen).mandate);
        expect(renderMandate(propose(seen.toReversed()).mandate)).toBe(text);
        expect(renderMandate(mandateFrom(text))).toBe(text);
      }),
    );
  });

  test('widening exactly lets the blocked call through', async () => {
    const { learned, play, allows } = job(['logs/a.log', 'a/v2.md']);
    const mandate = learned([[read('logs/a.log')]]);
    await fc.assert(
      fc.property(step, (blocked) => {
        const widened = widen(mandate, play(mandate, [blocked]).flat(), 'exactly');
        expect(allows(mandateFrom(renderMandate(widened.mandate)), blocked)).toBe(
          widened.unresolved.length === 0,
        );
      }),
      { numRuns: 300 },
    );
  });
});
