// Checks a call's footprint against a mandate. It needs no disk, so a stored footprint can be checked again.
import type { Disk } from '../effects/disk.ts';
import { realPath } from '../effects/paths.ts';
import { CommandRules } from './command-rules.ts';
import { toolKey, type CommandFootprint, type FileFootprint, type CallFootprint } from './footprint.ts';
import { coversHost, coversRequest, readHostRule, type HostRule } from './host-rules.ts';
import { changesFiles, PATH_FAMILIES, type Family, type Mandate, type PathFamily } from './mandate.ts';
import { folderOf, isOutside, PathRules, placeOf, type PathBase } from './path-rules.ts';
import { ProgramPaths, readProgramHost, type ProgramHost } from './program-rules.ts';
import { budgetNeeded, chargeFor, isCreated, newRun, type RunState } from './run.ts';
import { isSecretPath, partsToSpell } from './secret-paths.ts';
import {
  budgetViolation,
  commandViolation,
  deletesViolation,
  fileViolation,
  requestViolation,
  toolViolation,
  unanalysableViolation,
  type Violation,
} from './violation.ts';

/** A mandate made ready for checking. Make it once for each version. */
export interface CompiledMandate {
  mandate: Mandate;
  base: PathBase;
  tools: Set<string>;
  refusedTools: Set<string>;
  paths: Record<PathFamily, PathRules>;
  commands: CommandRules;
  hosts: HostRule[];
  /** Only the sandbox reads these two. */
  programWrites: ProgramPaths;
  programHosts: ProgramHost[];
}

/** Tools that need no rule. `kanban_create` needs one, because it starts a worker that the mandate does not bind. */
const BOOKKEEPING =
  /^(?:mandate_status|tool_search|tool_describe|todo|skills_list|skill_view|kanban_(?!create$)\w+)$/;
/** A rule for one of these tools allows the others, since path and host rules decide all that they can do. */
const INTERCHANGEABLE = ['read_file', 'search_files', 'write_file', 'patch', 'web_extract', 'terminal'];
const SCRATCH_NAME = /\.(?:log|tmp|bak)$|[^/]~$/;

export const needsNoRule = (tool: string): boolean => BOOKKEEPING.test(tool);

/** Whether a mandate can allow the tool without listing it. */
export const passesUnlisted = (tool: string): boolean => needsNoRule(tool) || INTERCHANGEABLE.includes(tool);

export function pathBaseOf(workdir: string, disk: Disk): PathBase {
  return { workdir: realPath(workdir, disk), home: disk.home, foldsCase: disk.foldsCase };
}

/** `currentFolder` stands in for an empty workdir, and is what a relative one starts from. */
export function compileMandate(mandate: Mandate, disk: Disk, currentFolder = disk.home): CompiledMandate {
  const isRelative = !/^[/~]/.test(disk.spell(mandate.workdir));
  const base = pathBaseOf(isRelative ? `${currentFolder}/${mandate.workdir}` : mandate.workdir, disk);
  const texts = (family: Family): string[] =>
    mandate.rules.filter((rule) => rule.family === family).map(({ text }) => text);
  const paths = PATH_FAMILIES.map((family) => [
    family,
    new PathRules(texts(family), base, changesFiles(family)),
  ]);
  return {
    mandate,
    base,
    tools: new Set(texts('tools').map(toolKey)),
    refusedTools: new Set(mandate.refusedTools?.map(toolKey)),
    paths: Object.fromEntries(paths) as CompiledMandate['paths'],
    commands: new CommandRules(texts('commands'), base),
    hosts: texts('hosts').flatMap((text) => readHostRule(text) ?? []),
    programWrites: new ProgramPaths(texts('program_writes'), base),
    programHosts: texts('program_hosts').flatMap((text) => readProgramHost(text) ?? []),
  };
}

function allowsTool({ tools, refusedTools }: CompiledMandate, footprint: CallFootprint): boolean {
  const { tool, commands, unanalysable } = footprint;
  if (refusedTools.has(tool)) return false;
  if (tools.has(tool) || needsNoRule(tool)) return true;
  const isPlain = INTERCHANGEABLE.includes(tool) && commands.length === 0 && !unanalysable;
  return isPlain && INTERCHANGEABLE.some((other) => tools.has(other));
}

const isOrdinary = (place: string): boolean => !isOutside(place) && !isSecretPath(place);

function isWritable({ paths }: CompiledMandate, place: string): boolean {
  return paths.write.covers(place) || paths.create.covers(place);
}

/** Whether a folder holds, at any depth, something that the job may write. */
function holdsOutput({ paths }: CompiledMandate, place: string): boolean {
  return paths.write.leadsThrough(place) || paths.create.leadsThrough(place);
}

function mayList(compiled: CompiledMandate, place: string): boolean {
  const { read, list } = compiled.paths;
  if (isOrdinary(place) && !(read.isEmpty && list.isEmpty)) return true;
  if (list.covers(place) || read.covers(place) || isWritable(compiled, place)) return true;
  return !isOutside(place) && holdsOutput(compiled, place);
}

