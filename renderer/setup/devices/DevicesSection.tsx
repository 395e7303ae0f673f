import { useState, type ReactNode } from 'react';
import type { ListedDevice } from '../../../main/protocol/devices.ts';
import { Refusal } from '../../../main/protocol/errors.ts';
import { addressText, USUAL_ADDRESS } from '../../../main/protocol/pairing.ts';
import {
  AgentText,
  Button,
  buttonColumn,
  CodeBlock,
  ConfirmButton,
  CopyButton,
  Dialog,
  ErrorNotice,
  invoke,
  Panel,
  RelativeTime,
  Row,
  Table,
  Tag,
  TextField,
  useAction,
  useCommand,
  type Column,
} from '../../ui/index.ts';

function InviteDialog({ address, onClose }: { address?: string; onClose: () => void }): ReactNode {
  const [listen, setListen] = useState('');
  const invite = useAction(() => invoke('devices.pair', { listen: listen.trim() || undefined }));
  const link = invite.result?.link;
  const button = (
    <Button variant="primary" pending={invite.pending} onClick={() => invite.run()}>
      Make a link
    </Button>
  );
  return (
    <Dialog title="Let another computer in" onClose={onClose} actions={!link && button}>
      {link ? (
        <>
          <p>
            Paste this into Countersign on the other computer, under Setup, Other gates. It works once, within
            ten minutes, and whoever uses it can approve, resume and change anything here.
          </p>
          <CodeBlock text={link} />
          <Row>
            <CopyButton text={link} label="Copy the link" />
          </Row>
        </>
      ) : (
        <TextField
          label="Listen on (optional)"
          placeholder={address ?? addressText(USUAL_ADDRESS)}
          hint={`Loopback is reached through an SSH tunnel. Otherwise, name this gate’s address on a private network.${address ? ' Computers that are paired already must follow a change.' : ''}`}
          error={invite.error}
          value={listen}
          onChange={setListen}
          onKeyDown={({ key }) => key === 'Enter' && invite.run()}
        />
      )}
    </Dialog>
  );
}

/** A computer that revokes itself is cut off before it can hear that it has. */
const revoke = ({ id, isAsking }: ListedDevice): Promise<void> =>
  invoke('devices.revoke', { device: id }).catch((error: unknown) => {
    if (!(isAsking && error instanceof Refusal && error.code === 'unreachable')) throw error;
  });

const COLUMNS: Column<ListedDevice>[] = [
  {
    header: 'Device',
    cell: ({ name, isAsking }) => (
      <>
        <strong>
          <AgentText text={name} />
        </strong>
        {isAsking && <span className="muted"> (this computer)</span>}
      </>
    ),
  },
  { header: 'Paired', cell: ({ pairedAt }) => <RelativeTime at={pairedAt} /> },
  {
    header: 'State',
    cell: ({ kind, isConnected }) =>
      kind === 'phone' ? (
        <Tag>Phone</Tag>
      ) : (
        <Tag tone={isConnected ? 'good' : 'neutral'}>{isConnected ? 'Connected' : 'Not connected'}</Tag>
      ),
  },
  buttonColumn('Actions', (device) => (
    <ConfirmButton
      small
      variant="danger"
      label="Revoke"
      aria-label={`Revoke ${device.name}`}
      question={`Revoke ${device.name}?`}
      onConfirm={() => revoke(device)}
    >
      It is cut off at once, and any link that has not been used stops working.
      {device.isAsking && ' That is this computer, so you will need a new link to get back in.'}
    </ConfirmButton>
  )),
];

export function DevicesSection(): ReactNode {
  const { data, error } = useCommand('devices.list', {});
  const [isInviting, setInviting] = useState(false);
  const listening = data?.address ? ` It listens for computers on ${data.address}.` : '';
  return (
    <>
      <Panel
        title="Devices"
        description={`The computers and the phone that may answer this gate’s cards from afar.${listening}`}
        flush
        actions={
          <Button icon="plus" onClick={() => setInviting(true)}>
            Let a computer in
          </Button>
        }
      >
        {data && data.devices.length > 0 && (
          <Table label="Devices" columns={COLUMNS} rows={data.devices} rowKey={({ id }) => id} />
        )}
      </Panel>
      <ErrorNotice error={error ?? data?.problem} />
      {isInviting && <InviteDialog address={data?.address} onClose={() => setInviting(false)} />}
    </>
  );
}
