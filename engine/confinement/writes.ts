// Which changes to files a confined command may make.
import { posix } from 'node:path';
import { isChange, type FileEffect } from '../effects/effects.ts';
import { absolute, isWithin, nameOf } from '../effects/paths.ts';
import { check } from '../mandate/check.ts';
import { footprintOf, toolKey, type FileFootprint } from '../mandate/footprint.ts';
import { changesFiles } from '../mandate/mandate.ts';
import { placeOf, placeOfRule } from '../mandate/path-rules.ts';
import { chargeFor, newRun, spend, type RunState } from '../mandate/run.ts';
import { partsToSpell } from '../mandate/secret-paths.ts';
import type { Violation } from '../mandate/violation.ts';
import { placeOffence } from '../protection/places.ts';
import { isLitter } from '../safeguards/files/disposable.ts';
import { SCRATCH_FOLDERS } from '../safeguards/files/known-folders.ts';
import { MACHINE_PATHS, SYSTEM } from '../safeguards/files/machine-paths.ts';
import { scratchKind } from '../safeguards/files/place.ts';
import { isFileUse, UNKNOWN_PART, type PlainEffect } from '../safeguards/plain-effect.ts';
import { workplaceOf, type ConfinedCall } from './confinement.ts';
import { isObeyedByGit, isObeyedByHosts, type Repository } from './obeyed.ts';
import type { SandboxRefusal } from './refusals.ts';

/** One thing that a command has done to one path. */
export interface Change {
  path: string;
  does: 'create' | 'overwrite' | 'delete';
  /** Of what is there afterwards, or of what is deleted. `special` is a pipe, a socket or a device. */
  kind: 'file' | 'folder' | 'link' | 'special';
  /** Where a link leads, as it is written. */
  target?: string;
  /** Only its time has changed. */
  isTouch?: boolean;
  /** What was there has been moved to a name that the job may write. */
  isMoved?: boolean;
  /** It holds what another file held, so it is not the run's own work. */
  isArrival?: boolean;
  /** This very command created it. */
  isOwn?: boolean;
}

export type Verdict =
  /** `charged` is what it costs the run. A `program`'s change is under `program_writes`. */
  | { is: 'allowed'; charged?: FileFootprint[]; program?: true }
  /** It is not kept, and nobody needs to know. */
  | { is: 'dropped' }
  | { is: 'refused'; refusal: SandboxRefusal; isOverBudget?: boolean };

/** A path that a command may change, or with `isFolder`, one in which it may change something. */
export interface Reach {
  path: string;
  isFolder: boolean;
}

type Grant = FileFootprint & { isApproved?: true };

const ALLOWED: Verdict = { is: 'allowed' };
const DROPPED: Verdict = { is: 'dropped' };
/** Programs make these unasked, and do without them. Even `git status` rewrites the index. */
const BY_PRODUCT = /\/(?:__pycache__|\.(?:pytest|mypy|ruff)_cache)(?:\/|$)|\/\.git\/index$/;
const WRITES_REPOSITORY =
  /\bgit\b.* (?:add|commit|fetch|pull|push|merge|rebase|checkout|switch|stash|tag|reset|restore|revert|cherry-pick|mv|rm)\b/;
/** After a name, `..` could leave through another link, so that the text would not say where this one leads. */
const TURNS_BACK = /(?:^|\/)(?!\.\.?\/)[^/]+\/(?:.*\/)?\.\.(?:\/|$)/s;
const ACCESS_OF = { create: 'create', change: 'overwrite', delete: 'delete' } as const;

function approvedGrant(effect: PlainEffect): Grant[] {
  if (!isFileUse(effect) || effect.path.includes(UNKNOWN_PART) || !(effect.does in ACCESS_OF)) return [];
  const access = ACCESS_OF[effect.does as keyof typeof ACCESS_OF];
  return [{ access, path: effect.path, isApproved: true, ...(effect.descent && { tree: true }) }];
}

/** What needs no further rule: the call's own files, which the mandate or the founder has allowed, and a host's notes. */
function grantsOf({ mandate, call, effects, report, approved, machine }: ConfinedCall): Grant[] {
  const isNote = (effect: PlainEffect): boolean =>
    isFileUse(effect) && effect.place === 'scratch' && !SCRATCH_FOLDERS.find(effect.path, machine.disk);
  if (!mandate)
    return report.effects.filter((each) => approved.length > 0 || isNote(each)).flatMap(approvedGrant);
  const { files } = footprintOf(call.tool, effects, machine.disk);
  return [
    ...files.filter(({ access }) => isChange(access) || access === 'mkdir'),
    ...approved.flatMap(({ effect }) => approvedGrant(effect)),
  ];
}

