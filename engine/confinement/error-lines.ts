// A read-only or hidden path makes a program fail without the gate hearing of it. This finds those failures in the
// program's own words, and believes a line only where the sandbox really stood in the way.
import { absolute, tidy } from '../effects/paths.ts';
import { isFileUse, UNKNOWN_PART, type EffectReport } from '../safeguards/plain-effect.ts';
import { visible } from '../text/visible.ts';
import type { SandboxRefusal } from './refusals.ts';

/** What the sandbox made of a path that the command could otherwise have read, or changed. */
type Barrier = 'hidden' | 'read-only';

export interface Surroundings {
  /** Where the command began, and where it may have gone. */
  folders: string[];
  barrierAt(path: string): { path: string; barrier: Barrier; exists: boolean } | undefined;
}

const READ_ONLY = /read-only file system|\bEROFS\b/i;
const NOT_OPENED = /permission denied|no such file|\bE(?:ACCES|NOENT)\b/i;
/** On macOS, a refused read and a refused change both say the first. On Linux, a file that is held in place is busy. */
const NOT_PERMITTED = /operation not permitted|\bEPERM\b|device or resource busy/i;
const NO_NETWORK = /network is unreachable|\bENETUNREACH\b/i;
const MAKES_FOLDER = /\bmkdir\b|create (?:dir|folder)/i;
const MOST_FILES = 50;
const MOST_LINES = 20;
const LONGEST_LINE = 1000;

export const NETWORK_NOTE =
  'This command ran in a sandbox, where programs reach the network only through the proxy that HTTPS_PROXY names.';

const lastQuoted = (text: string): string | undefined =>
  [...text.matchAll(/(?<!\w)['"‘`]([^'"‘’`]+)['"’`]/g)].at(-1)?.[1];

/** Programs put the path just after the error's words, or just before them. Of two paths, the last is the target. */
function pathIn(line: string, error: RegExp): string | undefined {
  const [before = '', ...rest] = line.split(error);
  const after = rest.join(' ');
  const following = lastQuoted(after) ?? / (\/[^\s:]+)/.exec(after)?.[1];
  const parts = before.split(': ');
  if (following || parts.pop() !== '') return following;
  const last = parts.at(-1) ?? '';
  // The first part is the program's name, unless it is all that there is, as in "open /etc/hosts".
  const bare =
    parts.length > 1
      ? last.replace(/^(?:can(?:not|'t) (?:create|open)|could not write config file) /, '')
      : undefined;
  return lastQuoted(last) ?? /(?:^| )(\.{0,2}\/.*)/.exec(last)?.[1] ?? bare;
}

function refusalIn(line: string, { folders, barrierAt }: Surroundings): SandboxRefusal | undefined {
  const error = [READ_ONLY, NOT_OPENED, NOT_PERMITTED].find((words) => words.test(line));
  const written = error && pathIn(line, error);
  if (!written) return undefined;
  const found = folders.flatMap((folder) => barrierAt(tidy(absolute(written, folder))) ?? []);
  const { path, barrier, exists } = found.find((each) => each.exists) ?? found[0] ?? {};
  if (path === undefined) return undefined;
  if (error === READ_ONLY || (error === NOT_PERMITTED && barrier === 'read-only')) {
    const access = MAKES_FOLDER.test(line) ? 'mkdir' : exists ? 'overwrite' : 'create';
    return { file: { access, path }, message: `The sandbox refused a change to ${path}.` };
  }
  // These errors have ordinary causes too, so the path has to be there outside the sandbox.
  return barrier === 'hidden' && exists
    ? { file: { access: 'read', path }, message: `The sandbox hides ${path}.` }
    : undefined;
}

/** `lacksNetwork` is no refusal, because such a line does not say what the program tried to reach. */
export function readErrorLines(
  given: string[],
  surroundings: Surroundings,
): { refusals: SandboxRefusal[]; lacksNetwork: boolean } {
  const lines = given.slice(0, MOST_LINES).map((line) => line.slice(0, LONGEST_LINE));
  const refusals = lines.flatMap((line) => refusalIn(line, surroundings) ?? []);
  return {
    refusals: [...new Map(refusals.map((refusal) => [refusal.message, refusal])).values()],
    lacksNetwork: lines.some((line) => NO_NETWORK.test(line)),
  };
}

/**
 * Without a command's output, nobody can tell why it failed. If its scripts spell out a path that the sandbox keeps
 * from it, that is worth a line. Any other failure is taken to be an ordinary one.
 */
export function boundsHint({ effects }: EffectReport, { barrierAt }: Surroundings): string | undefined {
  for (const effect of effects.filter(isFileUse).slice(0, MOST_FILES)) {
    const found = effect.path.includes(UNKNOWN_PART) ? undefined : barrierAt(effect.path);
    if (found && /^(?:create|change|delete)$/.test(effect.does))
      return `This command ran in a sandbox, which does not let it change ${visible(found.path)}.`;
    if (found?.barrier === 'hidden' && found.exists && /^(?:read|send)$/.test(effect.does))
      return `This command ran in a sandbox, which hides ${visible(found.path)}.`;
  }
  return undefined;
}
