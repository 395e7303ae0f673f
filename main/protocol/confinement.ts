import type { ConfinedBy } from '../../engine/confinement/confinement.ts';
import type { Confinement } from '../../engine/confinement/in-force.ts';

export type { ConfinedBy, Confinement };

/** What this machine lacks for each way of confining, with what to install. Empty if it can do both. */
export type SandboxObstacles = Partial<Record<ConfinedBy, string>>;

/** False too where confinement is asked for and cannot be done, so that shell commands are denied. */
export const isConfined = (confinement: Confinement | undefined): boolean =>
  confinement !== undefined && confinement.obstacle === undefined;
