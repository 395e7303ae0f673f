import { useEffect, useState } from 'react';

/**
 * Whether the founder has clicked or pressed Tab in this window since it last lost the keyboard. On Wayland a window
 * can be handed the keyboard as it appears, so having the focus does not show that keys are meant for it.
 */
export function useDeliberateFocus(): boolean {
  const [isDeliberate, setDeliberate] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('pointerdown', () => setDeliberate(true), { signal });
    window.addEventListener(
      'keydown',
      ({ key, altKey, metaKey }) => key === 'Tab' && !altKey && !metaKey && setDeliberate(true),
      { signal },
    );
    window.addEventListener('blur', () => setDeliberate(false), { signal });
    return () => listening.abort();
  }, []);
  return isDeliberate;
}
