// What one operating system's sandbox has to provide.
import type { ConfinedBy, ConfinedCall } from '../../../engine/confinement/confinement.ts';
import type { VariableChanges } from '../../../engine/confinement/variables.ts';
import type { Clock } from '../../system/clock.ts';
import type { Environment } from '../../system/paths.ts';
import type { ConfinedCommand, Part } from './part.ts';
import type { Session } from './session.ts';

export interface PlatformUses {
  env: Environment;
  clock: Clock;
  /** For the sandboxes' own files. It exists once a command has been admitted, or `madeFolder` called. */
  folder: string;
  madeFolder(): string;
  /** Those on which the gate listens, which no rule opens. */
  ownPorts(): number[];
}

export interface Platform<Own extends Session = Session> {
  /** What this machine lacks, with what to install. */
  obstacle(by: ConfinedBy): string | undefined;
  startSession(folder: string, confined: ConfinedCall): Promise<Own>;
  /** Adds each part as soon as it is made, so that it is closed even if a later one fails. */
  addParts(command: ConfinedCommand<Own>, parts: Part[]): Promise<void>;
  /** The bash code that runs `argv` in the sandbox. `variables` are changes to the launcher's environment. */
  startCode(command: ConfinedCommand<Own>, parts: Part[], variables: VariableChanges, argv: string[]): string;
}
