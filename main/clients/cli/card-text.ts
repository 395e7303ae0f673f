// A card as `serve` prints it.
import type { CallCard, Card, RequestCard } from '../../protocol/card.ts';
import type { GateClient } from '../../protocol/client.ts';
import type { PolicyPreview } from '../../protocol/policy.ts';
import type { LastingAnswer } from '../../protocol/safeguards.ts';
import { plural, visible, visibleJson, visibleLines } from '../../protocol/text.ts';
import { inputLines, layOutInput } from '../../protocol/wording/call-input.ts';
import { contextLines } from '../../protocol/wording/card-context.ts';
import { otherEffects } from '../../protocol/wording/card-lead.ts';
import { effectGroups } from '../../protocol/wording/effects.ts';
import { holderOf, LASTING_WORDS, type LastingChoice } from '../../protocol/wording/lasting-answer.ts';
import { replayLines } from './replay-text.ts';

export interface CardView {
  /** Nothing is masked. */
  reveal?: boolean;
  /** The input is JSON, even if it is a message or a command. */
  raw?: boolean;
}

export const isMasked = (card: Card): boolean => card.kind === 'call' && Boolean(card.masked);

const framed = (lines: string[]): string => `\n${lines.map((line) => `│ ${line}`).join('\n')}\n`;

async function requestLines(founder: GateClient, card: RequestCard): Promise<string[]> {
  const { askedBy, lines, policyText: text } = card;
  const tried = text === undefined ? undefined : await founder.invoke('policy.preview', { text });
  return [`Asked by ${askedBy}.`, ...lines.map(visible), ...(tried?.ok ? replayLines(tried) : [])];
}

async function callLines(founder: GateClient, card: CallCard, { reveal, raw }: CardView): Promise<string[]> {
  const { id, tool } = card;
  const input = reveal ? await founder.invoke('cards.reveal', { id }) : card.input;
  const isJson = raw === true || !layOutInput(tool, input);
  return [
    ...contextLines(card),
    '',
    ...(isJson ? visibleJson(input, 2).split('\n') : inputLines(tool, input, () => true)),
  ];
}

async function closingLines(founder: GateClient, card: CallCard): Promise<string[]> {
  const { id, effectsCut, reason } = card;
  const others = otherEffects(card);
  const groups = others ? effectGroups(others) : [];
  const { always, never } = await founder.invoke('cards.lastingAnswers', { id });
  const choices = [always && '"always" to allow this here', never && '"never" to forbid it'].filter(Boolean);
  return [
    '',
    ...groups.map(({ heading, items }) => visible(`${heading}: ${items.join(', ')}`)),
    ...(effectsCut ? [`and ${plural(effectsCut, 'more effect')}`] : []),
    visible(reason),
    ...(choices.length > 0 ? [`To add a rule to your policy, type ${choices.join(', or ')}.`] : []),
  ];
}

/** The whole card, and its question. */
export async function cardText(founder: GateClient, card: Card, view: CardView): Promise<string> {
  const { diff } = await founder.invoke('cards.diff', { id: card.id, reveal: view.reveal });
  const isCall = card.kind === 'call';
  const lines = [
    ...(isCall ? card.lead.map((sentence) => `▶ ${visible(sentence)}`) : []),
    card.title,
    ...card.warnings.map((warning) => `WARNING: ${visible(warning)}`),
    ...(await (isCall ? callLines(founder, card, view) : requestLines(founder, card))),
    ...(diff ? visibleLines(diff).trimEnd().split('\n') : []),
    ...(isCall ? await closingLines(founder, card) : []),
  ];
  const deadline = card.expiresAt ? ` by ${new Date(card.expiresAt).toLocaleString()}` : '';
  const question =
    isMasked(card) && !view.reveal
      ? `What looks like a credential is masked. Reveal it to approve${deadline}, or deny? [r/n]`
      : `Approve${deadline}? [y/n]`;
  return `${framed(lines)}${question} `;
}

/** The rules that `always` or `never` would add, for the founder to read before confirming. */
export function lastingText(choice: LastingChoice, offer: LastingAnswer, preview: PolicyPreview): string {
  const lines = [
    LASTING_WORDS[choice].does,
    ...offer.rules.map((rule) => visible(`+ ${holderOf(rule)}: ${rule.sentence}`)),
    ...offer.notes,
    ...(preview.ok ? replayLines(preview) : []),
  ];
  return `${framed(lines)}Type confirm to add that to your policy, or answer only this call. [confirm/y/n] `;
}
