import { DESK, KIOSK, type WorkerFrame } from './frame.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export const WALL_HEIGHT = 68;
export const TICKER_HEIGHT = 11;
const STANDING_Y = 95;
const CORRIDOR_Y = 104;
const DESKS_TOP = 108;

const ROOMY = { width: 62, height: 44, desk: 48, margin: 66, upTo: 24 };
const PACKED = { width: 40, height: 34, desk: 36, margin: 18 };

export interface FloorPlan {
  width: number;
  height: number;
  /** The middles of the kiosk and of the founder's door. */
  kioskX: number;
  doorX: number;
  deskWidth: number;
  cellWidth: number;
  /** Where the desks stand. What is left on either side is for the lounge. */
  area: Box;
  /** The middle of each desk's front edge. There may be more desks than workers. */
  desks: Point[];
}

/** The smallest 16:9 room that seats `workers`. The sprites never shrink; the room grows. */
export function floorPlanFor(workers: number): FloorPlan {
  const cell = workers <= ROOMY.upTo ? ROOMY : PACKED;
  for (let size = 3; ; size += 1) {
    const [width, height] = [128 * size, 72 * size];
    const depth = height - TICKER_HEIGHT - DESKS_TOP;
    const mostColumns = Math.floor((width - 2 * cell.margin) / cell.width);
    const mostRows = Math.floor(depth / cell.height);
    if (mostColumns * mostRows < workers) continue;

    const rows = Math.min(mostRows, Math.max(1, Math.ceil(workers / (mostColumns - 1))));
    const columns = Math.max(1, Math.ceil(workers / rows));
    const rowHeight = Math.min(cell.height + 10, Math.floor(depth / rows));
    const area = {
      x: (width - columns * cell.width) / 2,
      y: DESKS_TOP + Math.floor((depth - rows * rowHeight) / 2),
      width: columns * cell.width,
      height: rows * rowHeight,
    };
    const desks = Array.from({ length: rows * columns }, (_, seat) => ({
      x: area.x + ((seat % columns) + 0.5) * cell.width,
      y: area.y + Math.floor(seat / columns) * rowHeight + Math.floor(rowHeight / 2) + 15,
    }));
    const [kioskX, doorX] = [Math.round(width * 0.45), width - 44];
    return { width, height, kioskX, doorX, deskWidth: cell.desk, cellWidth: cell.width, area, desks };
  }
}

function along(path: Point[], share: number): Point {
  const legs = path.slice(1).map((to, index) => {
    const from = path[index] ?? to;
    return { from, to, length: Math.hypot(to.x - from.x, to.y - from.y) };
  });
  let left = share * legs.reduce((sum, leg) => sum + leg.length, 0);
  for (const { from, to, length } of legs) {
    if (left < length) {
      const part = left / length;
      return {
        x: Math.round(from.x + (to.x - from.x) * part),
        y: Math.round(from.y + (to.y - from.y) * part),
      };
    }
    left -= length;
  }
  return path.at(-1) ?? { x: 0, y: 0 };
}

/** Where the feet of the worker who sits at `desk` are, at `spot` on its track. */
export function feetAt(plan: FloorPlan, desk: Point, worker: WorkerFrame, spot = worker.spot): Point {
  const chair = { x: desk.x - 5, y: desk.y - 9 };
  if (spot <= DESK) return chair;
  const { kioskPlace, doorPlace } = worker;
  const side = kioskPlace % 2 === 0 ? -1 : 1;
  const kiosk = { x: plan.kioskX + side * (17 + 17 * Math.floor(kioskPlace / 2)), y: STANDING_Y };
  if (spot <= KIOSK) {
    const aisle = desk.x + (desk.x < plan.kioskX ? 0.5 : -0.5) * plan.cellWidth;
    const corners = [
      { x: aisle, y: chair.y },
      { x: aisle, y: CORRIDOR_Y },
      { x: kiosk.x, y: CORRIDOR_Y },
    ];
    return along([chair, ...corners, kiosk], spot);
  }
  const door = { x: plan.doorX - 20 - 16 * doorPlace, y: STANDING_Y - 2 };
  const corridor = [kiosk.x + 12, door.x - 12].map((x) => ({ x, y: CORRIDOR_Y }));
  return along([kiosk, ...corridor, door], spot - KIOSK);
}
