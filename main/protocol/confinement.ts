import type { Confinement } from '../../engine/confinement/in-force.ts';

export type { Confinement };

/** False too where confinement is asked for and cannot be done, so that shell commands are denied. */
export const isConfined = (confinement: Confinement | undefined): boolean =>
  confinement !== undefined && confinement.obstacle === undefined;
