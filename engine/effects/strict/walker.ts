// Walks a command so that a mandate can judge it by its parts. The ordinary walk offers the likeliest reading, which
// suits a search for hazards. This one must cover every reading, or else give up.
import type { AndOr, Case, Command, For, If, Redirection, SyntaxNode, TestExpression, While } from 'unbash';
import { PLAIN_WORD } from '../../text/words.ts';
import { recordShell } from '../analyse.ts';
import type { Disk } from '../disk.ts';
import { UNKNOWN, type Effects, type ProgramRun, type ShellCall } from '../effects.ts';
import type { Invocation, Program, Stdin } from '../invocation.ts';
import { OverLimit, TOO_LONG } from '../recorder.ts';
import { ShellWalker } from '../shell.ts';
import { LOOP_TURNS } from '../shell/control-flow.ts';
import { expandValue, expandWord } from '../shell/expansion.ts';
import {
  either,
  oneOfPaths,
  staying,
  union,
  type FoldersAfter,
  type Streams,
  type WordScope,
} from '../shell/scope.ts';
import { newScope } from '../shell/simple-command.ts';
import { hasWildcard } from '../wildcards.ts';
import { mayMakeMatch, type Wildcard } from './made-names.ts';
import { sureOutput } from './output.ts';
import { find, namesRead, SHELLS, STRICT_PROGRAMS } from './programs.ts';
import { NOT_TEXT, StrictRecorder, Unanalysable } from './recorder.ts';
import {
  HASH,
  HASH_FIRST,
  isKnown,
  isNumeric,
  listingIn,
  mayForge,
  NUMBER,
  REF,
  unsplit,
} from './stand-ins.ts';
import { doubtAboutSyntax } from './syntax.ts';

type Branches = Pick<If, 'clause' | 'then' | 'elif' | 'else'>;

/** Whether text is one stand-in, and so stays true of any of its lines, and when it is empty. */
const isStandIn = (text: string): boolean =>
  [NUMBER, HASH, REF].includes(text) || listingIn(text) !== undefined;
const withoutText = (streams: Streams): Streams => ({
  ...streams,
  input: streams.input && { ...streams.input, text: undefined },
});

/** Whether the command runs, and prints the same, in spite of this redirection. */
function isSure(redirect: Redirection): boolean {
  if (redirect.type !== 'Redirect') return true;
  const { descriptor, operator, target } = redirect;
  return (
    descriptor?.type === 'FileDescriptor' &&
    descriptor.value === 2 &&
    operator === '>' &&
    target?.text === '/dev/null'
  );
}

/** A number may be empty anyway, so it does not matter if the file that is counted is missing. */
const printsSurely = ({ redirects }: Command, printed: string): boolean =>
  printed.endsWith('\n') &&
  redirects.every((each) => isSure(each) || (each.operator === '<' && printed === `${NUMBER}\n`));

/** Whether a node only hands on to one other, whose input and output are therefore its own. */
function isTransparent(node: SyntaxNode): boolean {
  if (node.type === 'Script') return node.commands.length === 1;
  if (node.type === 'Statement') return !node.background;
  return node.type === 'Pipeline' && !node.operators.includes('|&');
}

/** The stand-in for what `read` gives its first variable from each line of `text`, if there is one. */
function firstFieldOf({ prefix, args, redirects }: Command, text = ''): string | undefined {
  const lines = text.slice(0, -1);
  const setting = prefix.map((item) => (item.type === 'Assignment' ? item.text : '')).join();
  if (redirects.length > 0 || !args.every((word) => PLAIN_WORD.test(word.text))) return undefined;
  if (lines === HASH_FIRST)
    return setting === '' && namesRead(args.map((word) => word.text)).length > 1 ? HASH : undefined;
  return (lines === HASH || listingIn(lines) !== undefined) && /^(?:IFS=)?$/.test(setting)
    ? lines
    : undefined;
}

