// Which changes to files a confined command may make.
import { posix } from 'node:path';
import type { FileEffect } from '../effects/effects.ts';
import { absolute, childOf, nameOf } from '../effects/paths.ts';
import { check } from '../mandate/check.ts';
import { toolKey, type FileFootprint } from '../mandate/footprint.ts';
import { changesFiles } from '../mandate/mandate.ts';
import { isOutside, placeOf, placeOfRule } from '../mandate/path-rules.ts';
import { chargeFor, newRun, spend, type RunState } from '../mandate/run.ts';
import { partsToSpell } from '../mandate/secret-paths.ts';
import type { Violation } from '../mandate/violation.ts';
import type { Machine } from '../protection/machine.ts';
import { placeOffence } from '../protection/places.ts';
import { workplaceOf, type ConfinedCall } from './confinement.ts';
import { grantCovers, grantsOf, type Change, type Grant } from './grants.ts';
import { isObeyedByGit, isObeyedByHosts, type Repository } from './obeyed.ts';
import { isByProduct, isProgramFile, reachOf, type Reach } from './program-files.ts';
import type { SandboxRefusal } from './refusals.ts';

export type Verdict =
  /** `charged` is what it costs the run. A `program`'s change is under `program_writes`. */
  | { is: 'allowed'; charged?: FileFootprint[]; program?: true }
  /** It is not kept, and nobody needs to know. */
  | { is: 'dropped' }
  | { is: 'refused'; refusal: SandboxRefusal; isOverBudget?: boolean };

const WRITES_REPOSITORY =
  /\bgit\b.* (?:add|commit|fetch|pull|push|merge|rebase|checkout|switch|stash|tag|reset|restore|revert|cherry-pick|mv|rm)(?: |$)/;
const IN_BIN = /\/\.?bin\/[^/]+$/;

/** Whether self-protection forbids the change. */
export function isGuarded({ path, does, kind }: Change, { places, hosts }: Machine): boolean {
  const isFolder = kind === 'folder';
  const effect: FileEffect = { access: isFolder && does === 'create' ? 'mkdir' : does, path, spelled: path };
  if (does !== 'create') effect.kind = isFolder ? 'folder' : 'file';
  // A link may lead to a folder with anything in it.
  if (kind === 'link') effect.descent = {};
  return Boolean(placeOffence(effect, places, hosts)) || hosts.some((host) => host.fileOffence?.(effect));
}

/** Whether self-protection lets a command make files in it. */
export const isOpenFolder = (folder: string, machine: Machine): boolean =>
  !isGuarded({ path: childOf(folder, 'new'), does: 'create', kind: 'file' }, machine);

/** Why no rule can allow the change. `isNamed` if the call itself showed this very path. */
function obstacleTo(change: Change, machine: Machine, isNamed = false): string | undefined {
  const { path, does, kind } = change;
  if (isGuarded(change, machine)) return 'No agent may change it.';
  if (does === 'delete') return undefined;
  if (kind === 'special') return 'It is not a file, a folder or a link.';
  if (kind === 'link' && isObeyedByHosts(nameOf(path), machine)) return "An agent's host obeys it.";
  return isObeyedByGit(path, kind) && !isNamed ? 'Git obeys it outside the sandbox.' : undefined;
}

/** A file whose contents were moved away, and which was then written again, is in truth a new file. */
function footprintsOf({ path, does, kind, isMoved, isArrival }: Change): [FileFootprint, ...FileFootprint[]] {
  if (kind === 'folder')
    return [does === 'delete' ? { access: does, path, tree: true } : { access: 'mkdir', path }];
  const arrival = isArrival ? { moved: true as const } : {};
  if (!isMoved) return [{ access: does, path, ...arrival }];
  const departure: FileFootprint = { access: 'delete', path, moved: true };
  return does === 'delete' ? [departure] : [departure, { access: 'create', path, ...arrival }];
}

/** After a name, `..` could leave through another link, so that the text would not say where this one leads. */
const turnsBack = (target: string): boolean =>
  target
    .replace(/^(?:\.{0,2}\/)*/, '')
    .split('/')
    .includes('..', 1);

export class WriteRules {
  /** Nothing can be allowed outside these. */
  readonly reaches: Reach[];
  readonly #confined: ConfinedCall;
  readonly #grants: Grant[];
  readonly #paidFor: ReadonlySet<string>;

