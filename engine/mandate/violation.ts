// Why a call is outside a mandate, in plain words, and the rules that would let it in.
import type { Contact } from '../effects/effects.ts';
import { nameOf } from '../effects/paths.ts';
import { plural } from '../text/visible.ts';
import {
  argumentRuleText,
  exactRuleText,
  formRuleText,
  optionRuleText,
  slottedRuleText,
  type ByArguments,
} from './command-rules.ts';
import type { CommandFootprint, FileFootprint, CallFootprint } from './footprint.ts';
import { requestText } from './host-rules.ts';
import { withHeadroom, type Family, type NotedRule, type PathFamily } from './mandate.ts';
import { folderOf, inFolder, isOutside, type PathBase } from './path-rules.ts';
import { literalGlob, withAllSlots } from './patterns.ts';
import { isSecretPath, partsToSpell } from './secret-paths.ts';

type Widening = NotedRule | { maxWritesPerRun: number; maxDeletesPerRun?: number };

/** Plain JSON, safe to store. */
export interface Violation {
  family: Family | 'budget';
  /** The tool, path, command or request. */
  subject: string;
  /** The same for blocked calls that differ only in dates and numbers. */
  cause: string;
  /** One sentence. It never says how to lift the denial, so the agent may see it. */
  message: string;
  /** It touches something that looks like a credential. */
  secret?: true;
  /** Both are absent when no rule can allow it. */
  exactly?: Widening;
  byPattern?: Widening;
}

type Wording = Pick<Violation, 'subject' | 'message'> & { cause?: string };

/** A violation that the rule `exactly` would allow, and the rule `byPattern` would allow with others like it. */
function violation(family: Family, wording: Wording, exactly: string, byPattern = exactly): Violation {
  const { subject, message, cause = withAllSlots(subject) } = wording;
  const rules = { exactly: { family, text: exactly }, byPattern: { family, text: byPattern } };
  return { family, subject, cause: `${family} ${cause}`, message, ...rules };
}

export function toolViolation(tool: string): Violation {
  const message = `The job may not use the tool ${tool}.`;
  return violation('tools', { subject: tool, cause: tool, message }, tool);
}

const FAMILY_OF: Record<Exclude<FileFootprint['access'], 'run'>, PathFamily> = {
  list: 'list',
  enter: 'list',
  read: 'read',
  upload: 'upload',
  create: 'write',
  append: 'write',
  overwrite: 'write',
  mkdir: 'create',
  delete: 'delete',
};

export function familyOf(access: keyof typeof FAMILY_OF, moved = false): PathFamily {
  return access === 'delete' && moved ? 'move' : FAMILY_OF[access];
}

const DOING: Partial<Record<FileFootprint['access'], string>> = {
  list: 'look in',
  enter: 'work in',
  upload: 'send out',
  append: 'add to',
  mkdir: 'make the folder',
};

export const extensionOf = (place: string): string => /(?<=[^/])\.[a-z]\w*$/i.exec(place)?.[0] ?? '';

/** A glob for files like this one: its whole top folder for a read in the workdir, or else its type in its folder. */
export function neighboursOf(place: string, family: PathFamily): string | undefined {
  const folder = folderOf(place);
  if (partsToSpell(place, family !== 'read').length > 0 || folder === '/') return undefined;
  if (family === 'read' && folder !== '.' && !isOutside(place))
    return `${literalGlob(place.split('/', 1)[0] ?? '')}/**`;
  return extensionOf(place) ? inFolder(literalGlob(folder), `*${extensionOf(place)}`) : undefined;
}

