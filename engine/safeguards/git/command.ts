// Reads a git command line as git does.
import { optionTable, readArguments, type OptionTable } from '../../effects/options.ts';
import { absolute } from '../../effects/paths.ts';
import { tableOf } from '../../table.ts';

const GLOBAL = optionTable('-Cc= --git-dir= --work-tree= --namespace= --config-env= --attr-source=');
const NO_VALUES = optionTable('');

/** The options that take a value, which must not be mistaken for an operand or for more flags. */
const VALUES: ReadonlyMap<string, OptionTable> = tableOf({
  push: optionTable('-o= --push-option= --repo= --receive-pack= --exec='),
  checkout: optionTable('-bB= --orphan= --pathspec-from-file='),
  switch: optionTable('-cC= --create= --force-create= --orphan='),
  restore: optionTable('-s= --source= --pathspec-from-file='),
  clean: optionTable('-e= --exclude='),
  'stash commit tag notes update-ref': optionTable('-mF= --message= --file='),
  branch: optionTable('-u= --set-upstream-to= --format= --sort='),
  config: optionTable('-f= --file= --type= --default= --comment='),
  worktree: optionTable('-bB= --reason='),
  clone: optionTable('-bcoju= --branch= --config= --origin= --depth= --reference= --filter='),
  subtree: optionTable('-Pm= --prefix= --message='),
  'send-email': optionTable('--to= --cc= --from= --subject='),
});

export interface GitCommand {
  subcommand: string;
  /** Where it runs, from the shell's folder. */
  folder: string;
  /** It has `--git-dir` or `--work-tree`. */
  namesRepository: boolean;
  /** The values of `-c`. */
  settings: string[];
  operands: string[];
  /** The operands after `--`, if it is there. */
  paths?: string[];
  /** Takes any start of a long option for the whole, and lets a later `--no-…` cancel it. */
  has(...names: string[]): boolean;
  values(...names: string[]): string[];
}

const abbreviates = (given: string, name: string): boolean =>
  given === name || (given.length > 2 && given.startsWith('--') && name.startsWith(given));

export function readGit(args: string[]): GitCommand {
  const global = readArguments(args, GLOBAL, true);
  const [subcommand = '', ...rest] = global.operands;
  const { options, operands, values } = readArguments(rest, VALUES.get(subcommand) ?? NO_VALUES);
  const has = (...names: string[]): boolean => {
    const last = options.findLast(({ name: given }) =>
      names.some((name) => abbreviates(given, name) || abbreviates(given, name.replace('--', '--no-'))),
    );
    return last !== undefined && names.some((name) => abbreviates(last.name, name));
  };
  const moves = [...global.values('-C'), ...global.values('--work-tree')];
  return {
    subcommand,
    folder: moves.reduce((from, to) => absolute(to, from), '.'),
    namesRepository: global.has('--git-dir', '--work-tree'),
    settings: global.values('-c'),
    operands,
    paths: rest.includes('--') ? rest.slice(rest.indexOf('--') + 1) : undefined,
    has,
    values,
  };
}
