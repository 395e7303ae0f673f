// What a card says first, on every surface: what the call would do, in the gate's own words.
import type { CallCard, Card } from '../card.ts';
import { hazardsOf, type EffectReport, type Hazard, type PlainEffect, type Safeguard } from '../effects.ts';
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

/**
 * Each sentence once. What the policy asks about comes first: its `hazards`, then the `sentences` for effects that
 * have none. The report's other hazards follow, because approving the call approves them too.
 */
export function leadOf(
  report: EffectReport | undefined,
  asked: { hazards: Hazard[]; sentences: string[] } = { hazards: [], sentences: [] },
): string[] {
  const all = report ? hazardsOf(report) : [];
  return [...new Set([...mostSeriousFirst(asked.hazards), ...asked.sentences, ...mostSeriousFirst(all)])];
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

const TOO_SLIGHT = new Set<PlainEffect['does']>(['list', 'enter', 'name', 'use']);

/**
 * The effects worth listing under a call. A program that the input names is left out, and so is the only effect of
 * its sort if the lead says it.
 */
export function otherEffects({
  report,
  input,
}: Pick<CallCard, 'report' | 'input'>): EffectReport | undefined {
  if (!report) return undefined;
  const sorts = Map.groupBy(report.effects, ({ does }) => does);
  const texts = Object.values(input).filter((value) => typeof value === 'string');
  const written = new Set(texts.flatMap((text) => text.toLowerCase().split(/[^\w.+-]+/)));
  const isSaid = (effect: PlainEffect): boolean =>
    effect.does === 'run'
      ? written.has(effect.program)
      : sorts.get(effect.does)?.length === 1 && Boolean(effect.hazards?.length);
  return { ...report, effects: report.effects.filter((each) => !TOO_SLIGHT.has(each.does) && !isSaid(each)) };
}