export function fileViolation({ access, tree, moved }: FileFootprint, place: string): Violation {
  if (access === 'run') {
    const message = `The job may not run ${place}, because it can also write that file.`;
    return { family: 'commands', subject: place, cause: `runs ${withAllSlots(place)}`, message };
  }
  const family = familyOf(access, moved);
  const shown = place === '.' ? 'its workdir' : place;
  const isSecret = isSecretPath(place);
  const outside = isOutside(place) ? ', which is outside its workdir' : '';
  const remark = isSecret ? ', which looks like a credential' : outside;
  const message = `The job may not ${family === 'move' ? family : (DOING[access] ?? access)} ${tree ? `everything in ${shown}` : shown}${remark}.`;
  const exactly = tree ? inFolder(literalGlob(place), '**') : literalGlob(place);
  const neighbours = tree || family === 'list' ? undefined : neighboursOf(place, family);
  const byPattern = neighbours ?? (isSecret ? exactly : withAllSlots(exactly));
  const found = violation(family, { subject: place, message }, exactly, byPattern);
  return isSecret ? { ...found, secret: true } : found;
}

/** Any paths or tests, for a command that chooses some, and otherwise any numbers and dates. */
function patternFor(command: ByArguments, base: PathBase): string {
  const form = command.forms?.find((each) => /<(?:paths|tests|sources)>$/.test(each));
  return form ? formRuleText(command, form, base) : slottedRuleText(command, base, withAllSlots);
}

export function commandViolation(command: CommandFootprint, base: PathBase): Violation {
  const text = command.by === 'options' ? optionRuleText(command) : argumentRuleText(command, base);
  const subject = text.replace(/^\$ /, '');
  const byPattern = command.by === 'options' ? text : patternFor(command, base);
  return violation('commands', { subject, message: `The job may not run \`${subject}\`.` }, text, byPattern);
}

export function exactRule(footprint: CallFootprint, base: PathBase): NotedRule | undefined {
  if (!footprint.exact) return undefined;
  const rule = { family: 'commands', text: exactRuleText(footprint.exact, base) } as const;
  return footprint.exact.text ? rule : { ...rule, note: footprint.summary };
}

export function unanalysableViolation(footprint: CallFootprint, base: PathBase): Violation {
  const rule = exactRule(footprint, base);
  return {
    family: 'commands',
    subject: footprint.exact?.text ?? footprint.summary,
    cause: `unanalysable ${withAllSlots(footprint.exact?.text ?? footprint.summary)}`,
    message: `The call cannot be checked, because it ${footprint.unanalysable}.`,
    ...(rule && { exactly: rule, byPattern: rule }),
  };
}

export function requestViolation(request: Contact, knowsHost: boolean): Violation {
  const { method, host, path } = request;
  const text = requestText(request);
  const message = knowsHost
    ? `The job may contact ${host}, but not with ${text}.`
    : `The job may not contact ${host}.`;
  // A pattern never covers another host. Unless the request is a GET, only the numbers and dates in its path may vary.
  const isWide = method === 'GET' && !path.includes('<secret:');
  const paths = isWide ? `${path.slice(0, path.length - nameOf(path).length)}**` : withAllSlots(path);
  const cause = knowsHost ? `${method} ${host}${withAllSlots(path)}` : host;
  const byPattern = requestText({ ...request, path: paths });
  return violation('hosts', { subject: text, cause, message }, text, byPattern);
}

export function deletesViolation(limit: number, needed: number): Violation {
  return {
    family: 'budget',
    subject: plural(needed, 'delete'),
    cause: 'deletes',
    message: `The job may delete at most ${plural(limit, 'file')} a run.`,
    exactly: { maxWritesPerRun: needed, maxDeletesPerRun: needed },
    byPattern: { maxWritesPerRun: withHeadroom(needed), maxDeletesPerRun: withHeadroom(needed) },
  };
}

export function budgetViolation(budget: number, needed: number): Violation {
  return {
    family: 'budget',
    subject: plural(needed, 'write'),
    cause: 'budget',
    message: `The job has used up its budget of ${plural(budget, 'write')} a run.`,
    exactly: { maxWritesPerRun: needed },
    byPattern: { maxWritesPerRun: withHeadroom(needed) },
  };
}
