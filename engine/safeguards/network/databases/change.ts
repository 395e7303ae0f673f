import { clip } from '../../../text/visible.ts';
import { UNKNOWN } from '../../../effects/effects.ts';
import { UNKNOWN_PART } from '../../plain-effect.ts';

/** One thing that a statement does to a database. */
export interface Change {
  /** `unknown` is a statement that is only known when the call runs. */
  does: 'destroy' | 'write' | 'unknown';
  /** "Drops the table orders". */
  text: string;
  /** The statement without its values: `DROP TABLE orders`. */
  outline: string;
}

export const UNKNOWN_CHANGE: Change = { does: 'unknown', text: '', outline: UNKNOWN_PART };

export const shownName = (name = UNKNOWN): string => clip(name.replaceAll(UNKNOWN, UNKNOWN_PART), 60);

export const destruction = (text: string, outline: string): Change => ({ does: 'destroy', text, outline });
export const write = (text: string, outline: string): Change => ({ does: 'write', text, outline });
