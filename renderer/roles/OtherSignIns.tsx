import type { ReactNode } from 'react';
import type { OtherSignIn } from '../../main/protocol/arcade.ts';
import { listOf } from '../../main/protocol/text.ts';
import { AgentText, buttonColumn, ConfirmButton, invoke, Panel, Table, type Column } from '../ui/index.ts';

const COLUMNS: Column<OtherSignIn>[] = [
  { header: 'Provider', cell: ({ provider }) => <AgentText text={provider} /> },
  { header: 'Signed in as', cell: ({ principal }) => <AgentText text={principal} code /> },
  {
    header: 'Role',
    cell: ({ roles }) =>
      roles.length > 0 ? <AgentText text={listOf(roles)} /> : <span className="muted">None any more</span>,
  },
  buttonColumn('Disconnect', ({ principal, provider }) => (
    <ConfirmButton
      small
      label="Disconnect"
      aria-label={`Disconnect ${provider} as ${principal}`}
      question={`Disconnect ${provider} as ${principal}?`}
      onConfirm={() => invoke('arcade.disconnectProvider', { principal, provider })}
    >
      Arcade forgets this sign-in, also for any other program that uses it.
    </ConfirmButton>
  )),
];

export function OtherSignIns({ signIns }: { signIns: OtherSignIn[] }): ReactNode {
  return (
    signIns.length > 0 && (
      <Panel
        title="Other sign-ins"
        description="Arcade still holds these, though no app above uses them. Removing a grant or a role does not end its sign-in."
        flush
      >
        <Table
          label="Other sign-ins"
          columns={COLUMNS}
          rows={signIns}
          rowKey={({ principal, provider }) => `${principal} ${provider}`}
        />
      </Panel>
    )
  );
}
