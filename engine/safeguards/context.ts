import type { Effects, Variables } from '../effects/effects.ts';
import type { Machine } from '../protection/machine.ts';
import type { ProgramTables } from './programs/tables.ts';

/** What is known beside the call itself. */
export interface ReportFacts {
  machine: Machine;
  /** The values that environment variables are assumed to have. */
  variables: Variables;
  /** The bundled tables, with the policy's additions. */
  tables: ProgramTables;
}

export interface ReportContext extends ReportFacts {
  project?: string;
}

/** What a call touches by itself, and through the scripts, aliases and code that it starts. */
export type Touched = Pick<Effects, 'files' | 'contacts' | 'runs'>;
