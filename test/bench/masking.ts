// What masking costs, against writing and reading the same input as JSON, which every call needs anyway.
import { readFileSync } from 'node:fs';
import type { JsonObject } from '../../engine/json.ts';
import { redact } from '../../engine/text/redact.ts';
import { inTurns, median, microsecondsEach, millisecondsOf, ratio } from './figures.ts';

const SIZE = 4 * 2 ** 20;
const COMMANDS = [
  'git log --oneline -n 5',
  'npm test -- src/auth/session.test.ts | tail -20',
  'curl -s https://api.example.com/v1/orders?status=open',
  'mysql -uroot -phunter2 shop -e "select 1"',
].map((command) => ({ command }));

const throughJson = (input: JsonObject) => JSON.parse(JSON.stringify(input));
const repeated = (unit: string) => unit.repeat(SIZE / unit.length);

export async function measure() {
  const [masked = 0, copied = 0] = await microsecondsEach(
    COMMANDS.length,
    [redact, throughJson].map((convert) => () => COMMANDS.map(convert)),
  );
  const figures = [ratio('A command', masked, copied, 'µs')];
  const texts = {
    'source code': readFileSync('node_modules/typescript/lib/typescript.js', 'utf8').slice(0, SIZE),
    'names of secrets': repeated('key='),
    'password options': repeated('mysql -p"'),
  };
  for (const [name, text] of Object.entries(texts)) {
    const sides = [redact, throughJson].map((convert) => () => millisecondsOf(() => convert({ text })));
    const [ours = 0, theirs = 0] = (await inTurns(5, sides)).map(median);
    figures.push(ratio(`4 MB of ${name}`, ours, theirs, 'ms'));
  }
  return figures;
}
