// What the window says about gates that it cannot reach.
import type { ReactNode } from 'react';
import { OWN_GATE, type GateSummary } from '../../main/protocol/gates.ts';
import { visible } from '../../main/protocol/text.ts';
import { Button, desktop, EmptyState, Icon, navigate, useGates } from '../ui/index.ts';

export function GateNotReached({ gate: { name, problem = '' } }: { gate: GateSummary }): ReactNode {
  const settings = (
    <Button onClick={() => navigate({ screen: 'setup', id: 'gates', gate: OWN_GATE })}>
      Change its address
    </Button>
  );
  return (
    <div className="gate-not-reached stack" role="status">
      <EmptyState icon="server" title={`${name} is not reached`} actions={settings}>
        {visible(problem)} Countersign keeps trying. A gate works without this computer, and its cards wait as
        long as usual.
      </EmptyState>
    </div>
  );
}

/** `isCovered`: the screen itself already says that the shown gate is not reached. */
export function GateBanners({ isCovered }: { isCovered: boolean }): ReactNode {
  const { all, shown } = useGates();
  return (
    <>
      {all
        .filter(({ isHaltOwed }) => isHaltOwed)
        .map(({ id, name }) => (
          <div key={id} className="banner line tone-danger" role="alert">
            <Icon name="warning" />
            <p className="grow">
              <strong>{name} was NOT halted.</strong> Its agents may still be working. It is halted as soon as
              it is reached.
            </p>
            <Button small onClick={() => desktop('callOffHalt', { id })}>
              Leave {name} running
            </Button>
          </div>
        ))}
      {shown?.problem && !isCovered && (
        <div className="banner line tone-warning" role="alert">
          <Icon name="warning" />
          <p className="grow">
            <strong>{shown.name} is not reached,</strong> so this screen may be out of date.{' '}
            {visible(shown.problem)}
          </p>
        </div>
      )}
    </>
  );
}
