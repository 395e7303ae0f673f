import { UNKNOWN, type Contact, type Descent, type FileEffect, type ProgramRun } from './effects.ts';
import { readArguments, type Arguments, type OptionTable } from './options.ts';
import { Recorder, type Intent } from './recorder.ts';

/** What is piped or redirected into a command. */
export interface Stdin {
  /** Where, among the recorded files, those that feed it begin. */
  firstFile: number;
  /** Set when the command line spells it out. */
  text?: string;
  /** The runs whose output it is. */
  from?: ProgramRun[];
  /** The command may get `/dev/null` in its place. */
  isUnsure?: boolean;
  /** A loop reads it line by line, and the strict walk relies on each `read` starting at a line's start. */
  isReadByLoop?: boolean;
}

/** One program with its arguments, after expansion. */
export interface SimpleCommand {
  argv: string[];
  variables: Record<string, string>;
  folder: string;
  input?: Stdin;
  wildcards: Map<string, string>;
  startedBy?: ProgramRun;
  wordsFrom?: ProgramRun[];
  /** The files that its redirections use. */
  redirected?: FileEffect[];
  /** The sockets that they use, as in `> /dev/tcp/HOST/PORT`. */
  connected?: Contact[];
  expands?: string[];
  namedBy?: string;
  isFunction?: boolean;
}

/** Text that a program hands to a shell. */
export interface ShellText {
  text: string;
  folder?: string;
  /** `$0` and the positional parameters. */
  args?: string[];
  /** It runs in the calling shell, so the variables that it sets and the folder that it enters stay. */
  isInSameShell?: boolean;
  /** The text is the program's input, which its commands therefore do not read. */
  isInput?: boolean;
}

/** What a program's analysis may ask of the shell that starts it. */
export interface ShellContext {
  recorder: Recorder;
  script(text: string, folders: string[], input?: Stdin): string[];
  /** A reading of a program that comes before the tables'. */
  programOf?(name: string): Program | undefined;
  outputOf(invocation: Invocation): string;
  /** Adds to the standard output of the command that is being walked. */
  print(text: string): void;
  changeFolder(argv: string[], folder: string): { ok: string[]; failed: string[] };
  /** Counts `action` against the limit on nesting. */
  nested<T>(action: () => T): T;
}

/** Records what one program would do with its arguments. */
export type Program = (invocation: Invocation) => void;

/** A recorder that is shown each start of a program, and may record more of what that leads to. */
export abstract class FollowingRecorder extends Recorder {
  abstract follow(invocation: Invocation): void;
}

const NOT_A_PATH = new Set(['flag', 'optional', 'text', 'unsafe']);

/** One start of one program, on which its entry in the tables records what it would do. */
export class Invocation {
  readonly shell: ShellContext;
  readonly recorder: Recorder;
  readonly run: ProgramRun;
  readonly args: string[];
  readonly input?: Stdin;
  /** A command that this one starts, such as the one after `sudo`. */
  readonly launches: Partial<SimpleCommand>[] = [];
  readonly shellTexts: ShellText[] = [];
  /** Where it leaves the shell, if it can move it. */
  endsIn?: string[];
  /** Its standard input is accounted for, whatever else is unknown about it. */
  inputIsData = false;

  constructor(shell: ShellContext, run: ProgramRun, input?: Stdin) {
    this.shell = shell;
    this.recorder = shell.recorder;
    this.run = run;
    this.args = run.argv.slice(1);
    this.input = input;
  }

  /** `-` is standard input or output. */
  file(intent: Intent, path: string, descent?: Descent): FileEffect | undefined {
    return path === '-' ? undefined : this.recorder.file(intent, path, this.run.folder, descent);
  }

  files(intent: Intent, paths: string[], descent?: Descent): void {
    for (const path of paths) this.file(intent, path, descent);
  }

  /** The recorded effects may be incomplete, so a mandate must list these very arguments. */
  needsExactArguments(): void {
    this.run.judgedBy = 'arguments';
  }

  /** The recorded effects are complete, but a mandate must still list these words and flags. */
  needsRule(words: string[], flags: string[]): void {
    if (this.run.judgedBy === 'effects') Object.assign(this.run, { judgedBy: 'options', words, flags });
  }

  runsCode(code: string[]): void {
    this.recorder.cannotAnalyse('runs inline code');
    this.recorder.effects.code.push(...code);
    this.run.code = code;
  }

  runsShell(text: ShellText): void {
    this.recorder.cannotAnalyse('runs a nested shell');
    this.shellTexts.push(text);
  }

  /** Reads the arguments, and records the paths that options take. */
  parse(table: OptionTable, args = this.args): Arguments {
    const parsed = readArguments(args, table);
    if (!parsed.understood) this.needsExactArguments();
    for (const { takes, value } of parsed.options)
      if (!NOT_A_PATH.has(takes)) this.file(takes as Intent, value);
    return parsed;
  }

  /** The files that were read to make this command's input. */
  sources(): FileEffect[] {
    const { input, recorder } = this;
    if (!input) return [];
    // A variable may carry what any earlier command read.
    const mayBeAny = recorder.isStrict && (input.text ?? UNKNOWN).includes(UNKNOWN);
    return recorder.effects.files
      .slice(mayBeAny ? 0 : input.firstFile)
      .filter(({ access }) => access === 'read');
  }

  /** A program that is handed names found earlier, as by `find | xargs`, may touch any of them. */
  actsOnListedFiles(): void {
    if (!this.args.includes(UNKNOWN)) return;
    const changes = /^(?:rm|unlink|shred|mv|sed|perl|truncate|tee|chmod|chown)$/.test(this.run.program);
    if (/^(?:echo|printf|ls|stat|du|basename|dirname|wc|file)$/.test(this.run.program)) return;
    const { files } = this.recorder.effects;
    const listed = files.filter(({ access, descent }) => access === 'list' && descent);
    this.recorder.step(listed.length + (files.length >> 6));
    for (const effect of listed)
      files.push({ ...effect, access: changes ? 'delete' : 'read', guessed: true });
  }
}
