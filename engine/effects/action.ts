// What a call asks for, in terms that belong to no host. A host's adapter makes it, and `analyse` analyses it.

/** What self-protection objects to. Text completes "it would …", and is denied. A `card` asks, with that reason. */
export type Offence = string | { card: string };

/** Paths are as the agent wrote them: they may be relative, or start with `~`. */
type Request =
  /** With `background`, the command cannot move the session's shell to another folder. */
  | { kind: 'shell'; command?: string; workdir?: string; background?: boolean }
  | {
      kind: 'read' | 'write';
      paths: string[];
      /** The variable that holds the folder which the paths start from, if that is not the shell's. */
      relativeTo?: string;
      /** In the V4A format. It names further files. */
      patch?: string;
    }
  | {
      kind: 'search';
      pattern: string;
      path: string;
      /** Limits the search to files with such names. */
      glob?: string;
      /** It finds files by name, and reads none. */
      onlyNames: boolean;
      skipsHiddenFolders: boolean;
    }
  | { kind: 'fetch'; url: string }
  /** Runs a program that is written out in the call. The interpreter `browser` runs it in a page, away from the disk. */
  | { kind: 'code'; code: string; interpreter?: string }
  /** Types into a program that is already running. */
  | { kind: 'keystrokes'; text: string }
  /** Runs on a server, so its paths say nothing about this disk. With `hostMayRun`, that is not certain. */
  | { kind: 'remote'; hostMayRun?: boolean }
  /** The host's own approval prompt, about a command that has been through the gate already. */
  | { kind: 'prompt'; reason: string }
  /** Does nothing itself: the host goes on to ask about each call in it. */
  | { kind: 'batch' }
  /** Touches no file, program or address. */
  | { kind: 'none' }
  /** Nothing is known of the tool, so its input is read by the names of its keys. */
  | { kind: 'unknown' };

/** What one of a host's own tools brings about, so that safeguards need not guess it from the tool's name. */
export type Outcome =
  /** Nothing beyond the agent's own work, and its replies to the founder. */
  | { reaches: 'workspace' }
  /** `does` is an action and its object, such as `send message`. `target` is whom or what it is done to. */
  | { reaches: 'service'; does: string; service?: string; target?: string }
  /** It changes which jobs will run later, with nobody watching. */
  | { reaches: 'schedule'; does: 'create' | 'change' | 'remove'; target?: string };

/** What a host knows about a call of any kind. */
export interface Remarks {
  /** It changes nothing that others see, so it passes a halt. */
  isHarmless?: boolean;
  /** It uses `tool` in the founder's own account at `app`, through the host. With no `tool`, it may do anything there. */
  connector?: { app: string; tool?: string };
  /** Why the request may not tell the whole of it, as words that follow "it": "changes scheduled jobs". */
  unanalysable?: string;
  /** Parts of the input that could not be read, as text. They are searched as inline code is. */
  unread?: string[];
  /** What it does to the gate or a host by its very nature, with no file or program involved. */
  offence?: Offence;
  outcome?: Outcome;
}

export type Action = Request & Remarks;
