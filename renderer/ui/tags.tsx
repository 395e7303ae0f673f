import type { ReactNode } from 'react';
import type { Receipt } from '../../main/protocol/receipt.ts';
import { visible } from '../../main/protocol/text.ts';
import { badOutcomeOf } from '../../main/protocol/wording/outcome.ts';
import './feedback.css';

export type Tone = 'neutral' | 'accent' | 'good' | 'warning' | 'danger' | 'draft';

export function Tag(props: { tone?: Tone; title?: string; children: ReactNode }): ReactNode {
  const { tone = 'neutral', title, children } = props;
  return (
    <span className={`tag tone-${tone}`} title={title}>
      {children}
    </span>
  );
}

const VERB_TONES: Record<string, Tone> = { look: 'neutral', draft: 'draft', ship: 'accent' };

export function VerbTag({ verb }: { verb: string | null | undefined }): ReactNode {
  return verb && <Tag tone={VERB_TONES[verb]}>{verb}</Tag>;
}

const DECISIONS = new Map<string, [label: string, tone: Tone]>([
  ['allowed', ['allowed', 'good']],
  ['approved', ['approved', 'good']],
  ['waiting', ['waiting', 'warning']],
  ['card', ['needs a card', 'warning']],
  ['denied', ['denied', 'danger']],
  ['NEEDS_HUMAN', ['nobody to ask', 'danger']],
  ['halt', ['halted', 'danger']],
  ['resume', ['resumed', 'accent']],
]);

const OUTCOME_TONES = new Map<string | undefined, Tone>([
  ['may_have_run', 'warning'],
  ['error', 'danger'],
]);

/** Pass a receipt, or just a `decision`. An expiry and a call that did not go well are told apart from the rest. */
export function DecisionTag(props: Pick<Receipt, 'decision' | 'code' | 'outcome'>): ReactNode {
  const { decision, code, outcome } = props;
  const mishap = badOutcomeOf(props);
  if (mishap) return <Tag tone={OUTCOME_TONES.get(outcome)}>{mishap}</Tag>;
  if (code === 'expired') return <Tag>expired</Tag>;
  const [label, tone] = DECISIONS.get(decision) ?? [visible(decision).replaceAll('_', ' '), 'neutral'];
  return <Tag tone={tone}>{label}</Tag>;
}
