// Expands one command's assignments, words and redirections, and records it.
import { forEachChild, type Assignment, type Command, type SyntaxNode } from 'unbash';
import { UNKNOWN, type ProgramRun, type Variables } from '../effects.ts';
import { runCommand } from '../program-run.ts';
import { changeFolder, declareWords, popFolder, runBuiltin } from './builtins.ts';
import { outcomeOf } from './conditions.ts';
import { expandValue, expandWord } from './expansion.ts';
import { redirect, sendingOutput } from './redirections.ts';
import { staying, union, type FoldersAfter, type Streams, type Walker, type WordScope } from './scope.ts';

const DECLARES = /^(?:export|local|declare|typeset|readonly)$/;
/** Keys are not kept: a subscript that is no number may pick any item. */
const ARRAY_KEY = /^\[[^\]]*\]=/;
const ONLY_VARIABLE = /^"?\$\{?(\w+)\}?"?$/;

export function newScope(walker: Walker, folder: string): WordScope {
  const { recorder } = walker;
  const { runs } = recorder.effects;
  const sources = new Set<ProgramRun>();
  const descend = (node: SyntaxNode): string => {
    // The parser reads a substitution again at each level of nesting.
    recorder.step((node.end - node.pos) >> 2);
    const first = runs.length;
    const walk = (): void => forEachChild(node, (child) => void walker.walk(child, [folder]));
    const { printed } = walker.capture(() =>
      recorder.deductions.forCommand(false, () => recorder.variables.trial(walk)),
    );
    for (const run of runs.slice(first)) for (const source of [...run.wordsFrom, run]) sources.add(source);
    return printed;
  };
  return { recorder, folder, descend, sources, expands: new Set(), wildcards: new Map() };
}

/** Sets the variable, and returns its value as text. */
function assign({ name, value, index, append }: Assignment, walker: Walker, outer: WordScope): string {
  const { recorder } = outer;
  const scope = newScope(walker, outer.folder);
  const deducedBefore = recorder.deductions.count;
  recorder.effects.variables.push(name);
  if (value.type !== 'Word' || index) recorder.cannotAnalyse('sets an array');
  const position = index ? expandValue(index, scope) : '0';
  const given =
    value.type === 'Word'
      ? [expandValue(value, scope)]
      : value.elements.flatMap((word) => expandWord(word, scope)).map((item) => item.replace(ARRAY_KEY, ''));
  const before = append || index ? recorder.variables.lookUp(name) : undefined;
  let items = [...(before?.items ?? []), ...given];
  if (value.type === 'Word' && before && /^\d+$/.test(position) && +position < before.items.length)
    items = before.items.with(+position, (append ? before.items[+position] : '') + given.join(''));
  recorder.step(items.length >> 4);
  if (before || recorder.deductions.count > deducedBefore) recorder.deductions.variables.add(name);
  recorder.variables.set(
    name,
    items,
    [...new Set([...(before?.from ?? []), ...scope.sources])],
    [...scope.expands],
  );
  for (const run of scope.sources) outer.sources.add(run);
  return given.join(' ');
}

function expandArguments(node: Command, walker: Walker, scope: WordScope): string[] {
  const { variables, deductions } = scope.recorder;
  const argv = node.name ? expandWord(node.name, scope) : [];
  scope.printed = node.name?.text === 'echo';
  for (const item of node.args) {
    const isLocal = argv[0] === 'local' || argv[0] === 'declare';
    if (isLocal) variables.makeLocal(item.type === 'Word' ? item.text : item.name);
    const deducedBefore = deductions.count;
    const words =
      item.type === 'Word' ? expandWord(item, scope) : [`${item.name}=${assign(item, walker, scope)}`];
    if (item.type === 'Word' && DECLARES.test(argv[0] ?? ''))
      declareWords(words, variables, [...scope.sources]);
    if (deductions.count === deducedBefore) deductions.addSpelled(words);
    argv.push(...words);
    // What follows printf's format is only printed.
    if (node.name?.text === 'printf' && /^[^-]/.test(argv[1] ?? '')) scope.printed = true;
  }
  scope.printed = false;
  return argv;
}

function assignPrefix(node: Command, walker: Walker, scope: WordScope): Variables {
  const variables = Object.create(null) as Variables;
  for (const item of node.prefix)
    if (item.type === 'Assignment') variables[item.name] = assign(item, walker, scope);
  return variables;
}

export function walkCommand(walker: Walker, node: Command, folder: string, outer: Streams): FoldersAfter {
  const { recorder, functions } = walker;
  const scope = newScope(walker, folder);
  // Assignments before a program are its alone: the command's own words do not see them.
  const prefix = recorder.variables.trial(() => assignPrefix(node, walker, scope));
  const variables = prefix.result;
  const argv = expandArguments(node, walker, scope);
  const streams = redirect(
    node.redirects,
    () => ({ ...newScope(walker, folder), expands: scope.expands }),
    outer,
  );
  const [name] = argv;
  if (name === undefined) {
    recorder.variables.merge([prefix.changes]);
    for (const value of Object.values(variables)) {
      recorder.notLiteral('sets a shell variable');
      recorder.guessing(() => recorder.file('name', value, folder));
    }
    // `$(< file)` prints the file.
    if (streams.input !== outer.input) walker.print(streams.input?.text ?? UNKNOWN);
    return sendingOutput(walker, streams, () => staying([folder]));
  }
  if (name === 'cd' || name === 'pushd') {
    if (node.prefix.length + node.redirects.length === 0) return changeFolder(argv, folder, recorder);
    // A redirection that fails keeps the shell where it is.
    if (Object.keys(variables).length > 0) recorder.cannotAnalyse('changes folder under a variable');
    return { ok: changeFolder(argv, folder, recorder).ok, failed: [folder] };
  }
  const { input, redirected, connected } = streams;
  const { wildcards } = scope;
  const wordsFrom = [...scope.sources];
  const namedBy = name === UNKNOWN ? ONLY_VARIABLE.exec(node.name?.text ?? '')?.[1] : undefined;
  const isFunction = functions.has(name) || undefined;
  const launch = {
    argv,
    variables,
    folder,
    input,
    wildcards,
    expands: [...scope.expands],
    wordsFrom,
    redirected,
    connected,
    namedBy,
    isFunction,
  };
  return sendingOutput(walker, streams, () => {
    // The walk cannot be sure that a function is still defined, so the program of its name is recorded too.
    const after = runCommand(walker, launch);
    if (!recorder.isStrict) runBuiltin(walker, launch);
    if (isFunction) recorder.variables.merge([prefix.changes]);
    const reached = union(
      after ?? popFolder(argv, recorder.variables) ?? [folder],
      functions.call(argv, wordsFrom, folder, { input, redirected, connected }),
    );
    return recorder.origin.isFromDisk ? outcomeOf(argv, reached, recorder) : staying(reached);
  });
}
