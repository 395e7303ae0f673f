import { useState, type ReactNode } from 'react';
import type { RoleSummary } from '../../main/protocol/status.ts';
import { visible } from '../../main/protocol/text.ts';
import { Checkbox, Notice, Warnings, useCommand } from '../ui/index.ts';
import { ChangeDialog } from './ChangeDialog.tsx';

function WhatItMeans({ unconfinable }: RoleSummary): ReactNode {
  const obstacle = useCommand('status.sandbox', {}).data?.role;
  return (
    <>
      <p>
        Each runs in the operating system’s sandbox, with the project that it starts in as the place to write.
        Other tools, such as execute_code, are not confined.
      </p>
      <Warnings
        title="These profiles will be denied their shell commands"
        warnings={obstacle ? [] : unconfinable.map((each) => `${each.profile}: ${each.obstacle}`)}
      />
      {obstacle && (
        <Notice tone="danger" title="This machine cannot confine, so every shell command will be denied">
          {obstacle}
        </Notice>
      )}
    </>
  );
}

/** The switch for a role's `confine`. It shows the policy in force, and changes only once the dialog has saved. */
export function ConfineRole({ role }: { role: RoleSummary }): ReactNode {
  const { name, confinement } = role;
  const [confine, setConfine] = useState<boolean>();
  const label = confine ? 'Confine' : 'Stop confining';
  return (
    <>
      <Checkbox
        label={
          <>
            Confine<span className="screen-reader-only"> the role {visible(name)}</span>
          </>
        }
        checked={confinement !== undefined}
        onChange={setConfine}
      />
      {confinement?.obstacle && <p className="field-error">Commands are denied</p>}
      {confine !== undefined && (
        <ChangeDialog
          title={`${label} the shell commands of ${visible(name)}?`}
          label={label}
          intent={{ kind: 'confine', role: name, confine }}
          onClose={() => setConfine(undefined)}
        >
          {confine && <WhatItMeans {...role} />}
        </ChangeDialog>
      )}
    </>
  );
}
