// Walks a shell command, following every working directory that each part of it may run in.
import { forEachChild, parse } from 'unbash';
import type { AndOr, Assignment, Command, For, Pipeline, Redirection, SyntaxNode } from 'unbash';
import { LIMITS, UNKNOWN, type ProgramRun } from './effects.ts';
import { expandText, expandValue, expandWord, type WordScope } from './expansion.ts';
import type { ShellContext, Stdin } from './invocation.ts';
import { absolute, tidy } from './paths.ts';
import { runCommand } from './program-run.ts';
import { OverLimit, type Recorder } from './recorder.ts';

/** The possible working directories after a command has succeeded, and after it has failed. */
interface FoldersAfter {
  ok: string[];
  failed: string[];
}

const LOOP_TURNS = 32;

function union(...lists: string[][]): string[] {
  const folders = [...new Set(lists.flat())];
  if (folders.length > LIMITS.folders) throw new OverLimit();
  return folders;
}

const either = ({ ok, failed }: FoldersAfter): string[] => (ok === failed ? ok : union(ok, failed));
const staying = (folders: string[]): FoldersAfter => ({ ok: folders, failed: folders });

function printedBy({ program, argv }: ProgramRun): string | undefined {
  const words = argv.slice(1).filter((word) => !/^(?:-[neE]+|%s(?:\\n)?)$/.test(word));
  return program === 'echo' || program === 'printf' ? words.join(' ') : undefined;
}

