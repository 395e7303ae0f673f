import { useState, type ReactNode } from 'react';
import type { PhoneSettings, PhoneStatus } from '../../../main/protocol/phone.ts';
import { visible } from '../../../main/protocol/text.ts';
import {
  Button,
  ConfirmButton,
  ErrorNotice,
  invoke,
  Panel,
  queryClient,
  Segmented,
  SelectField,
  useAction,
  useCommand,
} from '../../ui/index.ts';
import { Setting } from '../Setting.tsx';
import { PhoneDialog } from './PhoneDialog.tsx';

const OFF = 'off';
const HOURS = Array.from({ length: 24 }, (_, hour) => `${String(hour).padStart(2, '0')}:00`);

function BotSettings({ status, timezone }: { status: PhoneStatus; timezone: string }): ReactNode {
  const { bot, device, problem, settings } = status;
  const set = useAction((change: Partial<PhoneSettings>) => invoke('phone.configure', change));
  const times = [...new Set([...HOURS, settings.daily_at ?? '00:00'])].sort();
  return (
    <>
      <Setting
        name={visible(device ?? 'Waiting for your phone')}
        hint={visible(
          `Through @${bot}. ${device ? 'Telegram can read what is sent there.' : 'Nobody has opened its link yet.'}`,
        )}
        problem={set.error ?? (problem && visible(`Cards are not getting through. ${problem}`))}
      >
        <ConfirmButton
          variant="danger"
          label="Disconnect"
          question="Disconnect the phone?"
          onConfirm={() => invoke('phone.disconnect', {})}
        >
          It gets no more cards, its buttons and commands stop working, and the bot’s token is deleted.
        </ConfirmButton>
      </Setting>
      <Setting
        name="Send cards"
        hint="Away is a minute with no key or pointer on any of your computers, or a card that has waited half its time."
      >
        <Segmented
          label="Send cards"
          options={{ always: 'Always', away: 'Only when away' }}
          value={settings.when}
          onChange={(when) => set.run({ when })}
        />
      </Setting>
      <Setting name="Daily summary" hint={`What the Today screen shows, at this time in ${timezone}.`}>
        <SelectField
          label="Daily summary"
          hideLabel
          options={[{ value: OFF, label: 'Off' }, ...times.map((time) => ({ value: time, label: time }))]}
          value={settings.daily_at ?? OFF}
          onChange={(time) => set.run({ daily_at: time === OFF ? null : time })}
        />
      </Setting>
    </>
  );
}

export function PhoneSection({ timezone }: { timezone: string }): ReactNode {
  const { data: status, error } = useCommand('phone.status', {});
  const [isConnecting, setConnecting] = useState(false);
  return (
    <>
      <Panel
        title="Phone"
        description="Approve, deny and halt from anywhere, through a Telegram bot of your own."
        flush
        actions={
          status && !status.device && <Button onClick={() => setConnecting(true)}>Connect Telegram</Button>
        }
      >
        {status?.bot && <BotSettings status={status} timezone={timezone} />}
      </Panel>
      <ErrorNotice error={error} />
      {isConnecting && status && (
        <PhoneDialog
          status={status}
          onRefetch={() => queryClient.invalidateQueries({ queryKey: ['phone.status'] })}
          onClose={() => setConnecting(false)}
        />
      )}
    </>
  );
}
