// Everything that never moves. It is painted once for each floor plan.
import * as props from '../assets/sprites/props.ts';
import { BRASS, INK, LAMPLIGHT, PAPER, ROLE_COLOURS, WOOD } from './colours.ts';
import { type Box, type FloorPlan, type Point, TICKER_HEIGHT, WALL_HEIGHT } from './floor-plan.ts';
import { cycle, hash, mix, pick, Pixels, rowsOf } from './pixels.ts';

const BRICKS = [0xb9664b, 0xc07052, 0xb25f48, 0xc47856, 0xb9664b];
const PLANKS = [0xcf9a62, 0xc9925b, 0xd4a168, 0xc58c57];
const SKY = [0x6f74c9, 0x9a7fcb, 0xd08cbb, 0xf59f9b, 0xffbb85, 0xffd98f];
const CARPET = 0xa3303c;
const PANELLING = 0x2f6663;
const WINDOW = { width: 50, top: 11, height: 34 };

/** Stands a prop on the floor, by the middle of its base. */
function stand(pixels: Pixels, sprite: string, { x, y }: Point): void {
  const rows = rowsOf(sprite);
  const half = Math.floor((rows[0]?.length ?? 0) / 2);
  pixels.oval({ x, y: y - 1 }, half, 2, INK, 0.2);
  pixels.sprite(sprite, x - half, y - rows.length, props.PROP_COLOURS);
}

function paintWall(pixels: Pixels): void {
  const { width } = pixels;
  pixels.fill(0, 0, width, 50, 0x9c5443);
  for (let y = 0; y < 50; y += 5) {
    for (let x = y % 2 === 0 ? 0 : -6; x < width; x += 12)
      pixels.fill(x, y, 11, 4, pick(BRICKS, `${x},${y}`));
  }
  pixels.fill(0, 0, width, 3, WOOD.dark);
  pixels.fill(0, 3, width, 1, INK);
  pixels.fill(0, 4, width, 2, INK, 0.2);
  pixels.fill(0, 50, width, WALL_HEIGHT - 50, PANELLING);
  for (let x = 2; x < width; x += 16) {
    pixels.fill(x, 54, 13, 9, INK, 0.25);
    pixels.fill(x + 1, 55, 12, 8, mix(PANELLING, PAPER, 0.08));
  }
  pixels.fill(0, 49, width, 2, 0xf0dcb4);
  pixels.fill(0, 51, width, 1, INK, 0.35);
  pixels.fill(0, WALL_HEIGHT - 3, width, 3, WOOD.dark);
}

function paintFloor(pixels: Pixels): void {
  for (let y = WALL_HEIGHT; y < pixels.height; y += 6) {
    for (let x = -(hash(`${y}`) % 44); x < pixels.width; x += 44) {
      const seed = `${x},${y}`;
      pixels.fill(x, y, 44, 6, 0xb47c4d);
      pixels.fill(x, y, 43, 5, pick(PLANKS, seed));
      pixels.fill(x + (hash(seed) % 30), y + 1 + (hash(seed) % 3), 7, 1, WOOD.middle, 0.18);
    }
  }
  pixels.fill(0, WALL_HEIGHT, pixels.width, 3, INK, 0.18);
}

function paintWindow(pixels: Pixels, left: number, hasSun: boolean): void {
  const { width, top, height } = WINDOW;
  const view = new Pixels(width, height);
  for (let y = 0; y < height; y += 1) {
    for (let x = 0; x < width; x += 1)
      view.dot(x, y, cycle(SKY, Math.min(5, Math.floor((y + ((x + y) % 2)) / 5))));
  }
  if (hasSun) view.oval({ x: 34, y: 20 }, 6, 6, 0xfff3c4);
  view.sprite(props.CLOUD, hash(`cloud${left}`) % 30, 5, { w: 0xf7c6cf });
  for (let x = 0; x < width; x += 6) view.fill(x, 20 + (hash(`far${left + x}`) % 8), 6, height, 0xc9809a);
  for (let x = -2; x < width; x += 9) {
    const roof = (x < 20 ? 15 : 24) + (hash(`near${left + x}`) % 8);
    view.fill(x, roof, 8, height, 0x5d4a80);
    for (let y = roof + 2; y < height; y += 3) {
      for (const across of [1, 3, 5])
        if (hash(`${left + x + across},${y}`) % 3 === 0) view.dot(x + across, y, LAMPLIGHT);
    }
  }
  pixels.panel({ x: left - 3, y: top - 3, width: width + 6, height: height + 6 }, 0xf0dcb4, INK);
  view.colours.forEach((colour, index) =>
    pixels.dot(left + (index % width), top + Math.floor(index / width), colour),
  );
  pixels.fill(left + width / 2 - 1, top, 2, height, 0xf0dcb4);
  pixels.fill(left, top + 11, width, 1, 0xf0dcb4);
  pixels.panel({ x: left - 5, y: top + height + 1, width: width + 10, height: 4 }, PAPER, INK);

  for (let depth = 4; depth < 36; depth += 1) {
    if (depth === 24 || depth === 25) continue;
    const x = left - Math.floor(depth / 2);
    for (const pane of [0, 26]) pixels.fill(x + pane, WALL_HEIGHT + depth, 23, 1, LAMPLIGHT, 0.3);
  }
}