class StrictWalker extends ShellWalker {
  declare readonly recorder: StrictRecorder;
  /** The wildcards whose matches a loop has been walked for. */
  readonly loopedOver: Wildcard[] = [];
  /** The stand-in for what each `find` prints. */
  private readonly listed = new WeakMap<Invocation, string | undefined>();
  /** Whether a script is being walked, so that the next one is a nested shell's. */
  private hasStarted = false;
  /** The input of the command that is being walked, which a substitution in it may read too. */
  private inherited?: Stdin;

  override programOf(name: string): Program | undefined {
    if (name === 'find')
      return (invocation) => void this.listed.set(invocation, find(invocation, this.recorder));
    const program = STRICT_PROGRAMS.get(name);
    return program && ((invocation) => program(invocation, this.recorder));
  }

  override outputOf(invocation: Invocation): string {
    // What starts a program may also stop it, or start it many times. A shell does only what its text says.
    const { startedBy } = invocation.run;
    if (startedBy && !SHELLS.split(' ').includes(startedBy.program)) return UNKNOWN;
    // A filter of lines would cut names that end in zero bytes in the wrong places.
    if (this.recorder.listingOf(invocation.input?.text?.slice(0, -1) ?? '')?.endsInZeros) return UNKNOWN;
    const names = this.listed.get(invocation);
    return names ? `${names}\n` : sureOutput(invocation);
  }

  override script(text: string, folders: string[], input?: Stdin): string[] {
    if (mayForge(text + folders.join())) this.recorder.cannotAnalyse(NOT_TEXT);
    const walk = (): string[] => super.script(text, folders, input && { ...input, text: undefined });
    const isNested = this.hasStarted;
    this.hasStarted = true;
    if (!isNested) return walk();
    this.recorder.variables.startShell();
    // The shell itself may be stopped, or started many times, so what it prints as a whole is not sure.
    const { result } = this.capture(walk);
    this.print(UNKNOWN);
    return result;
  }

  protected override checkSyntax(script: SyntaxNode): void {
    const doubt = doubtAboutSyntax(script, () => this.recorder.step(0.25));
    if (doubt) this.recorder.cannotAnalyse(doubt);
  }

  protected override visit(node: SyntaxNode, folders: string[], given: Streams): FoldersAfter {
    const outer = this.inherited;
    const streams = { ...given, input: given.input ?? outer };
    this.inherited = streams.input && { ...streams.input, text: undefined, isUnsure: true };
    try {
      if (isTransparent(node)) return super.visit(node, folders, streams);
      const { result, printed } = this.capture(() =>
        node.type === 'Command' ? super.visit(node, folders, streams) : this.compound(node, folders, streams),
      );
      this.print(node.type === 'Command' && printsSurely(node, printed) ? printed : UNKNOWN);
      return result;
    } finally {
      this.inherited = outer;
    }
  }

  private compound(node: SyntaxNode, folders: string[], given: Streams): FoldersAfter {
    // One command may leave any part of the input to the next.
    const streams = withoutText(given);
    switch (node.type) {
      case 'AndOr':
        return this.chain(node, folders, streams);
      case 'If':
        return this.branches(node, folders, streams);
      case 'Case':
        return this.cases(node, folders, streams);
      case 'For':
        return this.forLoop(node, folders, streams);
      case 'While':
        return this.whileLoop(node, folders, given);
      case 'TestCommand':
        return this.inEveryCase(folders, (folder) => {
          this.test(node.expression, newScope(this, folder));
          return staying([folder]);
        });
      case 'Redirected':
        // The body does not run if a redirection fails.
        return this.inEveryCase(folders, (folder) =>
          this.perhaps(() => super.visit(node, [folder], streams)),
        );
      default:
        return super.visit(node, folders, streams);
    }
  }

  private perhaps(walk: () => FoldersAfter): FoldersAfter {
    let after = staying([]);
    this.recorder.variables.perhaps(() => (after = walk()));
    return after;
  }

