import type { ReactNode } from 'react';
import type { CommandInput } from '../../main/protocol/client.ts';
import { Checkbox, Dialog, ErrorNotice, invoke, Loaded, useAction, useCommand } from '../ui/index.ts';

export function SettingsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const settings = useCommand('mandate.settings', {});
  const set = useAction((change: CommandInput<'mandate.configure'>) => invoke('mandate.configure', change));
  return (
    <Dialog title="Settings of mandates" onClose={onClose}>
      <Loaded query={settings}>
        {({ observe_all_cron, mode, interactive_violation }) => (
          <>
            <Checkbox
              label="Watch every cron job"
              hint="Otherwise, only those that you name with mandate watch."
              checked={observe_all_cron}
              onChange={(checked) => set.run({ observe_all_cron: checked })}
            />
            <Checkbox
              label="Block jobs that have no mandate"
              hint="A job can then do nothing until you approve a mandate for it, or choose Observe."
              checked={mode === 'enforce'}
              onChange={(checked) => set.run({ mode: checked ? 'enforce' : 'observe' })}
            />
            <Checkbox
              label="Ask me when a scoped chat leaves its mandate"
              hint="Otherwise the call is blocked, as it always is in an unattended run."
              checked={interactive_violation === 'approve'}
              onChange={(checked) => set.run({ interactive_violation: checked ? 'approve' : 'block' })}
            />
          </>
        )}
      </Loaded>
      <ErrorNotice error={set.error} />
    </Dialog>
  );
}
