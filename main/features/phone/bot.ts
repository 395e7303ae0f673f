// Keeps the phone's client running for as long as a phone is paired or invited, and forgets the bot after that.
import { hostname } from 'node:os';
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { messageOf } from '../../../engine/errors.ts';
import { listOf } from '../../../engine/text/list.ts';
import { asDevice, type PairedDevices } from '../../gate/devices/paired.ts';
import type { Events } from '../../gate/events.ts';
import type { Keychain } from '../../gate/secrets/keychain.ts';
import { Settings } from '../../gate/store/settings.ts';
import type { Store } from '../../gate/store/store.ts';
import type { Device } from '../../protocol/caller.ts';
import type { GateClient } from '../../protocol/client.ts';
import type { PhoneSettings } from '../../protocol/phone.ts';
import type { PhoneLink, PhoneService } from '../../protocol/phone-link.ts';
import type { Clock } from '../../system/clock.ts';
import { logError } from '../../system/log.ts';
import { orUndefined } from '../../system/or-undefined.ts';

export interface BotParts {
  store: Store;
  clock: Clock;
  events: Events;
  keychain: Keychain;
  pairedDevices: PairedDevices;
  service: PhoneService;
  connect(device: Device): GateClient;
  /** The agents' profiles whose settings hold a token of this bot. */
  profilesHolding(botId: string): string[];
}

const TOKEN = 'phone-token';
const RETRY_PAUSE = MINUTE;
const HOLDER_CHECK_GAP = MINUTE;
/** A desktop repeats that the founder is there every few seconds while a card waits. One that sleeps says nothing. */
const AT_DESK_SPAN = 12 * SECOND;
const defaults: PhoneSettings = { when: 'always', daily_at: null };

export function createBot(parts: BotParts) {
  const { store, clock, events, keychain, pairedDevices, service, connect, profilesHolding } = parts;
  const settings = new Settings(store, { collection: 'phone-settings', defaults });
  /** The bot's name, and what its client remembers. */
  const records = store.collection<unknown>('phone');
  let running: AbortController | undefined;
  let problem: string | undefined;
  let atDeskAt = -Infinity;
  let isFollowing = false;
  let cancelTimer: (() => void) | undefined;

  const name = (): string | undefined => records.get('bot') as string | undefined;

  function report(news: string | undefined): void {
    if (news === problem) return;
    problem = news;
    if (news) console.error(`Cards are not reaching the phone. ${news}`);
    events.changed('phone', 'status');
  }

  function linkFor(token: string, stop: AbortSignal): PhoneLink {
    let founder: ReturnType<PhoneLink['founder']>;
    stop.addEventListener('abort', () => founder?.gate.disconnect());
    return {
      token,
      gateName: hostname(),
      founder() {
        const [device] = pairedDevices.list('phone');
        if (!device || stop.aborted) return undefined;
        return (founder ??= { user: device.key, gate: connect(asDevice(device)) });
      },
      pair: (code, user) =>
        !stop.aborted && pairedDevices.accept('phone', code, { name: user.name, key: user.id }) !== undefined,
      settings: () => settings.values,
      isFounderAtDesk: () => Math.abs(clock.now() - atDeskAt) < AT_DESK_SPAN,
      recall: <Value>(key: string) => records.get(`client/${key}`) as Value | undefined,
      // A full disk must not keep /halt from working.
      remember: (key, value) => void (stop.aborted || orUndefined(() => records.set(`client/${key}`, value))),
      report: (news) => void (stop.aborted || report(news)),
    };
  }

  /** An agent with the token could rewrite a card before it is pressed, so the bot stops for as long as one has it. */
  function watchForHolders(token: string, run: AbortController): void {
    if (run.signal.aborted) return;
    const holders = orUndefined(() => profilesHolding(service.readToken(token).id)) ?? [];
    if (holders.length === 0) return void clock.after(HOLDER_CHECK_GAP, () => watchForHolders(token, run));
    fail(
      run,
      `Hermes holds this bot's token (in ${listOf(holders)}). Connect a separate bot for Countersign.`,
    );
  }

  function fail(run: AbortController, cause: string): void {
    if (running !== run) return;
    stopClient();
    report(cause);
    cancelTimer = clock.after(RETRY_PAUSE, follow);
  }

  async function runClient(run: AbortController): Promise<void> {
    const token = await keychain.get(TOKEN);
    if (!token)
      throw new Error("The bot's token was not found. Unlock the keychain, or else connect the bot again.");
    watchForHolders(token, run);
    if (run.signal.aborted) return;
    report(undefined);
    await service.run(linkFor(token, run.signal), run.signal);
  }

  function stopClient(): void {
    cancelTimer?.();
    running?.abort();
    running = undefined;
  }

  async function forget(): Promise<void> {
    stopClient();
    report(undefined);
    records.clear();
    events.changed('phone');
    await keychain.delete(TOKEN);
  }

  function follow(): void {
    if (!isFollowing) return;
    cancelTimer?.();
    const invitedUntil = pairedDevices.invitedUntil('phone');
    if (!invitedUntil && pairedDevices.list('phone').length === 0) {
      if (running ?? orUndefined(name)) forget().catch(logError);
      return;
    }
    if (invitedUntil) cancelTimer = clock.after(invitedUntil - clock.now(), follow);
    if (running) return;
    const run = (running = new AbortController());
    runClient(run).catch((error: unknown) => fail(run, messageOf(error)));
  }

  /** `follow` would take the state between two steps for one that is meant. */
  async function inOneStep<T>(work: () => Promise<T>): Promise<T> {
    const wasFollowing = isFollowing;
    isFollowing = false;
    try {
      return await work();
    } finally {
      isFollowing = wasFollowing && store.database.open;
      follow();
    }
  }

  function revokePhone(): void {
    for (const { id } of pairedDevices.list('phone')) pairedDevices.revoke(id);
    pairedDevices.withdrawInvitation('phone');
  }

  return {
    settings,
    name,
    follow,
    problem: () => problem,
    noteFounderAtDesk: (): void => void (atDeskAt = clock.now()),
    /** Gives the code with which a phone can pair with the new bot. */
    replace: (token: string, botName: string) =>
      inOneStep(async () => {
        await keychain.set(TOKEN, token);
        stopClient();
        report(undefined);
        revokePhone();
        records.clear();
        records.set('bot', botName);
        return pairedDevices.invite('phone');
      }),
    remove: () =>
      inOneStep(async () => {
        revokePhone();
        await forget();
      }),
    start(): void {
      isFollowing = true;
      follow();
    },
    stop(): void {
      isFollowing = false;
      stopClient();
    },
  };
}
