import type { ReactNode } from 'react';
import {
  Button,
  ConfirmButton,
  ErrorNotice,
  Facts,
  invoke,
  Loaded,
  Panel,
  Tag,
  useAction,
  useCommand,
  onTopics,
  Warnings,
} from '../ui/index.ts';

export function ClaudeCodeSection(): ReactNode {
  const status = useCommand('claudeCode.status', {}, { refetchOn: onTopics('badges', 'policy') });
  const install = useAction(() => invoke('claudeCode.install', {}));
  const { hook = 'absent', governed } = status.data ?? {};
  const actions = status.data && (
    <>
      {hook !== 'absent' && (
        <ConfirmButton
          variant="quiet"
          label="Remove the hook"
          question="Stop governing Claude Code?"
          onConfirm={() => invoke('claudeCode.uninstall', {})}
        >
          Its tools will run without receipts, halt or mandates.
        </ConfirmButton>
      )}
      {!status.data.current && (
        <Button pending={install.pending} onClick={() => install.run()}>
          {hook === 'absent' ? 'Install the hook' : 'Repair the hook'}
        </Button>
      )}
    </>
  );
  return (
    <Panel
      title="Claude Code"
      description="Receipts, halt and mandates for its tools too. Its own permission prompts stay on."
      actions={actions}
    >
      <ErrorNotice error={install.error} />
      <Loaded query={status}>
        {({ found, settingsFile, profile, role, warnings }) => (
          <>
            <Warnings warnings={warnings} />
            <Facts
              facts={{
                Status: (
                  <Tag tone={governed ? 'good' : found ? 'warning' : 'neutral'}>
                    {governed ? 'governed' : found ? 'not governed' : 'not found on this machine'}
                  </Tag>
                ),
                Profile:
                  hook !== 'absent' && `${profile}, ${role ? `with the role ${role}` : 'with no role'}`,
                Settings: found && <span className="code">{settingsFile}</span>,
                Backup: install.result?.backup && <span className="code">{install.result.backup}</span>,
              }}
            />
            {hook !== 'absent' && (
              <p className="muted small">While Countersign is not running, Claude Code can use no tools.</p>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
