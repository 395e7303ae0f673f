import type { ReactNode } from 'react';
import type { App, Grid, GridCell, GridRow } from '../../main/protocol/arcade.ts';
import { listOf } from '../../main/protocol/text.ts';
import {
  Button,
  ConfirmButton,
  desktop,
  Dialog,
  ErrorNotice,
  invoke,
  Row,
  Stack,
  Tag,
  useAction,
  type Tone,
} from '../ui/index.ts';

interface CellProps {
  grid: Grid;
  role: GridRow;
  app: App;
  cell: GridCell;
  hasKey: boolean;
}

const STATES: Record<GridCell['state'], [label: string, tone: Tone]> = {
  connected: ['Connected', 'good'],
  partial: ['Needs more access', 'warning'],
  missing: ['Not connected', 'neutral'],
  no_sign_in: ['No sign-in needed', 'good'],
  not_listed: ['Not in Arcade', 'warning'],
  unknown: ['Unknown', 'neutral'],
};

function tagOf({ state, missingSecrets }: GridCell, isWaiting: boolean): [label: string, tone: Tone] {
  if (isWaiting) return ['Waiting for consent', 'warning'];
  const isSignedIn = state === 'connected' || state === 'no_sign_in';
  return isSignedIn && missingSecrets?.length ? ['Needs a secret', 'warning'] : STATES[state];
}

function DisconnectButton({ grid, role, app, cell }: CellProps): ReactNode {
  const alsoLost = grid.roles
    .filter(({ principal }) => principal === role.principal)
    .flatMap(({ name, cells }) =>
      cells
        .filter(
          (other) => other !== cell && other.providers.some((provider) => cell.providers.includes(provider)),
        )
        .map((other) => `${grid.apps.find((each) => each.name === other.app)?.title} as ${name}`),
    );
  const target = `${app.title} as ${role.name}`;
  return (
    <ConfirmButton
      small
      label="Disconnect"
      aria-label={`Disconnect ${target}`}
      question={`Disconnect ${target}?`}
      onConfirm={() => invoke('arcade.disconnect', { role: role.name, toolkit: app.name })}
    >
      Arcade forgets this sign-in, and the role’s calls there fail until you connect again. The provider may
      go on listing the app until you remove it there.
      {alsoLost.length > 0 && ` The same sign-in also serves ${listOf(alsoLost)}.`}
    </ConfirmButton>
  );
}

export function ConnectionCell(props: CellProps): ReactNode {
  const { role, app, cell, hasKey } = props;
  const connect = useAction(async (how: 'open' | 'copy') => {
    // This frees the verifier's port, if another gate's sign-in has it.
    await desktop('prepareSignIn', {});
    const signIns = await invoke('arcade.connect', { role: role.name, toolkit: app.name });
    const url = signIns.find(({ link }) => link)?.link;
    if (url === undefined) return 'already';
    await desktop('prepareSignIn', { url });
    await (how === 'open' ? desktop('openLink', { url }) : desktop('copy', { text: url }));
    return how;
  });
  const isWaiting = cell.pending && cell.state !== 'connected';
  const [label, tone] = tagOf(cell, isWaiting);
  const target = `${app.title} as ${role.name}`;

  return (
    <Stack gap={2}>
      <div role="status">
        <Tag tone={tone}>{label}</Tag>
        <span className="roles-note muted small">{cell.verbs.join(' · ')}</span>
      </div>
      <Row gap={1}>
        {hasKey && ['missing', 'partial', 'unknown'].includes(cell.state) && (
          <>
            <Button
              small
              aria-label={`Connect ${target}`}
              pending={connect.pending}
              onClick={() => connect.run('open')}
            >
              Connect
            </Button>
            <Button
              small
              variant="quiet"
              aria-label={`Copy link for ${target}`}
              pending={connect.pending}
              onClick={() => connect.run('copy')}
            >
              {isWaiting && connect.result === 'copy' ? 'Copied' : 'Copy link'}
            </Button>
          </>
        )}
        {['connected', 'partial'].includes(cell.state) && <DisconnectButton {...props} />}
      </Row>
      {connect.result === 'already' && cell.state === 'unknown' && (
        <p className="muted small">Already connected.</p>
      )}
      {connect.error && (
        <Dialog title={`Could not connect ${target}`} onClose={connect.reset}>
          <ErrorNotice error={connect.error} />
        </Dialog>
      )}
    </Stack>
  );
}
