import { useEffect, useState, type ReactNode } from 'react';
import { plural, visible } from '../../engine/text/visible.ts';
import type { CommandOutput } from '../../main/desktop/contract.ts';
import {
  Button,
  Dialog,
  ErrorNotice,
  invoke,
  Loaded,
  Notice,
  onTopics,
  Panel,
  Stack,
  Table,
  Tag,
  useAction,
  useCommand,
  type Column,
  type Tone,
} from '../ui/index.ts';

type Status = CommandOutput<'hermes.status'>;
type Profile = Status['profiles'][number];

const STATES: Record<Profile['state'], { label: string; tone: Tone; remedy: string }> = {
  governed: { label: 'governed', tone: 'good', remedy: '' },
  outdated: { label: 'outdated', tone: 'warning', remedy: 'Update' },
  ungoverned: { label: 'not governed', tone: 'danger', remedy: 'Install' },
  blocked: { label: 'blocked', tone: 'warning', remedy: 'Repair' },
  elsewhere: { label: 'another app', tone: 'warning', remedy: 'Move here' },
};
/** A longer list is folded, with the profiles that need something first. */
const SHORT_LIST = 8;

const count = (names: unknown[]): string => plural(names.length, 'profile');
const sentence = (phrase: string): string =>
  `${/^[a-z]+ /.test(phrase) ? phrase.charAt(0).toUpperCase() + phrase.slice(1) : phrase}.`;

interface ProfileTableProps {
  profiles: Profile[];
  pending: boolean;
  onInstall: (name: string) => void;
  onUninstall: (name: string) => void;
}

function ProfileTable({ profiles, pending, onInstall, onUninstall }: ProfileTableProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const isFolded = profiles.length > SHORT_LIST && !showsAll;
  const urgentFirst = profiles.toSorted(
    (a, b) => Number(a.state === 'governed') - Number(b.state === 'governed'),
  );

  function action({ name, state, installHelps, installed }: Profile): ReactNode {
    if (!installHelps && !installed) return null;
    const label = installHelps ? STATES[state].remedy : 'Uninstall';
    return (
      <Button
        small
        variant={installHelps ? 'plain' : 'quiet'}
        aria-label={`${label}: ${name}`}
        pending={pending}
        onClick={() => (installHelps ? onInstall : onUninstall)(name)}
      >
        {label}
      </Button>
    );
  }
  const columns: Column<Profile>[] = [
    { header: 'Profile', width: '22%', cell: ({ name }) => name },
    {
      header: 'State',
      width: '130px',
      cell: ({ state }) => <Tag tone={STATES[state].tone}>{STATES[state].label}</Tag>,
    },
    {
      header: 'Details',
      hideHeader: true,
      cell: ({ cause }) => <span className="muted">{cause && sentence(visible(cause))}</span>,
    },
    { header: 'Action', hideHeader: true, align: 'end', width: '110px', cell: action },
  ];
  return (
    <div>
      <Table
        label="Hermes profiles"
        columns={columns}
        rows={isFolded ? urgentFirst.slice(0, SHORT_LIST) : profiles}
        rowKey={({ name }) => name}
      />
      {profiles.length > SHORT_LIST && (
        <Button small variant="quiet" onClick={() => setShowsAll(isFolded)}>
          {isFolded ? `Show all ${count(profiles)}` : 'Show fewer'}
        </Button>
      )}
    </div>
  );
}

export function HermesSection(): ReactNode {
  const status = useCommand('hermes.status', {}, { refetchOn: onTopics('policy', 'badges') });
  const [leaving, setLeaving] = useState<string>();
  const change = useAction(async (name: 'hermes.install' | 'hermes.uninstall', profiles: string[]) => {
    setLeaving(undefined);
    return invoke(name, { profiles });
  });

  // Hermes's files change behind the app's back, usually while another window has the focus.
  const { reload } = status;
  useEffect(() => {
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [reload]);

  const profiles = status.data?.profiles ?? [];
  const needy = profiles.filter(({ installHelps, state }) => installHelps && state !== 'elsewhere');
  const verb = needy.every(({ state }) => state === 'outdated') ? 'Update' : 'Install in';
  const installAll = needy.length > 0 && (
    <Button
      variant="primary"
      pending={change.pending}
      onClick={() =>
        change.run(
          'hermes.install',
          needy.map(({ name }) => name),
        )
      }
    >
      {verb} {count(needy)}
    </Button>
  );

  return (
    <Panel
      title="Hermes"
      description="A plugin in each profile sends its tool calls here. Uninstalling puts its settings back."
      actions={installAll || <Button onClick={reload}>Check again</Button>}
    >
      <Loaded query={status}>
        {({ root }) => (
          <Stack>
            <ErrorNotice error={change.error} />
            {change.result && <Notice tone="good">{change.result.message}</Notice>}
            {profiles.length === 0 ? (
              <p className="muted">
                No Hermes was found in <span className="code">{visible(root)}</span>. Install Hermes and run
                it once, or start Countersign with <span className="code">HERMES_HOME</span> set. For a Hermes
                on a server, issue a badge and connect it through an SSH tunnel.
              </p>
            ) : (
              <ProfileTable
                profiles={profiles}
                pending={change.pending}
                onInstall={(name) => change.run('hermes.install', [name])}
                onUninstall={setLeaving}
              />
            )}
          </Stack>
        )}
      </Loaded>
      {leaving && (
        <Dialog
          title={`Uninstall from ${leaving}?`}
          onClose={() => setLeaving(undefined)}
          actions={
            <Button variant="danger" onClick={() => change.run('hermes.uninstall', [leaving])}>
              Uninstall
            </Button>
          }
        >
          <p>Its tool calls will run with no cards, limits, halt or receipts, and its badge is revoked.</p>
        </Dialog>
      )}
    </Panel>
  );
}
