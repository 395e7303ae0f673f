import type { ReactNode } from 'react';
import type { CallCard } from '../../main/protocol/card.ts';
import { visible } from '../../main/protocol/text.ts';
import { LASTING_WORDS, type LastingChoice } from '../../main/protocol/wording/lasting-answer.ts';
import { GrantDialog } from '../grants/GrantDialog.tsx';
import { Button, Row, useShortcuts } from '../ui/index.ts';
import { nameOf } from './card-text.ts';
import { LastingDialog } from './LastingDialog.tsx';
import { useLastingAnswers } from './use-lasting-answers.ts';

/** A standing grant lasts a while. The other two add a rule to the policy. */
type NextTimeChoice = LastingChoice | 'grant';

interface NextTimeProps {
  card: CallCard;
  onChoose: (choice: NextTimeChoice) => void;
}

/** The ways to answer later calls too. Each opens a dialog, and only those that would work are offered. */
export function NextTime({ card, onChoose }: NextTimeProps): ReactNode {
  const { always, never, whyNotAlways } = useLastingAnswers(card).data ?? {};
  const ways = [
    card.grantable && {
      choice: 'grant' as const,
      key: 'L',
      label: 'Ask less…',
      title: 'Approve, and allow such calls for an hour or a few uses.',
    },
    always && {
      choice: 'always' as const,
      key: 'A',
      label: `${LASTING_WORDS.always.name}…`,
      title: LASTING_WORDS.always.does,
    },
    never && { choice: 'never' as const, key: 'X', label: 'Never…', title: LASTING_WORDS.never.does },
  ].flatMap((way) => way || []);
  useShortcuts(Object.fromEntries(ways.map(({ key, choice }) => [key, () => onChoose(choice)])));
  if (ways.length === 0) return null;

  return (
    <Row>
      <span className="muted small">Next time</span>
      {ways.map(({ choice, key, label, title }) => (
        <Button key={choice} small title={title} aria-keyshortcuts={key} onClick={() => onChoose(choice)}>
          {label} <kbd aria-hidden="true">{key}</kbd>
        </Button>
      ))}
      {whyNotAlways && <span className="muted small">“Always” is not offered. {visible(whyNotAlways)}</span>}
    </Row>
  );
}

/** The card as it was when the dialog opened, which outlasts it. */
export interface Settling {
  card: CallCard;
  choice: NextTimeChoice;
}

interface NextTimeDialogProps {
  settling: Settling;
  isWaiting: boolean;
  onChange: (settling: Settling | undefined) => void;
  /** `news` says what was done. */
  onAnswered: (news: string) => void;
}

export function NextTimeDialog({
  settling: { card, choice },
  isWaiting,
  onChange,
  onAnswered,
}: NextTimeDialogProps): ReactNode {
  const close = (): void => onChange(undefined);
  const answer = `You last ${choice === 'never' ? 'denied' : 'approved'} “${nameOf(card)}”`;
  if (choice === 'grant')
    return (
      <GrantDialog
        card={card}
        onGranted={() => onAnswered(`${answer}, with a standing grant.`)}
        onClose={close}
      />
    );
  return (
    <LastingDialog
      card={card}
      choice={choice}
      isWaiting={isWaiting}
      onAnswered={() => onAnswered(`${answer}, and your policy now does the same.`)}
      onAskLess={() => onChange({ card, choice: 'grant' })}
      onClose={close}
    />
  );
}