/** Whether a new file fits the allowance for logs and temporary files. */
function isScratch(compiled: CompiledMandate, place: string, created: Set<string>): boolean {
  const folder = folderOf(place);
  if (!SCRATCH_NAME.test(place) || isOutside(place) || folder === '.' || partsToSpell(place, true).length > 0)
    return false;
  if (!compiled.paths.read.coversTree(folder) && !holdsOutput(compiled, folder)) return false;
  const places = [...created].map((path) => placeOf(path, compiled.base));
  return places.filter((made) => !isWritable(compiled, made)).length < compiled.mandate.maxScratchFilesPerRun;
}

/** `created` holds what the run, and this call so far, have made. */
function allowsFile(compiled: CompiledMandate, file: FileFootprint, created: Set<string>): boolean {
  const { access, path, tree, moved } = file;
  const { paths } = compiled;
  const place = placeOf(path, compiled.base);
  const covered = (rules: PathRules): boolean => (tree ? rules.coversTree(place) : rules.covers(place));
  const isOwn = !tree && created.has(path);
  const mayCreate = (): boolean => isOwn || covered(paths.write) || covered(paths.create);
  switch (access) {
    case 'enter':
      return isOrdinary(place) || mayList(compiled, place);
    case 'list':
      return mayList(compiled, place);
    case 'read':
      // As in the Mandate plugin, a rule that names a folder allows searching it. A rule for the workdir does not.
      return mayCreate() || covered(paths.read) || (place !== '.' && paths.read.names(place));
    case 'upload':
      return covered(paths.upload);
    case 'create':
      return mayCreate() || (!tree && !moved && isScratch(compiled, place, created));
    case 'append':
    case 'overwrite':
      return isOwn || covered(paths.write);
    case 'mkdir':
      return holdsOutput(compiled, place) || isWritable(compiled, place);
    case 'delete':
      return (
        covered(paths.delete) ||
        (moved && covered(paths.move)) ||
        (compiled.commands.removesWrittenFiles && covered(paths.write))
      );
    case 'run':
      return !created.has(path) && !isWritable(compiled, place);
  }
}

function allowsCommand(compiled: CompiledMandate, command: CommandFootprint): boolean {
  if (command.by === 'arguments' && command.written && allowsCommand(compiled, command.written)) return true;
  const answer = compiled.commands.allows(command);
  if (answer !== 'loosely' || command.by !== 'arguments') return answer === 'yes';
  const { base, paths } = compiled;
  // The program may run the files that it is given, so none may be a file that the job can write.
  const isSafe = (place: string): boolean =>
    place === '.' || !(isWritable(compiled, place) || holdsOutput(compiled, place));
  if (!isSafe(placeOf(command.folder, base))) return false;
  return command.named.every(({ path, isFolder }) => {
    const place = placeOf(path, base);
    return isSafe(place) && (paths.read.covers(place) || (isFolder && isOrdinary(place)));
  });
}

/** What is left to check and to charge, if an exact rule approves the whole call. */
export function asApproved({ commands }: CompiledMandate, footprint: CallFootprint): CallFootprint {
  return footprint.spelledOut && commands.allowsExactly(footprint)
    ? { ...footprint, ...footprint.spelledOut }
    : footprint;
}

/**
 * Every way in which a call is outside the mandate: tool, files, commands, hosts, budget. It changes nothing.
 * Without `run`, the call is taken as the first of a run. With `isConfined`, the sandbox holds what cannot be
 * analysed and what the job wrote, so those may run.
 */
export function check(
  compiled: CompiledMandate,
  call: CallFootprint,
  run: RunState = newRun(compiled.base.workdir),
  isConfined = false,
): Violation[] {
  const { base, hosts, mandate } = compiled;
  const footprint = asApproved(compiled, call);
  const violations: Violation[] = [];
  if (!allowsTool(compiled, footprint)) violations.push(toolViolation(footprint.tool));

  let { created } = run;
  let runsOwnScript = false;
  for (const file of footprint.files) {
    if (isConfined && file.access === 'run') runsOwnScript ||= !allowsFile(compiled, file, created);
    else if (!allowsFile(compiled, file, created))
      violations.push(fileViolation(file, placeOf(file.path, base)));
    else if (isCreated(file)) created = (created === run.created ? new Set(created) : created).add(file.path);
  }
  const isLeftToSandbox = isConfined && (runsOwnScript || footprint.unanalysable !== undefined);
  if (!isLeftToSandbox && !compiled.commands.allowsExactly(footprint)) {
    if (footprint.unanalysable) violations.push(unanalysableViolation(footprint, base));
    for (const command of footprint.commands)
      if (!allowsCommand(compiled, command)) violations.push(commandViolation(command, base));
  }
  for (const request of footprint.requests) {
    if (hosts.some((rule) => coversRequest(rule, request))) continue;
    const knowsHost = hosts.some((rule) => coversHost(rule, request.host));
    violations.push(requestViolation(request, knowsHost));
  }
  const { maxWritesPerRun, maxDeletesPerRun = Infinity } = mandate;
  const charge = chargeFor(footprint, run);
  const [writes, deletes] = [budgetNeeded(run, charge), run.deletes + charge.deletes];
  if (charge.writes > 0 && maxWritesPerRun !== null && writes > maxWritesPerRun)
    violations.push(budgetViolation(maxWritesPerRun, writes));
  if (charge.deletes > 0 && deletes > maxDeletesPerRun)
    violations.push(deletesViolation(maxDeletesPerRun, deletes));
  return [...new Map(violations.map((found) => [found.subject + found.message, found])).values()];
}
