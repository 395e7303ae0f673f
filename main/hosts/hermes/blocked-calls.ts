// Calls that the plugin blocked while the app was down. They get their receipts late, and one notice.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { parseObject } from '../../../engine/json.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { redactText } from '../../../engine/text/redact.ts';
import { plural } from '../../../engine/text/visible.ts';
import { activityReport, type Activity } from '../../protocol/activity.ts';
import type { Events } from '../../gate/events.ts';
import type { Receipts } from '../../gate/receipts/receipts.ts';
import type { Clock } from '../../system/clock.ts';
import { Throttle } from '../../system/throttle.ts';
import type { HermesProfile } from './home.ts';
import { readProfileFile, stateFolder } from './profile-files.ts';

/** Reports that come this close together share a notice. */
const GATHER_TIME = SECOND;
const MOST_FROM_A_FILE = 1000;
const NAMED_PROFILES = 3;

export interface BlockedCallsOptions {
  receipts: Receipts;
  events: Events;
  clock: Clock;
  policy: { readonly current: Policy };
}

export function blockedCalls({ receipts, events, clock, policy }: BlockedCallsOptions) {
  /** How many calls of each profile the founder has yet to hear of. */
  const untold = new Map<string, number>();
  /** An agent can report as often as it likes, but must not be able to notify the founder that often. */
  const notices = new Throttle(clock, { most: 1, span: 10 * MINUTE });
  let cancelNotice: (() => void) | undefined;

  function record({ profile, tool = 'unknown', session_id, blocked_at }: Omit<Activity, 'at'>): void {
    const at = Math.min((blocked_at ?? Infinity) * SECOND, clock.now());
    const when = new Date(at).toISOString().slice(0, 19);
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
    untold.set(profile, (untold.get(profile) ?? 0) + 1);
    cancelNotice ??= tellSoon();
  }

  /** The plugin also renames this file before it reads it, so only one of the two reports each call. */
  function collectFrom(profile: HermesProfile): void {
    const file = join(stateFolder(profile), 'unreachable.jsonl');
    const taken = `${file}.${process.pid}`;
    if (!fs.existsSync(file)) return;
    fs.renameSync(file, taken);
    const text = readProfileFile(profile, relative(profile.home, taken)) ?? '';
    for (const line of text.split('\n', MOST_FROM_A_FILE)) {
      const { data } = activityReport.safeParse({ ...parseObject(line), kind: 'unreachable' });
      if (data?.tool) record({ ...data, profile: profile.name });
    }
    fs.rmSync(taken);
  }

  const tellSoon = (): (() => void) => clock.after(Math.max(GATHER_TIME, notices.delay()), tell);

  function tell(): void {
    // A timer can fire a moment early.
    cancelNotice = notices.take() ? undefined : tellSoon();
    if (cancelNotice) return;
    const names = [...untold.keys()];
    const count = untold.values().reduce((sum, each) => sum + each, 0);
    events.emit({
      type: 'notice',
      title: `${plural(count, 'call was', 'calls were')} blocked while Countersign was unreachable`,
      body: `From ${names.length > NAMED_PROFILES ? plural(names.length, 'profile') : names.join(', ')}.`,
      route: { screen: 'receipts' },
    });
    untold.clear();
  }

  return { record, collectFrom, stop: () => cancelNotice?.() };
}
