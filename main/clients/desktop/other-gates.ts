// The gates on other machines that this tray serves: staying connected to each, and halting them all.
import type { ClientSecrets } from '../../protocol/client.ts';
import { Refusal } from '../../protocol/errors.ts';
import { addressText } from '../../protocol/pairing.ts';
import { SECOND } from '../../protocol/text.ts';
import type { ActionInput } from '../../protocol/window.ts';
import { pause } from '../../system/backoff.ts';
import { logError } from '../../system/log.ts';
import { GateList, type PairedGate } from '../remote/gate-list.ts';
import { RemoteGate } from '../remote/remote-gate.ts';
import type { OtherGate } from './tray-menu.ts';
import { WatchedGate, type WatchPorts } from './watched-gate.ts';

/** A connection that has died unnoticed gives no error, so a gate that is silent for this long counts as not reached. */
const PATIENCE = 2 * SECOND;

interface Link {
  paired: PairedGate;
  remote: RemoteGate;
  watched: WatchedGate;
}

async function inTime(asking: Promise<unknown>): Promise<void> {
  const isLate = await Promise.race([asking.then(() => false), pause(PATIENCE).then(() => true)]);
  if (isLate) throw new Refusal('unreachable', 'That gate does not answer.');
}

const isUnreachable = (error: unknown): boolean => error instanceof Refusal && error.code === 'unreachable';

export class OtherGates {
  readonly #list: GateList;
  readonly #ports: WatchPorts;
  readonly #links = new Map<string, Link>();

  constructor(home: string, secrets: ClientSecrets, ports: WatchPorts) {
    this.#list = new GateList(home, secrets);
    this.#ports = ports;
  }

  get overviews(): OtherGate[] {
    return [...this.#links.values()].map(
      ({ paired: { id, name, address, isHaltOwed = false }, remote, watched }) => ({
        ...watched.overview,
        id,
        name,
        address: addressText(address),
        problem: remote.problem,
        isHaltOwed,
      }),
    );
  }

  async start(): Promise<void> {
    for (const paired of this.#list.gates) this.#connect(paired);
    this.#ports.onOverview();
  }

  clientOf(id: string): RemoteGate {
    return this.#require(id).remote;
  }

  async pair(wanted: ActionInput<'pairGate'>): Promise<{ id: string }> {
    const paired = await this.#list.pair(wanted);
    this.#connect(paired);
    this.#ports.onOverview();
    return { id: paired.id };
  }

  edit({ id, ...wanted }: ActionInput<'editGate'>): void {
    const { paired, remote } = this.#require(id);
    const before = addressText(paired.address);
    this.#list.edit(paired, wanted);
    if (addressText(paired.address) !== before) remote.reconnect();
    this.#ports.onOverview();
  }

  /** The gate is asked to revoke this computer, and cuts the connection before it can say that it has. */
  async remove(id: string): Promise<void> {
    const { paired, remote, watched } = this.#require(id);
    await inTime(remote.invoke('devices.revoke', { device: paired.deviceId })).catch(() => undefined);
    this.#links.delete(id);
    watched.stop();
    this.#ports.onOverview();
    await this.#list.remove(paired);
  }

  /** Says at once of each gate that it could not halt. Resolves to whether there was none. */
  async haltAll(): Promise<boolean> {
    const halts = [...this.#links.values()].map((link) => {
      const halting = this.#halt(link);
      this.#ports.attempt(`${link.paired.name} was NOT halted`, halting);
      return halting;
    });
    return (await Promise.allSettled(halts)).every(({ status }) => status === 'fulfilled');
  }

  resumeAll(): void {
    for (const link of this.#links.values()) {
      const { paired, remote, watched } = link;
      this.#setHaltOwed(link, false);
      if (watched.overview.halted)
        this.#ports.attempt(`${paired.name} was not resumed`, remote.invoke('resume', {}));
    }
  }

  callOffHalt(id: string): void {
    this.#setHaltOwed(this.#require(id), false);
  }

  reconnect(): void {
    for (const { remote } of this.#links.values()) remote.reconnect();
  }

  stop(): void {
    for (const { watched } of this.#links.values()) watched.stop();
  }

  #require(id: string): Link {
    const link = this.#links.get(id);
    if (!link) throw new Refusal('not_found', 'This computer is no longer paired with that gate.');
    return link;
  }

  #connect(paired: PairedGate): void {
    const remote = new RemoteGate({
      address: () => paired.address,
      credentials: () => this.#list.credentials(paired.id),
      onChange: () => {
        if (remote.problem) link.watched.lose();
        else if (paired.isHaltOwed) this.#sendOwedHalt(link).catch(logError);
        this.#ports.onOverview();
      },
    });
    const link = {
      paired,
      remote,
      watched: new WatchedGate(paired.id, remote, () => paired.name, this.#ports),
    };
    this.#links.set(paired.id, link);
  }

  async #halt(link: Link): Promise<void> {
    try {
      await inTime(link.remote.invoke('halt', {}));
      this.#setHaltOwed(link, false);
    } catch (error) {
      if (!isUnreachable(error)) throw error;
      const cause = link.remote.problem ?? 'It does not answer.';
      this.#setHaltOwed(link, true);
      link.remote.reconnect();
      throw new Refusal(
        'unreachable',
        `Its agents may still be working. ${cause} It is halted as soon as it is reached. Meanwhile, send /halt to its bot, or run \`countersign halt\` there.`,
      );
    }
  }

  async #sendOwedHalt(link: Link): Promise<void> {
    await link.remote.invoke('halt', {});
    this.#setHaltOwed(link, false);
    await link.watched.announcer.notice(
      'Now halted',
      'The halt that could not reach this gate has arrived.',
      { screen: 'cards' },
    );
  }

  #setHaltOwed({ paired }: Link, isHaltOwed: boolean): void {
    if (isHaltOwed === Boolean(paired.isHaltOwed)) return;
    try {
      this.#list.update(paired, { isHaltOwed });
    } catch (error) {
      logError(error);
    }
    this.#ports.onOverview();
  }
}
