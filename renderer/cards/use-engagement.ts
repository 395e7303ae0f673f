import { useEffect, useState } from 'react';

/**
 * Whether the founder has clicked or pressed Tab in this window since it last lost the keyboard. On Wayland a window
 * can be handed the keyboard as it appears, so having the focus does not show that keys are meant for it.
 */
export function useEngagement(): boolean {
  const [isEngaged, setEngaged] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    window.addEventListener('pointerdown', () => setEngaged(true), { signal });
    window.addEventListener(
      'keydown',
      ({ key, altKey, metaKey }) => key === 'Tab' && !altKey && !metaKey && setEngaged(true),
      { signal },
    );
    window.addEventListener('blur', () => setEngaged(false), { signal });
    return () => listening.abort();
  }, []);
  return isEngaged;
}
