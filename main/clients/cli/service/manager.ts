// What `service` needs of the system's service manager.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Refusal } from '../../../protocol/errors.ts';
import type { LaunchCommand } from '../../../system/launch.ts';
import type { Environment } from '../../../system/paths.ts';

export interface ServiceManager {
  /** The one file that describes the service. Self-protection guards it by this name. */
  file: string;
  /** Where its output goes, in words. */
  log: string;
  fileText(launch: LaunchCommand): string;
  /** Whether that text runs a gate on this data folder. */
  isFor(text: string, home: string): boolean;
  /** Refuses if this user has no service manager to talk to. */
  check(): Promise<void>;
  isActive(): Promise<boolean>;
  /** Starts or restarts it, now and at every later start. */
  start(): Promise<void>;
  /** Asks for it to outlast a logout, and says so if it will not. */
  outlastLogout(): Promise<string[]>;
  stop(): Promise<void>;
  /** Call it before the file is removed. */
  disable(): Promise<void>;
}

/** Gives the program's output, or refuses in its own words. */
export async function runManager(env: Environment, program: string, ...args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { env })).stdout.trim();
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    const cause = code === 'ENOENT' ? 'it is not installed' : stderr?.trim() || message;
    throw new Refusal('service_failed', `\`${[program, ...args].join(' ')}\` failed: ${cause}`);
  }
}

export const succeeds = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    () => false,
  );
