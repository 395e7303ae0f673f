// The README's picture of the Floor. `node scripts/node.js test/support/floor-picture.ts` redraws it.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import { eventOf } from '../../main/features/activity/floor-events.ts';
import type { FloorEvent } from '../../main/protocol/floor.ts';
import { paint } from '../../floor/painter.ts';
import type { Pixels } from '../../floor/pixels.ts';
import { Simulation } from '../../floor/simulation.ts';
import type { Receipt } from '../../main/protocol/receipt.ts';

export const PICTURE_FILE = join(import.meta.dirname, '../../docs/images/floor.png');

export function callEvent(
  at: number,
  profile: string,
  decision: string,
  more: Partial<Receipt> = {},
): FloorEvent {
  const id = `${profile}-${at}`;
  return eventOf(
    { v: 1, id, ts: '', profile, role: profile, tool: 'Gmail.ListEmails', decision, ...more },
    at,
  )!;
}

export function simulate(events: FloorEvent[]): Simulation {
  const simulation = new Simulation();
  for (const event of events) simulation.apply(event);
  return simulation;
}

/** The picture's rows as a PNG holds them before compression. */
export function scanlines(pixels: Pixels, scale: number): Buffer {
  const stride = 1 + 3 * pixels.width * scale;
  const bytes = Buffer.alloc(stride * pixels.height * scale);
  for (let y = 0; y < pixels.height * scale; y += 1) {
    for (let x = 0; x < pixels.width * scale; x += 1) {
      bytes.writeUIntBE(pixels.at(Math.floor(x / scale), Math.floor(y / scale)), y * stride + 1 + 3 * x, 3);
    }
  }
  return bytes;
}

function png(pixels: Pixels, scale: number): Buffer {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const size = [word(pixels.width * scale), word(pixels.height * scale)];
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([...size, Buffer.from([8, 2, 0, 0, 0])])),
    chunk('IDAT', deflateSync(scanlines(pixels, scale), { level: 9 })),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

const STAFF = ['books', 'chief', 'designer', 'engineer', 'intern', 'marketer', 'scout', 'support'];
const NOW = 100_000;

export const MORNING: FloorEvent[] = [
  ...Array.from({ length: 40 }, (_, turn) => callEvent(turn * 2000, STAFF[turn % STAFF.length]!, 'allowed')),
  callEvent(80_000, 'chief', 'waiting', { id: 'launch' }),
  callEvent(85_000, 'chief', 'approved', { id: 'launch' }),
  callEvent(NOW - 6000, 'support', 'waiting', { tool: 'Stripe.CreateRefund' }),
  callEvent(NOW - 2800, 'books', 'allowed'),
  callEvent(NOW - 2000, 'intern', 'denied', { tool: 'Github.DeleteRepository', code: 'no_grant' }),
  { kind: 'think', at: NOW - 900, profile: 'designer' },
  { kind: 'think', at: NOW - 800, profile: 'marketer' },
  { kind: 'say', at: NOW - 500, profile: 'engineer', text: 'All the tests pass.' },
];

export const PICTURE_SCALE = 4;
export const readmePicture = () => paint(simulate(MORNING).frame(NOW), { notice: 'DEMO DATA' }).pixels;

if (process.argv[1] === import.meta.filename) {
  fs.mkdirSync(dirname(PICTURE_FILE), { recursive: true });
  fs.writeFileSync(PICTURE_FILE, png(readmePicture(), PICTURE_SCALE));
}
