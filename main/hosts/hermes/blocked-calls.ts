// Calls that the plugin blocked while the app was down. They get their receipts late, and one notice.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { parseObject } from '../../../engine/json.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { plural } from '../../../engine/text/visible.ts';
import { activityReport, type Activity } from '../../protocol/activity.ts';
import type { Core } from '../../gate/core.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile, stateFolder } from './profile-files.ts';

const GATHER_MS = 1000;
/** An agent can report as often as it likes, but cannot notify the founder that often. */
const QUIET_MS = 600_000;
const MOST_FROM_A_FILE = 1000;
const NAMED_PROFILES = 3;

type BlockedCall = Pick<Activity, 'profile' | 'tool' | 'session_id' | 'blocked_at'>;

export class BlockedCalls {
  readonly #core: Core;
  /** How many calls of each profile the founder has yet to hear of. */
  readonly #untold = new Map<string, number>();
  #toldAt = -Infinity;
  #cancelNotice?: () => void;

  constructor(core: Core) {
    this.#core = core;
  }

  record({ profile, tool = 'unknown', session_id, blocked_at }: BlockedCall): void {
    const { receipts, policy, clock } = this.#core;
    const when = new Date(Math.min((blocked_at ?? Infinity) * 1000, clock.now())).toISOString().slice(0, 19);
    receipts.open({
      call_id: randomUUID(),
      profile,
      role: policy.current.roleOf(profile)?.name,
      tool: redactText(tool),
      session_id: session_id && redactText(session_id),
      decision: 'denied',
      code: 'unreachable',
      reason: `The agent's plugin reports that it blocked this call at ${when}Z, when it could not reach the app.`,
    });
    this.#untold.set(profile, (this.#untold.get(profile) ?? 0) + 1);
    const delay = Math.max(GATHER_MS, this.#toldAt + QUIET_MS - clock.now());
    this.#cancelNotice ??= clock.after(delay, () => this.#tell());
  }

  /** The plugin takes this file too, the same way, so each call is reported once. */
  collectFrom(profile: HermesProfile): void {
    const file = join(stateFolder(profile), 'unreachable.jsonl');
    const taken = `${file}.${process.pid}`;
    if (!fs.existsSync(file)) return;
    fs.renameSync(file, taken);
    for (const line of (readProfileFile(profile, relative(profile.home, taken)) ?? '').split(
      '\n',
      MOST_FROM_A_FILE,
    )) {
      const { data } = activityReport.safeParse({ ...parseObject(line), kind: 'unreachable' });
      if (data?.tool) this.record({ ...data, profile: profile.name });
    }
    fs.rmSync(taken);
  }

  stop(): void {
    this.#cancelNotice?.();
  }

  #tell(): void {
    const names = [...this.#untold.keys()];
    const count = this.#untold.values().reduce((sum, each) => sum + each, 0);
    this.#core.events.emit({
      type: 'notice',
      title: `${plural(count, 'call was', 'calls were')} blocked while Countersign was unreachable`,
      body: `From ${names.length > NAMED_PROFILES ? plural(names.length, 'profile') : names.join(', ')}.`,
      route: { screen: 'receipts' },
    });
    this.#untold.clear();
    this.#toldAt = this.#core.clock.now();
    this.#cancelNotice = undefined;
  }
}
