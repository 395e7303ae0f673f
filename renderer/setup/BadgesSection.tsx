import { useState, type ReactNode } from 'react';
import type { CommandOutput } from '../../main/protocol/client.ts';
import type { ListedBadge } from '../../main/protocol/setup.ts';
import {
  Button,
  buttonColumn,
  Checkbox,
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
  TextField,
  useAction,
  useCommand,
  type Column,
} from '../ui/index.ts';

type Issued = CommandOutput<'badges.issue'>;

const SHORT_LIST = 8;
const REMOTE_HINT = 'Its paths cannot be judged from here, so it gets role policy but no mandate.';

function IssueDialog(props: {
  taken: string[];
  onIssued: (issued: Issued) => void;
  onClose: () => void;
}): ReactNode {
  const { taken, onIssued, onClose } = props;
  const [name, setName] = useState('');
  const [remote, setRemote] = useState(false);
  const profile = name.trim();
  const isTaken = taken.includes(profile);
  const isReady = profile !== '' && !isTaken;
  const issue = useAction(async () => {
    const issued = await invoke('badges.issue', { profile, remote });
    onClose();
    onIssued(issued);
  });

  return (
    <Dialog
      title="Issue a badge"
      onClose={onClose}
      actions={
        <Button variant="primary" disabled={!isReady} pending={issue.pending} onClick={() => issue.run()}>
          Issue
        </Button>
      }
    >
      <TextField
        label="Profile"
        hint="The policy gives a profile its role by this name."
        error={isTaken ? 'It already has a badge. Rotate that one instead.' : issue.error}
        value={name}
        onChange={setName}
        onKeyDown={({ key }) => key === 'Enter' && isReady && issue.run()}
      />
      <Checkbox label="It runs on another machine" hint={REMOTE_HINT} checked={remote} onChange={setRemote} />
    </Dialog>
  );
}

function TokenDialog({ issued, onClose }: { issued: Issued; onClose: () => void }): ReactNode {
  return (
    <Dialog title={`The badge of ${issued.profile}`} onClose={onClose}>
      <p>
        It is shown only this once. Give it to the agent as <code>COUNTERSIGN_BADGE</code>.
      </p>
      <CodeBlock text={issued.token} />
      <Row>
        <CopyButton text={issued.token} label="Copy the badge" />
      </Row>
    </Dialog>
  );
}

export function BadgesSection(): ReactNode {
  const query = useCommand('badges.list', {});
  const badges = query.data ?? [];
  const [issuing, setIssuing] = useState(false);
  const [issued, setIssued] = useState<Issued>();
  const [showsAll, setShowsAll] = useState(false);
  const place = useAction((profile: string, remote: boolean) =>
    invoke('badges.setRemote', { profile, remote }),
  );

  const columns: Column<ListedBadge>[] = [
    { header: 'Profile', cell: ({ profile }) => <strong>{profile}</strong> },
    { header: 'Role', cell: ({ role }) => role ?? <span className="muted">None</span> },
    { header: 'Issued', cell: ({ issuedAt }) => <RelativeTime at={issuedAt} /> },
    {
      header: 'On another machine',
      cell: ({ profile, remote }) => (
        <Checkbox
          label={<span className="screen-reader-only">{profile} is on another machine</span>}
          checked={remote}
          onChange={(checked) => place.run(profile, checked)}
        />
      ),
    },
    buttonColumn('Actions', ({ profile }) => (
      <Row gap={1}>
        <ConfirmButton
          small
          label="Rotate"
          aria-label={`Rotate the badge of ${profile}`}
          question={`Rotate the badge of ${profile}?`}
          onConfirm={() => invoke('badges.issue', { profile }).then(setIssued)}
        >
          The old badge stops working at once, and the agent is blocked until it has the new one. For a Hermes
          profile on this machine, choose Repair under Hermes afterwards.
        </ConfirmButton>
        <ConfirmButton
          small
          variant="danger"
          label="Revoke"
          aria-label={`Revoke the badge of ${profile}`}
          question={`Revoke the badge of ${profile}?`}
          onConfirm={() => invoke('badges.revoke', { profile })}
        >
          Its waiting cards are withdrawn, and every call that it makes is blocked.
        </ConfirmButton>
      </Row>
    )),
  ];

  return (
    <>
      <Panel
        title="Badges"
        description="Each agent holds a badge, never a key. Issue one yourself for an MCP client or a script."
        flush
        actions={
          <Button icon="plus" onClick={() => setIssuing(true)}>
            Issue a badge
          </Button>
        }
      >
        {badges.length > 0 && (
          <>
            <Table
              label="Badges"
              columns={columns}
              rows={showsAll ? badges : badges.slice(0, SHORT_LIST)}
              rowKey={({ profile }) => profile}
            />
            {badges.length > SHORT_LIST && (
              <Button variant="quiet" onClick={() => setShowsAll(!showsAll)}>
                {showsAll ? 'Show fewer' : `Show all ${badges.length} badges`}
              </Button>
            )}
          </>
        )}
      </Panel>
      <ErrorNotice error={query.error} />
      <ErrorNotice error={place.error} onDismiss={place.reset} />
      {issuing && (
        <IssueDialog
          taken={badges.map(({ profile }) => profile)}
          onIssued={setIssued}
          onClose={() => setIssuing(false)}
        />
      )}
      {issued && <TokenDialog issued={issued} onClose={() => setIssued(undefined)} />}
    </>
  );
}
