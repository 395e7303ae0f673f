// A footprint is what a mandate keeps of a call: enough to learn from it and to check it again.
// It holds no contents and no secrets.
import { mayBeFile, mayBeFolder, type Disk } from '../effects/disk.ts';
import {
  UNKNOWN,
  type Access,
  type Contact,
  type Effects,
  type FileEffect,
  type ProgramRun,
} from '../effects/effects.ts';
import { childOf, nameOf } from '../effects/paths.ts';
import { onlySteers } from '../effects/shell/builtins.ts';
import { FRESH_NAME } from '../effects/shell/printed.ts';
import { analyseStrictly } from '../effects/strict/walker.ts';
import { mayMatchName, maySplit } from '../effects/wildcards.ts';
import { sha256 } from '../hashes.ts';
import { clip } from '../text/visible.ts';
import { quote, splitWords } from '../text/words.ts';
import { hostToolName, isArcadeName } from '../tool-name.ts';
import {
  conceal,
  concealFlags,
  concealRequest,
  concealValue,
  concealWords,
  holdsSecret,
  signsIn,
} from './concealed.ts';
import type { MadeShip } from './mandate.ts';
import { formsOf } from './forms/forms.ts';
import { asPlainGit } from './plain-git.ts';
import { knownNeeds } from './known-needs.ts';
import type { KnownNeeds } from './program-use.ts';
import { isSecretPath } from './secret-paths.ts';
import { usualWords } from './usual-words.ts';

export interface FileFootprint {
  access: Exclude<Access, 'name'>;
  /** Absolute, with links resolved. */
  path: string;
  /** Everything under it too. */
  tree?: true;
  /** One end of a move to a new name. */
  moved?: true;
}

export type CommandFootprint =
  | { by: 'options'; words: string[]; flags: string[] }
  /** `words` are quoted for a shell. `named` are the paths among them, except the script that is run. */
  | {
      by: 'arguments';
      variables: string[];
      words: string[];
      /** The same command in its usual spelling, if that differs. */
      usual?: string[];
      /** The command with slots in place of what may vary, such as `git add <paths>`. */
      forms?: string[];
      folder: string;
      /** Set when the rest is the plain form of `git -C`. A rule may still name it as it was written. */
      written?: CommandFootprint;
      named: { path: string; isFolder: boolean }[];
    };

/** Plain JSON, safe to store. */
export interface CallFootprint {
  tool: string;
  /** One line for a person, such as "terminal: git log -n 5". It is an agent's text: show it with `visible`. */
  summary: string;
  files: FileFootprint[];
  requests: Contact[];
  /** The commands that need a rule of their own, because their files and requests do not tell all that they do. */
  commands: CommandFootprint[];
  /** Why only an approval of exactly this call can allow it, as words that follow "it". */
  unanalysable?: string;
  /** What such an approval is bound to. The text is kept only if it is short and holds nothing private. */
  exact?: { digest: string; requotedDigest?: string; text?: string; folders: string[] };
  /** What the policy asked the founder about, who may name these in the job's mandate. */
  ships?: MadeShip[];
  /**
   * Set when the lists above were worked out from variables, loops and the like. An exact rule approves all of that,
   * so under one, only what the command spells out is checked.
   */
  spelledOut?: Pick<CallFootprint, 'files' | 'requests'>;
  /** It may start a command more often than it spells out, as a loop does. */
  mayRepeat?: true;
  /** What its programs are known to change. */
  needs?: KnownNeeds;
  /** Where it leaves the shell. */
  endsIn: string[];
}

/** A call that a job was seen to make. */
export interface Observation {
  /** Any text that is the same for the calls of one run. */
  run: string;
  footprint: CallFootprint;
  fromHistory?: boolean;
}

const LONGEST_TEXT = 300;
/** How many entries are looked at, in all the folders that one call reads through together. */
const MOST_SEARCHED = 40_000;
const TOO_MANY_FILES = 'reads through too many files to check';
const SPLITS_NAMES = 'hands on names that hold spaces, quotes or wildcards';
const NOT_SEARCHED = new Set(['node_modules', '__pycache__', '.venv', 'venv', 'site-packages', '.git']);

/** Why reading a whole folder cannot be left to a read rule. */
function doubtAboutTree(
  { access, path, descent }: Pick<FileEffect, 'access' | 'path' | 'descent'>,
  disk: Disk,
  budget: { entries: number },
): string | undefined {
  const isAskedFor = (name: string) => descent?.names && mayMatchName(descent.names, name);
  const isSkipped = (name: string) =>
    NOT_SEARCHED.has(name) || (descent?.skipsHiddenFolders && name.startsWith('.') && !isAskedFor(name));
  const folders = [path];
  for (const folder of folders) {
    if (budget.entries < 0) return TOO_MANY_FILES;
    const entries = disk.list(folder);
    if (!entries) return 'reads through a folder that cannot be listed';
    for (const { name, kind } of entries) {
      const entry = childOf(folder, name);
      if (--budget.entries < 0) return TOO_MANY_FILES;
      if (descent?.splitsNames && maySplit(name)) return SPLITS_NAMES;
      if (kind === 'folder' && !isSkipped(name)) folders.push(entry);
      if (access === 'list') continue;
      if (kind === 'link' && descent?.followsLinks) return 'follows links while it reads through a folder';
      if (kind === 'file' && isSecretPath(entry.slice(path.length)) && mayMatchName(descent?.names, name))
        return `reads through a folder that holds ${name}`;
    }
  }
  return undefined;
}

