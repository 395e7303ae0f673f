import { useEffect, useState, type ReactNode } from 'react';
import type { CallCard, Card } from '../../main/protocol/card.ts';
import { nameInSentence } from '../../main/protocol/gates.ts';
import { plural } from '../../main/protocol/text.ts';
import type { WindowEvent } from '../../main/protocol/window.ts';
import {
  Button,
  EmptyState,
  ErrorNotice,
  navigate,
  Page,
  Segmented,
  useCommand,
  useEvents,
  useGates,
  type ScreenProps,
} from '../ui/index.ts';
import { nameOf, similarTo } from './card-text.ts';
import { CardGone } from './CardGone.tsx';
import { CardList } from './CardList.tsx';
import { CardView } from './CardView.tsx';
import { Missed } from './Missed.tsx';
import { NextTime, NextTimeDialog, type Settling } from './NextTime.tsx';
import { SimilarDialog } from './SimilarDialog.tsx';
import { UnsentNotes } from './UnsentNotes.tsx';
import { useSelection } from './use-selection.ts';
import './cards-screen.css';

/** As the route's id, this shows the expired cards. */
const MISSED = 'missed';

function NothingWaiting({ missed }: { missed: number }): ReactNode {
  const status = useCommand('status', {}).data;
  const { shownName, others } = useGates();
  const busy = others.find(({ waiting }) => waiting > 0);
  if (!status) return null;
  if (busy && shownName) {
    const there = nameInSentence(busy.name);
    const open = <Button onClick={() => navigate({ screen: 'cards', gate: busy.id })}>Go to {there}</Button>;
    return (
      <EmptyState
        icon="cards"
        title={`${plural(busy.waiting, 'card waits', 'cards wait')} on ${there}`}
        actions={open}
      >
        None waits on {nameInSentence(shownName)}.
      </EmptyState>
    );
  }
  if (!status.hasPolicy) {
    const open = <Button onClick={() => navigate({ screen: 'setup', id: 'policy' })}>Choose a policy</Button>;
    return (
      <EmptyState icon="policy" title="No policy asks for cards yet" actions={open}>
        A policy says which calls are ships: what others will see, and what moves money. Those will wait here.
      </EmptyState>
    );
  }
  const action =
    missed > 0 ? (
      <Button onClick={() => navigate({ screen: 'cards', id: MISSED })}>
        See {plural(missed, 'card')} that expired while you were away
      </Button>
    ) : (
      <Button onClick={() => navigate({ screen: 'receipts' })}>See what agents have done</Button>
    );
  return (
    <EmptyState icon="signature" title="Nothing needs your signature" actions={action}>
      When an agent wants to publish, pay or do what cannot be undone, the call waits here and on a
      notification. You can close this window.
    </EmptyState>
  );
}

interface WaitingProps {
  waiting: Card[];
  wantedId?: string;
  missed: number;
  /** What was just answered, in words. */
  onNews: (news: string) => void;
}

function Waiting({ waiting, wantedId, missed, onNews }: WaitingProps): ReactNode {
  const selection = useSelection(waiting, wantedId);
  const { cards, card, gone, answered } = selection;
  const [reviewing, setReviewing] = useState<CallCard[]>();
  const [settling, setSettling] = useState<Settling>();
  const similar = card ? similarTo(card, cards) : [];

  // A notification may lead to the card that the address already names, after the founder has moved to another.
  useEvents((event) => {
    if (event.type === 'navigate' && wantedId && event.route.id === wantedId) selection.select(wantedId);
  });

  return (
    <>
      {cards.length === 0 && (gone ? <CardGone selection={selection} /> : <NothingWaiting missed={missed} />)}
      {cards.length > 0 && (
        <div className="cards-split split">
          <CardList selection={selection} />
          <div className="cards-stage panel stack">
            {gone && <CardGone selection={selection} />}
            {card && (
              <CardView
                key={card.id}
                card={card}
                covered={Boolean(reviewing ?? settling)}
                nextTime={
                  card.kind === 'call' && (
                    <NextTime card={card} onChoose={(choice) => setSettling({ card, choice })} />
                  )
                }
                onAnswered={(approved) => {
                  answered(card.id);
                  onNews(`You last ${approved ? 'approved' : 'denied'} “${nameOf(card)}”.`);
                }}
              >
                {similar.length > 1 && (
                  <Button onClick={() => setReviewing(similar)}>Review {similar.length} similar…</Button>
                )}
              </CardView>
            )}
          </div>
        </div>
      )}
      {reviewing && (
        <SimilarDialog
          cards={reviewing}
          waiting={cards}
          onAnswered={answered}
          onNews={onNews}
          onClose={() => setReviewing(undefined)}
        />
      )}
      {settling && (
        <NextTimeDialog
          settling={settling}
          isWaiting={waiting.some(({ id }) => id === settling.card.id)}
          onChange={setSettling}
          onAnswered={(news) => {
            answered(settling.card.id);
            onNews(news);
          }}
        />
      )}
    </>
  );
}

export function CardsScreen({ id }: ScreenProps): ReactNode {
  const waiting = useCommand('cards.list', {});
  // What can be done about an expired card changes with later attempts at the same call.
  const refetchOn = (event: WindowEvent): boolean =>
    id === MISSED && event.type === 'receipt' && event.receipt.approver !== undefined;
  const expired = useCommand('cards.missed', {}, { refetchOn }).data;
  const missed = expired ?? [];
  const showsMissed = id === MISSED && missed.length > 0;
  const [news, setNews] = useState('Nothing here runs until you approve it.');

  // An empty list of expired cards is left, or else the next card to expire would take over the screen.
  const isEmptied = id === MISSED && expired?.length === 0;
  useEffect(() => {
    if (isEmptied) navigate({ screen: 'cards' });
  }, [isEmptied]);

  const views = missed.length > 0 && (
    <Segmented
      label="Which cards"
      value={showsMissed ? MISSED : 'waiting'}
      onChange={(view) => navigate({ screen: 'cards', id: view === MISSED ? MISSED : undefined })}
      options={{ waiting: `Waiting (${waiting.data?.length ?? 0})`, [MISSED]: `Expired (${missed.length})` }}
    />
  );

  return (
    <Page
      title="Cards"
      description={
        <span className="block truncate" role="status">
          {news}
        </span>
      }
      actions={views}
      fill={!showsMissed}
    >
      <ErrorNotice error={waiting.error} />
      {!showsMissed && <UnsentNotes />}
      {showsMissed && <Missed receipts={missed} />}
      {!showsMissed && waiting.data && (
        <Waiting
          waiting={waiting.data}
          wantedId={id === MISSED ? undefined : id}
          missed={missed.length}
          onNews={setNews}
        />
      )}
    </Page>
  );
}
