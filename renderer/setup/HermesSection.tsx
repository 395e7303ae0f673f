import { useState, type ReactNode } from 'react';
import type { ProfileCoverage } from '../../main/protocol/hermes.ts';
import { plural, visible } from '../../main/protocol/text.ts';
import {
  Button,
  buttonColumn,
  Dialog,
  ErrorNotice,
  invoke,
  Loaded,
  Notice,
  Panel,
  Stack,
  Table,
  Tag,
  useAction,
  useCommand,
  type Column,
  type Tone,
} from '../ui/index.ts';

type Change = 'hermes.install' | 'hermes.uninstall' | 'hermes.restart';

/** `remedy` is what installing is called in that state. */
const STATES: Record<ProfileCoverage['state'] | 'ready', { label: string; tone: Tone; remedy: string }> = {
  governed: { label: 'governed', tone: 'good', remedy: '' },
  ready: { label: 'ready', tone: 'neutral', remedy: '' },
  needs_restart: { label: 'needs a restart', tone: 'danger', remedy: 'Repair' },
  outdated: { label: 'outdated', tone: 'warning', remedy: 'Update' },
  ungoverned: { label: 'not governed', tone: 'danger', remedy: 'Install' },
  blocked: { label: 'blocked', tone: 'warning', remedy: 'Repair' },
  elsewhere: { label: 'another app', tone: 'warning', remedy: 'Move here' },
};
/** A longer list is folded, with the profiles that need something first. */
const SHORT_LIST = 8;

const count = (names: unknown[]): string => plural(names.length, 'profile');
const namesOf = (profiles: ProfileCoverage[]): string[] => profiles.map(({ name }) => name);
const sentence = (phrase: string): string =>
  `${/^[a-z]+ /.test(phrase) ? phrase.charAt(0).toUpperCase() + phrase.slice(1) : phrase}.`;

/** Only a running Hermes can be governed. */
const stateOf = ({ state, processes }: ProfileCoverage): keyof typeof STATES =>
  state === 'governed' && processes.length === 0 ? 'ready' : state;

function detailsOf({ cause, processes, state, installHelps, restartHelps }: ProfileCoverage): string {
  const onlyChatsRemain = state === 'needs_restart' && !installHelps && !restartHelps;
  if (cause) return `${sentence(visible(cause))}${onlyChatsRemain ? ' Close it and open it again.' : ''}`;
  if (processes.length === 0) return 'The next Hermes to start will load the plugin.';
  return processes.some(({ gatewayOf }) => gatewayOf)
    ? 'The gateway has loaded the plugin.'
    : 'The running Hermes has loaded the plugin.';
}

function nextStepOf({ state, installHelps, restartHelps }: ProfileCoverage): [change: Change, label: string] {
  if (installHelps) return ['hermes.install', STATES[state].remedy];
  return restartHelps ? ['hermes.restart', 'Restart'] : ['hermes.uninstall', 'Uninstall'];
}

interface ProfileTableProps {
  profiles: ProfileCoverage[];
  pending: boolean;
  onChoose: (change: Change, profiles: string[]) => void;
}

