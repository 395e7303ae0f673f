import type { ReactNode } from 'react';
import type { RoleSummary } from '../../main/protocol/status.ts';
import { formatMoney, plural, visible } from '../../main/protocol/text.ts';
import { confinementGaps } from '../../main/protocol/wording/confinement.ts';
import {
  Button,
  buttonColumn,
  ErrorNotice,
  invoke,
  Panel,
  Row,
  Stack,
  Table,
  Tag,
  useAction,
  VerbTag,
  type Column,
} from '../ui/index.ts';
import { ConfineRole } from './ConfineRole.tsx';

const PROFILES_NAMED = 3;
const UNATTENDED = { card: undefined, deny: 'Refused when unattended', queue: 'Queued when unattended' };

function profilesOf({ profiles }: RoleSummary): string {
  if (profiles.length === 0) return 'No profile has this role';
  return profiles.length > PROFILES_NAMED
    ? plural(profiles.length, 'profile')
    : `Held by ${profiles.join(', ')}`;
}

function Grants({ role }: { role: RoleSummary }): ReactNode {
  if (role.grants.length === 0) return <span className="muted">Nothing</span>;
  return (
    <Stack gap={1}>
      {[...Map.groupBy(role.grants, ({ verbs }) => verbs.join())].map(([key, grants]) => (
        <Row key={key} gap={1}>
          {grants[0]?.verbs.map((verb) => (
            <VerbTag key={verb} verb={verb} />
          ))}
          {grants
            .map(
              ({ toolkit, owns }) =>
                `${toolkit === '*' ? 'every toolkit' : visible(toolkit)}${owns ? ' (its own)' : ''}`,
            )
            .join(', ')}
        </Row>
      ))}
    </Stack>
  );
}

function Ships({ role }: { role: RoleSummary }): ReactNode {
  if (!role.grants.some(({ verbs }) => verbs.includes('ship'))) return <span className="muted">Never</span>;
  if (role.approval === 'mandate')
    return (
      <>
        <Tag tone="warning">no card</Tag>
        {role.isSafeguarded && <p className="muted small">Unless a safeguard or your rule asks</p>}
      </>
    );
  return (
    <>
      On a card
      <p className="muted small">{UNATTENDED[role.unattended]}</p>
    </>
  );
}

function Spending({ role }: { role: RoleSummary }): ReactNode {
  const { spentToday, perDay, perCall, currency } = role;
  if (!perDay && !perCall && spentToday === '0') return <span className="muted">No limit</span>;
  return (
    <>
      {formatMoney(spentToday, currency)}
      {perDay && ` of ${formatMoney(perDay, currency)}`}
      {perCall && <p className="muted small">up to {formatMoney(perCall, currency)} a call</p>}
    </>
  );
}

export function RolesTable({ roles }: { roles: RoleSummary[] }): ReactNode {
  const toggle = useAction(({ name, paused }: RoleSummary) =>
    invoke(paused ? 'role.resume' : 'role.pause', { role: name }),
  );
  function pauseButton(role: RoleSummary): ReactNode {
    const label = role.paused ? 'Resume' : 'Pause';
    return (
      <Button
        small
        icon={role.paused ? 'play' : 'pause'}
        aria-label={`${label} the role ${role.name}`}
        onClick={() => toggle.run(role)}
      >
        {label}
      </Button>
    );
  }
  const columns: Column<RoleSummary>[] = [
    {
      header: 'Role',
      cell: (role) => (
        <>
          <strong>{visible(role.name)}</strong> {role.paused && <Tag tone="warning">paused</Tag>}
          <p className="muted small">{profilesOf(role)}</p>
        </>
      ),
    },
    { header: 'May', width: '28%', cell: (role) => <Grants role={role} /> },
    { header: 'Ships', cell: (role) => <Ships role={role} /> },
    { header: 'Shell', cell: (role) => <ConfineRole role={role} /> },
    { header: 'Spent today', align: 'end', cell: (role) => <Spending role={role} /> },
    buttonColumn('Pause', pauseButton, '116px'),
  ];
  return (
    <>
      <ErrorNotice error={toggle.error} />
      <ErrorNotice error={confinementGaps(roles).join('\n')} />
      <Panel flush>
        <Table label="Roles" columns={columns} rows={roles} rowKey={({ name }) => name} />
      </Panel>
    </>
  );
}
