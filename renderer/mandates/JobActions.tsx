import type { ReactNode } from 'react';
import { visible } from '../../engine/text/visible.ts';
import { ApproveButton } from '../cards/ApproveButton.tsx';
import { useArming } from '../cards/use-arming.ts';
import { Button, ConfirmButton, ErrorNotice, invoke, Row, Stack, useAction } from '../ui/index.ts';
import type { JobDetail } from './types.ts';

export function JobActions({ job: detail }: { job: JobDetail }): ReactNode {
  const { key: job, mode, approved, pending, previous, runs } = detail;
  const name = visible(detail.name);
  // An agent can propose at any moment, so a click counts only for a version that has been in view.
  const arming = useArming(pending?.sha256 ?? '');
  const act = useAction((work: () => Promise<unknown>) => work());
  const approve = (observe: boolean): void =>
    void act.run(() => invoke('mandate.approve', { job, observe, sha256: pending?.sha256 }));
  const action = (label: string, work: () => Promise<unknown>, variant?: 'primary' | 'quiet'): ReactNode => (
    <Button variant={variant} pending={act.pending} onClick={() => act.run(work)}>
      {label}
    </Button>
  );
  const propose = (learnFrom?: string) => () => invoke('mandate.propose', { job, learnFrom });

  return (
    <Stack className="mandates-toolbar">
      <Row spread>
        <Row>
          {pending && (
            <>
              <ApproveButton arming={arming} pending={act.pending} onApprove={() => approve(false)}>
                Approve and enforce
              </ApproveButton>
              <Button pending={act.pending} onClick={() => arming.press(() => approve(true))}>
                Approve, only observe
              </Button>
              {action('Discard', () => invoke('mandate.discard', { job }), 'quiet')}
            </>
          )}
          {!pending &&
            approved &&
            mode === 'observe' &&
            action('Enforce', () => invoke('mandate.enforce', { job }), 'primary')}
          {!pending &&
            runs > 0 &&
            (approved
              ? action('Propose again', propose())
              : action('Propose a mandate', propose(), 'primary'))}
          {!approved && action('Learn from history', propose('history'), pending && 'quiet')}
        </Row>
        <Row gap={1}>
          {mode === 'enforce' && (
            <ConfirmButton
              variant="quiet"
              label="Observe"
              question={`Stop enforcing ${name}?`}
              onConfirm={() => invoke('mandate.observe', { job })}
            >
              Calls outside its mandate will go ahead, and be listed in Drift.
            </ConfirmButton>
          )}
          {approved && (
            <ConfirmButton
              variant="quiet"
              label="Undo"
              question={`Undo version ${approved.version}?`}
              onConfirm={() => invoke('mandate.undo', { job })}
            >
              {previous
                ? `Version ${previous.version} will be the mandate again.`
                : `${name} will have no mandate, and only be watched.`}
            </ConfirmButton>
          )}
          {!pending && (
            <ConfirmButton
              variant="quiet"
              label="Forget"
              question={`Forget ${name}?`}
              onConfirm={() => invoke('mandate.forget', { job })}
            >
              Its runs, drift and mandate are deleted; its receipts stay. If the job still exists, watching
              starts afresh.
            </ConfirmButton>
          )}
        </Row>
      </Row>
      <ErrorNotice error={act.error} />
    </Stack>
  );
}
