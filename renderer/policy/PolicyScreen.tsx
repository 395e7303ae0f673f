import { useEffect, type ReactNode } from 'react';
import type { WindowEvent } from '../../main/protocol/window.ts';
import {
  Button,
  EmptyState,
  Loaded,
  navigate,
  Page,
  Problems,
  Segmented,
  useCommand,
  useDiscardQuestion,
  useDraft,
  type ScreenProps,
} from '../ui/index.ts';
import { DiskEdit } from './DiskEdit.tsx';
import { PolicyFile } from './PolicyFile.tsx';
import { RolesTable } from './RolesTable.tsx';
import { StarterButton } from './StarterButton.tsx';
import './policy.css';

/** A payment changes what a role has spent today. */
const isPayment = (event: WindowEvent): boolean => event.type === 'receipt' && 'amount' in event.receipt;

const show = (view: 'roles' | 'file'): void => navigate({ screen: 'policy', id: view });

function NoRoles({ hasPolicy }: { hasPolicy: boolean }): ReactNode {
  const actions = (
    <>
      <StarterButton primary />
      <Button onClick={() => navigate({ screen: 'company' })}>Found a company</Button>
      <Button onClick={() => show('file')}>Write your own</Button>
    </>
  );
  return (
    <EmptyState
      icon="policy"
      title={hasPolicy ? 'This policy has no roles' : 'There is no policy yet'}
      actions={actions}
    >
      Agents’ own tools get receipts, halt and mandates without one. A role adds cards, limits and the use of
      your apps.
    </EmptyState>
  );
}

export function PolicyScreen({ id }: ScreenProps): ReactNode {
  const view = id === 'file' ? 'file' : 'roles';
  const draft = useDraft('policy-draft');
  const query = useCommand('policy.show', {}, { refetchOn: isPayment });

  const accepted = query.data?.text ?? '';
  const isUnsaved = draft.text !== undefined && draft.text !== accepted;
  const discard = useDiscardQuestion(
    isUnsaved && draft.text !== query.data?.edit?.text,
    'The editor holds changes of yours that are not saved. The text of policy.yaml would replace them.',
  );

  // A draft that has come into force, by whatever way, is dropped.
  const isInForce = query.data !== undefined && draft.text === accepted;
  useEffect(() => {
    if (isInForce) draft.drop();
  });

  function mend(text: string): void {
    discard.ask(() => {
      draft.keep(text, accepted);
      show('file');
    });
  }

  return (
    <Page
      title="Policy"
      description="Who may look, draft and ship, and how much they may spend."
      fill={view === 'file'}
      actions={
        <Segmented
          label="View"
          value={view}
          onChange={show}
          options={{ roles: 'At a glance', file: isUnsaved ? 'Edit (unsaved)' : 'Edit' }}
        />
      }
    >
      <Loaded query={query}>
        {({ path, text, edit, warnings, roles }) => (
          <>
            {edit && <DiskEdit edit={edit} onMend={mend} />}
            {view === 'file' ? (
              <PolicyFile path={path} accepted={accepted} draft={draft} />
            ) : (
              <>
                <Problems problems={warnings} kind="warning" />
                {roles.length > 0 ? <RolesTable roles={roles} /> : <NoRoles hasPolicy={text !== undefined} />}
              </>
            )}
          </>
        )}
      </Loaded>
      {discard.question}
    </Page>
  );
}
