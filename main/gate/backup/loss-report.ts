// Says what a repair found, in the founder's words.
import { listOf } from '../../../engine/text/list.ts';
import { plural } from '../../../engine/text/visible.ts';
import { timeText } from '../../protocol/backup.ts';
import { receiptId } from '../receipts/id.ts';
import { BADGES, JOBS, lossOf } from './collections.ts';
import type { DocumentKey } from './documents.ts';
import { sizeOf, type Hole } from './holes.ts';
import type { DocumentLoss } from './lost-documents.ts';
import type { Trace } from './salvage.ts';

export interface Loss {
  holes: Hole[];
  /** By seq, for every event in the holes. Absent when the indexes are damaged too. */
  traces?: Map<number, Trace>;
  /** Nothing shows where the chain ended. */
  isEndUnknown: boolean;
  documents: DocumentLoss;
  /** The names of the jobs whose documents are lost, as far as they are known. */
  jobNames: string[];
}

const NAMED_AT_MOST = 12;
const NAMED_BY_KEY = ['settings', 'command-tools', 'mcp-servers'];

function someOf(names: string[]): string {
  const more = names.length - NAMED_AT_MOST;
  return listOf(more > 0 ? [...names.slice(0, NAMED_AT_MOST), `${more} more`] : names);
}

function spanOf({ from, until }: Pick<Hole, 'from' | 'until'>): string {
  if (from === undefined) return until === undefined ? 'of unknown dates' : `from before ${timeText(until)}`;
  if (until === undefined) return `from after ${timeText(from)}`;
  const [start, end] = [timeText(Math.min(from, until)), timeText(Math.max(from, until))];
  return start === end ? `from ${start}` : `from between ${start} and ${end}`;
}

const KINDS = ['looks and drafts', 'ships, money or carded calls', 'your own actions'] as const;
const kindOf = ({ keptAt, callKey }: Trace): string => KINDS[keptAt === undefined ? 0 : callKey ? 1 : 2];

function describeEvents({ holes, traces }: Loss): string[] {
  if (holes.length === 0) return [];
  const dates = someOf([...new Set(holes.map(spanOf))]);
  if (!traces) {
    const ranges = someOf(holes.map(({ first, last }) => `${first} to ${last}`));
    return [`Lost: ${plural(sizeOf(holes), 'event')} of the receipts (numbers ${ranges}), ${dates}.`];
  }
  const receipts = [...traces].filter(([, { amends }]) => amends === undefined);
  const amended = new Set(
    [...traces.values()].flatMap(({ amends }) => (amends && !traces.has(amends) ? amends : [])),
  );
  const byKind = Object.groupBy(receipts, ([, trace]) => kindOf(trace));
  const kinds = KINDS.flatMap((kind) => (byKind[kind] ? `${kind}: ${byKind[kind].length}` : []));
  const ids = (seqs: number[]): string => someOf(seqs.map(receiptId));
  const lines = [
    receipts.length > 0 &&
      `Lost: ${plural(receipts.length, 'receipt')} ${dates} (${kinds.join('; ')}): ${ids(receipts.map(([seq]) => seq))}.`,
    amended.size > 0 &&
      `Lost: later events, such as the outcome, of ${plural(amended.size, 'receipt')}, ${dates}: ${ids([...amended])}.`,
  ].filter((line) => line !== false);
  return lines.length > 0 ? lines : [`Lost: the record of which receipts had been removed, ${dates}.`];
}

export function nameDocuments(documents: DocumentKey[], jobNames: string[] = []): string[] {
  return [...Map.groupBy(documents, ({ collection }) => lossOf(collection).name)].map(([name, group]) => {
    const keys = [...new Set(group.map(({ key }) => key))];
    const { collection = '' } = group[0] ?? {};
    if (collection === BADGES) return `the ${keys.length > 1 ? 'badges' : 'badge'} of ${someOf(keys)}`;
    if (collection !== JOBS) return NAMED_BY_KEY.includes(collection) ? `${name} (${someOf(keys)})` : name;
    const known = `${jobNames.length > keys.length ? 'among ' : ''}${someOf(jobNames)}`;
    return plural(keys.length, 'watched job') + (jobNames.length > 0 ? ` (${known})` : '');
  });
}

/** Empty if nothing was lost. */
export function describeLoss(loss: Loss): string[] {
  const { documents, jobNames, isEndUnknown } = loss;
  return [
    ...describeEvents(loss),
    isEndUnknown && 'Lost: any receipts after the newest that is left. Nothing shows how many there were.',
    ...nameDocuments(documents.lost, jobNames).map((name) => `Lost: ${name}.`),
    documents.isUncertain &&
      'The list of what else the store held is lost, so badges, jobs, mandates, tools, a halt or a pause may be missing.',
  ].filter((line) => line !== false);
}

/** One line for each lost event and document, for the file that is kept beside the damaged store. */
export function listLoss({ holes, traces, documents }: Loss): string[] {
  const events = [...(traces ?? [])].map(([seq, { amends, callKey, keptAt }]) => {
    if (amends !== undefined)
      return `event ${seq}: ${amends ? `of receipt ${receiptId(amends)}` : 'a checkpoint'}`;
    const [profile, ...call] = callKey?.split('\n') ?? [];
    const what = profile
      ? `call ${JSON.stringify(call.join('\n'))} of ${profile}`
      : 'an action of the founder';
    return `event ${seq}: receipt ${receiptId(seq)}, ${what}${keptAt ? `, at ${timeText(keptAt)}` : ''}`;
  });
  return [
    ...holes.map((hole) => `events ${hole.first} to ${hole.last}, ${spanOf(hole)}`),
    ...events,
    ...documents.lost.map(({ collection, key }) => `document ${collection} ${JSON.stringify(key)}`),
  ];
}