  private chain({ commands, operators }: AndOr, folders: string[], streams: Streams): FoldersAfter {
    let last: FoldersAfter = { ok: folders, failed: [] };
    let index = 0;
    const operator = (): string => operators[index - 1] ?? '&&';
    const takeNext = (): FoldersAfter => {
      const isAnd = operator() === '&&';
      const from = isAnd ? last.ok : last.failed;
      // A command that seems unreachable is judged all the same.
      const next = this.walk(commands[index++] as SyntaxNode, from.length > 0 ? from : folders, streams);
      if (isAnd) last = { ok: next.ok, failed: union(last.failed, next.failed) };
      else if (from.length > 0) last = { ok: union(last.ok, next.ok), failed: next.failed };
      return last;
    };
    while (index < commands.length && operator() === '&&' && last.failed.length === 0) takeNext();
    // Among commands that one operator joins, each runs only after the one before it.
    while (index < commands.length) {
      const joining = operator();
      this.recorder.variables.perhaps(() => {
        while (index < commands.length && operator() === joining) takeNext();
      });
    }
    return last;
  }

  private branches(
    { clause, then, elif, else: otherwise }: Branches,
    folders: string[],
    streams: Streams,
  ): FoldersAfter {
    const after = this.walk(clause, folders, streams);
    const [ok = folders, failed = folders] = [after.ok, after.failed].map((from) =>
      from.length > 0 ? from : folders,
    );
    const [next, ...rest] = elif;
    const reached = oneOfPaths(this, (take) => {
      take(() => this.walk(then, ok, streams));
      take(() => {
        if (next)
          return this.nested(() => this.branches({ ...next, elif: rest, else: otherwise }, failed, streams));
        return otherwise ? this.walk(otherwise, failed, streams) : staying(failed);
      });
    });
    return staying(either(reached));
  }

  private cases({ word, items }: Case, folders: string[], streams: Streams): FoldersAfter {
    if (items.some(({ terminator }) => terminator && terminator !== ';;'))
      this.recorder.cannotAnalyse('falls through from one case to the next');
    for (const each of [word, ...items.flatMap(({ pattern }) => pattern)])
      this.inEveryCase(folders, (folder) => this.walk(each, [folder], streams));
    const matchesAll = items.some(({ pattern }) => pattern.some(({ text }) => text === '*'));
    const reached = oneOfPaths(this, (take) => {
      if (!matchesAll) take(() => staying(folders));
      for (const { body } of items) take(() => this.walk(body, folders, streams));
    });
    return staying(either(reached));
  }

  /** Walks one turn of a loop, which may be skipped or left early. Returns every folder that the next may start in. */
  private turn(folders: string[], walk: () => FoldersAfter): { reached: string[]; hasWidened: boolean } {
    const { runs } = this.recorder.effects;
    const first = runs.length;
    let ends: string[] = [];
    const hasWidened = this.recorder.variables.perhaps(() => (ends = either(walk())));
    const jumps = runs.slice(first).filter(({ program }) => program === 'break' || program === 'continue');
    const reached = union(
      folders,
      ends,
      jumps.map(({ folder }) => folder),
    );
    return { reached, hasWidened: hasWidened || reached.length > folders.length };
  }

  /** Takes turns until one leaves the shell in no state that an earlier one did not. */
  private anyTurns(folders: string[], walk: (from: string[]) => FoldersAfter): string[] {
    this.recorder.effects.mayRepeat = true;
    const { reached, hasWidened } = this.turn(folders, () => walk(folders));
    return hasWidened ? this.nested(() => this.anyTurns(reached, walk)) : reached;
  }

  private forLoop({ name, wordlist = [], body }: For, folders: string[], streams: Streams): FoldersAfter {
    const { recorder } = this;
    const words: string[] = [];
    this.inEveryCase(folders, (folder) => {
      const scope = newScope(this, folder);
      words.push(...wordlist.flatMap((word) => expandWord(word, scope)));
      for (const path of scope.wildcards.keys()) recorder.file('list', path, folder);
      for (const pattern of new Set([...scope.wildcards.values(), ...words.filter(hasWildcard)]))
        if (isKnown(pattern)) this.loopedOver.push({ pattern, folder });
      return staying([folder]);
    });
    const isSpelledOut = words.length <= LOOP_TURNS && wordlist.every(({ text }) => PLAIN_WORD.test(text));
    if (!isSpelledOut) recorder.effects.mayRepeat = true;
    let reached = folders;
    for (const word of words) {
      const value = isKnown(word) || isStandIn(unsplit(word)) ? unsplit(word) : UNKNOWN;
      const walk = (from: string[]): FoldersAfter => {
        recorder.variables.set(name.text, value);
        return this.walk(body, from, streams);
      };
      const from = reached;
      reached = isKnown(word) ? this.turn(from, () => walk(from)).reached : this.anyTurns(from, walk);
    }
    return staying(reached);
  }