export class ShellWalker implements ShellContext {
  readonly recorder: Recorder;
  private depth = 0;
  /** The latest here-document, which `cat` passes down a pipe. */
  private lastText?: string;

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  /** Returns where the shell may be afterwards. */
  script(text: string, folders: string[]): string[] {
    if (text.length > LIMITS.commandLength) throw new OverLimit();
    const substitutions = text.length > 1000 ? (text.match(/[$<>]\(|\$\{/g)?.length ?? 0) : 0;
    if (substitutions * text.length > LIMITS.parserWork) throw new OverLimit();
    if (text.split('<<').length - 1 > LIMITS.hereDocuments) throw new OverLimit();
    this.recorder.step(text.length >> 6);
    if (/[^\P{Cc}\t\n]/u.test(text)) this.recorder.cannotAnalyse('holds a control character');
    const script = parse(text);
    if (script.errors?.length) this.recorder.effects.code.push(text);
    return either(this.walk(script, folders));
  }

  nested<T>(action: () => T): T {
    this.recorder.step();
    if (++this.depth > LIMITS.nesting) throw new OverLimit();
    const result = action();
    this.depth--;
    return result;
  }

  private walk(node: SyntaxNode, folders: string[], input?: Stdin): FoldersAfter {
    return this.nested(() => this.visit(node, folders, input));
  }

  private visit(node: SyntaxNode, folders: string[], input?: Stdin): FoldersAfter {
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        if (node.type === 'Script' && node.errors?.length)
          this.recorder.cannotAnalyse('is not valid shell syntax');
        return node.commands.reduce((last, next) => this.walk(next, either(last), input), staying(folders));
      case 'Statement': {
        const outcome = this.walk(node.command, folders, input);
        return node.background ? staying(folders) : outcome;
      }
      case 'AndOr':
        return this.chain(node, folders, input);
      case 'Pipeline':
        return this.pipeline(node, folders, input);
      case 'Command': {
        const outcomes = folders.map((folder) => this.command(node, folder, input));
        if (outcomes.length === 1 && outcomes[0]) return outcomes[0];
        const reached = (end: keyof FoldersAfter): string[] => union(...outcomes.map((each) => each[end]));
        return { ok: reached('ok'), failed: reached('failed') };
      }
      case 'BraceGroup':
        return this.walk(node.body, folders, input);
      case 'Redirected': {
        const [fed] = folders.map((folder) => this.redirect(node.redirects, folder, input));
        const { ok, failed } = this.walk(node.command, folders, fed);
        return { ok, failed: union(failed, folders) };
      }
      case 'Subshell':
        this.recorder.cannotAnalyse('runs a subshell');
        this.walk(node.body, folders, input);
        return staying(folders);
      case 'For':
        return this.loop(node, folders);
      case 'Word':
        for (const folder of folders) expandValue(node, this.scope(folder));
        return staying(folders);
      default: {
        this.recorder.cannotAnalyse('uses a loop, a condition or a function');
        let reached = folders;
        forEachChild(node, (child) => {
          reached = union(reached, either(this.walk(child, reached, input)));
        });
        return staying(reached);
      }
    }
  }

  private scope(folder: string, extra?: Partial<WordScope>): WordScope {
    const descend = (node: SyntaxNode): void => {
      // The parser reads a substitution again at each level of nesting.
      this.recorder.step((node.end - node.pos) >> 2);
      forEachChild(node, (child) => void this.walk(child, [folder]));
    };
    return { recorder: this.recorder, folder, descend, ...extra };
  }

  private chain({ commands, operators }: AndOr, folders: string[], input?: Stdin): FoldersAfter {
    return commands.reduce((last, command, index): FoldersAfter => {
      if (index === 0) return this.walk(command, folders, input);
      if (operators[index - 1] === '&&') {
        const next = this.walk(command, last.ok, input);
        return { ok: next.ok, failed: union(last.failed, next.failed) };
      }
      // A branch that seems unreachable is judged all the same.
      const isReached = last.failed.length > 0;
      const next = this.walk(command, isReached ? last.failed : folders, input);
      return isReached ? { ok: union(last.ok, next.ok), failed: next.failed } : last;
    }, staying(folders));
  }

  private pipeline({ commands }: Pipeline, folders: string[], input?: Stdin): FoldersAfter {
    const { files, runs } = this.recorder.effects;
    const firstFile = input?.firstFile ?? files.length;
    const firstRun = runs.length;
    let outcome = staying(folders);
    let fed = input;
    for (const command of commands) {
      outcome = this.walk(command, folders, fed);
      const last = runs.at(-1);
      const text = last?.program === 'cat' ? this.lastText : last && printedBy(last);
      fed = { firstFile, text, from: [...(input?.from ?? []), ...runs.slice(firstRun)] };
    }
    return staying(commands.length === 1 ? either(outcome) : folders);
  }

  private loop(node: For, folders: string[]): FoldersAfter {
    const { recorder } = this;
    recorder.cannotAnalyse('uses a loop, a condition or a function');
    const values = folders.flatMap(
      (folder) => node.wordlist?.flatMap((word) => expandWord(word, this.scope(folder))) ?? [],
    );
    let reached = folders;
    for (const value of values.length > LOOP_TURNS || values.length === 0 ? [UNKNOWN] : values) {
      recorder.variables.set(node.name.value, value);
      reached = union(reached, either(this.walk(node.body, folders)));
    }
    if (values.length > LOOP_TURNS)
      recorder.guessing(() => values.forEach((value) => recorder.file('name', value, folders[0] ?? '/')));
    return staying(reached);
  }

  /** Returns what feeds the command's standard input. */
  private redirect(redirects: readonly Redirection[], folder: string, piped?: Stdin): Stdin | undefined {
    const { recorder } = this;
    let input = piped;
    for (const redirect of redirects) {
      const firstFile = input?.firstFile ?? recorder.effects.files.length;
      const { descriptor } = redirect;
      if (descriptor && (descriptor.type !== 'FileDescriptor' || descriptor.value > 2)) {
        recorder.cannotAnalyse('opens an extra file descriptor');
      }
      if (redirect.type !== 'Redirect') {
        const scope = this.scope(folder, { printed: true });
        if (redirect.type === 'HereString')
          this.lastText = redirect.target && expandValue(redirect.target, scope);
        else
          this.lastText = redirect.body.parts ? expandText(redirect.body.parts, scope) : redirect.body.text;
        if (redirect.type === 'HereDoc' && !redirect.closing)
          recorder.cannotAnalyse('has an unfinished here-document');
        recorder.effects.holdsContent = true;
        input = { firstFile, text: this.lastText };
        continue;
      }
      const { operator } = redirect;
      for (const target of redirect.target ? expandWord(redirect.target, this.scope(folder)) : []) {
        if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target)) continue;
        if (operator.startsWith('<') && recorder.file('read', target, folder)) input = { firstFile };
        if (operator.includes('>'))
          recorder.file(operator.endsWith('>>') ? 'append' : 'write', target, folder);
      }
    }
    return input;
  }

  private assign({ name, value, index }: Assignment, scope: WordScope): string {
    this.recorder.effects.variables.push(name);
    if (value.type === 'Word' && !index) return expandValue(value, scope);
    this.recorder.cannotAnalyse('sets an array');
    if (index) expandValue(index, scope);
    const words = value.type === 'Word' ? [value] : value.elements;
    return words.flatMap((word) => expandWord(word, scope)).join(' ');
  }

  private command(node: Command, folder: string, piped?: Stdin): FoldersAfter {
    const { recorder } = this;
    const { runs, files } = recorder.effects;
    const firstRun = runs.length;
    const wildcards = new Map<string, string>();
    const scope = this.scope(folder, { wildcards });
    const variables = Object.create(null) as Record<string, string>;
    for (const item of node.prefix)
      if (item.type === 'Assignment') variables[item.name] = this.assign(item, scope);

    const argv = node.name ? expandWord(node.name, scope) : [];
    scope.printed = node.name?.text === 'echo';
    for (const item of node.args) {
      if (item.type === 'Word') argv.push(...expandWord(item, scope));
      else {
        const value = this.assign(item, scope);
        recorder.variables.set(item.name, value);
        argv.push(`${item.name}=${value}`);
      }
      // What follows printf's format is only printed.
      if (node.name?.text === 'printf' && /^[^-]/.test(argv[1] ?? '')) scope.printed = true;
    }
    const firstFile = files.length;
    const input = this.redirect(node.redirects, folder, piped);
    if (!node.name) {
      for (const [name, value] of Object.entries(variables)) {
        recorder.cannotAnalyse('sets a shell variable');
        recorder.variables.set(name, value);
        recorder.guessing(() => recorder.file('name', value, folder));
      }
      return staying([folder]);
    }
    if (argv[0] === 'cd' || argv[0] === 'pushd') {
      if (node.prefix.length + node.redirects.length === 0) return this.changeFolder(argv, folder);
      // A redirection that fails keeps the shell where it is.
      if (Object.keys(variables).length > 0) recorder.cannotAnalyse('changes folder under a variable');
      return { ok: this.changeFolder(argv, folder).ok, failed: [folder] };
    }
    const origins = { wordsFrom: runs.slice(firstRun), redirected: files.slice(firstFile) };
    const after = runCommand(this, { argv, variables, folder, input, wildcards, ...origins });
    return staying(after ?? [folder]);
  }

  changeFolder(argv: string[], folder: string): FoldersAfter {
    const { recorder } = this;
    const operands = argv.slice(1).filter((word) => !/^(?:-[LP]|--)$/.test(word));
    const [target = recorder.disk.home] = operands;
    if (argv[0] !== 'cd' || argv.length > 2 || /^[-+]/.test(target))
      recorder.cannotAnalyse('changes folder in an unusual way');
    if (target.includes(UNKNOWN) || target === '-' || (folder === UNKNOWN && !target.startsWith('/'))) {
      recorder.file('enter', target.replace(/^-$/, UNKNOWN), folder);
      return { ok: [target === '-' ? (recorder.effects.startsIn[0] ?? UNKNOWN) : UNKNOWN], failed: [folder] };
    }
    // Bash takes `..` off the path as written, and asks the disk only if that leads nowhere.
    const logical = tidy(absolute(recorder.disk.spell(target), folder));
    const physical = recorder.locate(target, folder);
    const isPlain = recorder.locate(logical, folder).path === physical.path;
    const reached = isPlain ? [logical] : [logical, physical.path];
    const mayBeGone = recorder.effects.files.some(({ access }) => access === 'delete');
    for (const path of reached) recorder.file('enter', path, folder);
    const isCertain = physical.kind === 'folder' && isPlain && !mayBeGone && operands.length < 2;
    return { ok: reached, failed: isCertain ? [] : [folder] };
  }
}
