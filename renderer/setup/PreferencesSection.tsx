import { useState, type KeyboardEvent, type ReactNode } from 'react';
import type { CommandInput } from '../../main/protocol/client.ts';
import { OWN_GATE } from '../../main/protocol/gates.ts';
import { plural } from '../../main/protocol/text.ts';
import type { Capabilities } from '../../main/protocol/window.ts';
import {
  Button,
  Checkbox,
  desktop,
  ErrorNotice,
  invoke,
  Loaded,
  PAGE_GATE,
  Panel,
  SelectField,
  shortcutLabel,
  useAction,
  useCapabilities,
  useCommand,
} from '../ui/index.ts';
import { acceleratorOf } from './accelerator.ts';
import { Setting } from './Setting.tsx';

/** The login and the shortcut belong to this computer, and another gate's settings for them do nothing here. */
const isOwnGate = PAGE_GATE === OWN_GATE;
const CARD_SECONDS = [60, 120, 300, 600, 840];
const RETENTION_DAYS = [30, 90, 365, 730, 0];
const NOTIFICATIONS: Record<Capabilities['notifications'], string> = {
  buttons: 'Cards come as notifications, with Approve and Deny on them.',
  plain: 'Notifications have no buttons here, so cards appear in a small window.',
  none: 'This desktop shows no notifications, so cards appear in a small window.',
};

const waitLabel = (seconds: number): string =>
  seconds % 60 === 0 ? plural(seconds / 60, 'minute') : plural(seconds, 'second');

function retentionLabel(days: number): string {
  if (days === 0) return 'Ever';
  return days % 365 === 0 ? plural(days / 365, 'year') : plural(days, 'day');
}

interface NumberSettingProps {
  name: string;
  hint: string;
  value: number;
  usual: number[];
  labelOf: (value: number) => string;
  onChange: (value: number) => void;
}

function NumberSetting({ name, hint, value, usual, labelOf, onChange }: NumberSettingProps): ReactNode {
  const options = [...new Set([...usual, value])].map((each) => ({
    value: String(each),
    label: labelOf(each),
  }));
  return (
    <Setting name={name} hint={hint}>
      <SelectField
        label={name}
        hideLabel
        options={options}
        value={String(value)}
        onChange={(chosen) => onChange(Number(chosen))}
      />
    </Setting>
  );
}

function shortcutHint(state?: Capabilities['haltShortcut']): ReactNode {
  if (!state?.unconfirmed) return 'Halts all agents from any app.';
  return (
    <>
      <strong>Not confirmed.</strong> Wayland does not say whether it passes these keys on. Press them to find
      out, which halts all agents. If nothing happens, bind <code>countersign halt</code> to a key in your
      desktop’s settings.
    </>
  );
}

function HaltShortcut(props: {
  keys: string;
  state?: Capabilities['haltShortcut'];
  onChange: (keys: string) => void;
}): ReactNode {
  const { keys, state, onChange } = props;
  const [listening, setListening] = useState(false);

  function listen(event: KeyboardEvent): void {
    if (!listening || event.key === 'Tab') return;
    event.preventDefault();
    const pressed = event.key === 'Backspace' ? '' : acceleratorOf(event);
    if (pressed !== undefined) onChange(pressed);
    if (pressed !== undefined || event.key === 'Escape') setListening(false);
  }

  return (
    <Setting
      name="Halt shortcut"
      hint={listening ? 'Hold two modifiers and press a key. Backspace turns it off.' : shortcutHint(state)}
      problem={
        state?.keys && !state.working
          ? 'The system refused it, perhaps because another program has it.'
          : undefined
      }
    >
      {keys ? <kbd>{shortcutLabel(keys)}</kbd> : <span className="muted">Off</span>}
      <Button onClick={() => setListening(true)} onKeyDown={listen} onBlur={() => setListening(false)}>
        {listening ? 'Press the keys…' : 'Change'}
      </Button>
    </Setting>
  );
}

export function PreferencesSection(): ReactNode {
  const settings = useCommand('settings.get', {});
  const capabilities = useCapabilities();
  const set = useAction((change: CommandInput<'settings.set'>) => invoke('settings.set', change));
  const test = useAction(() => desktop('testNotification', {}));

  return (
    <Panel title="Preferences" flush>
      <ErrorNotice error={set.error} />
      <Loaded query={settings}>
        {({ start_at_login, card_seconds, halt_shortcut, retention_days }) => (
          <>
            {isOwnGate && (
              <Setting
                name="Start at login"
                hint="While Countersign is not running, its agents are blocked."
                problem={capabilities?.loginProblem}
              >
                <Checkbox
                  label={<span className="screen-reader-only">Start at login</span>}
                  checked={start_at_login}
                  onChange={(checked) => set.run({ start_at_login: checked })}
                />
              </Setting>
            )}
            <NumberSetting
              name="A card waits for"
              hint="Then the call is denied, and kept under Expired."
              value={card_seconds}
              usual={CARD_SECONDS}
              labelOf={waitLabel}
              onChange={(seconds) => set.run({ card_seconds: seconds })}
            />
            {isOwnGate && (
              <HaltShortcut
                keys={halt_shortcut}
                state={capabilities?.haltShortcut}
                onChange={(keys) => set.run({ halt_shortcut: keys })}
              />
            )}
            <Setting
              name="Notifications"
              hint={capabilities && NOTIFICATIONS[capabilities.notifications]}
              problem={
                test.error ?? (test.result?.shown === false ? 'The test could not be shown.' : undefined)
              }
            >
              <Button
                icon={test.result?.shown ? 'check' : 'bell'}
                pending={test.pending}
                onClick={() => test.run()}
              >
                Send a test
              </Button>
            </Setting>
            <NumberSetting
              name="Keep looks and drafts for"
              hint="Older ones are deleted once a day. Receipts of ships, money, cards and your own actions always stay."
              value={retention_days}
              usual={RETENTION_DAYS}
              labelOf={retentionLabel}
              onChange={(days) => set.run({ retention_days: days })}
            />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
