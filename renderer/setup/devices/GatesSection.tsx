import { useState, type ReactNode } from 'react';
import { LONGEST_GATE_NAME, OWN_GATE, type GateSummary } from '../../../main/protocol/gates.ts';
import { visible } from '../../../main/protocol/text.ts';
import {
  Button,
  buttonColumn,
  ConfirmButton,
  ConfirmDialog,
  desktop,
  navigate,
  PAGE_GATE,
  Panel,
  Row,
  Table,
  Tag,
  TextArea,
  TextField,
  useGates,
  type Column,
} from '../../ui/index.ts';

function PairDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [link, setLink] = useState('');
  const [name, setName] = useState('');
  const [address, setAddress] = useState('');
  const pair = (): Promise<unknown> => desktop('pairGate', { link, name, address });
  return (
    <ConfirmDialog
      title="Pair with a gate"
      label="Pair"
      disabled={!link.trim()}
      onConfirm={pair}
      onClose={onClose}
    >
      <TextArea
        label="Link"
        hint={
          <>
            On a new server, <code>countersign service install</code> prints it. Later,{' '}
            <code>countersign pair</code> does.
          </>
        }
        placeholder="countersign://…"
        rows={3}
        value={link}
        onChange={setLink}
      />
      <TextField
        label="Name (optional)"
        hint="It starts each of that gate’s notifications. Left empty, it is that machine’s own name."
        maxLength={LONGEST_GATE_NAME}
        value={name}
        onChange={setName}
      />
      <TextField
        label="Address (optional)"
        hint="Only if you reach the gate at another address than the link’s, such as :9000 for an SSH tunnel on that port."
        value={address}
        onChange={setAddress}
      />
    </ConfirmDialog>
  );
}

function EditDialog({ gate, onClose }: { gate: GateSummary; onClose: () => void }): ReactNode {
  const [name, setName] = useState(gate.name);
  const [address, setAddress] = useState(gate.address ?? '');
  const save = (): Promise<unknown> => desktop('editGate', { id: gate.id, name, address });
  return (
    <ConfirmDialog title={`Change ${gate.name}`} label="Save" onConfirm={save} onClose={onClose}>
      <TextField label="Name" maxLength={LONGEST_GATE_NAME} value={name} onChange={setName} />
      <TextField
        label="Address"
        hint="Whatever answers there must hold this gate’s key, or nothing is sent to it."
        value={address}
        onChange={setAddress}
      />
    </ConfirmDialog>
  );
}

async function remove(id: string): Promise<void> {
  await desktop('removeGate', { id });
  if (id === PAGE_GATE) navigate({ screen: 'setup', id: 'gates', gate: OWN_GATE });
}

export function GatesSection(): ReactNode {
  const gates = useGates().all.filter(({ id }) => id !== OWN_GATE);
  const [isPairing, setPairing] = useState(false);
  const [editing, setEditing] = useState<GateSummary>();

  const columns: Column<GateSummary>[] = [
    { header: 'Gate', cell: ({ name }) => <strong>{name}</strong> },
    { header: 'Address', cell: ({ address }) => <code>{address}</code> },
    {
      header: 'State',
      cell: ({ problem }) =>
        problem ? (
          <>
            <Tag tone="warning">Not reached</Tag>
            <span className="block muted small">{visible(problem)}</span>
          </>
        ) : (
          <Tag tone="good">Connected</Tag>
        ),
    },
    buttonColumn(
      'Actions',
      (gate) => (
        <Row gap={1}>
          <Button small aria-label={`Change ${gate.name}`} onClick={() => setEditing(gate)}>
            Change
          </Button>
          <ConfirmButton
            small
            variant="danger"
            label="Remove"
            aria-label={`Remove ${gate.name}`}
            question={`Remove ${gate.name}?`}
            onConfirm={() => remove(gate.id)}
          >
            Its cards will not appear here, and Halt will not reach it. This computer’s key for it is deleted.
            {gate.problem &&
              ' It is not reached, so it will go on listing this computer until you revoke that there.'}
          </ConfirmButton>
        </Row>
      ),
      '170px',
    ),
  ];

  return (
    <>
      <Panel
        title="Other gates"
        description="A gate on a server keeps deciding while this computer sleeps. Pair with it to answer its cards and use its screens here."
        flush
        actions={
          <Button icon="plus" onClick={() => setPairing(true)}>
            Pair with a gate
          </Button>
        }
      >
        {gates.length > 0 && (
          <Table label="Other gates" columns={columns} rows={gates} rowKey={({ id }) => id} />
        )}
      </Panel>
      {isPairing && <PairDialog onClose={() => setPairing(false)} />}
      {editing && <EditDialog gate={editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
