// A stop that the store has not taken yet is a file in the data folder. It can only stop: removing it resumes nothing.
import { sha256 } from '../../../engine/hashes.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { clip } from '../../../engine/text/visible.ts';
import { LONGEST_REASON, type Stop, type StopTarget } from '../../protocol/halt.ts';
import { leaveFile } from '../store/reserve.ts';

export const STOP_FILE = /^(?:halt|(?:pause|badge|grant|device)-[0-9a-f]{16})\.json$/;

/** A role's name can be any text, so it is hashed. */
export function fileNameOf(target: StopTarget): string {
  return target.kind === 'halt' ? 'halt.json' : `${target.kind}-${sha256(target.name).slice(0, 16)}.json`;
}

export function leaveStopFile(home: string, target: StopTarget, stop: Partial<Stop> = {}): void {
  leaveFile(home, fileNameOf(target), {
    ...stop,
    reason: clip(redactText(stop.reason ?? ''), LONGEST_REASON),
  });
}