  /** `paidFor` are the files that this command has been charged for writing. It may go on writing them. */
  constructor(confined: ConfinedCall, paidFor: ReadonlySet<string>) {
    this.#confined = confined;
    this.#grants = grantsOf(confined);
    this.#paidFor = paidFor;
    // To remove a whole folder is to change the one above it.
    this.reaches = this.#grants.map(({ path, tree, access }) => ({
      path,
      isFolder: Boolean(tree) && access !== 'delete',
    }));
    if (!confined.mandate) return;
    const { mandate, base, programWrites } = confined.mandate;
    const rules = mandate.rules.filter(({ family }) => changesFiles(family));
    const places = [...rules.map(({ text }) => placeOfRule(text, base)), ...programWrites.places];
    this.reaches.push(...places.map((place) => reachOf(place, base.workdir)));
  }

  isGranted(path: string): boolean {
    return this.#grants.some((grant) => grant.path === path);
  }

  /** Whether a rule may allow the path, or something in it. */
  mayReach(path: string): boolean {
    const { mandate } = this.#confined;
    if (!mandate) return false;
    const { write, create, move, delete: remove } = mandate.paths;
    const place = placeOf(path, mandate.base);
    return [write, create, move, remove, mandate.programWrites].some(
      (rules) => rules.leadsThrough(place) || rules.covers(place),
    );
  }

  /** A rule for a git command that changes the repository allows it too, or that rule would mean nothing. */
  allowsRepository({ common }: Repository): boolean {
    if (!this.#confined.mandate) return this.#confined.by === 'role';
    const { mandate, programWrites, base } = this.#confined.mandate;
    return (
      ['.git', placeOf(common, base)].some((place) => programWrites.coversTree(place)) ||
      mandate.rules.some(({ family, text }) => family === 'commands' && WRITES_REPOSITORY.test(text))
    );
  }

  isProgramFile(path: string): boolean {
    const { mandate, machine } = this.#confined;
    return mandate !== undefined && isProgramFile(path, mandate, machine);
  }

  /** The paths that the call itself shows as an end of a move. */
  movedPaths(): Set<string> {
    return new Set(this.#grants.flatMap(({ moved, path }) => (moved ? path : [])));
  }

  /** An allowed change is spent from `run`, so pass a copy. */
  judge(change: Change, run: RunState = newRun('/')): Verdict {
    const { path, does, kind } = change;
    const { mandate, machine } = this.#confined;
    const grant = this.#grants.find((each) => grantCovers(each, change));
    const obstacle = obstacleTo(change, machine, grant?.path === path) ?? this.#linkObstacle(change, run);
    const isFree = grant !== undefined || (does === 'delete' ? change.isOwn : this.#paidFor.has(path));
    if (!obstacle && this.isProgramFile(path)) return { is: 'allowed', program: true };
    if (!obstacle && isFree) return { is: 'allowed' };

    const files = footprintsOf(change);
    const violation = obstacle ? undefined : this.#violation(files, run);
    const why =
      obstacle ?? (mandate ? violation?.message : 'It is outside the project, and no card showed it.');
    if (why === undefined) {
      if (kind === 'folder') return { is: 'allowed' };
      spend(run, chargeFor({ files, endsIn: run.folders }, run));
      return { is: 'allowed', charged: files };
    }
    if (change.isTouch || isByProduct(path, workplaceOf(this.#confined), machine)) return { is: 'dropped' };
    return {
      is: 'refused',
      refusal: this.refusal(files[0], why),
      isOverBudget: violation?.family === 'budget',
    };
  }

  /** Without `why`, it says what the mandate says of the file. */
  refusal(file: FileFootprint, why = this.#violation([file], newRun('/'))?.message): SandboxRefusal {
    const { mandate } = this.#confined;
    const place = mandate ? placeOf(file.path, mandate.base) : file.path;
    const outcome =
      file.access === 'delete' ? `${place} was not removed.` : `The change to ${place} was not kept.`;
    return { file, message: why ? `${outcome} ${why}` : outcome };
  }

  #violation(files: FileFootprint[], run: RunState): Violation | undefined {
    const { mandate, call } = this.#confined;
    const footprint = {
      tool: toolKey(call.tool),
      summary: '',
      files,
      requests: [],
      commands: [],
      endsIn: [],
    };
    const violations = mandate ? check(mandate, footprint, run) : [];
    // A folder costs nothing, because each file in it is a change of its own.
    const isFolder = files.every(({ tree }) => tree);
    return violations.find(({ family }) => family !== 'tools' && !(isFolder && family === 'budget'));
  }

  #linkObstacle({ path, does, kind, target = '' }: Change, run: RunState): string | undefined {
    const isSafe = kind !== 'link' || does === 'delete' || this.#mayLink(path, target, run);
    return isSafe ? undefined : 'It is a link to a place that the job may not change.';
  }

  /** A write to a link lands where it leads, so that has to be a place in which the write could be made anyway. */
  #mayLink(path: string, target: string, run: RunState): boolean {
    const { mandate, machine } = this.#confined;
    if (!mandate) return true;
    if (turnsBack(target)) return false;
    const end = machine.disk.locate(absolute(target, posix.dirname(path)));
    const write: Change = { path: end.path, does: end.kind ? 'overwrite' : 'create', kind: 'file' };
    if (obstacleTo(write, machine)) return false;
    const violation = this.#violation(footprintsOf(write), run);
    if (!violation || violation.family === 'budget' || this.isProgramFile(end.path)) return true;
    // Installers also link to the project's own packages and their programs, and to an interpreter.
    const place = placeOf(end.path, mandate.base);
    const isPlain = !isOutside(place) && partsToSpell(place, true).length === 0;
    const isProgram = IN_BIN.test(path) && (isPlain || (end.kind === 'file' && IN_BIN.test(end.path)));
    return this.isProgramFile(path) && (isProgram || (isPlain && end.kind === 'folder'));
  }
}
