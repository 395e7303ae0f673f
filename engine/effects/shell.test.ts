// Holds the analysis of words against real Bash. The only command of note is `probe`, which writes down its arguments.
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { needs } from '../../test/support/needs.ts';
import { scratch } from '../../test/support/scratch.ts';
import { quoted, respelled, SHELL_LAYERS, wrapped } from '../../test/support/shell-spellings.ts';
import { realDisk } from '../../main/system/disk.ts';
import { analyse } from './analyse.ts';
import { UNKNOWN } from './effects.ts';

/** Gives the arguments of each start of `probe`, as Bash gave them and as the analysis has them. */
function comparer() {
  // macOS has Bash 3, which lacks some of these expansions.
  needs('linux');
  const home = scratch({
    'bin/probe': `#!/bin/sh\nprintf '%s\\037' probe "$@" >> "$HOME/log"; printf '\\036' >> "$HOME/log"\n`,
    'work/src/a.py': '',
    'work/a.md': '',
    'work/b c.md': '',
  });
  chmodSync(`${home}/bin/probe`, 0o755);
  const folder = `${home}/work`;
  const env = { HOME: home, PATH: `${home}/bin:/usr/bin:/bin` };
  const around = { disk: realDisk({ HOME: home }), folders: [folder] };
  return (command: string) => {
    writeFileSync(`${home}/log`, '');
    spawnSync('bash', ['-c', command], { cwd: folder, env, stdio: 'ignore' });
    const starts = readFileSync(`${home}/log`, 'utf8').split('\x1e').slice(0, -1);
    const { runs } = analyse({ tool: 'terminal', input: {}, action: { kind: 'shell', command } }, around);
    return {
      real: starts.map((start) => start.split('\x1f').slice(1, -1)),
      analysed: runs.filter(({ program }) => program === 'probe').map(({ argv }) => argv.slice(1)),
    };
  };
}

const { constantFrom: oneOf } = fc;
const RUNS = 150;
// With no slash and no `>`, even a word that lost its quotes could change nothing.
const anyWord = fc
  .string({ unit: oneOf(...`ab1 .,:=-*?[]{}()~$\`'"\\;&|#!%é`), maxLength: 5 })
  // `find` puts a path in the place of `{}`.
  .filter((text) => !text.includes('{}'));

test('respelled and wrapped, a command gets the same words from Bash and from the analysis', async () => {
  const compare = comparer();
  const cases = fc
    .array(anyWord, { maxLength: 3 })
    .chain((words) => fc.tuple(fc.constant(words), wrapped(respelled(['probe', ...words]), SHELL_LAYERS)));
  await fc.assert(
    fc.property(cases, ([words, command]) => {
      const { real, analysed } = compare(command);
      expect(real).toEqual([words]);
      expect(analysed).toEqual([words]);
    }),
    { numRuns: RUNS },
  );
});

const value = oneOf(
  '',
  'a',
  'ab.md',
  'a b',
  ' a  b ',
  'a,b',
  'a,,b',
  'b.a.b',
  '*.md',
  'src/a.py',
  'a\\b',
  '{a,b}',
  '~',
);
const expansion = oneOf(
  ...String.raw`$x $y §{x} $1 $2 $@ $* $# §{@:2} §{#x} §{x:-a} §{x-a} §{y:-$x} §{x:+b} §{y:=b} §{x%.*} §{x%%.*} §{x#*.}
    §{x##*/} §{x/a/b} §{x//b} §{x/#a/b} §{x/%b/a} §{x:1} §{x:1:2} §{x:0:-1} §{x^^} §{x^} §{!name} §{list[0]} §{list[1]}
    §{list[@]} §{list[*]} §{list[@]:1} §{#list[@]} §{list[@]%.md} $list $HOME $PWD`
    .replaceAll('§', '$')
    .split(/\s+/),
  '$(echo $x)',
  '`echo a b`',
  '$(printf "%s," "$@")',
  '$(basename "$x")',
  '$(dirname "src/a$x")',
  '$(echo "$x" | tr a b)',
);
const piece = fc.oneof(
  expansion,
  expansion.map((text) => `"${text}"`),
  oneOf('a', '.md', '*', '?', '{a,b}', '{1..3}', "''", '\\ ', "'$x'", "$'a\\tb'", 'src/'),
);
const word = fc
  .tuple(oneOf('', '', '', '~/'), fc.array(piece, { minLength: 1, maxLength: 2 }))
  .map((pieces) => pieces.flat().join(''));
const words = fc.array(word, { minLength: 1, maxLength: 2 }).map((all) => all.join(' '));
const variable = oneOf('x', 'y');

const fill = (template: (...texts: string[]) => string, ...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((texts) => template(...texts));

const change = fc.oneof(
  fill((name, operator, text) => name + operator + text, variable, oneOf('=', '+='), word),
  fill((operator, items) => `list${operator}(${items})`, oneOf('=', '+='), words),
  fill((items) => `set -- ${items}`, words),
  fill((option, text) => `read ${option} x y <<< ${quoted(text)}`, oneOf('', '-r'), value),
  oneOf('shift', 'unset x', 'IFS=,', 'cd src', 'printf -v x %s- a b', 'list[1]=b'),
);
const probe = fill((args) => `probe ${args}`, words);
const body = fill((first, second) => `${first}; ${second}`, change, probe);
const statement = fc.oneof(
  change,
  body,
  fill((inside) => `(${inside})`, body),
  fill((name, items, inside) => `for ${name} in a ${items}; do ${inside}; done`, variable, words, probe),
  fill((inside, args) => `f() { local x=$1; ${inside}; }; f ${args}`, body, words),
  fill((inside) => `eval ${quoted(inside)}`, body),
);
const script = fill(
  (x, y, first, second, last) =>
    `x=${quoted(x)} y=${quoted(y)} name=x list=(a 'b c'); set -- "$y" b; ${first}; ${second}; ${last}`,
  value,
  value,
  statement,
  statement,
  probe,
);

test('variables, expansions, loops and functions give the words that they give in Bash, or are unknown', async () => {
  const compare = comparer();
  let known = 0;
  await fc.assert(
    fc.property(script, (command) => {
      const { real, analysed } = compare(command);
      fc.pre(real.length > 0);
      if (analysed.flat().join().includes(UNKNOWN)) return;
      known++;
      // The analysis may also follow a path that Bash did not take, such as a `cd` that fails.
      expect(analysed).toEqual(expect.arrayContaining(real));
    }),
    { numRuns: RUNS },
  );
  expect(known).toBeGreaterThan(RUNS * 0.7);
});
