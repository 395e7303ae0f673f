// What a card says first, on every surface: what the call would do, in the gate's own words.
import type { CallCard, Card } from '../card.ts';
import {
  hazardsOf,
  isFileUse,
  sentenceFor,
  shownPath,
  type EffectReport,
  type Hazard,
  type PlainEffect,
  type Safeguard,
} from '../effects.ts';
import { formatMoney, plural, visible } from '../text.ts';

/** Lowest first: what cannot be undone comes before what others will merely see. */
const RANKS: Record<Safeguard, number> = {
  destroys: 0,
  reads_credentials: 1,
  runs_downloads: 2,
  discards_work: 3,
  changes_machine: 4,
  publishes: 5,
};

const mostSeriousFirst = (hazards: Hazard[]): string[] =>
  hazards.toSorted((one, other) => RANKS[one.kind] - RANKS[other.kind]).map(({ text }) => text);

/** Other methods say more than that something is sent: a DELETE deletes. */
const CARRYING_METHODS = new Set(['POST', 'PUT', 'PATCH']);

/** Maps each sentence that only repeats part of another to that other. */
function fullerSentences(report: EffectReport): Map<string, string> {
  const hazards = hazardsOf(report);
  const fuller = new Map<string, string>();

  // Two safeguards may name one act: "Overwrites /etc/hosts" and "Overwrites /etc/hosts, in a system folder".
  for (const alike of Map.groupBy(
    hazards,
    ({ subject, text }) => `${subject}\n${text.split(', ')[0]}`,
  ).values()) {
    const [longest, ...others] = alike.toSorted((one, other) => other.text.length - one.text.length);
    for (const { kind, text } of others) if (longest && kind !== longest.kind) fuller.set(text, longest.text);
  }

  // "Sends .env to HOST" says all that "Copies .env to HOST" does, or the only request to that host.
  const leaks = hazards.flatMap(({ kind, text }) =>
    kind === 'reads_credentials' && text.startsWith('Sends ') ? text : [],
  );
  for (const text of leaks) fuller.set(text.replace('Sends', 'Copies'), text);
  const requests = report.effects.filter((effect) => effect.does === 'request');
  for (const [host, [request, ...others]] of Map.groupBy(requests, ({ host }) => host)) {
    const leak = leaks.find((text) => text.endsWith(` to ${host}`));
    if (leak && request && others.length === 0 && CARRYING_METHODS.has(request.method))
      fuller.set(sentenceFor(request, report), leak);
  }
  return fuller;
}

/**
 * Each thing is said once. What the policy asks about comes first: its `hazards`, then the `sentences` for effects that
 * have none. The report's other hazards follow, because approving the call approves them too.
 */
export function leadOf(
  report: EffectReport | undefined,
  asked: { hazards: Hazard[]; sentences: string[] } = { hazards: [], sentences: [] },
): string[] {
  if (!report) return [];
  const fuller = fullerSentences(report);
  const all = [
    ...mostSeriousFirst(asked.hazards),
    ...asked.sentences,
    ...mostSeriousFirst(hazardsOf(report)),
  ];
  return [...new Set(all.map((sentence) => fuller.get(sentence) ?? sentence))];
}

/** The first sentence of a lead, and how many follow. A bare "and 3 more" would read as more files or people. */
export function shortLead([first, ...others]: string[]): string | undefined {
  return (
    first && visible(others.length > 0 ? `${first} (and ${plural(others.length, 'more effect')})` : first)
  );
}

/** The role that would act, and the one that asked if that is another. */
export function actorOf({ role, profile, via }: Pick<CallCard, 'role' | 'profile' | 'via'>): string {
  return via === undefined ? (role ?? profile) : `${role ?? profile} (via ${via})`;
}

/** One line for a title or a menu, safe to show as it is. */
export function headlineOf(card: Card): string {
  if (card.kind === 'request' || card.lead.length === 0) return card.title;
  const sum = card.money && formatMoney(card.money.amount, card.money.currency);
  return visible([shortLead(card.lead), sum, actorOf(card)].filter(Boolean).join(' · '));
}

/** The folder that a call would run in, with `~` for the home folder. An agent's own text. */
export function folderOf({ cwd, report }: Pick<CallCard, 'cwd' | 'report'>): string | undefined {
  return cwd && report ? shownPath(cwd, { home: report.home }) : cwd;
}

const TOO_SLIGHT = new Set<PlainEffect['does']>(['list', 'enter', 'name', 'use']);

/**
 * The effects worth listing under a call. It leaves out a program that the input names, and what the lead says
 * already. The files that "Deletes 3 files" stands for are listed.
 */
export function otherEffects(card: Pick<CallCard, 'report' | 'input' | 'lead'>): EffectReport | undefined {
  const { report, input } = card;
  if (!report) return undefined;
  const lead = new Set(card.lead);
  const sentenceInLead = (effect: PlainEffect): string | undefined =>
    [...(effect.hazards ?? []).map(({ text }) => text), sentenceFor(effect, report)].find((text) =>
      lead.has(text),
    );
  const keyOf = (effect: PlainEffect): string => `${effect.does} ${sentenceInLead(effect)}`;
  const sharing = Map.groupBy(report.effects, keyOf);
  const texts = Object.values(input).filter((value) => typeof value === 'string');
  const written = new Set(texts.flatMap((text) => text.toLowerCase().split(/[^\w.+-]+/)));

  const isSaid = (effect: PlainEffect): boolean => {
    if (effect.does === 'run') return written.has(effect.program);
    const words = sentenceInLead(effect)?.split(/,? /);
    if (!words) return false;
    const isNamed = isFileUse(effect) && words.includes(shownPath(effect.path, report));
    return isNamed || sharing.get(keyOf(effect))?.length === 1;
  };
  return { ...report, effects: report.effects.filter((each) => !TOO_SLIGHT.has(each.does) && !isSaid(each)) };
}
