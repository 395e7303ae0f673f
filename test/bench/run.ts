// `npm run bench`, or `npm run bench -- NAME…`. Exits with 1 if a figure misses its target.
import { cpus } from 'node:os';
import { ensureBuilt } from '../../scripts/freshness.js';
import { type Figure, rounded } from './figures.ts';

const NAMES = [
  'hooks',
  'call',
  'crowd',
  'stalls',
  'money',
  'receipts',
  'decision',
  'rules',
  'masking',
  'confinement',
  'desktop',
];

function verdictOf({ value, target, unit = '×' }: Figure) {
  if (!target) return '';
  const [bound, holds] =
    'atMost' in target
      ? [`≤ ${target.atMost}`, value <= target.atMost]
      : [`≥ ${target.atLeast}`, value >= target.atLeast];
  if (!holds) process.exitCode = 1;
  return `${bound}${unit} ${holds ? 'holds' : 'MISSED'}`;
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : NAMES;
const unknown = chosen.find((name) => !NAMES.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from ${NAMES.join(', ')}.`);
  process.exit(2);
}
ensureBuilt();
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.versions.node}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const { measure } = await import(`./${name}.ts`);
  for (const figure of (await measure()) as Figure[]) {
    const { what, value, unit = '×', detail = '' } = figure;
    const cells = [
      what.padEnd(58),
      (rounded(value) + unit).padStart(9),
      verdictOf(figure).padEnd(15),
      detail,
    ];
    console.log(`  ${cells.join('  ').trimEnd()}`);
  }
}