/** `doubt` is the first reason why a folder that the call reads through cannot be left to a read rule. */
function fileFootprints(effects: Effects, disk: Disk): { files: FileFootprint[]; doubt?: string } {
  const footprints = new Map<string, FileFootprint>();
  const budget = { entries: MOST_SEARCHED };
  const arrived = new Set<string>();
  let firstDoubt: string | undefined;
  for (const effect of effects.files) {
    const { path, kind } = effect;
    let { access } = effect;
    if (effect.guessed || effect.deduced || (access === 'mkdir' && kind === 'folder')) continue;
    if (access === 'name') {
      // A command's rule covers the names in its arguments. If one is a link, its target needs a path rule.
      if (!kind || path === effect.spelled) continue;
      access = mayBeFile(kind) ? 'read' : 'list';
    }
    // The disk does not yet show what an earlier part of the call moves here.
    if (access === 'create' && arrived.has(path)) access = 'overwrite';
    else if (access === 'create' && effect.moved) arrived.add(path);
    let tree =
      effect.descent !== undefined &&
      access !== 'list' &&
      (mayBeFolder(kind) || !/\.\w+$/.test(nameOf(path)));
    const isSearched = effect.descent?.splitsNames || (tree && (access === 'read' || access === 'upload'));
    const doubt = isSearched ? doubtAboutTree(effect, disk, budget) : undefined;
    if (doubt) {
      firstDoubt ??= doubt;
      [access, tree] = ['list', false];
    }
    const moved = !tree && effect.moved;
    footprints.set(`${access} ${tree} ${moved} ${path}`, {
      access,
      path,
      ...(tree && { tree }),
      ...(moved && { moved }),
    });
  }
  // Nor does the disk show the names that the call itself makes.
  const isOdd = ({ access, path }: FileEffect): boolean =>
    /^(?:create|mkdir)$/.test(access) && maySplit(nameOf(path));
  if (effects.files.some(({ descent }) => descent?.splitsNames) && effects.files.some(isOdd))
    firstDoubt ??= SPLITS_NAMES;
  return { files: [...footprints.values()], doubt: firstDoubt };
}

function commandFootprint(
  run: ProgramRun,
  files: FileFootprint[],
  disk: Disk,
  budget: { entries: number },
): CommandFootprint[] {
  if (run.judgedBy === 'effects' || run.isInner) return [];
  if (onlySteers(run.argv) && Object.keys(run.variables).length === 0) return [];
  if (run.judgedBy === 'options')
    return [{ by: 'options', words: run.words, flags: concealFlags(run.program, run.flags) }];
  const scripts = new Set(files.filter(({ access }) => access === 'run').map(({ path }) => path));
  const named = run.named.filter(({ kind, path }) => kind && !scripts.has(path));
  const words = concealWords(run.spelled, run.program);
  const usual = concealWords(usualWords(run, disk), run.program);
  const folder = disk.locate(run.folder).path;
  const isSafeTree = (path: string): boolean => !doubtAboutTree({ access: 'read', path }, disk, budget);
  const forms = formsOf({ argv: run.argv, folder, disk, isSafeTree }).filter((form) => !holdsSecret(form));
  return [
    {
      by: 'arguments',
      variables: Object.entries(run.variables)
        .map(([name, value]) => concealValue(`${name}=${quote(value)}`))
        .sort(),
      words,
      ...(usual.join(' ') !== words.join(' ') && { usual }),
      ...(forms.length > 0 && { forms }),
      folder,
      named: named.map(({ path, kind }) => ({ path, isFolder: kind === 'folder' })),
    },
  ];
}

function commandFootprints(
  run: ProgramRun,
  files: FileFootprint[],
  disk: Disk,
  budget: { entries: number },
): CommandFootprint[] {
  const [written] = commandFootprint(run, files, disk, budget);
  const plain = written && asPlainGit(run, disk);
  if (!plain) return written ? [written] : [];
  return commandFootprint(plain, files, disk, budget).map((command) => ({ ...command, written }));
}

