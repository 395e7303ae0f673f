// The recipes of just, and the tasks of Task.
import { UNKNOWN, type Variables } from '../../effects/effects.ts';
import { optionTable, readArguments } from '../../effects/options.ts';
import { absolute, childOf, tidy } from '../../effects/paths.ts';
import { findUpwards } from '../../effects/upwards.ts';
import { splitWords } from '../../text/words.ts';
import { membersOf, textsIn, yamlMembers } from './documents.ts';
import { lineIn, settingsIn, type FileText, type Lead, type LeadFinder, type Sources } from './lead.ts';

function fileOfTasks(
  given: string[],
  usual: string[],
  folder: string,
  sources: Sources,
): (FileText & { folder: string }) | undefined {
  const written = usual.map((name) => childOf(folder, name)).filter((path) => sources.writes(path));
  const path = given.at(-1) ?? written[0] ?? findUpwards(usual, folder, sources.disk)?.found.path;
  if (path === undefined) return undefined;
  const file = sources.textOf(absolute(path, folder));
  return file && { ...file, folder: tidy(`${absolute(path, folder)}/..`) };
}

/** Fills in `{{name}}` and `{{.NAME}}`. Anything else in such braces is unknown. */
function filled(line: string, values: Variables, sources: Sources): string {
  return line.replace(/\{\{([^{}]*)\}\}/g, (_, inside: string) => {
    const name = inside.trim().replace(/^\./, '');
    const value = (Object.hasOwn(values, name) ? values[name] : undefined) ?? UNKNOWN;
    sources.step(value.length >> 6);
    return value;
  });
}

interface Recipe {
  parameters: string[];
  needs: string[];
  body: string[];
}

const JUST = optionTable('-fd= --justfile= --working-directory= --shell= --color=');
const JUST_RUNS_NOTHING =
  '-n --dry-run -l --list -s --show --summary --dump --evaluate --fmt -h --help'.split(' ');
const JUST_HEADER = /^@?([\w-]+)((?:'[^']*'|"[^"]*"|[^:'"])*):(?!=)([^#]*)/;

function readJustfile(text: string, values: Variables): Map<string, Recipe> {
  const recipes = new Map<string, Recipe>();
  const aliases = new Map<string, string>();
  let body: string[] = [];
  for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
    const [, isAlias, variable, value = ''] = /^(?:export |(alias ))?([\w-]+)\s*:=(.*)/.exec(line) ?? [];
    const [, name, parameters = '', needs = ''] = (!variable && JUST_HEADER.exec(line)) || [];
    if (/^\s/.test(line)) body.push(line.trim());
    else if (variable && isAlias) aliases.set(variable, value.trim());
    else if (variable) values[variable] ??= /^\s*(["'])([^"']*)\1\s*$/.exec(value)?.[2] ?? UNKNOWN;
    else if (name) {
      body = [];
      const names = needs.replace(/"[^"]*"|'[^']*'/g, '').match(/[\w-]+/g) ?? [];
      recipes.set(name, { parameters: splitWords(parameters) ?? [], needs: names, body });
    }
  }
  for (const [alias, name] of aliases) {
    const recipe = recipes.get(name);
    if (recipe) recipes.set(alias, recipe);
  }
  return recipes;
}

export const justLeads: LeadFinder = ({ argv, folder }, sources) => {
  const options = readArguments(argv.slice(1), JUST, true);
  const usual = ['justfile', 'Justfile', '.justfile'];
  const file = fileOfTasks(options.values('-f', '--justfile'), usual, folder, sources);
  if (!file || options.has(...JUST_RUNS_NOTHING)) return [];
  const start = options.operands.findIndex((word) => !word.includes('='));
  const values = settingsIn(start < 0 ? options.operands : options.operands.slice(0, start));
  const recipes = readJustfile(file.text, values);
  const words = start < 0 ? [...recipes.keys()].slice(0, 1) : options.operands.slice(start);
  const seen = new Set<Recipe>();
  const linesOf = (name: string, args: string[]): string[] => {
    const recipe = recipes.get(name);
    if (!recipe || seen.has(recipe)) return [];
    seen.add(recipe);
    const given = recipe.parameters.map((parameter): [string, string] => {
      const [, mark, key = '', usualValue] = /^([*+]?)\$?([\w-]*)(?:=(.*))?/s.exec(parameter) ?? [];
      return [
        key,
        args.splice(0, mark ? Infinity : 1).join(' ') || (usualValue ?? (mark === '*' ? '' : UNKNOWN)),
      ];
    });
    const known = { ...values, ...Object.fromEntries(given) };
    const lines = recipe.body.map((line) => filled(line, known, sources));
    const [first = ''] = lines;
    const script = /\b(?:ba|z)?sh\b/.test(first) ? [lines.join('\n')] : [];
    const own = first.startsWith('#!') ? script : lines.map((line) => line.replace(/^[@-]+/, ''));
    return [...recipe.needs.flatMap((need) => linesOf(need, [])), ...own];
  };
  const lines: string[] = [];
  for (let name = words.shift(); name !== undefined && recipes.has(name); name = words.shift())
    lines.push(...linesOf(name, words));
  return lines.map((line) => lineIn(file, line, file.folder));
};

const TASK = optionTable('-td= --taskfile= --dir=');
const TASK_RUNS_NOTHING = '-n --dry -l --list -a --list-all --summary --status -h --help'.split(' ');

export const taskLeads: LeadFinder = ({ argv, folder }, sources) => {
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const options = readArguments(argv.slice(1, end), TASK);
  const start = tidy(absolute(options.values('-d', '--dir').at(-1) ?? '.', folder));
  const usual = ['Taskfile.yml', 'Taskfile.yaml', 'taskfile.yml', 'taskfile.yaml'];
  const file = fileOfTasks(options.values('-t', '--taskfile'), usual, start, sources);
  if (!file || options.has(...TASK_RUNS_NOTHING)) return [];
  const top = yamlMembers(file.text, sources);
  const tasks = membersOf(top.get('tasks'));
  const varsOf = (owner: Map<string, unknown>): Variables =>
    Object.fromEntries(
      [...membersOf(owner.get('vars'))].map(([name, value]) => [name, textsIn(value)[0] ?? UNKNOWN]),
    );
  const given = { ...varsOf(top), ...settingsIn(options.operands), CLI_ARGS: argv.slice(end + 1).join(' ') };
  const seen = new Set<string>();
  const leadsOf = (name: string): Lead[] => {
    if (seen.has(name)) return [];
    seen.add(name);
    const written = tasks.get(name);
    const task = membersOf(written);
    const values = { ...given, ...varsOf(task) };
    const place = absolute(filled(textsIn(task.get('dir'))[0] ?? '.', values, sources), file.folder);
    const others = (item: unknown): Lead[] => textsIn(membersOf(item).get('task')).flatMap(leadsOf);
    const needs = [task.get('deps')]
      .flat()
      .flatMap((item) => (typeof item === 'string' ? leadsOf(item) : others(item)));
    const commands = [task.get('cmds') ?? task.get('cmd') ?? written].flat().flatMap((item) => {
      const lines = textsIn(typeof item === 'string' ? item : membersOf(item).get('cmd'));
      return [
        ...others(item),
        ...lines.map((line) => lineIn(file, filled(line, values, sources), tidy(place))),
      ];
    });
    return [...needs, ...commands];
  };
  const names = options.operands.filter((word) => !word.includes('='));
  return (names.length > 0 ? names : ['default']).flatMap(leadsOf);
};
