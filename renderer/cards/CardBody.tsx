import type { ReactNode } from 'react';
import type { CallCard, Card, RequestCard } from '../../main/protocol/card.ts';
import { plural } from '../../main/protocol/text.ts';
import { otherEffects } from '../../main/protocol/wording/card-lead.ts';
import { sandboxText } from '../../main/protocol/wording/confinement.ts';
import {
  AgentText,
  Button,
  ConfinementChanges,
  DiffView,
  EffectList,
  ErrorNotice,
  Facts,
  invoke,
  originText,
  RecentCalls,
  RunName,
  Section,
  Stack,
  useAction,
  useCommand,
  Warnings,
} from '../ui/index.ts';
import { Amount } from './Amount.tsx';
import { Argv } from './Argv.tsx';
import { CallInput } from './CallInput.tsx';
import { Sentences, SENTENCES_ABOVE } from './Lead.tsx';

function OtherEffects({ card }: { card: CallCard }): ReactNode {
  const { lead, effectsCut } = card;
  const sentences = lead.slice(SENTENCES_ABOVE);
  const others = otherEffects(card);
  if (sentences.length === 0 && !others?.effects.length) return null;
  return (
    <Section heading={lead.length > 0 ? 'What else it does' : 'What it does'}>
      <Sentences sentences={sentences} />
      {others && <EffectList report={others} />}
      {effectsCut && <p className="muted">and {plural(effectsCut, 'more effect')}</p>}
    </Section>
  );
}

function CallBody({ card, takesKeys }: { card: CallCard; takesKeys?: boolean }): ReactNode {
  const { id, money, preview, masked } = card;
  const reveal = useAction(() => invoke('cards.reveal', { id }));
  const revealed = reveal.result;
  const change = useCommand('cards.diff', { id, reveal: revealed !== undefined }, { keepPrevious: true });

  return (
    <>
      {money && <Amount money={money} />}
      {preview && (
        <Section heading="What will run">
          <p>
            <AgentText text={preview.action} />
          </p>
          {preview.argv && <Argv argv={preview.argv} />}
        </Section>
      )}
      <ErrorNotice error={reveal.error} onDismiss={reveal.reset} />
      <ErrorNotice error={change.error} />
      {change.data?.diff && (
        <Section heading="Change to the file">
          <DiffView diff={change.data.diff} />
        </Section>
      )}
      <CallInput
        tool={card.tool}
        input={revealed ?? card.input}
        takesKeys={takesKeys}
        action={
          masked && (
            <Button
              variant="quiet"
              small
              icon="eye"
              onClick={() => (revealed ? reveal.reset() : reveal.run())}
            >
              {revealed ? 'Mask credentials' : 'Reveal credentials'}
            </Button>
          )
        }
      />
      <OtherEffects card={card} />
      <Facts
        facts={{
          'Why it waits': <AgentText text={card.reason} />,
          'Asked for by': card.via && <AgentText text={card.via} />,
          From: originText(card),
          'Work order': card.workOrder && (
            <RunName workOrder={card.workOrder} job={card.job} origin={card.origin} />
          ),
          Sandbox: sandboxText(card.confined),
          Before: card.lastRun,
        }}
      />
    </>
  );
}

function TriedPolicy({ text }: { text: string }): ReactNode {
  const { data, error } = useCommand('policy.preview', { text });
  return (
    <>
      {data?.ok && <ConfinementChanges {...data} />}
      <Section heading="Tried on recent calls">
        <ErrorNotice error={error} />
        {data?.ok && <RecentCalls {...data} />}
      </Section>
    </>
  );
}

function RequestBody({ card }: { card: RequestCard }): ReactNode {
  return (
    <>
      {card.lines.length > 0 && (
        <Stack gap={1}>
          {card.lines.map((line, index) => (
            <p key={index}>
              <AgentText text={line} lines />
            </p>
          ))}
        </Stack>
      )}
      {card.policyText !== undefined && <TriedPolicy text={card.policyText} />}
      {card.diff && (
        <Section heading="The change">
          <DiffView diff={card.diff} />
        </Section>
      )}
      <p className="muted">Only you can agree to this.</p>
    </>
  );
}

/** Everything that there is to know about a card, below its lead. */
export function CardBody({ card, takesKeys }: { card: Card; takesKeys?: boolean }): ReactNode {
  return (
    <>
      <Warnings warnings={card.warnings} />
      {card.kind === 'call' ? <CallBody card={card} takesKeys={takesKeys} /> : <RequestBody card={card} />}
    </>
  );
}
