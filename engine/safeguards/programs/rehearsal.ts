import type { ProgramRun } from '../../effects/effects.ts';
import type { ProgramTables } from './tables.ts';

/** Whether the run only prints its help, or what it would do. */
export function isRehearsal({ argv }: ProgramRun, _tables: ProgramTables): boolean {
  return argv.includes('--help') || argv.includes('--dry-run');
}
