// Scripts in files: a shell script on the disk, and a script in any language that the call itself writes.
import type { FileEffect, ProgramRun } from '../../effects/effects.ts';
import { isWithin, nameOf } from '../../effects/paths.ts';
import { programName } from '../../effects/program-run.ts';
import { isShell, shellArguments } from '../../effects/programs/interpreters.ts';
import type { Lead, LeadFinder, Sources } from './lead.ts';

/** A longer script is generated or a tool in its own right, and would cost more time than the gate has. */
const LONGEST_ON_DISK = 40_000;
/** Installed tools and their launchers, which do nothing but what their own names and arguments say. */
const LAUNCHER = /^(?:gradlew|mvnw|configure|config\.\w+|libtool|nvm\.sh|(?:de)?activate(?:\.\w+)?)$/;
const INSTALLED =
  /^\/(?:usr|bin|sbin|etc|opt|nix|snap|System|Applications)\/|\/(?:node_modules|\.?venv|site-packages|vendor|\w*conda\d?)\//;

const isSourcing = ({ program }: ProgramRun): boolean => program === 'source' || program === '.';

function isInstalled({ path, spelled }: FileEffect, run: ProgramRun, { disk, context }: Sources): boolean {
  const isInProject = context.project !== undefined && isWithin(path, context.project);
  const place = isInProject ? path.slice(context.project?.length) : path;
  // The hidden files that a shell sources are its own set-up, which it has mostly run already.
  const isSetUp = isSourcing(run) && spelled.startsWith(`${disk.home}/.`) && !isInProject;
  return isSetUp || LAUNCHER.test(nameOf(spelled)) || INSTALLED.test(place);
}

/** The interpreter that the first line asks for. A shell runs a file that asks for none. */
function interpreterOf(text: string): string {
  if (!text.startsWith('#!')) return 'sh';
  const words = (text.slice(2, 200).split('\n', 1)[0] ?? '').match(/\S+/g) ?? [];
  return words.map(programName).find((word) => !/^(?:env$|-)|=/.test(word)) ?? 'sh';
}

function leadInto(script: FileEffect, run: ProgramRun, sources: Sources): Lead[] {
  if (!sources.writes(script.path) && isInstalled(script, run, sources)) return [];
  const isProgram = nameOf(script.spelled) === nameOf(run.argv[0] ?? '');
  const isForShell = isProgram || isSourcing(run) || isShell(run.program);
  const file = isForShell || sources.writes(script.path) ? sources.textOf(script.path) : undefined;
  if (!file) return [];
  const { text, isFromDisk } = file;
  const interpreter = isProgram ? interpreterOf(text) : run.program;
  const named = isProgram ? 0 : run.argv.findIndex((word) => nameOf(word) === nameOf(script.spelled));
  const args = named < 0 ? [] : run.argv.slice(named + 1);
  if (!isSourcing(run) && !isShell(interpreter)) return isFromDisk ? [] : [{ code: text, interpreter, args }];
  if (isFromDisk && (text.length > LONGEST_ON_DISK || text.includes('\0'))) return [];
  const shell = {
    text,
    args: [script.spelled, ...args],
    isInSameShell: isSourcing(run),
    isInput: run.runsInput,
  };
  return [{ shell, isFromDisk }];
}

export const scriptLeads: LeadFinder = (run, sources) => {
  const scripts = run.files.filter(({ access, guessed }) => access === 'run' && !guessed);
  // Input that the command spells out has been walked already, and `sh -n` only checks the syntax.
  if (scripts.length === 0 || (run.runsInput && run.stdin !== undefined)) return [];
  if (isShell(run.program) && shellArguments(run.argv.slice(1)).has('-n')) return [];
  return scripts.flatMap((script) => leadInto(script, run, sources));
};
