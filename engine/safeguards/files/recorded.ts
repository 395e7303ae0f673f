// Reads recorded effects, and what a program does with its words, as touches.
import type { FileEffect, ProgramRun } from '../../effects/effects.ts';
import { expandHome } from '../../effects/paths.ts';
import type { Intent, Recorder } from '../../effects/recorder.ts';
import { receiverOfUpload } from '../code/uploads.ts';
import type { Act, WordUse, Touch } from './touch.ts';

const writtenBy = (effect: FileEffect | undefined): string | undefined =>
  effect?.access === 'create' || effect?.access === 'overwrite' ? effect.path : undefined;

/** A copy is recorded as a read and a write, a move has a deletion between them, and an edit writes what it reads. */
export function fromEffects(effects: FileEffect[], run?: ProgramRun): Touch[] {
  const read = new Set(effects.filter(({ access }) => access === 'read').map(({ spelled }) => spelled));
  const actOf = (effect: FileEffect, index: number): Pick<Touch, 'act' | 'to'> => {
    const { access, spelled, moved } = effect;
    const next = writtenBy(effects[index + 1]);
    switch (access) {
      case 'upload':
        return { act: 'send', to: receiverOfUpload(effect) };
      case 'run':
        return { act: 'name' };
      case 'overwrite':
        return { act: read.has(spelled) ? 'edit' : access };
      case 'read':
        return {
          act: access,
          to: effects[index + 1]?.access === 'delete' ? writtenBy(effects[index + 2]) : next,
        };
      case 'delete': {
        // A compressor writes first, and then deletes.
        const to = moved && !next ? writtenBy(effects[index - 1]) : next;
        return to && read.has(spelled) ? { act: 'move', to } : { act: access };
      }
      default:
        return { act: access };
    }
  };
  return effects.map((effect, index) => {
    const { path, spelled, kind, descent, guessed } = effect;
    return { ...actOf(effect, index), path, spelled, kind, descent, run, isGuess: guessed };
  });
}

/** The recorder follows a link unless the link itself is removed, and tells a new file from an existing one. */
const INTENTS: Partial<Record<Act, Intent>> = {
  delete: 'delete',
  move: 'delete',
  overwrite: 'write',
  append: 'append',
};

export function fromWordUse(use: WordUse, run: ProgramRun, recorder: Recorder): Touch[] {
  if (use.word === '-') return [];
  const word = expandHome(use.word, recorder.disk.home);
  const effect = recorder.file(INTENTS[use.act] ?? 'read', word, run.folder, use.descent);
  if (!effect) return [];
  const { access, path, spelled, kind, descent } = effect;
  const act = access === 'create' ? access : use.act;
  const to = use.to && act !== 'send' ? recorder.locate(use.to, run.folder).path : use.to;
  return [{ act, path, spelled, kind, descent, run, isGuess: use.isGuess, to }];
}