/** The programs and paths of a call whose own text may not be kept. */
function outline({ runs }: Effects, files: FileFootprint[], requests: Contact[]): string {
  const programs = new Set(
    runs.slice(0, 8).map(({ program }) => `${conceal(program.replaceAll(UNKNOWN, '?'))} …`),
  );
  const touched = files.slice(0, 6).map(({ access, path }) => (runs.length > 0 ? `${access} ${path}` : path));
  const contacted = requests.slice(0, 4).map(({ method, host, path }) => `${method} ${host}${path}`);
  return [...programs, ...touched, ...contacted].join(', ');
}

/** Whether the call's own text is short and harmless enough to be stored. */
function mayKeep({ identity, holdsContent, runs }: Effects): boolean {
  if (holdsContent || identity === '' || identity.length > LONGEST_TEXT || identity.includes('\n'))
    return false;
  return /^\w+:sha256:\w+$/.test(identity) || !(runs.some(signsIn) || holdsSecret(identity));
}

const LONGEST_REQUOTED = 2000;
const LITERAL_COMMAND = /^[\w./-]+(?: (?:[\w@%+=:,./ -]|'[^']*'|"[^"$`\\]*")*)?$/;

/** The Mandate plugin quoted its exact rules anew. That keeps a command's meaning only if nothing in it expands. */
function requoted(command: string): string | undefined {
  return command.length <= LONGEST_REQUOTED && LITERAL_COMMAND.test(command)
    ? splitWords(command)?.map(quote).join(' ')
    : undefined;
}

/** The name under which a mandate knows a tool. */
export const toolKey = (tool: string): string => (isArcadeName(tool) ? tool : hostToolName(tool));

type Parts = Pick<
  CallFootprint,
  'files' | 'requests' | 'commands' | 'unanalysable' | 'spelledOut' | 'mayRepeat' | 'needs' | 'endsIn'
>;

function partsOf(effects: Effects, disk: Disk): Parts {
  const { files, doubt } = fileFootprints(effects, disk);
  const requests = effects.contacts.filter(({ deduced }) => !deduced).map(concealRequest);
  const { unanalysable = doubt } = effects;
  // The walk makes up a name for what `mktemp` makes, by which no later call may be judged.
  const isMadeUp = (folder: string): boolean => folder.includes(FRESH_NAME) && !disk.locate(folder).kind;
  const endsIn = [
    ...new Set(effects.endsIn.map((folder) => (unanalysable && isMadeUp(folder) ? UNKNOWN : folder))),
  ];
  const needs = knownNeeds(effects, disk);
  if (unanalysable) return { files, requests, commands: [], unanalysable, ...(needs && { needs }), endsIn };
  const budget = { entries: MOST_SEARCHED };
  return {
    files,
    requests,
    commands: effects.runs.flatMap((run) => commandFootprints(run, files, disk, budget)),
    ...(needs && { needs }),
    endsIn,
  };
}

/** A command that does not spell out all that it does is walked again, strictly. */
function fullestParts(effects: Effects, disk: Disk): Parts {
  const spelled = partsOf(effects, disk);
  if (!effects.unanalysable || !effects.shell) return spelled;
  const strict = analyseStrictly(effects.shell, effects.runs, disk);
  if (typeof strict === 'string') return { ...spelled, unanalysable: strict };
  const parts = partsOf(strict, disk);
  const { unanalysable } = parts;
  return unanalysable
    ? { ...spelled, unanalysable }
    : {
        ...parts,
        ...(strict.mayRepeat && { mayRepeat: true }),
        spelledOut: { files: spelled.files, requests: spelled.requests },
      };
}

export function footprintOf(toolName: string, effects: Effects, disk: Disk): CallFootprint {
  const tool = toolKey(toolName);
  if (effects.overLimit) {
    const { unanalysable, startsIn } = effects;
    return { tool, summary: tool, files: [], requests: [], commands: [], unanalysable, endsIn: startsIn };
  }
  const parts = fullestParts(effects, disk);
  const { files, requests, commands, unanalysable, spelledOut } = parts;
  const { identity } = effects;
  const text = mayKeep(effects) ? identity : undefined;
  const detail = tool === 'terminal' && text ? text : outline(effects, files, requests);
  const footprint: CallFootprint = {
    tool,
    summary: clip(detail ? `${tool}: ${detail}` : tool, LONGEST_TEXT),
    ...parts,
  };
  if (unanalysable || spelledOut || commands.length > 0) {
    // An exact rule is bound to its folder, unless the tool has none or the command begins by leaving it.
    const startsAnywhere =
      !/^(?:terminal|search_files|patch)$/.test(tool) || /^cd [/~][\w./~-]* (?:&&[^;&|\n]*)+$/.test(identity);
    const startsIn = startsAnywhere ? [] : effects.startsIn.map((folder) => disk.locate(folder).path);
    footprint.exact = { digest: sha256(identity), ...(text && { text }), folders: startsIn };
    const plain = tool === 'terminal' && requoted(identity);
    if (plain && plain !== identity) footprint.exact.requotedDigest = sha256(plain);
  }
  return footprint;
}
