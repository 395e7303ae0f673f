import { useId, useState, type ReactNode } from 'react';
import { HOOK_HOSTS, type HookHost } from '../../main/protocol/hooks.ts';
import { SECOND } from '../../main/protocol/text.ts';
import { COVERAGE_WORDS } from '../../main/protocol/wording/host-coverage.ts';
import {
  Button,
  ConfirmButton,
  Dialog,
  ErrorNotice,
  Facts,
  Form,
  invoke,
  Loaded,
  Panel,
  RelativeTime,
  Tag,
  TextField,
  useAction,
  useCommand,
  Warnings,
} from '../ui/index.ts';

const REMEDIES = { install: 'Install', update: 'Update', repair: 'Repair' };

interface TakenProfileProps {
  profile: string;
  /** What the host calls ours: a hook or a plugin. */
  part: string;
  onInstall: (input: { profile: string; replaceBadge: boolean }) => Promise<unknown>;
  onClose: () => void;
}

/** A profile has one badge, and its token cannot be read back, so the hook needs another profile or a new badge. */
function TakenProfileDialog({ profile, part, onInstall, onClose }: TakenProfileProps): ReactNode {
  const [name, setName] = useState(`${profile}-${part}`);
  const formId = useId();
  const install = useAction(
    async (replaceBadge: boolean) => {
      await onInstall({ profile: replaceBadge ? profile : name.trim(), replaceBadge });
      onClose();
    },
    { about: name },
  );
  const actions = (
    <>
      <Button variant="danger" pending={install.pending} onClick={() => install.run(true)}>
        Replace the badge
      </Button>
      <Button type="submit" form={formId} variant="primary" pending={install.pending}>
        Use this profile
      </Button>
    </>
  );
  return (
    <Dialog title={`${profile} already has a badge`} onClose={onClose} actions={actions}>
      <p>
        Whatever holds that badge, such as an MCP client, stops working if you replace it. Or give the {part}{' '}
        a profile of its own.
      </p>
      <Form id={formId} onSubmit={() => install.run(false)}>
        <TextField
          required
          label={`Profile for the ${part}`}
          hint="The policy gives a profile its role by name."
          value={name}
          onChange={setName}
        />
      </Form>
      <ErrorNotice error={install.error} />
    </Dialog>
  );
}

export function HostSection({ host }: { host: HookHost }): ReactNode {
  const { title, topic, part } = HOOK_HOSTS[host];
  // A host's settings change on disk, with no event.
  const status = useCommand(`${topic}.status`, {}, { refetchInterval: 2 * SECOND });
  const [takenProfile, setTakenProfile] = useState<string>();
  const [backup, setBackup] = useState<string>();
  const installAs = async (input: { profile?: string; replaceBadge?: boolean }): Promise<void> =>
    setBackup((await invoke(`${topic}.install`, input)).backup);
  const install = useAction(() => installAs({}), { about: status.data?.warnings.join() });

  const { hook = 'absent', remedy, replacesBadge, profile } = status.data ?? {};
  const actions = (
    <>
      {hook !== 'absent' && (
        <ConfirmButton
          variant="quiet"
          label={`Remove the ${part}`}
          question={`Stop governing ${title}?`}
          onConfirm={async () => setBackup((await invoke(`${topic}.uninstall`, {})).backup)}
        >
          Its tools will run without receipts, halt or mandates, and the {part}'s badge is revoked.
        </ConfirmButton>
      )}
      {remedy && (
        <Button
          pending={install.pending}
          onClick={() => (replacesBadge ? setTakenProfile(profile) : install.run())}
        >
          {REMEDIES[remedy]} the {part}
        </Button>
      )}
    </>
  );
  return (
    <Panel
      title={title}
      description="Receipts, halt and mandates for its tools too. Its own permission prompts stay on."
      actions={actions}
    >
      <ErrorNotice error={install.error} onDismiss={install.reset} />
      <Loaded query={status}>
        {({ found, governed, coverage, heardAt, settingsFile, alsoDoes, role, warnings }) => (
          <>
            <Warnings warnings={warnings} />
            <Facts
              facts={{
                Status: (
                  <Tag tone={governed ? 'good' : found ? 'warning' : 'neutral'}>
                    {found ? COVERAGE_WORDS[coverage] : 'not found on this machine'}
                  </Tag>
                ),
                'Last heard from': hook !== 'absent' && heardAt !== undefined && (
                  <RelativeTime at={heardAt} />
                ),
                Profile:
                  hook !== 'absent' && `${profile}, ${role ? `with the role ${role}` : 'with no role'}`,
                Settings: found && <span className="code">{settingsFile}</span>,
                'Installing also': found && remedy && alsoDoes?.join(' '),
                Backup: backup && <span className="code">{backup}</span>,
              }}
            />
            {hook !== 'absent' && coverage !== 'ungoverned' && (
              <p className="muted small">While Countersign is not running, {title} can use no tools.</p>
            )}
          </>
        )}
      </Loaded>
      {takenProfile && (
        <TakenProfileDialog
          profile={takenProfile}
          part={part}
          onInstall={installAs}
          onClose={() => setTakenProfile(undefined)}
        />
      )}
    </Panel>
  );
}
