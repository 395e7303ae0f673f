// The recipes that make runs for its goals. Every target is taken to be out of date.
import { optionTable, readArguments } from '../../effects/options.ts';
import { absolute, tidy } from '../../effects/paths.ts';
import { lineIn, settingsIn, type LeadFinder, type Sources } from './lead.ts';
import { MakeVariables } from './make-variables.ts';
import { Makefile, type Rule } from './makefile.ts';

const OPTIONS = optionTable('-CfIoW= -j? -l? --directory= --file= --makefile= --include-dir= --eval=');
const RUNS_NOTHING =
  '-n --dry-run --just-print --recon -q --question -t --touch -h --help -v --version'.split(' ');
const USUAL_FILES = ['GNUmakefile', 'makefile', 'Makefile'];

/** The rules for a target. Failing any with a recipe, a pattern rule that fits gives one, with what its `%` stands for. */
function rulesFor(target: string, { rules }: Makefile, isGoal: boolean): { own: Rule[]; stem: string } {
  const own = rules.get(target) ?? [];
  // The pattern rules of prerequisites compile files, and there may be thousands of those.
  if (own.some(({ recipe }) => recipe.length > 0) || (!isGoal && target.includes('.')))
    return { own, stem: '' };
  for (const [pattern, fitting] of rules) {
    const [start = '', end] = pattern.split('%');
    if (end === undefined || !target.startsWith(start) || !target.endsWith(end)) continue;
    return { own: [...own, ...fitting], stem: target.slice(start.length, target.length - end.length) };
  }
  return { own, stem: '' };
}

function recipesFor(
  goals: string[],
  makefile: Makefile,
  variables: MakeVariables,
  sources: Sources,
): string[] {
  const seen = new Set<string>();
  const lines: string[] = [];
  const make = (target: string): void => {
    if (seen.has(target)) return;
    seen.add(target);
    sources.step(1 + makefile.rules.size / 64);
    const { own, stem } = rulesFor(target, makefile, goals.includes(target));
    const needs = own.flatMap(({ prerequisites }) =>
      prerequisites.map((name) => name.replace('%', () => stem)),
    );
    needs.forEach(make);
    const automatic = { '@': target, '<': needs[0] ?? '', '^': needs.join(' '), '*': stem };
    const recipe = own
      .flatMap((rule) => rule.recipe.flatMap((line) => variables.expand(line, automatic).split('\n')))
      .map((line) => line.replace(/^[\s@+-]+/, ''));
    lines.push(...(makefile.rules.has('.ONESHELL') ? [recipe.join('\n')] : recipe));
  };
  goals.forEach(make);
  return lines;
}

export const makeLeads: LeadFinder = (run, sources) => {
  const options = readArguments(run.argv.slice(1), OPTIONS);
  if (options.has(...RUNS_NOTHING)) return [];
  const folder = tidy(
    options.values('-C', '--directory').reduce((from, to) => absolute(to, from), run.folder),
  );
  const fixed = settingsIn(options.operands);
  // A number is the count of jobs after `-j`.
  const goals = options.operands.filter((word) => !word.includes('=') && !/^\d+$/.test(word));
  const environment = { ...run.variables, CURDIR: folder, MAKECMDGOALS: goals.join(' ') };
  const variables = new MakeVariables(environment, fixed, sources);
  const makefile = new Makefile(folder, variables, sources);
  const named = options.values('-f', '--file', '--makefile');
  for (const path of named) makefile.include(path);
  if (named.length === 0) USUAL_FILES.some((name) => makefile.include(name));
  const usual = variables.has('.DEFAULT_GOAL') ? variables.expand('$(.DEFAULT_GOAL)') : makefile.firstTarget;
  const recipes = recipesFor(goals.length > 0 ? goals : [usual ?? ''], makefile, variables, sources);
  // What a nested make reads from its environment includes what this one was given.
  return [...makefile.commands, ...recipes].map((text) => ({
    ...lineIn(makefile, text, folder),
    variables: fixed,
  }));
};
