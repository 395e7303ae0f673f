import type { Recorder } from '../../effects/recorder.ts';
import type { ReportContext } from '../context.ts';
import type { PlainEffect } from '../plain-effect.ts';

export interface InlineCode {
  text: string;
  /** The interpreter's program name, where it is known. */
  interpreter?: string;
  folder: string;
}

/** Records the files, requests and programs of the code, and returns whatever else it does. */
export function recordCode(_code: InlineCode, _recorder: Recorder, _context: ReportContext): PlainEffect[] {
  return [];
}
