// A call's effects in the founder's terms. Safeguards and effect rules judge these, cards show them, and receipts keep them.
import type { Descent } from '../effects/effects.ts';
import type { Skips } from './files/skips.ts';
import type { Safeguard } from './kinds.ts';

/** Why a safeguard cares about an effect. */
export interface Hazard {
  kind: Safeguard;
  /** What would happen, as one sentence with no subject and no full stop: "Force-pushes to origin/main". */
  text: string;
  /**
   * The same every time that this very thing is done, and different for anything more dangerous, because "always allow
   * this here" is bound to it: `git push origin/main`, `git push --force origin/main`, `delete ~/notes.md`.
   * It holds no message, count or secret, and holds `…` where a part is only known when the call runs.
   */
  subject: string;
}

export interface FileUse {
  /** `send` puts it on the network, `enter` makes it the working folder, and `name` hands it to a program that may read it. */
  does: 'read' | 'list' | 'send' | 'create' | 'change' | 'delete' | 'enter' | 'name';
  /** Absolute, with links resolved. `…` stands for a part that is only known when the call runs. */
  path: string;
  /** The absolute path as it was written, where a link made it differ. */
  spelled?: string;
  /** `scratch` is a temporary folder, or one in which a host keeps the agent's own notes. */
  place: 'project' | 'scratch' | 'outside';
  /** Set when what lies under the path is affected too. */
  descent?: Descent;
  /** What a search of the folder leaves unread. */
  skips?: Skips;
}

export interface Request {
  does: 'request';
  /** In upper case. */
  method: string;
  /** As `Contact.host`, or `…` where it is only known when the call runs. */
  host: string;
  path?: string;
}

export interface ProgramStart {
  does: 'run';
  program: string;
  /** The words that may be its subcommand, in order, with options left out: `['pr', 'merge']`. */
  words: string[];
}

/** A tool, or inline code, that does something which is no file, request or program. */
interface ToolUse {
  does: 'use';
  tool: string;
  /** Its hazards are read from the tool's name, so they count only where the policy does not class the tool. */
  isByName?: true;
}

export type PlainEffect = (FileUse | Request | ProgramStart | ToolUse) & {
  hazards?: Hazard[];
  /** Set where the call spells out an effect with hazards more than once. */
  times?: number;
};

export interface EffectReport {
  /** The home folder on the call's machine. */
  home: string;
  /** The project that the call works in. Absent when it has none, as in the home folder. */
  project?: string;
  effects: PlainEffect[];
}

/** Stands for what is only known when the call runs. */
export const UNKNOWN_PART = '…';

/** Each once, although one hazard stands on every file that has a part in it. */
export function hazardsOf({ effects }: Pick<EffectReport, 'effects'>): Hazard[] {
  const all = effects.flatMap(({ hazards }) => hazards ?? []);
  return [...new Map(all.map((each) => [`${each.kind} ${each.subject} ${each.text}`, each])).values()];
}

export const isFileUse = (effect: PlainEffect): effect is PlainEffect & FileUse => 'place' in effect;
