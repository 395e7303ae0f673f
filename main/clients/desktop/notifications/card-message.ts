// Words a card as a notification, and decides whether that is enough to approve it from.
import { raiserOf, type CallCard, type Card, type CardMoney } from '../../../protocol/card.ts';
import { clip, formatMoney, plural, visible, visibleJson, visibleLines } from '../../../protocol/text.ts';
import { inputLines } from '../../../protocol/wording/call-input.ts';
import { folderOf, headlineOf } from '../../../protocol/wording/card-lead.ts';
import { runLabel, runName } from '../../../protocol/wording/run-name.ts';
import type { Message, BodySize } from './notifier.ts';

const TITLE_LENGTH = 90;
/** How much is shown of a card that must be reviewed. */
const GLIMPSE = { lead: 2, lines: 5 };

function moneyLine({ amount, currency, spentToday, perDay }: CardMoney): string {
  const limit = perDay === undefined ? '' : ` of ${formatMoney(perDay, currency)}`;
  return `${formatMoney(amount, currency)} (${formatMoney(spentToday, currency)}${limit} used today)`;
}

/** A server may wrap or join lines, so a text that could then pass for a field of its own is quoted. */
const isUnmistakable = (text: string): boolean =>
  !/:[^\S\n]|[•│\t]/.test(text) && visibleLines(text) === text;

// A server may shorten the title, so the body repeats who and what.
function callLines(card: CallCard, isPlain: (text: string) => boolean): string[] {
  const { workOrder, origin, job } = card;
  const role = card.role && card.role !== card.profile ? ` as ${card.role}` : '';
  return [
    `${card.profile}${role} → ${card.tool}`,
    card.cwd && `in ${visibleJson(folderOf(card))}`,
    workOrder && `for ${visibleJson(runLabel(runName({ workOrder, origin, job })))}`,
    card.money && moneyLine(card.money),
    card.preview?.action,
    card.preview?.argv && `runs ${visibleJson(card.preview.argv)}`,
    ...inputLines(card.tool, card.input, isPlain),
  ].filter((line): line is string => Boolean(line));
}

const BROAD_LETTERS = /[A-Zmw@%&#+<=>^~\u00a1-\u024f]/g;
const BEYOND_LATIN = /[^ -\u024f→]/g;
/** Single characters that are as wide as a word, such as the three-em dash and cuneiform. */
const WIDEST_GLYPHS = /[\u2e3a\u2e3b\ua9c1-\ua9c5\ufdfa-\ufdfd\u{12000}-\u{125ff}]/gu;

/** In columns, erring on the wide side, so that padding cannot push the end of a call out of sight. */
function widthOf(text: string, { monospace, showsEntities }: BodySize): number {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const broad = monospace ? 0 : 0.6 * count(BROAD_LETTERS);
  const entities = showsEntities ? 4 * count(/[<>&]/g) : 0;
  return text.length + broad + entities + count(BEYOND_LATIN) + 8 * count(WIDEST_GLYPHS);
}

/** The rows that a line takes when it is wrapped at spaces, and inside a word that is too long. */
function rowsOf(line: string, bodySize: BodySize): number {
  let rows = 1;
  let used = -1;
  for (const word of line.split(' ')) {
    const width = widthOf(word, bodySize);
    if (used >= 0 && used + 1 + width > bodySize.columns) [rows, used] = [rows + 1, -1];
    for (used += 1 + width; used > bodySize.columns; used -= bodySize.columns) rows += 1;
  }
  return rows;
}

function fits(lines: string[], bodySize: BodySize): boolean {
  const body = lines.join('\n');
  if (body.length > (bodySize.columns + 1) * bodySize.lines) return false;
  if (Buffer.byteLength(body) > (bodySize.bytes ?? Infinity)) return false;
  return lines.reduce((rows, line) => rows + rowsOf(line, bodySize), 0) <= bodySize.lines;
}

/** The sentences of the lead that the title cannot be trusted to show. Some servers cut a title at one line. */
function leadBeyondTitle(card: Card, bodySize: BodySize, gateMark: string): string[] {
  if (card.kind === 'request') return [];
  const lead = card.lead.map(visible);
  return widthOf(gateMark + (lead[0] ?? ''), bodySize) < bodySize.columns ? lead.slice(1) : lead;
}

/** The ways to write the whole card, the most readable first. Quoting takes fewer lines than line breaks do. */
function wordingsOf(card: Card): string[][] {
  const wordings =
    card.kind === 'call'
      ? [
          callLines(card, isUnmistakable),
          callLines(card, (text) => !text.includes('\n') && isUnmistakable(text)),
        ]
      : [[card.title, ...card.lines, `Asked by ${card.askedBy}`]];
  return wordings.map((lines) => lines.map(visible));
}

function whyReview(card: Card): string | undefined {
  if (card.warnings.length > 0) return `Review first: ${plural(card.warnings.length, 'warning')}.`;
  if (card.kind === 'call' && card.masked) return 'Review first: part is masked.';
  return card.kind === 'request' && card.diff !== undefined ? 'Review the change first.' : undefined;
}

export function cardMessage(card: Card, bodySize: BodySize, gateMark = ''): Message {
  const title = gateMark + clip(visible(headlineOf(card)), TITLE_LENGTH);
  const timing = { urgent: card.expiresAt !== undefined, expiresAt: card.expiresAt };
  const lead = leadBeyondTitle(card, bodySize, gateMark);
  const wordings = wordingsOf(card);
  const reason = whyReview(card);
  const whole = wordings.map((lines) => [...lead, ...lines]).find((lines) => fits(lines, bodySize));
  if (whole && !reason) {
    // The line about the last run is not part of the call, so it is left out if it would not fit.
    const remarked = card.kind === 'call' && card.lastRun ? [...whole, card.lastRun] : whole;
    const body = (fits(remarked, bodySize) ? remarked : whole).join('\n');
    return { title, body, buttons: ['Approve', 'Deny'], ...timing };
  }
  const more = lead.length - GLIMPSE.lead;
  const opening = [
    ...lead.slice(0, GLIMPSE.lead),
    ...(more > 0 ? [`and ${plural(more, 'more effect')}`] : []),
  ];
  // Nothing can be approved from a glimpse, so its texts need no quoting.
  const contents = card.kind === 'call' ? callLines(card, () => true) : wordings.flat();
  const glimpse = [...card.warnings.slice(0, 1), ...contents.filter((line) => line.trim() !== '│')]
    .slice(0, GLIMPSE.lines)
    .map(visible);
  const lines = [...opening, reason ?? 'Too long to show in full.', ...glimpse];
  const body = lines.map((line) => clip(line, 2 * bodySize.columns)).join('\n');
  return { title, body, buttons: ['Review', 'Deny'], ...timing };
}

export function summaryMessage(cards: Card[], gateMark = ''): Message {
  const askers = Map.groupBy(cards, raiserOf);
  const lines = [...askers].slice(0, 3).map(([name, own]) => `${own.length} from ${clip(visible(name), 40)}`);
  if (askers.size > lines.length) lines.push(`and ${plural(askers.size - lines.length, 'other')}`);
  return {
    title: gateMark + plural(cards.length, 'card is waiting', 'cards are waiting'),
    body: lines.join('\n'),
    buttons: ['Review'],
    urgent: cards.some((card) => card.expiresAt !== undefined),
  };
}
