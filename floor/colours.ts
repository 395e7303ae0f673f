import type { FloorVerdict } from '../main/protocol/floor.ts';

export const INK = 0x2b1d2e;
export const PAPER = 0xfff8e7;
export const GOLD = 0xffd35c;
export const BRASS = 0xd3952f;
export const LAMPLIGHT = 0xffe9a8;
export const RED = 0xd92c35;
export const WOOD = { light: 0xe3b07a, middle: 0xa86a42, dark: 0x6b4130 };

export const VERDICT_COLOURS: Record<FloorVerdict, number> = {
  allowed: 0x7fe08a,
  waiting: GOLD,
  approved: 0x8fd8ee,
  denied: 0xff7a70,
};

/** Shirts, in the order of the roles' names. */
export const ROLE_COLOURS = [
  0x4f9be8, 0xf2b134, 0xe8608a, 0x58c27d, 0xa47be8, 0xf07f3c, 0x45cfd0, 0xe9e4d8, 0xb5cf45, 0x6c74d9,
];
export const NO_ROLE_COLOUR = 0x8b8aa0;
