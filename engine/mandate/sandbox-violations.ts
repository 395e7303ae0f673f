// What the sandbox refused, as violations of the job's mandate.
import { storedMessage, type SandboxRefusal } from '../confinement/refusals.ts';
import { isChange, type Contact } from '../effects/effects.ts';
import { isWithin, nameOf } from '../effects/paths.ts';
import type { Machine } from '../protection/machine.ts';
import type { Mask } from '../safeguards/mask.ts';
import type { CompiledMandate } from './check.ts';
import type { FileFootprint } from './footprint.ts';
import { isProgramFamily, type Family } from './mandate.ts';
import { looksLikeCredential, mayOfferHost, mayOfferPath } from './offered.ts';
import { folderOf, inFolder, isOutside, placeOf, type PathBase } from './path-rules.ts';
import { literalGlob, withAllSlots } from './patterns.ts';
import { coversConnection, ProgramPaths, readProgramHost } from './program-rules.ts';
import { extensionOf, type Violation } from './violation.ts';

interface Facts {
  mandate: CompiledMandate;
  machine: Machine;
  mask: Mask;
}

/** With no `rules`, nothing can allow it. */
interface Found {
  family: Family;
  subject: string;
  rules?: { exactly: string; byPattern: string };
  secret?: true;
}

/** A folder is refused whole, and its subject then ends in `/**`. */
function allowsWrite(paths: ProgramPaths, subject: string): boolean {
  return subject.endsWith('/**') ? paths.coversTree(folderOf(subject)) : paths.covers(subject);
}

/** For files like this one: those of its type in its folder, or those whose names differ only in numbers. */
function patternFor(place: string, exactly: string, { home }: PathBase): string {
  const folder = folderOf(place);
  // A number in the home folder's own name would stand for other users' homes.
  const kept = isWithin(place, home) ? literalGlob(home) : '';
  const withSlots = (glob: string): string => kept + withAllSlots(glob.slice(kept.length));
  const isShared = folder === '.' || folder === home || folder === '/';
  if (isShared || exactly.endsWith('/**') || !(extensionOf(place) || !isOutside(place)))
    return withSlots(exactly);
  return inFolder(withSlots(literalGlob(folder)), `*${extensionOf(nameOf(place))}`);
}

function aboutFile({ access, path, tree }: FileFootprint, { mandate, machine }: Facts): Found {
  const place = placeOf(path, mandate.base);
  const secret = looksLikeCredential(path, machine) || undefined;
  if (!isChange(access) && access !== 'mkdir') return { family: 'read', subject: place, secret };
  const isFolder = tree || access === 'mkdir';
  const subject = isFolder ? inFolder(place, '**') : place;
  const exactly = isFolder ? inFolder(literalGlob(place), '**') : literalGlob(place);
  const allows = (text: string): boolean => allowsWrite(new ProgramPaths([text], mandate.base), subject);
  // If a rule covers it already, the sandbox had another reason, and a second rule would not help.
  if (
    !mayOfferPath(path, mandate.base.workdir, machine) ||
    !allows(exactly) ||
    allowsWrite(mandate.programWrites, subject)
  )
    return { family: 'program_writes', subject, secret };
  const pattern = patternFor(place, exactly, mandate.base);
  return {
    family: 'program_writes',
    subject,
    rules: { exactly, byPattern: allows(pattern) ? pattern : exactly },
  };
}

function allowsHost({ programHosts }: CompiledMandate, text: string): boolean {
  const { host = '', port = 443 } = readProgramHost(text) ?? {};
  return programHosts.some((rule) => coversConnection(rule, host, port));
}

/** A pattern never covers another host. */
function aboutRequest({ host }: Contact, { mandate, machine }: Facts): Found {
  const subject = host.replace(/^\w+:\/\//, '').replace(/:(?:80|443)$/, '');
  const isOffered = mayOfferHost(subject, machine) && !allowsHost(mandate, subject);
  return {
    family: 'program_hosts',
    subject,
    ...(isOffered && { rules: { exactly: subject, byPattern: subject } }),
  };
}

function about(refusal: SandboxRefusal, facts: Facts): Found {
  if ('file' in refusal) return aboutFile(refusal.file, facts);
  if ('request' in refusal) return aboutRequest(refusal.request, facts);
  return { family: 'commands', subject: refusal.command.slice(0, 3).join(' ') };
}

export function sandboxViolation(refusal: SandboxRefusal, facts: Facts): Violation {
  const { family, subject: plain, rules, secret } = about(refusal, facts);
  const subject = facts.mask(plain);
  const cause = `sandbox ${family} ${family === 'program_hosts' ? subject : withAllSlots(subject)}`;
  const found = {
    family,
    subject,
    cause,
    message: facts.mask(storedMessage(refusal)),
    ...(secret && { secret }),
  };
  // A rule would hold the secret that was masked.
  if (!rules || subject !== plain) return found;
  return { ...found, exactly: { family, text: rules.exactly }, byPattern: { family, text: rules.byPattern } };
}

/** Whether a rule for programs now allows what the sandbox refused. Undefined for any other violation. */
export function isAllowedToPrograms(
  compiled: CompiledMandate,
  { family, subject, exactly }: Violation,
): boolean | undefined {
  if (!isProgramFamily(family)) return undefined;
  if (!exactly) return false;
  return family === 'program_hosts'
    ? allowsHost(compiled, subject)
    : allowsWrite(compiled.programWrites, subject);
}
