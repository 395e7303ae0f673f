import type { ReactNode } from 'react';
import type { StandingGrant } from '../../main/protocol/grant.ts';
import { formatMoney, plural } from '../../main/protocol/text.ts';
import {
  AgentText,
  Button,
  EmptyState,
  ErrorNotice,
  Facts,
  InputView,
  invoke,
  Loaded,
  Page,
  Panel,
  RelativeTime,
  RunName,
  Stack,
  useAction,
  useCommand,
  useNow,
} from '../ui/index.ts';
import './grants.css';

function scopeOf({ isLateAnswer, pinned }: StandingGrant): string {
  if (isLateAnswer) return 'the next identical attempt';
  if (!pinned) return 'this exact call';
  return pinned.length > 0 ? 'any call with these inputs' : 'any call of this tool';
}

function Grant({ grant }: { grant: StandingGrant }): ReactNode {
  const { id, tool, profile, shown, usesLeft, cap, workOrder, cwd, expiresAt } = grant;
  const revoke = useAction(() => invoke('grants.revoke', { id }));
  return (
    <Panel
      title={<AgentText text={tool} />}
      description={`No card for ${profile}, on ${scopeOf(grant)}.`}
      actions={
        <Button variant="danger" small pending={revoke.pending} onClick={() => revoke.run()}>
          Revoke
        </Button>
      }
    >
      <ErrorNotice error={revoke.error} />
      {Object.keys(shown).length > 0 && <InputView input={shown} />}
      <Facts
        facts={{
          Left: usesLeft !== undefined && plural(usesLeft, 'use'),
          Cap:
            cap && `${formatMoney(cap.spent, cap.currency)} used of ${formatMoney(cap.total, cap.currency)}`,
          'Work order': workOrder && <RunName workOrder={workOrder} />,
          Folder: cwd && <AgentText text={cwd} code />,
          Ends: <RelativeTime at={expiresAt} />,
        }}
      />
    </Panel>
  );
}

export function GrantsScreen(): ReactNode {
  const query = useCommand('grants.list', {});
  // Running out of time raises no event.
  const now = useNow();
  const inForce = query.data?.filter(({ expiresAt }) => expiresAt > now);

  return (
    <Page
      title="Grants"
      description="Approvals that also answer later cards. A halt or a policy change ends them all."
    >
      <Loaded query={{ data: inForce, error: query.error }}>
        {(grants) =>
          grants.length === 0 ? (
            <EmptyState icon="grants" title="No standing grants">
              When the same card keeps coming, choose “Ask less” on it to cover later calls for an hour, a
              number of uses or one work order.
            </EmptyState>
          ) : (
            <Stack className="grant-list">
              {grants.map((grant) => (
                <Grant key={grant.id} grant={grant} />
              ))}
            </Stack>
          )
        }
      </Loaded>
    </Page>
  );
}
