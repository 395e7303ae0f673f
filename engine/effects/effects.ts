// What a tool call would do, as far as its input and the disk can tell.
import type { Action } from './action.ts';
import type { PathKind } from './disk.ts';

/** Stands in a word for whatever only running the command would reveal. */
export const UNKNOWN = '\0';

/** In the strict walk, follows unknown text that the shell splits into any number of words, or none. */
export const MAY_SPLIT = '\ufdd0';

export const UNKNOWN_EXPANSION = 'has an expansion that is only known when it runs';

/** The word that `<(…)` becomes. */
export const SUBSTITUTED_FILE = '/dev/fd/63';

export type Access =
  | 'list'
  | 'read'
  | 'upload'
  | 'create'
  | 'append'
  | 'overwrite'
  | 'delete'
  | 'mkdir'
  | 'run'
  /** Becomes the working directory. */
  | 'enter'
  /** Handed to a program that may do anything with it. */
  | 'name';

/** How a program descends from a folder. */
export interface Descent {
  skipsHiddenFolders?: boolean;
  followsLinks?: boolean;
  /** Wildcards, one of which a file's name must match. */
  names?: string[];
  /** The names pass through a shell or `xargs`, which would take some for several words, or for wildcards. */
  splitsNames?: boolean;
}

export interface FileEffect {
  access: Access;
  /** Absolute, with links resolved. */
  path: string;
  /** Absolute, as it was written. */
  spelled: string;
  kind?: PathKind;
  /** Set when everything under the path is affected too. */
  descent?: Descent;
  /** One of several things that a part which cannot be analysed might touch. */
  guessed?: boolean;
  /** The path was worked out, as from what a substitution prints. An approval of exactly this call covers it. */
  deduced?: true;
  /** One end of a move to a new name, which loses nothing. */
  moved?: true;
  /** In the strict walk, the folder stands for the names that `find` hands on from it. */
  isFound?: true;
}

/** A request to an address on the network. */
export interface Contact {
  /** `GET+BODY` is a GET that sends data. */
  method: string;
  /** Lower case and IDNA-encoded, with a port only if it is not the default, and a scheme only if not HTTP. */
  host: string;
  path: string;
  /** The names of the query's parameters. */
  query: string[];
  /** As for a file. */
  deduced?: true;
}

export type Variables = Record<string, string>;

/** One start of a program. */
export interface ProgramRun {
  /** The last part of the program's path, in lower case. */
  program: string;
  /** After expansion, with the program first. */
  argv: string[];
  /** `argv` with wildcards as they were written, each quoted for a shell, and free text as `<text>`. */
  spelled: string[];
  variables: Variables;
  folder: string;
  /**
   * What there is to know beyond the files and contacts: nothing (`effects`), the `words` and `flags`
   * (`options`), or every argument, because the program or one of its options is unknown (`arguments`).
   */
  judgedBy: 'effects' | 'options' | 'arguments';
  words: string[];
  flags: string[];
  /** The paths among the arguments of a program that is judged by them. */
  named: FileEffect[];
  /** Started by a program whose exact arguments already say so, as `eslint` is by `npx eslint`. */
  isInner?: boolean;
  /** The files and addresses that this run itself uses, its redirections included. */
  files: FileEffect[];
  contacts: Contact[];
  /** Those of `files` that its redirections use, or those of a group around it. */
  redirected: FileEffect[];
  /** The wildcards, as written, that the shell expanded into its arguments. */
  wildcards: string[];
  /** The variables of the agent's environment whose values are in its words or its here-document. */
  expands: string[];
  /** The variable that stands in the program's place, as in `$GIT push`. */
  namedBy?: string;
  /** The call defines a function of this name, which probably runs in the program's place. */
  isFunction?: boolean;
  /** It executes what is on its standard input, or what a `<(…)` prints. */
  runsInput?: boolean;
  /** What starts it: a wrapper such as `sudo`, a shell, or the runner of a script. */
  startedBy?: ProgramRun;
  /** It runs in a container, so its paths, packages and services are not this machine's. */
  isContained?: boolean;
  /** It stands in a script on the disk, and not in the call. */
  isFromDisk?: boolean;
  /** The runs whose output reaches its standard input. */
  pipedFrom: ProgramRun[];
  /** The runs whose output is in its arguments, through a substitution or a variable. */
  wordsFrom: ProgramRun[];
  /** Its standard input, where the command spells it out. */
  stdin?: string;
  /** The inline code that it runs. */
  code?: string[];
}

export interface ShellCall {
  action: Extract<Action, { kind: 'shell' }>;
  folders: string[];
}

export interface Effects {
  files: FileEffect[];
  contacts: Contact[];
  /** Those inside nested shells, wrappers and substitutions too. */
  runs: ProgramRun[];
  /** The variables that are expanded or set. */
  variables: string[];
  /** Inline programs, and shell text that did not parse. */
  code: string[];
  /** Why the lists above may be incomplete, as words that follow "it": "runs a nested shell". */
  unanalysable?: string;
  /** Set for a shell command, so that a mandate can have it walked strictly. */
  shell?: ShellCall;
  /** Set by the strict walk if a command may start more often than the ordinary walk has it. */
  mayRepeat?: true;
  /** A limit on size or nesting stopped the analysis. */
  overLimit?: boolean;
  /** The command, or a hash of the input. A mandate's approval of exactly this call is bound to it. */
  identity: string;
  /** The input holds free text, such as a report. */
  holdsContent?: boolean;
  /** Where the call may start. */
  startsIn: string[];
  /** Where the next call may start. */
  endsIn: string[];
  /** What it may also do, going by what it spells out, such as a path in inline code. For self-protection only. */
  implied: Effects[];
}

export const LIMITS = {
  commandLength: 256_000,
  /** Substitutions times length, which bounds the parser's worst case. */
  parserWork: 8_000_000,
  /** Counted as `<<`, wherever it stands. The parser's time grows with their square. */
  hereDocuments: 4000,
  codeLength: 1_000_000,
  nesting: 64,
  steps: 30_000,
  files: 4000,
  wildcardMatches: 1000,
  pathLength: 4096,
  folders: 16,
  braceWords: 1024,
  wildcardEntries: 20_000,
};

export const isChange = (access: Access): boolean =>
  access === 'create' || access === 'append' || access === 'overwrite' || access === 'delete';
