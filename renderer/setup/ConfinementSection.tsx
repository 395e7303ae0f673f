import type { ReactNode } from 'react';
import { isConfined, type Confinement } from '../../main/protocol/confinement.ts';
import type { Status } from '../../main/protocol/status.ts';
import { confinementGaps, deniedText } from '../../main/protocol/wording/confinement.ts';
import {
  AgentText,
  Button,
  ErrorNotice,
  Facts,
  Loaded,
  navigate,
  Notice,
  Panel,
  Row,
  useCommand,
} from '../ui/index.ts';

interface Holder {
  name: string;
  confinement?: Confinement;
}

const namesOf = (holders: Holder[]): ReactNode =>
  holders.length > 0 && <AgentText text={holders.map(({ name }) => name).join(', ')} />;

function Availability({ role, mandate }: { role?: string; mandate?: string }): ReactNode {
  if (!mandate) return null;
  return (
    <Notice
      tone="warning"
      title={`This machine ${role ? 'cannot confine commands' : 'can confine roles, but not jobs'}`}
    >
      {role ?? mandate}
    </Notice>
  );
}

export function ConfinementSection({ status: { roles } }: { status: Status }): ReactNode {
  const query = useCommand('status.sandbox', {}, { refetchOnWindowFocus: true });
  const jobs = useCommand('mandate.confinement', {}).data ?? [];
  const confined = (holders: Holder[]): ReactNode =>
    namesOf(holders.filter(({ confinement }) => isConfined(confinement))) || (
      <span className="muted">None</span>
    );
  const denials = [
    ...jobs.flatMap(({ name, confinement: { obstacle } }) => (obstacle ? deniedText(name, obstacle) : [])),
    ...confinementGaps(roles),
  ];
  const ability = query.data && !query.data.mandate ? ' This machine can do it.' : '';
  return (
    <Panel
      title="Confinement"
      description={`A confined job or role runs its shell commands in the operating system’s sandbox.${ability}`}
    >
      <Loaded query={query}>{(obstacles) => <Availability {...obstacles} />}</Loaded>
      <ErrorNotice error={denials.join('\n')} />
      <Facts
        facts={{
          'Confined jobs': confined(jobs),
          'Confined roles': confined(roles),
        }}
      />
      <Row>
        <Button onClick={() => navigate({ screen: 'mandates' })}>Choose jobs</Button>
        <Button onClick={() => navigate({ screen: 'policy', id: 'roles' })}>Choose roles</Button>
      </Row>
    </Panel>
  );
}
