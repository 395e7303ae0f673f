import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { plural } from '../../engine/text/visible.ts';
import type { Capabilities, CommandInput } from '../../main/desktop/contract.ts';
import {
  Button,
  Checkbox,
  desktop,
  ErrorNotice,
  invoke,
  Loaded,
  Panel,
  SelectField,
  shortcutLabel,
  useAction,
  useCapabilities,
  useCommand,
} from '../ui/index.ts';
import { acceleratorOf } from './accelerator.ts';
import { Setting } from './Setting.tsx';

const CARD_SECONDS = [60, 120, 300, 600, 840];
const NOTIFICATIONS: Record<Capabilities['notifications'], string> = {
  buttons: 'Cards come as notifications, with Approve and Deny on them.',
  plain: 'Notifications have no buttons here, so cards appear in a small window.',
  none: 'This desktop shows no notifications, so cards appear in a small window.',
};

function waitOptions(current: number): { value: string; label: string }[] {
  return [...new Set([...CARD_SECONDS, current])]
    .sort((first, second) => first - second)
    .map((seconds) => ({
      value: String(seconds),
      label: seconds % 60 === 0 ? plural(seconds / 60, 'minute') : plural(seconds, 'second'),
    }));
}

function HaltShortcut(props: {
  keys: string;
  working: boolean;
  onChange: (keys: string) => void;
}): ReactNode {
  const { keys, working, onChange } = props;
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
      hint={
        listening
          ? 'Hold two modifiers and press a key. Backspace turns it off.'
          : 'Halts all agents from any app.'
      }
      problem={
        keys && !working ? 'The system refused it, perhaps because another program has it.' : undefined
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
        {({ start_at_login, card_seconds, halt_shortcut }) => (
          <>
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
            <Setting name="A card waits for" hint="Then the call is denied, and kept under Expired.">
              <SelectField
                label="A card waits for"
                hideLabel
                options={waitOptions(card_seconds)}
                value={String(card_seconds)}
                onChange={(seconds) => set.run({ card_seconds: Number(seconds) })}
              />
            </Setting>
            <HaltShortcut
              keys={halt_shortcut}
              working={capabilities?.haltShortcut.working ?? true}
              onChange={(keys) => set.run({ halt_shortcut: keys })}
            />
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
          </>
        )}
      </Loaded>
    </Panel>
  );
}
