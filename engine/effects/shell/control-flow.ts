// Walks chains, branches and loops.
import type { AndOr, Case, CompoundList, For, If, While } from 'unbash';
import { UNKNOWN } from '../effects.ts';
import { matchesPattern } from './conditions.ts';
import { expandPattern, expandValue, expandWord } from './expansion.ts';
import { either, oneOfPaths, staying, union, type FoldersAfter, type Streams, type Walker } from './scope.ts';
import { newScope } from './simple-command.ts';
import { ARGUMENTS } from './variables.ts';

/** A loop of up to this many turns is always walked in full, and a longer one as far as there is room. */
export const LOOP_TURNS = 32;

/** Where a branch starts. One that seems unreachable is judged all the same, unless it is in a script on the disk. */
function entering({ recorder }: Walker, reached: string[], otherwise: string[]): string[] {
  return reached.length > 0 || recorder.origin.isFromDisk ? reached : otherwise;
}

/** Walks a path that the shell may also pass by, if it can be in one of `bypass`. */
function maybe(walker: Walker, bypass: string[], path: () => FoldersAfter): FoldersAfter {
  let outcome = staying([]);
  oneOfPaths(walker, (take) => {
    take(() => staying(bypass));
    take(() => (outcome = path()));
  });
  return outcome;
}

export function walkChain(walker: Walker, node: AndOr, folders: string[], streams: Streams): FoldersAfter {
  const [first, ...rest] = node.commands;
  if (!first) return staying(folders);
  const start = walker.capture(() => walker.walk(first, folders, streams));
  let { result: last, printed } = start;
  const bypass = node.operators[0] === '&&' ? last.failed : last.ok;
  maybe(walker, bypass, () => {
    rest.forEach((command, index) => {
      const isAnd = node.operators[index] === '&&';
      const from = isAnd ? last.ok : entering(walker, last.failed, folders);
      const walk = (): FoldersAfter => walker.walk(command, from, streams);
      const { result: next, printed: more } = walker.capture(
        isAnd ? walk : () => maybe(walker, last.ok, walk),
      );
      // What follows `||` prints in place of what has failed.
      if (isAnd || printed === '') printed += more;
      if (isAnd) last = { ok: next.ok, failed: union(last.failed, next.failed) };
      else if (last.failed.length > 0) last = { ok: union(last.ok, next.ok), failed: next.failed };
    });
    return last;
  });
  walker.print(printed);
  return last;
}

export function walkIf(walker: Walker, node: If, folders: string[], streams: Streams): FoldersAfter {
  const branches: [body: CompoundList | undefined, folders: string[]][] = [];
  let remaining = folders;
  for (const { clause, then } of [node, ...node.elif]) {
    const { ok, failed } = walker.walk(clause, remaining, streams);
    branches.push([then, entering(walker, ok, remaining)]);
    remaining = entering(walker, failed, remaining);
  }
  branches.push([node.else, remaining]);
  return staying(either(walkBranches(walker, branches, streams)));
}

function walkBranches(
  walker: Walker,
  branches: [CompoundList | undefined, string[]][],
  streams: Streams,
): FoldersAfter {
  return oneOfPaths(walker, (take) => {
    for (const [body, from] of branches)
      take(() => (body ? walker.walk(body, from, streams) : staying(from)));
  });
}

export function walkCase(walker: Walker, node: Case, folders: string[], streams: Streams): FoldersAfter {
  const { recorder } = walker;
  const taken = new Set<CompoundList | undefined>();
  const match = (folder: string): void => {
    const scope = newScope(walker, folder);
    const text = expandValue(node.word, scope);
    let [isSettled, fallsThrough] = [false, false];
    for (const { pattern, body, terminator } of node.items) {
      recorder.step(pattern.length);
      const truths = pattern.map((word) => matchesPattern(text, expandPattern(word, scope)));
      const isTaken: boolean = fallsThrough || (!isSettled && truths.some((truth) => truth !== false));
      if (isTaken || !recorder.origin.isFromDisk) taken.add(body);
      isSettled ||= truths.includes(true) && terminator !== ';;&';
      fallsThrough = isTaken && terminator === ';&';
    }
    if (!isSettled) taken.add(undefined);
  };
  for (const folder of folders)
    recorder.variables.eachChoice(
      () => match(folder),
      () => recorder.hasRoom(),
    );
  return staying(
    either(
      walkBranches(
        walker,
        [...taken].map((body) => [body, folders]),
        streams,
      ),
    ),
  );
}

