import type { ReactNode } from 'react';
import type { CallCard } from '../../main/protocol/card.ts';
import { holderOf, LASTING_WORDS, type LastingChoice } from '../../main/protocol/wording/lasting-answer.ts';
import {
  AgentText,
  Button,
  Dialog,
  DiffView,
  ErrorNotice,
  invoke,
  Notice,
  Problems,
  RecentCalls,
  Section,
  shortcutLabel,
  useAction,
  useCommand,
  useShortcuts,
  Warnings,
} from '../ui/index.ts';
import { ApproveButton } from './ApproveButton.tsx';
import { NoteField } from './NoteField.tsx';
import { useAnswerDelay } from './use-answer-delay.ts';
import { refetchOnRuleChange, useLastingAnswers } from './use-lasting-answers.ts';

interface LastingDialogProps {
  card: CallCard;
  choice: LastingChoice;
  /** The card may expire, or be answered elsewhere, while the dialog is open. */
  isWaiting: boolean;
  onAnswered: () => void;
  onAskLess: () => void;
  onClose: () => void;
}

/** Answers a card, and adds the rules that give the same answer from then on. */
export function LastingDialog(props: LastingDialogProps): ReactNode {
  const { card, choice, isWaiting, onAnswered, onAskLess, onClose } = props;
  const { id } = card;
  const words = LASTING_WORDS[choice];
  const offers = useLastingAnswers(card);
  const offer = offers.data?.[choice];
  const preview = useCommand('cards.previewLasting', { id, choice }, refetchOnRuleChange);
  const tried = preview.data?.ok ? preview.data : undefined;
  const answer = useAction(async (token: string) => {
    await invoke('cards.answerLasting', { id, choice, token });
    onAnswered();
    onClose();
  });
  const error = answer.pending ? undefined : (answer.error ?? preview.error ?? offers.error);
  const isReady = isWaiting && offer !== undefined && tried !== undefined && !preview.error;
  // The wait starts when the rules and their preview are both in view, and again if either changes.
  const delay = useAnswerDelay([offer?.token, tried?.diff].join());
  const confirm = (): void => void (isReady && answer.run(offer.token));
  useShortcuts({ 'Mod+Enter': () => delay.press(confirm) }, { overDialogs: true });

  // The dialog stays, so that a press meant for it cannot land on another card.
  if (!isWaiting && !answer.pending) {
    return (
      <Dialog title={words.name} wide onClose={onClose}>
        {answer.error ? (
          <ErrorNotice error={answer.error} />
        ) : (
          <Notice tone="warning">
            That card is no longer waiting, so no rule was added. You can add one on the Policy screen.
          </Notice>
        )}
      </Dialog>
    );
  }

  return (
    <Dialog
      title={words.name}
      wide
      unsaved={false}
      onClose={onClose}
      actions={
        <ApproveButton
          {...(choice === 'never' && { variant: 'danger', icon: 'close' })}
          delay={delay}
          disabled={!isReady}
          pending={answer.pending}
          onApprove={confirm}
        >
          {words.confirm} <kbd aria-hidden="true">{shortcutLabel('Mod+Enter')}</kbd>
        </ApproveButton>
      }
    >
      <p>{words.does}</p>
      <ErrorNotice error={error} />
      {offer && (
        <Section heading="To be added to your policy">
          <ul className="lasting-rules plain-list stack gap-2">
            {offer.rules.map((rule, index) => (
              <li key={index} className={choice === 'always' ? 'tone-good' : 'tone-danger'}>
                <strong>
                  <AgentText text={rule.sentence} />
                </strong>
                <p className="muted small">
                  <AgentText text={holderOf(rule)} />, until you remove it on the Policy screen.
                </p>
              </li>
            ))}
          </ul>
          <Warnings warnings={offer.notes} />
        </Section>
      )}
      {tried && (
        <Section heading="Tried on recent calls">
          <RecentCalls {...tried} />
          <details className="lasting-diff">
            <summary>The change to policy.yaml</summary>
            <DiffView diff={tried.diff} />
          </details>
          <Problems problems={tried.warnings} kind="warning" />
        </Section>
      )}
      {choice === 'always' && card.grantable && (
        <p className="muted">
          Only for an hour, or a few uses?{' '}
          <Button variant="link" onClick={onAskLess}>
            Ask less instead
          </Button>
          , which leaves your policy as it is.
        </p>
      )}
      <NoteField card={card} />
    </Dialog>
  );
}
