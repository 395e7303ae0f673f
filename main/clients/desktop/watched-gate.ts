// One gate as the desktop follows it: its cards on notifications, and what the tray shows of it.
import { powerMonitor } from 'electron';
import type { GateClient } from '../../protocol/client.ts';
import type { Route, ServiceEvent, Topic } from '../../protocol/events.ts';
import { SECOND } from '../../protocol/text.ts';
import { systemClock } from '../../system/clock.ts';
import { Announcer } from './notifications/announcer.ts';
import type { Notifier } from './notifications/notifier.ts';
import { OVERVIEW_TOPICS, readChanges } from './overview.ts';
import type { GateOverview } from './tray-menu.ts';
import type { Windows } from './windows.ts';

/** The menu is rebuilt this long after a change, so that notifications go first and a burst rebuilds it once. */
const REDRAW_MILLISECONDS = 60;
/** With no key or pointer for this long, the founder is taken to have left the desk. */
const IDLE_SECONDS = 60;
const PRESENCE_GAP = 5 * SECOND;
const UNKNOWN: GateOverview = { halted: false, cards: [], roles: [], unreadDrift: 0 };

export interface WatchPorts {
  notifier: Notifier;
  windows: Windows;
  isDemo: boolean;
  /** A click in the tray or on a notification has no screen to show its failure on. */
  attempt(failure: string, work: Promise<unknown>): void;
  onOverview(): void;
}

export class WatchedGate {
  readonly id: string;
  readonly client: GateClient;
  readonly announcer: Announcer;
  overview = UNKNOWN;
  readonly #ports: WatchPorts;
  readonly #staleTopics = new Set<Topic>();
  #redrawTimer?: NodeJS.Timeout;
  #presenceTimer?: NodeJS.Timeout;
  /** Counts the times that the gate was lost, so that an answer from before is not shown after. */
  #losses = 0;

  /** `shownName` is undefined while this is the only gate. */
  constructor(id: string, client: GateClient, shownName: () => string | undefined, ports: WatchPorts) {
    const { notifier, windows, isDemo, attempt } = ports;
    this.id = id;
    this.client = client;
    this.#ports = ports;
    this.announcer = new Announcer(notifier, {
      clock: systemClock,
      isDemo,
      gateName: shownName,
      answer: (card, approve) =>
        attempt(
          'That was not answered',
          client.invoke('cards.answer', { id: card, approve, surface: 'notification' }),
        ),
      open: (route: Route) => windows.open({ ...route, gate: id }),
      showCardWindow: () => windows.showCardWindow(id),
      closeCardWindow: () => windows.closeCardWindow(id),
    });
    client.subscribe((event) => this.#hear(event));
  }

  /** Reads everything afresh. */
  async catchUp(): Promise<void> {
    await Promise.all([this.#announceWaiting(), this.#redraw(OVERVIEW_TOPICS)]);
  }

  /** Sleep may have outlasted a deadline or a day. */
  wake(): void {
    for (const topic of OVERVIEW_TOPICS) this.#hear({ type: 'changed', topic });
  }

  /** The buttons of its notifications could do nothing now, and nothing that was known of it need still be true. */
  lose(): void {
    this.#losses++;
    this.announcer.showOnly([]);
    this.overview = UNKNOWN;
  }

  stop(): void {
    this.client.disconnect();
    clearTimeout(this.#redrawTimer);
    clearTimeout(this.#presenceTimer);
    this.announcer.stop();
    this.#ports.windows.closeCardWindow(this.id);
  }

  #hear(event: ServiceEvent): void {
    if (event.type === 'card-raised') {
      this.announcer.raised(event.card);
      this.#reportPresence();
    }
    if (event.type === 'card-settled') this.announcer.settled(event.id);
    if (event.type === 'notice')
      void this.announcer.notice(event.title, event.body, event.route).catch(console.error);
    if (event.type === 'changed' && OVERVIEW_TOPICS.includes(event.topic)) this.#redrawSoon(event.topic);
    if (event.type === 'missed')
      this.catchUp().catch((error: unknown) => console.error('The waiting cards are not known:', error));
    this.#ports.windows.send(event, this.id);
  }

  async #announceWaiting(): Promise<void> {
    this.announcer.showOnly(await this.client.invoke('cards.list', {}));
    this.#reportPresence();
  }

  /** It matters only while a card waits, so an idle app polls nothing. */
  #reportPresence(): void {
    if (this.#presenceTimer || !this.announcer.hasCards) return;
    this.#presenceTimer = setTimeout(() => {
      this.#presenceTimer = undefined;
      this.#reportPresence();
    }, PRESENCE_GAP);
    // The notification goes first.
    setImmediate(() => {
      if (powerMonitor.getSystemIdleState(IDLE_SECONDS) === 'active')
        this.client.invoke('phone.atDesk', {}).catch(() => undefined);
    });
  }

  async #redraw(topics: Topic[]): Promise<void> {
    const losses = this.#losses;
    const changes = await readChanges(this.client, topics);
    if (losses !== this.#losses) return;
    this.overview = { ...this.overview, ...changes };
    this.#ports.onOverview();
  }

  #redrawSoon(topic: Topic): void {
    this.#staleTopics.add(topic);
    this.#redrawTimer ??= setTimeout(() => {
      this.#redrawTimer = undefined;
      void this.#redraw([...this.#staleTopics]);
      this.#staleTopics.clear();
    }, REDRAW_MILLISECONDS);
  }
}
