// Which profiles' hosts do not offer confinement, so that no screen calls their role confined while its commands are denied.
import type { Call } from '../../../engine/call.ts';
import type { Collection } from '../store/collection.ts';
import type { Store } from '../store/store.ts';

/** Undefined if the call does not tell. A host may offer only with a shell command, and not with one that a script makes. */
export function offerIn({ canConfine, action, nested }: Call): boolean | undefined {
  if (canConfine) return true;
  return action.kind === 'shell' && !nested ? false : undefined;
}

export class HostOffers {
  readonly #stored: Collection<string>;
  /** In-memory copy, because every shell command looks here. */
  readonly #unable: Set<string>;
  readonly #onChange: () => void;

  constructor(store: Store, onChange: () => void) {
    this.#stored = store.collection('hosts-without-confinement');
    this.#unable = new Set(this.#stored.values());
    this.#onChange = onChange;
  }

  /** A host that has not run a shell command yet is taken to be able. */
  canConfine(profile: string): boolean {
    return !this.#unable.has(profile);
  }

  note(call: Call): void {
    const [{ profile }, offer] = [call, offerIn(call)];
    if (offer === undefined || offer === this.canConfine(profile)) return;
    if (offer) this.#stored.delete(profile);
    else this.#stored.set(profile, profile);
    this.#unable[offer ? 'delete' : 'add'](profile);
    this.#onChange();
  }
}
