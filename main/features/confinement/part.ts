// What the parts of a sandbox are given, and what each adds to it.
import type { ConfinedCall } from '../../../engine/confinement/confinement.ts';
import type { SandboxRefusal } from '../../../engine/confinement/refusals.ts';
import type { VariableChanges } from '../../../engine/confinement/variables.ts';
import type { InnerCalls } from '../../gate/ports.ts';
import type { Mount } from './mounts.ts';
import type { Session } from './session.ts';

/** One confined command, from its start until it has been cleared away. */
export interface ConfinedCommand<Own extends Session = Session> extends ConfinedCall {
  session: Own;
  /** Its own folder, in the data folder. Nothing in the sandbox can reach it, unless a part mounts it. */
  folder: string;
  /** Where the agent's shell is. */
  cwd: string;
  /** The environment of the agent's shell, credentials included. No confined command can have changed it. */
  hostVariables: Record<string, string>;
  inner: InnerCalls;
  /** The agent is told when the command ends, and a job's refusal becomes drift. */
  refuse(refusal: SandboxRefusal): void;
}

export interface Part {
  mounts?: Mount[];
  /** What it adds to the profile of macOS's sandbox. */
  statements?: string[];
  variables?: VariableChanges;
  /** Called before the command's first instruction. While it runs, `root` shows the files as it sees them. */
  onMounted?(root: string): void;
  /** Called once, when the command has ended or been killed. The agent's shell waits for it. */
  finish?(): void | Promise<void>;
  /** Called once no process of the command is left, which a background process can put off. */
  close?(): void | Promise<void>;
}

export type PartMaker<Own extends Session = Session> = (
  command: ConfinedCommand<Own>,
) => Part | Promise<Part>;

export const mountsOf = (parts: Part[]): Mount[] => parts.flatMap(({ mounts = [] }) => mounts);
