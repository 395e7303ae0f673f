import type { KeyboardEvent, ReactNode } from 'react';
import { SETTINGS, type Setting } from '../../main/protocol/safeguards.ts';
import { Button, classes } from '../ui/index.ts';
import { SETTING_WORDS } from './settings.ts';

interface SettingSwitchProps {
  label: string;
  value: Setting;
  /** The value is not written in this place, but follows from elsewhere. */
  isImplied: boolean;
  onChoose: (setting: Setting) => void;
}

const STEPS = new Map([
  ['ArrowLeft', -1],
  ['ArrowRight', 1],
]);

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS.get(event.key);
  if (step === undefined) return;
  event.preventDefault();
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const index = buttons.findIndex((button) => button === event.target);
  buttons.at((index + step) % buttons.length)?.focus();
}

/**
 * It shows what is in force, and moves only once a change has been saved. These are not radio buttons, because
 * an arrow key would then choose one. Here the arrows move the focus, and Space or Enter chooses.
 */
export function SettingSwitch({ label, value, isImplied, onChoose }: SettingSwitchProps): ReactNode {
  return (
    <div
      className={classes('setting-switch', isImplied && 'setting-implied')}
      role="toolbar"
      aria-label={label}
      onKeyDown={moveFocus}
    >
      {SETTINGS.map((setting) => (
        <Button
          key={setting}
          variant="quiet"
          className={`tone-${SETTING_WORDS[setting].tone}`}
          aria-pressed={setting === value}
          tabIndex={setting === value ? 0 : -1}
          onClick={() => (isImplied || setting !== value) && onChoose(setting)}
        >
          {SETTING_WORDS[setting].label}
        </Button>
      ))}
    </div>
  );
}
