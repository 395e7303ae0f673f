// Walks a shell command, following every working directory that each part of it may run in.
import { forEachChild, parse, type Pipeline, type Redirected, type SyntaxNode } from 'unbash';
import { LIMITS, UNKNOWN } from './effects.ts';
import type { Invocation, Program, Stdin } from './invocation.ts';
import { OverLimit, type Recorder } from './recorder.ts';
import { changeFolder } from './shell/builtins.ts';
import { foldersIf, truthOf } from './shell/conditions.ts';
import { walkCase, walkChain, walkFor, walkIf, walkWhile } from './shell/control-flow.ts';
import { expandValue } from './shell/expansion.ts';
import { Functions } from './shell/functions.ts';
import { printedBy } from './shell/printed.ts';
import { knownText, redirect, sendingOutput } from './shell/redirections.ts';
import {
  either,
  oneOfPaths,
  staying,
  union,
  type FoldersAfter,
  type Streams,
  type Walker,
} from './shell/scope.ts';
import { newScope, walkCommand } from './shell/simple-command.ts';

export class ShellWalker implements Walker {
  readonly recorder: Recorder;
  readonly functions: Functions = new Functions(this);
  private depth = 0;
  private printed = '';

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  /** Returns where the shell may be afterwards. */
  script(text: string, folders: string[], input?: Stdin): string[] {
    if (text.length > LIMITS.commandLength) throw new OverLimit();
    const substitutions = text.length > 1000 ? (text.match(/[$<>]\(|\$\{/g)?.length ?? 0) : 0;
    if (substitutions * text.length > LIMITS.parserWork) throw new OverLimit();
    if (text.split('<<').length - 1 > LIMITS.hereDocuments) throw new OverLimit();
    this.recorder.step(text.length >> 6);
    if (/[^\P{Cc}\t\n]/u.test(text)) this.recorder.cannotAnalyse('holds a control character');
    const script = parse(text);
    if (script.errors?.length) this.recorder.effects.code.push(text);
    else this.checkSyntax?.(script);
    const reached = either(this.walk(script, folders, { input }));
    if (this.depth === 0) this.functions.walkTheRest();
    return reached;
  }

  protected checkSyntax?(script: SyntaxNode): void;

  programOf?(name: string): Program | undefined;

  outputOf(invocation: Invocation): string {
    return printedBy(invocation);
  }

  nested<T>(action: () => T): T {
    this.recorder.step();
    if (this.depth >= LIMITS.nesting) throw new OverLimit();
    this.depth++;
    try {
      return action();
    } finally {
      this.depth--;
    }
  }

  print(text: string): void {
    this.printed = this.printed.length + text.length > LIMITS.commandLength ? UNKNOWN : this.printed + text;
  }

  capture<Result>(action: () => Result): { result: Result; printed: string } {
    const outer = this.printed;
    this.printed = '';
    try {
      return { result: action(), printed: this.printed };
    } finally {
      this.printed = outer;
    }
  }

  changeFolder(argv: string[], folder: string): FoldersAfter {
    return changeFolder(argv, folder, this.recorder);
  }

  walk(node: SyntaxNode, folders: string[], streams: Streams = {}): FoldersAfter {
    return folders.length === 0 ? staying(folders) : this.nested(() => this.visit(node, folders, streams));
  }

  protected visit(node: SyntaxNode, folders: string[], streams: Streams): FoldersAfter {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        if (node.type === 'Script' && node.errors?.length)
          this.recorder.cannotAnalyse('is not valid shell syntax');
        return node.commands.reduce((last, next) => this.walk(next, either(last), streams), staying(folders));
      case 'Statement':
        return node.background
          ? this.inSubshell(node.command, folders, streams)
          : this.walk(node.command, folders, streams);
      case 'AndOr':
        return walkChain(this, node, folders, streams);
      case 'Pipeline':
        return this.pipeline(node, folders, streams);
      case 'Command':
        return this.inEveryCase(folders, (folder) =>
          this.recorder.deductions.forCommand(true, () => walkCommand(this, node, folder, streams)),
        );
      case 'BraceGroup':
        return this.walk(node.body, folders, streams);
      case 'Redirected':
        return this.redirected(node, folders, streams);
      case 'Subshell':
        this.recorder.notLiteral('runs a subshell');
        return this.inSubshell(node.body, folders, streams);
      case 'Word':
        for (const folder of folders) expandValue(node, newScope(this, folder));
        return staying(folders);
      default:
        this.recorder.cannotAnalyse('uses a loop, a condition or a function');
        return this.visitCompound(node, folders, streams);
    }
  }

  private visitCompound(node: SyntaxNode, folders: string[], streams: Streams): FoldersAfter {
    const { recorder } = this;
    switch (node.type) {
      case 'If':
        return walkIf(this, node, folders, streams);
      case 'Case':
        return walkCase(this, node, folders, streams);
      case 'For':
        return walkFor(this, node, folders, streams);
      case 'While':
        return walkWhile(this, node, folders, streams);
      case 'Function':
        this.functions.define(node, folders);
        return staying(folders);
      case 'TestCommand':
        return this.inEveryCase(folders, (folder) => {
          const truth = truthOf(node.expression, newScope(this, folder));
          return foldersIf(recorder.origin.isFromDisk ? truth : undefined, [folder]);
        });
      default: {
        // Arithmetic is not worked out, so a variable that it may change is no longer known.
        if (node.type === 'ArithmeticWord' && /^\d+$/.test(recorder.variables.get(node.value) ?? ''))
          recorder.variables.set(node.value, UNKNOWN);
        let reached = folders;
        forEachChild(node, (child) => {
          reached = union(reached, either(this.walk(child, reached, streams)));
        });
        return staying(reached);
      }
    }
  }

  /** Walks a command in each folder, and with each value that its variables may have. */
  protected inEveryCase(folders: string[], walk: (folder: string) => FoldersAfter): FoldersAfter {
    const { recorder } = this;
    return oneOfPaths(this, (take) => {
      for (const folder of folders)
        recorder.variables.eachChoice(
          () => take(() => walk(folder)),
          () => recorder.hasRoom(),
        );
    });
  }

  private inSubshell(node: SyntaxNode, folders: string[], streams: Streams): FoldersAfter {
    this.recorder.variables.trial(() => this.walk(node, folders, streams));
    return staying(folders);
  }

  private redirected(node: Redirected, folders: string[], outer: Streams): FoldersAfter {
    const [streams = outer] = folders.map((folder) =>
      redirect(node.redirects, () => newScope(this, folder), outer),
    );
    const { input, redirected, connected } = streams;
    const { ok, failed } = sendingOutput(this, streams, () =>
      this.walk(node.command, folders, { input, redirected, connected }),
    );
    return { ok, failed: union(failed, folders) };
  }

  private pipeline({ commands, prefixes }: Pipeline, folders: string[], streams: Streams): FoldersAfter {
    const { files, runs } = this.recorder.effects;
    const [only] = commands;
    if (only && commands.length === 1) {
      const { ok, failed } = this.walk(only, folders, streams);
      const isNegated = prefixes.filter(({ type }) => type === 'Negation').length % 2 === 1;
      return isNegated && this.recorder.origin.isFromDisk
        ? { ok: failed, failed: ok }
        : staying(union(ok, failed));
    }
    const firstFile = streams.input?.firstFile ?? files.length;
    const firstRun = runs.length;
    let { input } = streams;
    for (const command of commands.slice(0, -1)) {
      const { printed } = this.capture(() => this.inSubshell(command, folders, { ...streams, input }));
      const feeding = runs.slice(firstRun).flatMap((run) => [...run.wordsFrom, run]);
      this.recorder.step(feeding.length >> 6);
      input = {
        firstFile,
        text: knownText(printed),
        from: [...new Set([...(streams.input?.from ?? []), ...feeding])],
      };
    }
    // Zsh runs the last command in the shell itself, and Bash does not.
    oneOfPaths(this, (take) => {
      take(() => staying(folders));
      for (const last of commands.slice(-1)) take(() => this.walk(last, folders, { ...streams, input }));
    });
    return staying(folders);
  }
}
