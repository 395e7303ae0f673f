import type { Safeguard } from '../effects.ts';

/** What the window and the tray say of safeguards that a policy does not set. `lead` comes before their titles. */
export function safeguardsOff({ length }: Safeguard[]): { title: string; lead: string; offer: string } {
  return {
    title: length === 1 ? '1 safeguard is off' : `${length} safeguards are off`,
    lead: 'No safeguard stops a call that:',
    offer: length === 1 ? 'Turn it on…' : 'Turn them on…',
  };
}
