// Reads recorded effects, and a program's aims, as touches.
import type { FileEffect, ProgramRun } from '../../effects/effects.ts';
import { expandHome } from '../../effects/paths.ts';
import type { Intent, Recorder } from '../../effects/recorder.ts';
import { receiverOfUpload } from '../code/uploads.ts';
import type { Act, Aim, Touch } from './touch.ts';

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

export function fromAim(aim: Aim, run: ProgramRun, recorder: Recorder): Touch[] {
  if (aim.word === '-') return [];
  const word = expandHome(aim.word, recorder.disk.home);
  const effect = recorder.file(INTENTS[aim.act] ?? 'read', word, run.folder, aim.descent);
  if (!effect) return [];
  const { access, path, spelled, kind, descent } = effect;
  const act = access === 'create' ? access : aim.act;
  const to = aim.to && act !== 'send' ? recorder.locate(aim.to, run.folder).path : aim.to;
  return [{ act, path, spelled, kind, descent, run, isGuess: aim.isGuess, to }];
}