  private whileLoop({ kind, clause, body }: While, folders: string[], given: Streams): FoldersAfter {
    const { variables, effects } = this.recorder;
    const streams = withoutText(given);
    const [only, other] = clause.commands;
    const test = kind === 'while' && !other && !only?.background ? only?.command : undefined;
    const read = test?.type === 'Command' && test.name?.text === 'read' ? test : undefined;
    const firstField = read && firstFieldOf(read, given.input?.text);
    const input = streams.input && firstField ? { ...streams.input, isReadByLoop: true } : streams.input;
    const reached = this.anyTurns(folders, (from) => {
      const tested = either(this.walk(clause, from, streams));
      // The body runs only once `read` has set its variables.
      const names = read ? namesRead(effects.runs.at(-1)?.argv.slice(1) ?? []) : [];
      names.forEach((name, index) => variables.set(name, (index === 0 && firstField) || UNKNOWN));
      return staying(union(tested, either(this.walk(body, tested, { ...streams, input }))));
    });
    return staying(reached);
  }

  /** Records `[[ … ]]`, which evaluates the operands of `-v` and of a comparison of numbers. */
  private test(test: TestExpression, scope: WordScope): void {
    const { recorder, folder } = scope;
    const refuse = (): void => recorder.cannotAnalyse('tests a word that Bash would evaluate');
    switch (test.type) {
      case 'TestUnary': {
        const text = expandValue(test.operand, scope);
        if (/^-[vR]$/.test(test.operator)) refuse();
        if (!/^-[nzto]$/.test(test.operator)) recorder.file('list', text, folder);
        return;
      }
      case 'TestBinary': {
        const texts = [test.left, test.right].map((word) => expandValue(word, scope));
        if (/^-(?:nt|ot|ef)$/.test(test.operator))
          for (const text of texts) recorder.file('list', text, folder);
        else if (test.operator.startsWith('-') && !texts.every(isNumeric)) refuse();
        return;
      }
      case 'TestLogical':
        return test.operands.forEach((operand) => this.nested(() => this.test(operand, scope)));
      case 'TestNot':
        return this.nested(() => this.test(test.operand, scope));
      case 'TestGroup':
        return this.nested(() => this.test(test.expression, scope));
    }
  }
}

/** Whether the ordinary walk, by which the safeguards go, has missed a command that the strict one found. */
function isAnyMissed(strict: ProgramRun[], ordinary: ProgramRun[]): boolean {
  const seen = new Set(
    ordinary.map(({ argv, program }) => (argv.every(isKnown) ? argv.join('\n') : UNKNOWN + program)),
  );
  return strict.some(
    ({ argv, program, judgedBy }) =>
      judgedBy === 'arguments' &&
      !/\0|<n>|<revision>/.test(argv.join()) &&
      !seen.has(argv.join('\n')) &&
      !seen.has(UNKNOWN + program),
  );
}

/** The effects of a shell command, of which none is left out or only likely. Or else, why they cannot be known. */
export function analyseStrictly(
  { action, folders }: ShellCall,
  ordinary: ProgramRun[],
  disk: Disk,
): Effects | string {
  const recorder = new StrictRecorder(disk, folders);
  try {
    const walker = new StrictWalker(recorder);
    recordShell(action, recorder, walker);
    if (walker.loopedOver.some((wildcard) => mayMakeMatch(wildcard, recorder)))
      return 'loops over files that it may also make';
  } catch (error) {
    if (error instanceof Unanalysable) return error.message;
    if (error instanceof OverLimit || error instanceof RangeError) return TOO_LONG;
    throw error;
  }
  return isAnyMissed(recorder.effects.runs, ordinary)
    ? 'picks a command in a roundabout way'
    : recorder.effects;
}
