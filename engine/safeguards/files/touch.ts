// One thing that a call does to a path. It is finer than a `FileUse`, so that a hazard can say exactly what happens.
import type { Descent, FileEffect, ProgramRun } from '../../effects/effects.ts';
import type { FileUse } from '../plain-effect.ts';
import type { Skips } from './skips.ts';

export const USE_OF_ACT = {
  read: 'read',
  list: 'list',
  send: 'send',
  enter: 'enter',
  name: 'name',
  create: 'create',
  mkdir: 'create',
  append: 'change',
  edit: 'change',
  overwrite: 'change',
  /** Changes its permissions or its owner. */
  permit: 'change',
  delete: 'delete',
  /** Moves it away. */
  move: 'delete',
} satisfies Record<string, FileUse['does']>;

export type Act = keyof typeof USE_OF_ACT;

export interface Touch extends Pick<FileEffect, 'path' | 'spelled' | 'kind' | 'descent'> {
  act: Act;
  /** Absent for a file tool. */
  run?: ProgramRun;
  /** It may not happen at all, or only to some of what lies under the path. */
  isGuess?: boolean;
  /** The path that it is copied or moved to, or the host that it is sent to. */
  to?: string;
  /** The shell opens it for writing, and no program writes anything. */
  isEmptied?: boolean;
  skips?: Skips;
  /** The patterns that a search looks for. */
  sought?: string[];
}

export interface PlacedTouch extends Touch {
  place: FileUse['place'];
  /** In the project: its folder, or that of the linked work tree which holds the path. */
  root?: string;
}

/** What a program means to do with one of its words. */
export interface WordUse extends Pick<Touch, 'act' | 'isGuess' | 'to'> {
  word: string;
  descent?: Descent;
}

/** `isFolder` asks the disk about a word. */
export type WordReader = (args: string[], isFolder: (word: string) => boolean) => WordUse[];

export const removes = ({ act }: Touch): boolean => USE_OF_ACT[act] === 'delete';
export const changes = ({ act }: Touch): boolean => ['create', 'change', 'delete'].includes(USE_OF_ACT[act]);
