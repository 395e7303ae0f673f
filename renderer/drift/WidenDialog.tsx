import { useState, type ReactNode } from 'react';
import type { DriftView, WideningPreview } from '../../main/protocol/mandates.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import { ApproveButton } from '../cards/ApproveButton.tsx';
import { useAnswerDelay } from '../cards/use-answer-delay.ts';
import { FAMILY_NAMES, RuleText } from '../mandates/tags.tsx';
import {
  AgentText,
  Button,
  Dialog,
  ErrorNotice,
  invoke,
  Loaded,
  Segmented,
  Stack,
  useAction,
  useCommand,
  Warnings,
} from '../ui/index.ts';

export type How = 'exactly' | 'pattern';

export interface Widening {
  job: DriftView['job'];
  ids: number[];
  how: How;
}

const HOW = { exactly: 'Exactly', pattern: 'By pattern' };
const CALLS_SHOWN = 100;

function Preview({ preview }: { preview: WideningPreview }): ReactNode {
  const { added, raised, alsoAllows, stillBlocked } = preview;
  return (
    <>
      <Stack gap={2}>
        <h3>The job may then also</h3>
        <ul className="drift-additions drift-list plain-list">
          {added.map((rule) => (
            <li key={`${rule.family} ${rule.text}`}>
              <span className="muted">{FAMILY_NAMES[rule.family]}</span>
              <RuleText rule={rule} />
            </li>
          ))}
          {raised.map(({ budget, from, to }) => (
            <li key={budget}>
              <span className="muted">{budget === 'writes' ? 'Change' : 'Delete'}</span>
              {plural(to, 'file')} a run, up from {from}
            </li>
          ))}
        </ul>
      </Stack>
      <Stack gap={2}>
        <h3>
          {alsoAllows.length > 0
            ? `That lets ${plural(alsoAllows.length, 'other past call')} through`
            : 'That lets no other past call through'}
        </h3>
        {alsoAllows.length > 0 && (
          <ul className="drift-list plain-list">
            {alsoAllows.slice(0, CALLS_SHOWN).map((call) => (
              <li key={call}>
                <AgentText text={call} code />
              </li>
            ))}
            {alsoAllows.length > CALLS_SHOWN && (
              <li className="muted">and {alsoAllows.length - CALLS_SHOWN} more</li>
            )}
          </ul>
        )}
      </Stack>
      <Warnings warnings={stillBlocked.map((id) => `#${id} would still be blocked.`)} />
    </>
  );
}

export function WidenDialog(props: Widening & { onClose: () => void }): ReactNode {
  const { job, ids, how: first, onClose } = props;
  const [how, setHow] = useState(first);
  const input = { job: job.key, ids, pattern: how === 'pattern', approve: true };
  const query = useCommand('mandate.previewWiden', input);
  const sha256 = query.error ? undefined : query.data?.sha256;
  const delay = useAnswerDelay(sha256 ?? '');
  const widen = useAction(async (approve: boolean) => {
    await invoke('mandate.widen', approve ? { ...input, sha256 } : { ...input, approve });
    onClose();
  });
  const actions = (
    <>
      <Button disabled={!sha256} pending={widen.pending} onClick={() => widen.run(false)}>
        Keep as pending
      </Button>
      <ApproveButton
        delay={delay}
        disabled={!sha256}
        pending={widen.pending}
        onApprove={() => widen.run(true)}
      >
        Widen and approve
      </ApproveButton>
    </>
  );
  return (
    <Dialog title={`Widen the mandate of ${visible(job.name)}?`} onClose={onClose} actions={actions}>
      <div>
        <Segmented label="How far" options={HOW} value={how} onChange={setHow} />
      </div>
      <Loaded query={query}>{(preview) => <Preview preview={preview} />}</Loaded>
      <ErrorNotice error={widen.error} />
    </Dialog>
  );
}