/** Takes a turn for each value, or as many as there is room for and then one for an unknown value. */
function takeTurns(
  walker: Walker,
  values: string[],
  folders: string[],
  turn: (value: string) => FoldersAfter,
): FoldersAfter {
  const { recorder } = walker;
  const isLong = values.length > LOOP_TURNS;
  const isCount = isLong && values.every((value) => /^\d+$/.test(value));
  let reached = folders;
  let taken = 0;
  for (const value of isCount ? [] : values) {
    if (isLong && (!recorder.hasRoom() || reached.length > folders.length)) break;
    reached = union(reached, either(turn(value)));
    taken++;
  }
  if (taken === values.length && taken > 0) return staying(reached);
  const rest = maybe(walker, reached, () => turn(UNKNOWN));
  recorder.guessing(() =>
    values.slice(taken).forEach((value) => recorder.file('name', value, folders[0] ?? '/')),
  );
  return staying(union(reached, either(rest)));
}

export function walkFor(walker: Walker, node: For, folders: string[], streams: Streams): FoldersAfter {
  const { recorder } = walker;
  const { variables } = recorder;
  const scopes = folders.map((folder) => newScope(walker, folder));
  const values: string[] = node.wordlist ? [] : [...(variables.lookUp(ARGUMENTS)?.items ?? [])];
  const { deductions } = recorder;
  const deducedBefore = deductions.count;
  for (const scope of scopes) {
    const expand = (): void =>
      void values.push(...(node.wordlist?.flatMap((word) => expandWord(word, scope)) ?? []));
    deductions.forCommand(true, () => variables.eachChoice(expand, () => recorder.hasRoom()));
  }
  if (!node.wordlist || values.length > LOOP_TURNS || deductions.count > deducedBefore)
    deductions.variables.add(node.name.value);
  if (values.length === 0 && recorder.origin.isFromDisk) return staying(folders);
  const from = scopes.flatMap(({ sources }) => [...sources]);
  return takeTurns(walker, values, folders, (value) => {
    variables.set(node.name.value, value, from);
    return walker.walk(node.body, folders, streams);
  });
}

function startsWithRead({ commands: [first] }: CompoundList): boolean {
  const command = first?.command.type === 'AndOr' ? first.command.commands[0] : first?.command;
  return command?.type === 'Command' && command.name?.text === 'read';
}

export function walkWhile(walker: Walker, node: While, folders: string[], streams: Streams): FoldersAfter {
  const { input } = streams;
  if (input?.text !== undefined && startsWithRead(node.clause)) {
    return takeTurns(walker, input.text.split('\n').filter(Boolean), folders, (line) => {
      walker.walk(node.clause, folders, { ...streams, input: { ...input, text: line } });
      return walker.walk(node.body, folders, { ...streams, input: { ...input, text: undefined } });
    });
  }
  let current = folders;
  let ended: string[] = [];
  // A loop over a script's arguments goes on for as long as it uses them up. Any other is walked once.
  for (let turn = 0; turn < LOOP_TURNS; turn++) {
    const { ok, failed } = walker.walk(node.clause, current, streams);
    const [goesOn, ends] = node.kind === 'while' ? [ok, failed] : [failed, ok];
    const before = walker.recorder.variables.lookUp(ARGUMENTS)?.items.length;
    const body = maybe(walker, ends, () =>
      walker.walk(node.body, entering(walker, goesOn, current), streams),
    );
    ended = union(ended, ends);
    current = either(body);
    const hasShifted = walker.recorder.variables.lookUp(ARGUMENTS)?.items.length !== before;
    if (!hasShifted || !walker.recorder.hasRoom()) break;
  }
  return staying(union(ended, current));
}
