// Paths with a part that is only known when the call runs, and what can be said of them all the same.
import { UNKNOWN, type ProgramRun } from '../../effects/effects.ts';
import { nameOf } from '../../effects/paths.ts';
import type { ReportContext } from '../context.ts';
import { UNKNOWN_PART } from '../plain-effect.ts';
import { USE_OF_ACT, type Touch } from './touch.ts';

/** A word that starts with something unknown may be anywhere, so its placeholder stands at the root. */
const ANYWHERE = `/${UNKNOWN_PART}`;
const MOST_ORIGINS = 64;
const MOST_LISTINGS = 1000;

/** A copy of the run that can be read again without changing the original. */
export function withPlaceholders(run: ProgramRun): ProgramRun {
  const marked = (word: string): string => word.replace(/^\0+/, ANYWHERE).replaceAll(UNKNOWN, UNKNOWN_PART);
  return { ...run, argv: run.argv.map(marked), folder: marked(run.folder) };
}

/** What such a program prints is the name of no older file. */
export const makesNewName = (program: string): boolean => /^(?:date|uuidgen|mktemp)$/.test(program);

export const hasUnknownPart = ({ path }: Touch): boolean => path.includes(UNKNOWN_PART);

/** Not even the folder that it lies in is known. */
export const mayBeAnywhere = ({ path }: Touch): boolean => path.startsWith(UNKNOWN_PART);

/** The runs that may have printed this one's words: the `find` that starts it, or what feeds its `xargs` or its loop. */
function originsOf(run: ProgramRun): ProgramRun[] {
  const origins = new Set<ProgramRun>();
  for (let link: ProgramRun | undefined = run; link && origins.size < MOST_ORIGINS; link = link.startedBy) {
    if (link !== run && /^g?find$/.test(link.program)) return [link];
    for (const origin of [...link.wordsFrom.slice(-MOST_ORIGINS), ...link.pipedFrom.slice(-MOST_ORIGINS)])
      origins.add(origin);
  }
  return [...origins];
}

const printsNames = ({ program, argv }: ProgramRun): boolean =>
  /^(?:[ef]?grep|rg|ag|ack)$/.test(program) &&
  argv.some((word) => /^(?:-[a-zA-Z]*[lL][a-zA-Z]*|--files.*)$/.test(word));

/** The files whose names reach the run. */
function listingsFor(run: ProgramRun, byRun: Map<ProgramRun, Touch[]>): Touch[] {
  const origins = originsOf(run);
  return origins.flatMap((origin) => {
    const isWhole = origins.length === 1 && /^(?:g?find|ls)$/.test(origin.program);
    const lists = origin.program === 'git' ? 'enter' : printsNames(origin) ? 'read' : 'list';
    return (byRun.get(origin) ?? [])
      .filter(({ act }) => act === lists || act === 'list')
      .map((listed) => ({
        ...listed,
        descent: listed.kind === 'file' ? undefined : (listed.descent ?? {}),
        isGuess: listed.isGuess || !isWhole,
      }));
  });
}

/** `logs/run-….txt` is some of the files in `logs` that have such a name. */
function inKnownFolder(touch: Touch, { machine: { disk } }: ReportContext): Touch {
  const start = touch.path.slice(0, touch.path.lastIndexOf('/', touch.path.indexOf(UNKNOWN_PART))) || '/';
  const name = nameOf(touch.path).replace(/…+/g, '*');
  const { path, kind } = disk.locate(start);
  return {
    ...touch,
    path,
    kind,
    spelled: path,
    descent: name === '*' ? {} : { names: [name] },
    isGuess: true,
  };
}

export function narrowUnknown(
  touches: Touch[],
  run: ProgramRun,
  byRun: Map<ProgramRun, Touch[]>,
  context: ReportContext,
): Touch[] {
  const listings = listingsFor(run, byRun).slice(0, MOST_LISTINGS);
  const distinct = new Map(touches.map((touch) => [`${touch.act} ${touch.path}`, touch]));
  return [...distinct.values()].flatMap((given): Touch[] => {
    if (!hasUnknownPart(given) || given.kind) return [given];
    // What `sed -i` writes is there already, though the disk could not be asked.
    const touch: Touch = given.act === 'create' && run.program === 'sed' ? { ...given, act: 'edit' } : given;
    const { act, to } = touch;
    if (touch.path === ANYWHERE && listings.length > 0)
      return act === 'create' ? [] : listings.map((listed) => ({ ...listed, act, run, to }));
    if (!touch.path.startsWith(ANYWHERE))
      return [USE_OF_ACT[act] === 'create' ? touch : inKnownFolder(touch, context)];
    // A script's variables are its author's business, and are mostly set by whatever starts it.
    const path = touch.path.slice(1);
    return run.isFromDisk ? [] : [{ ...touch, path, spelled: path, isGuess: true }];
  });
}
