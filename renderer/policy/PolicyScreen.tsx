import { useEffect, type ReactNode } from 'react';
import type { PolicyView } from '../../main/protocol/policy.ts';
import type { WindowEvent } from '../../main/protocol/window.ts';
import {
  Button,
  EmptyState,
  Loaded,
  navigate,
  Notice,
  Page,
  Problems,
  Segmented,
  useCommand,
  type ScreenProps,
} from '../ui/index.ts';
import { DiskEdit } from './DiskEdit.tsx';
import { PolicyFile } from './PolicyFile.tsx';
import { RolesTable } from './RolesTable.tsx';
import { Safeguards } from './Safeguards.tsx';
import { StarterButton } from './StarterButton.tsx';
import { TryIt } from './TryIt.tsx';
import { UnsetNotice, UpgradeDialog } from './Upgrade.tsx';
import { usePolicyDraft } from './use-policy-draft.ts';
import './policy.css';

type View = 'safeguards' | 'roles' | 'file';

/** As the route's id, this opens the safeguards with the offer to turn them on. The tray leads here. */
const UPGRADE = 'upgrade';

/** A payment changes what a role has spent today. */
const isPayment = (event: WindowEvent): boolean => event.type === 'receipt' && 'amount' in event.receipt;

const show = (id: View | typeof UPGRADE): void => navigate({ screen: 'policy', id });

function ChoosePolicy({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const actions = (
    <>
      <StarterButton primary />
      <Button onClick={() => navigate({ screen: 'company' })}>Found a company</Button>
      <Button onClick={() => show('file')}>Write your own</Button>
    </>
  );
  return (
    <EmptyState icon="policy" title={title} actions={actions}>
      {children}
    </EmptyState>
  );
}

function Roles({ roles, text }: PolicyView): ReactNode {
  if (roles.length > 0) return <RolesTable roles={roles} />;
  return (
    <ChoosePolicy title={text === undefined ? 'There is no policy yet' : 'This policy has no roles'}>
      Agents’ own tools get receipts, halt and mandates without one. A role adds limits and the use of your
      apps.
    </ChoosePolicy>
  );
}

function NoSafeguards(): ReactNode {
  return (
    <div className="safeguards">
      <ChoosePolicy title="There is no policy yet">
        No safeguard is on until there is one. The starter policy turns on all six, and you can try it here
        first.
      </ChoosePolicy>
      <TryIt roles={[]} />
    </div>
  );
}

function SafeguardsInForce({
  isUpgrading,
  hasDraft,
}: {
  isUpgrading: boolean;
  hasDraft: boolean;
}): ReactNode {
  const unset = useCommand('status', {}).data?.unsetSafeguards ?? [];
  const openDraft = (
    <Button small onClick={() => show('file')}>
      Open the draft
    </Button>
  );
  return (
    <>
      {hasDraft && (
        <Notice title="The YAML editor holds a draft that is not saved" actions={openDraft}>
          This page shows and changes the policy in force. Your draft is kept.
        </Notice>
      )}
      <UnsetNotice unset={unset} onUpgrade={() => show(UPGRADE)} />
      <Safeguards />
      {isUpgrading && <UpgradeDialog onClose={() => show('safeguards')} />}
    </>
  );
}

export function PolicyScreen({ id }: ScreenProps): ReactNode {
  const view = id === 'file' || id === 'roles' ? id : 'safeguards';
  const draft = usePolicyDraft();
  const query = useCommand('policy.show', {}, { refetchOn: isPayment });

  const accepted = query.data?.text ?? '';
  const isUnsaved = draft.text !== undefined && draft.text !== accepted;

  // A draft that has come into force, by whatever way, is dropped.
  const isInForce = query.data !== undefined && draft.text === accepted;
  useEffect(() => {
    if (isInForce) draft.drop();
  });

  // With no policy there is nothing to upgrade, and the offer must not appear once a first one is chosen.
  const isUpgradeMoot = id === UPGRADE && query.data !== undefined && query.data.text === undefined;
  useEffect(() => {
    if (isUpgradeMoot) show('safeguards');
  }, [isUpgradeMoot]);

  function body(policy: PolicyView): ReactNode {
    if (view === 'file') return <PolicyFile path={policy.path} accepted={accepted} draft={draft} />;
    if (view === 'roles') return <Roles {...policy} />;
    if (policy.text === undefined) return <NoSafeguards />;
    return <SafeguardsInForce isUpgrading={id === UPGRADE} hasDraft={isUnsaved} />;
  }

  return (
    <Page
      title="Policy"
      description="What your agents may do, and what waits for your click."
      fill={view === 'file'}
      actions={
        <Segmented<View>
          label="View"
          value={view}
          onChange={show}
          options={{
            safeguards: 'Safeguards',
            roles: 'Roles and limits',
            file: isUnsaved ? 'YAML (unsaved)' : 'YAML',
          }}
        />
      }
    >
      <Loaded query={query}>
        {(policy) => (
          <>
            {policy.edit && <DiskEdit edit={policy.edit} accepted={accepted} />}
            {view !== 'file' && <Problems problems={policy.warnings} kind="warning" />}
            {body(policy)}
          </>
        )}
      </Loaded>
    </Page>
  );
}
