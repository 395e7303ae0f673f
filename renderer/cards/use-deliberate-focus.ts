import { useState } from 'react';
import { useWindowEvent } from '../ui/index.ts';

/**
 * Whether the founder has clicked or pressed Tab in this window since it last lost the keyboard. On Wayland a window
 * can be handed the keyboard as it appears, so having the focus does not show that keys are meant for it.
 */
export function useDeliberateFocus(): boolean {
  const [isDeliberate, setDeliberate] = useState(false);
  useWindowEvent('pointerdown', () => setDeliberate(true));
  useWindowEvent('keydown', ({ key, altKey, metaKey }) => {
    if (key === 'Tab' && !altKey && !metaKey) setDeliberate(true);
  });
  useWindowEvent('blur', () => setDeliberate(false));
  return isDeliberate;
}
