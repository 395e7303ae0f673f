// What a run's inline code downloads. The code is read before the call's downloads are traced, and leaves its findings here.
import type { ProgramRun } from '../../../effects/effects.ts';
import type { Download } from './hazards.ts';

const downloads = new WeakMap<ProgramRun, Download[]>();

export function noteDownload(run: ProgramRun, download: Download): void {
  const known = downloads.get(run) ?? [];
  known.push(download);
  downloads.set(run, known);
}

export const downloadsInCode = (run: ProgramRun): Download[] | undefined => downloads.get(run);
