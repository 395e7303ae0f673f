import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import type { HookHost } from '../../protocol/hooks.ts';
import { orUndefined } from '../../system/or-undefined.ts';

const MOST_REPORTS = 500;

interface HookReport {
  profile: string;
  at: number;
}

/** When each session of a host last ran the hook. */
export class HookReports {
  readonly #stored: Collection<HookReport>;
  readonly #latest: Map<string, HookReport>;
  /** Sessions whose latest report is only in memory, so that a call does not wait for a second write. */
  readonly #unsaved = new Set<string>();

  constructor(store: Store, host: HookHost) {
    this.#stored = store.collection(`${host}-sessions`);
    this.#latest = new Map(this.#stored.entries().toSorted(([, first], [, second]) => first.at - second.at));
  }

  /** Whether the session is new. */
  note(session: string, report: HookReport): boolean {
    const isNew = !this.#latest.delete(session);
    this.#latest.set(session, report);
    this.#unsaved.add(session);
    // If a full disk refuses this, a restart only makes the session show as not confirmed until its next call.
    if (isNew) orUndefined(() => this.save());
    return isNew;
  }

  save(): void {
    const surplus = Math.max(0, this.#latest.size - MOST_REPORTS);
    for (const session of [...this.#latest.keys().take(surplus)]) {
      this.#latest.delete(session);
      this.#stored.delete(session);
    }
    for (const session of this.#unsaved) {
      const report = this.#latest.get(session);
      if (report) this.#stored.set(session, report);
    }
    this.#unsaved.clear();
  }

  /** When any session last ran the hook with this profile's badge. */
  lastHeard(profile: string): number | undefined {
    const times = [...this.#latest.values()].flatMap((each) => (each.profile === profile ? each.at : []));
    return times.length > 0 ? Math.max(...times) : undefined;
  }

  hasHeard(session: string, since: number): boolean {
    return (this.#latest.get(session)?.at ?? 0) >= since;
  }
}
