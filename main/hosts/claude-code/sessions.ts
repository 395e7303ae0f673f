// Which sessions of Claude Code are running, and which have shown that they loaded the hook.
import { existsSync, readdirSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { SECOND } from '../../../engine/durations.ts';
import type { Collection } from '../../gate/store/collection.ts';
import type { Store } from '../../gate/store/store.ts';
import { CALL_ID_PREFIX } from '../../protocol/claude-hook.ts';
import type { Receipt } from '../../protocol/receipt.ts';
import { orUndefined } from '../../system/or-undefined.ts';
import { readClaudeFile } from './settings.ts';

const MOST_REPORTS = 500;

const sessionShape = z.object({
  pid: z.int().positive(),
  sessionId: z.string(),
  cwd: z.string(),
  startedAt: z.number(),
});
type RunningSession = z.output<typeof sessionShape>;

function isAlive({ pid, startedAt }: RunningSession): boolean {
  // A file from before the machine last started names a process id that may now be another program's.
  if (startedAt < Date.now() - uptime() * SECOND) return false;
  return orUndefined(() => process.kill(pid, 0)) ?? false;
}

/** Claude Code keeps a file for each session while it runs, whether or not it has loaded any hook. */
export function runningSessions(claudeFolder: string): RunningSession[] {
  const folder = join(claudeFolder, 'sessions');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names
    .flatMap((name) => sessionShape.safeParse(readClaudeFile(join(folder, name))).data ?? [])
    .filter(isAlive);
}

interface HookRun {
  profile: string;
  at: number;
}

/** When each session last ran the hook: as it started, or for a call. */
export class HookReports {
  readonly #stored: Collection<HookRun>;
  readonly #latest: Map<string, HookRun>;
  /** Sessions whose latest report is only in memory, so that a call does not wait for a second write. */
  readonly #unsaved = new Set<string>();

  constructor(store: Store) {
    this.#stored = store.collection('claude-code-sessions');
    this.#latest = new Map(this.#stored.entries().toSorted(([, first], [, second]) => first.at - second.at));
  }

  noteReceipt({ call_id, session_id, profile, ts }: Receipt, now: number): void {
    if (!call_id?.startsWith(CALL_ID_PREFIX) || !profile) return;
    // A subagent's id is its session's, a slash, and its own.
    const [session] = session_id?.split('/') ?? [];
    // A receipt's time is cut to the second, which could put it before the start or the edit that it followed.
    const second = Date.parse(ts);
    if (session) this.note(session, { profile, at: now - second < SECOND ? now : second });
  }

  note(session: string, report: HookRun): void {
    const earlier = this.#latest.get(session);
    if (earlier && earlier.at >= report.at) return;
    this.#latest.delete(session);
    this.#latest.set(session, report);
    this.#unsaved.add(session);
    if (!earlier) this.save();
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

  /** A resumed session keeps its id, so what an earlier process reported does not count. */
  hasHeard({ sessionId, startedAt }: RunningSession): boolean {
    return (this.#latest.get(sessionId)?.at ?? 0) >= startedAt;
  }
}
