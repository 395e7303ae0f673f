// Draws everything in assets/icons. Run `node scripts/node.js scripts/icons.js` after changing a shape.
import fs from 'node:fs';
import { join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { root } from './runtime.js';

const GRID = 32;
const [INK, AMBER, RED, WHITE, BLACK] = ['#2f52b5', '#f5a623', '#d92d20', '#ffffff', '#1c1917'];

// A shape is a function from a point to its distance from the edge, negative inside.
const square = (half, radius) => (x, y) => {
  const [dx, dy] = [x, y].map((value) => Math.abs(value - GRID / 2) - half + radius);
  return Math.hypot(Math.max(dx, 0), Math.max(dy, 0)) + Math.min(Math.max(dx, dy), 0) - radius;
};
const octagon = (half) => (x, y) => {
  const [dx, dy] = [x, y].map((value) => Math.abs(value - GRID / 2));
  return Math.max(dx, dy, (dx + dy) / Math.SQRT2) - half;
};
const strokes = (lines) => (x, y) =>
  Math.min(
    ...lines.map(([width, x1, y1, x2, y2]) => {
      const [dx, dy] = [x2 - x1, y2 - y1];
      const along = Math.min(1, Math.max(0, ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1)));
      return Math.hypot(x - x1 - along * dx, y - y1 - along * dy) - width / 2;
    }),
  );

// A tick above a signature line. Each stroke is width, from, to.
const SIGNATURE = [
  [3.4, 9.5, 14, 14, 18.5],
  [3.4, 14, 18.5, 22.5, 8.5],
  [2, 9, 24, 23, 24],
];

// In a corner, with a gap around it so that it shows where there is no colour.
const DOT = { shape: strokes([[13, 25, 25, 25, 25]]), gap: 2 };

// The states differ in outline as well as colour, since the macOS menu bar shows no colour.
const STATES = {
  running: { outline: square(15, 7), fill: INK, mark: strokes(SIGNATURE), pen: WHITE },
  marked: { outline: square(15, 7), fill: INK, mark: strokes(SIGNATURE), pen: WHITE, dot: DOT },
  waiting: {
    outline: square(15, 15),
    fill: AMBER,
    mark: strokes([8.5, 16, 23.5].map((x) => [5, x, 16, x, 16])),
    pen: BLACK,
  },
  halted: { outline: octagon(15), fill: RED, mark: strokes([[5, 9.5, 16, 22.5, 16]]), pen: WHITE },
};

function png(size, pixels) {
  const word = (value) => Buffer.from([24, 16, 8, 0].map((shift) => value >>> shift));
  const chunk = (name, data) => {
    const named = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([word(data.length), named, word(crc32(named))]);
  };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', Buffer.concat([word(size), word(size), Buffer.from([8, 6, 0, 0, 0])])),
    chunk('IDAT', deflateSync(Buffer.from(pixels), { level: 9 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

function draw({ outline, fill, mark, pen, dot }, size, { margin = 0, cutOut = false } = {}) {
  const step = (GRID + 2 * margin) / size;
  const channels = (colour) => [...Buffer.from(colour.slice(1), 'hex')];
  const [under, over] = [channels(fill), channels(pen)];
  const pixels = [];
  for (let row = 0; row < size; row++) {
    pixels.push(0);
    for (let column = 0; column < size; column++) {
      const point = [column, row].map((index) => (index + 0.5) * step - margin);
      const cover = (distance) => Math.min(1, Math.max(0, 0.5 - distance / step));
      const [body, ink] = [outline, mark].map((shape) => cover(shape(...point)));
      const toDot = dot?.shape(...point) ?? Infinity;
      const mixed = under.map((value, index) => value + (over[index] - value) * ink);
      const colour = cutOut ? [0, 0, 0] : cover(toDot) > 0 ? channels(AMBER) : mixed;
      const opacity = body * (cutOut ? 1 - ink : 1) * (1 - cover(toDot - (dot?.gap ?? 0)));
      pixels.push(...[...colour, 255 * Math.max(opacity, cover(toDot))].map(Math.round));
    }
  }
  return png(size, pixels);
}

const save = (name, content) => fs.writeFileSync(join(root, 'assets/icons', name), content);

for (const [name, state] of Object.entries(STATES)) {
  save(`${name}.png`, draw(state, 48));
  save(`${name}Template.png`, draw(state, 18, { cutOut: true }));
  save(`${name}Template@2x.png`, draw(state, 36, { cutOut: true }));
}
save('window.png', draw(STATES.running, 128));
save('icon.png', draw(STATES.running, 1024, { margin: 2.5 }));
save(
  'icon.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${GRID} ${GRID}">
  <rect x="1" y="1" width="30" height="30" rx="7" fill="${INK}"/>
  <g stroke="${WHITE}" stroke-linecap="round">
${SIGNATURE.map(([width, ...ends]) => `    <path stroke-width="${width}" d="M${ends.join(' ')}"/>`).join('\n')}
  </g>
</svg>
`,
);
