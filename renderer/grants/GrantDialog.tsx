import { useState, type ReactNode } from 'react';
import type { CallCard } from '../../main/protocol/card.ts';
import type { GrantPreview, GrantTerms } from '../../main/protocol/grant.ts';
import { plural, visible, visibleJson } from '../../main/protocol/text.ts';
import { askerOf } from '../cards/card-text.ts';
import { NoteField } from '../cards/NoteField.tsx';
import {
  AgentText,
  Button,
  Checkbox,
  Dialog,
  ErrorNotice,
  InputView,
  invoke,
  Notice,
  Row,
  Segmented,
  Stack,
  TextField,
  useAction,
  useCommand,
  Warnings,
} from '../ui/index.ts';
import './grants.css';

type Lasts = GrantTerms['lasts']['kind'];

const MOST_USES = 1000;

function History({ preview }: { preview: GrantPreview }): ReactNode {
  const { examined, matching, covered, refused } = preview;
  if (examined === 0) return <Notice>There are no earlier cards for this tool to compare it with.</Notice>;
  return (
    <Notice tone={refused > 0 ? 'warning' : 'accent'}>
      It matches {matching} of {plural(examined, 'recent card')} for this tool.{' '}
      {covered < matching && `It would have run out after answering ${covered}. `}
      {refused > 0 && <strong>You denied {refused} that it matches.</strong>}
    </Notice>
  );
}

function Pins(props: { card: CallCard; pinned: string[]; onChange: (pinned: string[]) => void }): ReactNode {
  const { card, pinned, onChange } = props;
  const free = Object.keys(card.input).filter((key) => !pinned.includes(key));
  return (
    <>
      {Object.entries(card.input).map(([key, value]) => (
        <Checkbox
          key={key}
          label={<AgentText text={`${key}: ${visibleJson(value)}`} code />}
          checked={pinned.includes(key)}
          onChange={(on) => onChange(on ? [...pinned, key] : pinned.filter((each) => each !== key))}
        />
      ))}
      <p className="muted small">
        Ticked inputs must stay the same. A call with any input not listed here gets a card.
      </p>
      <Warnings
        warnings={free.length > 0 ? [`The agent may put anything in ${free.map(visible).join(', ')}.`] : []}
      />
    </>
  );
}

interface GrantDialogProps {
  card: CallCard;
  onGranted: () => void;
  onClose: () => void;
}

/** Approves a card, and makes a standing grant of it. */
export function GrantDialog({ card, onGranted, onClose }: GrantDialogProps): ReactNode {
  const [pinned, setPinned] = useState<string[]>();
  const [kind, setKind] = useState<Lasts>('hour');
  const [uses, setUses] = useState('5');
  const [cap, setCap] = useState('');

  const count = Number(uses);
  const badCount = kind === 'uses' && !(Number.isInteger(count) && count >= 1 && count <= MOST_USES);
  const complete = !badCount && (!card.money || cap.trim() !== '');
  const terms = {
    card_id: card.id,
    pinned,
    lasts: kind === 'uses' ? { kind, uses: count } : { kind },
    cap: card.money && cap,
  };
  const preview = useCommand('grants.preview', terms, {
    enabled: complete,
    keepPrevious: true,
    refetchOn: ({ type }) => type === 'card-settled',
  });
  const grant = useAction(
    async () => {
      await invoke('grants.approve', terms);
      onGranted();
      onClose();
    },
    { about: JSON.stringify(terms) },
  );
  const error = grant.pending ? undefined : (preview.error ?? grant.error);

  return (
    <Dialog
      title="Approve, and ask less"
      unsaved={cap.trim() !== ''}
      onClose={onClose}
      actions={
        <Button
          variant="primary"
          icon="signature"
          disabled={!preview.data || preview.error !== undefined}
          pending={grant.pending || preview.isPrevious}
          onClick={() => grant.run()}
        >
          Approve and grant
        </Button>
      }
    >
      <p>
        This call is approved, and <AgentText text={askerOf(card)} /> may then run{' '}
        <AgentText text={card.tool} code /> with no card
        {card.cwd && (
          <>
            , in <AgentText text={card.cwd} code /> only
          </>
        )}
        . A halt or a policy change ends the grant.
      </p>
      <Stack gap={2}>
        <h3>It covers</h3>
        <Segmented
          label="It covers"
          value={pinned ? 'pinned' : 'exact'}
          onChange={(scope) => setPinned(scope === 'pinned' ? Object.keys(card.input) : undefined)}
          options={{ exact: 'This exact call', pinned: 'Calls with the inputs I pin' }}
        />
        {pinned ? (
          <Pins card={card} pinned={pinned} onChange={setPinned} />
        ) : (
          <InputView input={card.input} />
        )}
      </Stack>
      <Stack gap={2}>
        <h3>It lasts for</h3>
        <Segmented<Lasts>
          label="It lasts for"
          value={kind}
          onChange={setKind}
          options={{
            hour: 'An hour',
            uses: 'A number of uses',
            work_order: card.workOrder && 'This work order',
          }}
        />
      </Stack>
      {(kind === 'uses' || card.money) && (
        <Row gap={3} className="grant-numbers">
          {kind === 'uses' && (
            <TextField
              label="Uses"
              inputMode="numeric"
              value={uses}
              onChange={setUses}
              error={badCount ? 'A whole number from 1 to 1,000.' : undefined}
            />
          )}
          {card.money && (
            <TextField
              label={`Cap, in ${card.money.currency}`}
              hint="The most that later calls may move in all."
              inputMode="decimal"
              value={cap}
              onChange={setCap}
            />
          )}
        </Row>
      )}
      <ErrorNotice error={error} />
      {!error && preview.data && <History preview={preview.data} />}
      <NoteField card={card} />
    </Dialog>
  );
}