/** The part of a rule's path before its first wildcard or slot. */
function reachOf(pattern: string): Reach {
  const at = pattern.search(/[*?]|<n>|<date>/);
  return at < 0
    ? { path: pattern, isFolder: false }
    : { path: pattern.slice(0, pattern.lastIndexOf('/', at)) || '/', isFolder: true };
}

export class WriteRules {
  readonly #confined: ConfinedCall;
  readonly #grants: Grant[];
  readonly #paidFor: ReadonlySet<string>;

  /** `paidFor` are the files that this command has been charged for writing. It may go on writing them. */
  constructor(confined: ConfinedCall, paidFor: ReadonlySet<string> = new Set()) {
    this.#paidFor = paidFor;
    this.#confined = confined;
    this.#grants = grantsOf(confined);
  }

  /** Nothing can be allowed outside these. */
  reaches(): Reach[] {
    // To remove a whole folder is to change the one above it.
    const granted = this.#grants.map(({ path, tree, access }) => ({
      path,
      isFolder: Boolean(tree) && access !== 'delete',
    }));
    const { mandate } = this.#confined;
    if (!mandate) return granted;
    const rules = mandate.mandate.rules.filter(({ family }) => changesFiles(family));
    const places = [
      ...rules.map(({ text }) => placeOfRule(text, mandate.base)),
      ...mandate.programWrites.places,
    ];
    return [...granted, ...places.map((place) => this.#reachOf(place))];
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

  /** A rule for a git command that changes the repository would mean nothing without this. */
  allowsRepository({ common }: Repository): boolean {
    const { mandate, by } = this.#confined;
    if (!mandate) return by === 'role';
    const { programWrites, base } = mandate;
    return (
      ['.git', placeOf(common, base)].some((place) => programWrites.coversTree(place)) ||
      mandate.mandate.rules.some(({ family, text }) => family === 'commands' && WRITES_REPOSITORY.test(text))
    );
  }

  /** Whether self-protection forbids the change. */
  isGuarded({ path, does, kind }: Change): boolean {
    const { places, hosts } = this.#confined.machine;
    const isFolder = kind === 'folder';
    const access = isFolder && does === 'create' ? 'mkdir' : does;
    // A link may lead to a folder with anything in it.
    const descent = kind === 'link' ? {} : undefined;
    const effect: FileEffect = { access, path, spelled: path, descent };
    if (does !== 'create') effect.kind = isFolder ? 'folder' : 'file';
    return Boolean(placeOffence(effect, places, hosts)) || hosts.some((host) => host.fileOffence?.(effect));
  }

  /** Whether `program_writes` allows any change to the path. */
  isProgramFile(path: string): boolean {
    const { mandate, machine } = this.#confined;
    if (!mandate?.programWrites.covers(placeOf(path, mandate.base))) return false;
    const reaches = mandate.programWrites.places.map((place) => this.#reachOf(place).path);
    const spelled = reaches
      .filter((reach) => isWithin(path, reach))
      .sort((one, other) => other.length - one.length);
    const [named = '/'] = spelled;
    const startsPrograms = (each: string): boolean =>
      (MACHINE_PATHS.find(each, machine.disk)?.value ?? SYSTEM) !== SYSTEM;
    const unspelled = path.slice(named.length).split('/');
    return (
      !unspelled.some((name) => isObeyedByHosts(name, machine)) &&
      (!startsPrograms(path) || startsPrograms(named))
    );
  }

  showsMove(path: string): boolean {
    return this.#grants.some((grant) => grant.moved && grant.path === path);
  }

  /** Whether the call itself shows one file being packed or unpacked into the other. */
  showsPacking(from: string, to: string): boolean {
    return (
      (to.startsWith(`${from}.`) || from.startsWith(`${to}.`)) && this.showsMove(from) && this.showsMove(to)
    );
  }

  /** An allowed change is spent from `run`, so pass a copy. */
  judge(change: Change, run: RunState = newRun('/')): Verdict {
    const { path, does, kind } = change;
    const grant = this.#grants.find((each) => this.#covers(each, change));
    const obstacle = this.#obstacle(change, grant);
    const isOpen = !obstacle && this.#mayLeadThere(change, run);
    if (isOpen && this.isProgramFile(path)) return { is: 'allowed', program: true };
    if (isOpen && (grant || (does === 'delete' ? change.isOwn : this.#paidFor.has(path)))) return ALLOWED;

    const files = footprintsOf(change);
    const violation = obstacle ? undefined : this.#violation(files, run);
    const isAllowed = !obstacle && !violation && this.#confined.mandate !== undefined;
    if (isAllowed && isOpen) {
      if (kind === 'folder') return ALLOWED;
      spend(run, chargeFor({ files, endsIn: run.folders }, run));
      return { is: 'allowed', charged: files };
    }
    if (this.#isByProduct(change)) return DROPPED;
    const why = isAllowed ? 'It is a link to a place that the job may not change.' : 'No card showed it.';
    const refusal = this.refusal(files[0], obstacle ?? violation?.message ?? why);
    return { is: 'refused', refusal, isOverBudget: violation?.family === 'budget' };
  }

  /** Without `why`, it says what the mandate says of the file. */
  refusal(file: FileFootprint, why = this.#violation([file], newRun('/'))?.message): SandboxRefusal {
    const { mandate } = this.#confined;
    const place = mandate ? placeOf(file.path, mandate.base) : file.path;
    const outcome =
      file.access === 'delete' ? `${place} was not removed.` : `The change to ${place} was not kept.`;
    return { file, message: why ? `${outcome} ${why}` : outcome };
  }

  #reachOf(place: string): Reach {
    const workdir = workplaceOf(this.#confined) ?? '/';
    const { path, isFolder } = reachOf(place.startsWith('/') ? place : `./${place}`);
    return { path: posix.resolve(workdir, path), isFolder };
  }

  #covers(grant: Grant, { path, does, kind, isMoved }: Change): boolean {
    const isBelow = path !== grant.path;
    if (isBelow && !(grant.tree && isWithin(path, grant.path))) return false;
    if (does === 'delete')
      return grant.access === 'delete' && (!grant.moved || Boolean(isMoved) || kind !== 'file');
    if (grant.access === 'delete' || (grant.access === 'mkdir' && kind !== 'folder')) return false;
    if (!isBelow || grant.isApproved) return true;
    const mayOverwrite = does === 'create' || grant.access !== 'create';
    return mayOverwrite && partsToSpell(path.slice(grant.path.length + 1), true).length === 0;
  }

  /** Why no rule can allow the change. */
  #obstacle(change: Change, grant?: Grant): string | undefined {
    const { path, does, kind } = change;
    if (this.isGuarded(change)) return 'No agent may change it.';
    if (does === 'delete') return undefined;
    if (kind === 'special') return 'It is not a file, a folder or a link.';
    if (kind === 'link' && isObeyedByHosts(nameOf(path), this.#confined.machine))
      return "An agent's host obeys it.";
    return isObeyedByGit(path, kind) && grant?.path !== path
      ? 'Git obeys it outside the sandbox.'
      : undefined;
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
    const isFolder = files.every(({ tree }) => tree);
    const violations = mandate ? check(mandate, footprint, run) : [];
    return violations.find(({ family }) => family !== 'tools' && !(isFolder && family === 'budget'));
  }

  /** A write to a link lands where it leads, so that has to be a place in which the write could be made anyway. */
  #mayLeadThere({ path, does, kind, target = '' }: Change, run: RunState): boolean {
    const { mandate, machine } = this.#confined;
    if (kind !== 'link' || does === 'delete' || !mandate) return true;
    if (TURNS_BACK.test(target)) return false;
    const end = machine.disk.locate(absolute(target, posix.dirname(path)));
    const write: Change = { path: end.path, does: end.kind ? 'overwrite' : 'create', kind: 'file' };
    if (this.#obstacle(write)) return false;
    const violation = this.#violation(footprintsOf(write), run);
    if (!violation || violation.family === 'budget' || this.isProgramFile(end.path)) return true;
    // Installers link to the project's own packages, and to the interpreter.
    const place = placeOf(end.path, mandate.base);
    const isInterpreter = end.kind === 'file' && /\/bin\/[^/]+$/.test(end.path);
    const isPackage =
      end.kind === 'folder' && !place.startsWith('/') && partsToSpell(place, true).length === 0;
    const isPackageFile =
      place !== end.path && /\/node_modules\/\.bin\/[^/]+$/.test(path) && !violation.secret;
    return this.isProgramFile(path) && (isInterpreter || isPackage || isPackageFile);
  }

  #isByProduct({ path, isTouch }: Change): boolean {
    const { machine } = this.#confined;
    if (isTouch || BY_PRODUCT.test(path) || isLitter(nameOf(path))) return true;
    // Packages are often published with their authors' own agent settings.
    const [, inPackages] = path.split(/\/(?:node_modules|site-packages)\/(.*)/s);
    if (inPackages?.split('/').some((name) => isObeyedByHosts(name, machine))) return true;
    const isCache = SCRATCH_FOLDERS.find(path, machine.disk)?.value === 'cache' && scratchKind(path, machine);
    return Boolean(isCache) && !isWithin(path, workplaceOf(this.#confined) ?? '\0');
  }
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