function paintFairyLights(pixels: Pixels, to: number): void {
  for (let x = 0; x < to; x += 1) {
    const y = 4 + Math.round(4 * Math.abs(Math.sin((x * Math.PI) / 50)));
    pixels.dot(x, y, INK);
    if (x % 10 !== 5) continue;
    pixels.oval({ x, y: y + 2 }, 3, 3, LAMPLIGHT, 0.22);
    pixels.fill(x, y + 1, 2, 3, cycle([0xfff3c4, 0xffd35c], (x - 5) / 10));
  }
}

function paintBookcase(pixels: Pixels, left: number): void {
  pixels.fill(left, 74, 30, 3, INK, 0.2);
  pixels.panel({ x: left, y: 28, width: 28, height: 47 }, WOOD.middle, INK);
  pixels.fill(left + 1, 29, 26, 2, WOOD.light);
  for (let shelf = 33; shelf < 70; shelf += 10) {
    pixels.fill(left + 3, shelf, 22, 8, 0x45292b);
    for (let x = left + 3; x < left + 24; x += 3) {
      const seed = hash(`book${x},${shelf}`);
      if (seed % 7 === 0) continue;
      const [tall, cover] = [5 + (seed % 3), mix(cycle(ROLE_COLOURS, seed >>> 4), WOOD.dark, 0.2)];
      pixels.fill(x, shelf + 8 - tall, 2, tall, cover);
      pixels.fill(x, shelf + 9 - tall, 2, 1, PAPER, 0.6);
    }
  }
  pixels.sprite(cycle(props.DESK_THINGS, 1), left + 4, 22, props.PROP_COLOURS);
  pixels.sprite(cycle(props.DESK_THINGS, 2), left + 16, 23, props.PROP_COLOURS);
}

function paintCoffeeCorner(pixels: Pixels, left: number): void {
  pixels.fill(left, 76, 38, 2, INK, 0.2);
  pixels.panel({ x: left, y: 58, width: 36, height: 18 }, 0xf0dcb4, INK);
  pixels.fill(left + 1, 59, 34, 4, WOOD.light);
  pixels.fill(left + 1, 63, 34, 1, WOOD.dark);
  pixels.fill(left + 18, 64, 1, 11, WOOD.middle);
  for (const knob of [15, 21]) pixels.fill(left + knob, 67, 1, 3, WOOD.dark);
  pixels.sprite(props.COFFEE_MACHINE, left + 3, 51, props.PROP_COLOURS);
  for (const mug of [18, 26]) pixels.sprite(cycle(props.DESK_THINGS, 0), left + mug, 57, props.PROP_COLOURS);
  stand(pixels, props.COOLER, { x: left + 45, y: 77 });
}

function paintRug(pixels: Pixels, { x, y, width, height }: Box, colour: number, trim: number): void {
  pixels.panel({ x, y, width, height }, colour, mix(colour, INK, 0.4));
  pixels.fill(x + 2, y + 2, width - 4, height - 4, trim);
  pixels.fill(x + 3, y + 3, width - 6, height - 6, colour);
  for (let down = 6; down < height - 7; down += 5) {
    for (let across = down % 2 === 0 ? 6 : 11; across < width - 8; across += 10) {
      pixels.sprite('.#. #.# .#.', x + across, y + down, { '#': mix(colour, trim, 0.16) });
    }
  }
  for (let down = 1; down < height - 1; down += 2) {
    for (const edge of [x - 2, x + width]) pixels.fill(edge, y + down, 2, 1, 0xf0dcb4);
  }
}

/** Where the cat sleeps, if the room has space for a lounge. */
export function loungeOf({ area }: FloorPlan): Point | undefined {
  return area.x >= 60 ? { x: Math.floor(area.x / 2), y: area.y + 36 } : undefined;
}

