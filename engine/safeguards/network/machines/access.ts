import type { ProgramRun } from '../../../effects/effects.ts';
import type { Hazard } from '../../plain-effect.ts';
import type { CallScope } from '../call-scope.ts';

/** What a run does on another machine that it signs in to. */
export interface RemoteAccess {
  host: string;
  hazards: Hazard[];
  /** Whether its arguments and its input reach that machine. */
  sends?: boolean;
  /** The files that it copies there, as they were written. */
  uploads?: string[];
  /** The files that it brings back, as they were written. */
  downloads?: string[];
}

export type RemoteProgram = (run: ProgramRun, scope: CallScope) => RemoteAccess | undefined;