function ProfileTable({ profiles, pending, onChoose }: ProfileTableProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const isFolded = profiles.length > SHORT_LIST && !showsAll;
  const urgentFirst = profiles.toSorted(
    (a, b) => Number(a.state === 'governed') - Number(b.state === 'governed'),
  );

  function action(profile: ProfileCoverage): ReactNode {
    if (!profile.installHelps && !profile.installed) return null;
    const [change, label] = nextStepOf(profile);
    return (
      <Button
        small
        variant={change === 'hermes.uninstall' ? 'quiet' : 'plain'}
        aria-label={`${label}: ${profile.name}`}
        pending={pending}
        onClick={() => onChoose(change, [profile.name])}
      >
        {label}
      </Button>
    );
  }
  const columns: Column<ProfileCoverage>[] = [
    { header: 'Profile', width: '22%', cell: ({ name }) => name },
    {
      header: 'State',
      width: '140px',
      cell(profile) {
        const { tone, label } = STATES[stateOf(profile)];
        return <Tag tone={tone}>{label}</Tag>;
      },
    },
    {
      header: 'Details',
      hideHeader: true,
      cell: (profile) => <span className="muted">{detailsOf(profile)}</span>,
    },
    buttonColumn('Action', action, '110px'),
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
  // Hermes's files change behind the app's back, usually while another window has the focus.
  const status = useCommand('hermes.status', {}, { refetchOnWindowFocus: true });
  const [asked, setAsked] = useState<{ change: Change; names: string[] }>();
  const [latest, setLatest] = useState<Change>();
  const change = useAction((name: Change, profiles: string[]) => {
    setAsked(undefined);
    setLatest(name);
    return invoke(name, { profiles });
  });
  // Only installing goes ahead without a question.
  const choose = (chosen: Change, names: string[]): void =>
    chosen === 'hermes.install' ? change.run(chosen, names) : setAsked({ change: chosen, names });

  const profiles = status.data?.profiles ?? [];
  const needy = profiles.filter(({ installHelps, state }) => installHelps && state !== 'elsewhere');
  const verb = needy.every(({ state }) => state === 'outdated') ? 'Update' : 'Install in';
  const installAll = needy.length > 0 && (
    <Button
      variant="primary"
      pending={change.pending}
      onClick={() => choose('hermes.install', namesOf(needy))}
    >
      {verb} {count(needy)}
    </Button>
  );
  const waiting = profiles.filter(({ restartHelps }) => restartHelps);
  const restartAll = waiting.length > 0 && (
    <Button
      variant="primary"
      pending={change.pending}
      onClick={() => choose('hermes.restart', namesOf(waiting))}
    >
      Restart the gateway
    </Button>
  );
  const isRestart = asked?.change === 'hermes.restart';
  const needsRestart = profiles.some(({ state }) => state === 'needs_restart');

  return (
    <Panel
      title="Hermes"
      description="A plugin in each profile sends its tool calls here. Uninstalling puts its settings back."
      actions={installAll || restartAll || <Button onClick={status.refetch}>Check again</Button>}
    >
      <Loaded query={status}>
        {({ root }) => (
          <Stack>
            <ErrorNotice error={change.error} onDismiss={change.reset} />
            {change.pending && latest === 'hermes.restart' ? (
              <Notice>Waiting for the gateway to say that it has loaded the plugin…</Notice>
            ) : (
              change.result && (
                <Notice tone={needsRestart ? 'warning' : 'good'}>
                  {change.result.summary}
                  {needsRestart && ' A Hermes that is running has yet to load the plugin.'}
                </Notice>
              )
            )}
            {profiles.length === 0 ? (
              <p className="muted">
                No Hermes was found in <span className="code">{visible(root)}</span>. Install Hermes and run
                it once, or start Countersign with <span className="code">HERMES_HOME</span> set. For a Hermes
                on a server, run a gate there and pair with it, under Other gates.
              </p>
            ) : (
              <ProfileTable profiles={profiles} pending={change.pending} onChoose={choose} />
            )}
          </Stack>
        )}
      </Loaded>
      {asked && (
        <Dialog
          title={isRestart ? "Restart Hermes's gateway?" : `Uninstall from ${asked.names[0]}?`}
          onClose={() => setAsked(undefined)}
          actions={
            <Button
              variant={isRestart ? 'primary' : 'danger'}
              onClick={() => change.run(asked.change, asked.names)}
            >
              {isRestart ? 'Restart' : 'Uninstall'}
            </Button>
          }
        >
          <p>
            {isRestart
              ? "Chats and jobs that it is running may be interrupted. If you started it in a terminal, it comes back in the background, without that terminal's variables."
              : 'Its tool calls will run with no cards, limits, halt or receipts, and its badge is revoked.'}
          </p>
        </Dialog>
      )}
    </Panel>
  );
}