function paintSides(pixels: Pixels, plan: FloorPlan): void {
  const { width, height } = plan;
  const bottom = height - TICKER_HEIGHT - 3;
  for (const x of [10, width - 10]) stand(pixels, props.TALL_PLANT, { x, y: bottom });
  const lounge = loungeOf(plan);
  if (!lounge) return;
  const { x, y } = lounge;
  [0x9c3f40, 0xf0dcb4, 0xe0a23f, 0xf0dcb4, 0xd1604f].forEach((ring, index) =>
    pixels.oval({ x, y: y + 16 }, 27 - 4 * index, 14 - 2 * index, ring),
  );
  pixels.glow({ x: x - 20, y: y - 23 }, 18, LAMPLIGHT);
  stand(pixels, props.FLOOR_LAMP, { x: x - 20, y: y - 6 });
  stand(pixels, props.SOFA, { x, y: y + 4 });
  pixels.oval({ x, y: y + 22 }, 10, 3, INK, 0.25);
  for (const leg of [-7, 6]) pixels.fill(x + leg, y + 17, 2, 6, WOOD.dark);
  pixels.oval({ x, y: y + 15 }, 12, 4, INK);
  pixels.oval({ x, y: y + 15 }, 11, 3, WOOD.light);
  pixels.sprite(cycle(props.DESK_THINGS, 0), x - 8, y + 11, props.PROP_COLOURS);
  pixels.sprite(cycle(props.DESK_THINGS, 2), x + 1, y + 12, props.PROP_COLOURS);

  paintWhiteboard(pixels, { x: width - x, y: y + 2 });
  stand(pixels, props.PRINTER, { x: width - x - 12, y: y + 32 });
  stand(pixels, props.PARCELS, { x: width - x + 12, y: y + 33 });
}

function paintWhiteboard(pixels: Pixels, { x, y }: Point): void {
  pixels.oval({ x, y }, 20, 2, INK, 0.2);
  for (const leg of [-16, 14]) pixels.fill(x + leg, y - 8, 2, 8, 0x4b4660);
  pixels.panel({ x: x - 20, y: y - 32, width: 40, height: 26 }, 0xc5c3cf, INK);
  pixels.fill(x - 18, y - 30, 36, 21, PAPER);
  [3, 2, 4].forEach((notes, column) => {
    pixels.fill(x - 16 + 12 * column, y - 28, 8, 1, 0x8b8aa0);
    for (let note = 0; note < notes; note += 1) {
      const [across, down] = [12 * column + 5 * (note % 2), 6 * Math.floor(note / 2) + (note % 2)];
      pixels.fill(x - 16 + across, y - 25 + down, 4, 4, cycle(ROLE_COLOURS, column + 1));
    }
  });
}

/** The tally board hangs to the right of the kiosk. */
export function boardOf({ kioskX }: FloorPlan): Box {
  return { x: kioskX + 40, y: 7, width: 62, height: 39 };
}

export function paintRoom(plan: FloorPlan): Pixels {
  const { width, height, kioskX, doorX, area } = plan;
  const pixels = new Pixels(width, height);
  paintWall(pixels);
  paintFloor(pixels);

  const pitch = WINDOW.width + 18;
  const board = boardOf(plan);
  for (let left = kioskX - 96; left > 36; left -= pitch) paintWindow(pixels, left, left === kioskX - 96);
  for (let left = board.x + board.width + 16; left + pitch < doorX - 16; left += pitch)
    paintWindow(pixels, left, false);
  paintBookcase(pixels, 4);
  paintCoffeeCorner(pixels, 36);
  paintFairyLights(pixels, kioskX - 24);
  pixels.sprite(props.HANGING_PLANT, 34, 4, props.PROP_COLOURS);
  if ((kioskX - 96 - 37) % pitch > 36) pixels.sprite(props.POSTER, 48, 21, props.PROP_COLOURS);
  pixels.sprite(props.CLOCK, doorX - 55, 15, props.PROP_COLOURS);
  for (const x of [doorX - 29, doorX + 29]) {
    pixels.glow({ x, y: 29 }, 15, LAMPLIGHT);
    pixels.sprite(props.WALL_LAMP, x - 3, 26, props.PROP_COLOURS);
  }

  paintRug(pixels, { x: doorX - 110, y: 80, width: 126, height: 19 }, CARPET, BRASS);
  pixels.fill(doorX - 16, WALL_HEIGHT, 32, 14, mix(CARPET, INK, 0.4));
  pixels.fill(doorX - 15, WALL_HEIGHT, 30, 14, CARPET);
  pixels.fill(doorX - 14, WALL_HEIGHT, 28, 15, BRASS);
  pixels.fill(doorX - 13, WALL_HEIGHT, 26, 16, CARPET);
  stand(pixels, props.TALL_PLANT, { x: doorX + 32, y: 82 });
  stand(pixels, props.TALL_PLANT, { x: kioskX - 42, y: 76 });
  const underDesks = { x: area.x - 2, y: area.y + 2, width: area.width + 4, height: area.height - 3 };
  paintRug(pixels, underDesks, 0x3f6f78, 0xf0dcb4);
  paintSides(pixels, plan);
  return pixels;
}
