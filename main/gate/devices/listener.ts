// The port on which paired computers reach the gate. It is open only while one is paired, or a link can still be used.
import { once } from 'node:events';
import type { Http2SecureServer, ServerHttp2Session } from 'node:http2';
import type { AddressInfo } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { MINUTE, SECOND } from '../../../engine/durations.ts';
import { failureOf, messageOf, Refusal } from '../../protocol/errors.ts';
import { addressText, type Address } from '../../protocol/pairing.ts';
import { logError } from '../../system/log.ts';
import { serialQueue } from '../../system/serial-queue.ts';
import { newTlsIdentity, PINNED_TLS, pinOf, type TlsIdentity } from '../../system/tls-identity.ts';
import { serveComputer, type SessionOwner } from './session.ts';

const IDENTITY = 'gate-identity';
const MOST_CONNECTIONS = 200;
const CAUSES: Record<string, string> = {
  EADDRINUSE: 'another program is using that port',
  EADDRNOTAVAIL: 'this machine has no such address',
  ENOTFOUND: 'this machine has no such address',
  EACCES: 'only root may use that port',
};

interface Listening {
  server: Http2SecureServer;
  address: Address;
  pin: string;
}

/** It belongs to the service, and outlasts a store that is replaced, so that a restore does not cut off whoever asked for it. */
export class DeviceListener {
  /** Why it is closed although it is needed. */
  problem?: string;
  readonly #owner: SessionOwner;
  /** Each with the function that ends it if its computer is no longer paired. */
  readonly #sessions = new Map<ServerHttp2Session, () => void>();
  readonly #inTurn = serialQueue();
  #listening?: Listening;
  #cancelTimer?: () => void;
  #isRunning = false;

  constructor(owner: SessionOwner) {
    this.#owner = owner;
  }

  get address(): Address | undefined {
    return this.#listening?.address;
  }

  /** Where the paired computers expect the gate. */
  get chosenAddress(): Address | undefined {
    return this.#owner.core.store.collection<Address>('device-listener').get('address');
  }

  start(): Promise<void> {
    this.#isRunning = true;
    return this.follow();
  }

  /** Call after the paired devices have changed. It cuts off a revoked computer at once, and never rejects. */
  follow(): Promise<void> {
    for (const endIfRevoked of this.#sessions.values()) endIfRevoked();
    return this.#inTurn(async () => {
      if (!this.#isRunning) return;
      const before = [this.address, this.problem];
      const failure = await this.#openIfNeeded().catch(failureOf);
      this.problem = failure?.message;
      const { pairedDevices, clock, events } = this.#owner.core;
      const invitedUntil = pairedDevices.invitedUntil('computer');
      // An address on a private network may come up later than the gate. A locked keychain asks for its password each time.
      const retryPause = failure?.code === 'port_taken' ? 5 * SECOND : MINUTE;
      const pause = failure ? retryPause : invitedUntil && invitedUntil - clock.now();
      this.#cancelTimer?.();
      if (pause && this.#isRunning) this.#cancelTimer = clock.after(pause, () => void this.follow());
      if (!isDeepStrictEqual(before, [this.address, this.problem])) events.changed('devices', 'status');
    });
  }

  /** Listens at `wanted` from now on, and gives a code with which one computer can pair. */
  invite(wanted: Address) {
    const inviting = this.#inTurn(async () => {
      const { address, pin } = await this.#open(wanted, true);
      const { store, pairedDevices } = this.#owner.core;
      store.collection<Address>('device-listener').set('address', address);
      return { address, pin, ...pairedDevices.invite('computer') };
    });
    // After a failure, this goes back to the earlier address.
    return inviting.finally(() => this.follow());
  }

  close(): void {
    this.#isRunning = false;
    this.#cancelTimer?.();
    this.#stopListening();
    for (const session of this.#sessions.keys()) session.destroy();
  }

  async #openIfNeeded(): Promise<void> {
    const { pairedDevices } = this.#owner.core;
    const isNeeded = pairedDevices.list('computer').length > 0 || pairedDevices.invitedUntil('computer');
    if (!isNeeded) return this.#stopListening();
    const address = this.chosenAddress;
    if (!address) throw new Error('The address at which they reach it is lost. Pair a computer again.');
    await this.#open(address, false);
  }

  async #identity(mayBeNew: boolean): Promise<TlsIdentity> {
    const { keychain } = this.#owner.core;
    const stored = await keychain.get(IDENTITY);
    if (stored) return JSON.parse(stored) as TlsIdentity;
    if (!mayBeNew)
      throw new Error("The gate's key was not found. Unlock the keychain, or else pair each computer again.");
    const identity = await newTlsIdentity();
    await keychain.set(IDENTITY, JSON.stringify(identity));
    return identity;
  }

  async #open(wanted: Address, mayMakeKey: boolean): Promise<Listening> {
    if (this.#listening && isDeepStrictEqual(this.#listening.address, wanted)) return this.#listening;
    const [identity, { createSecureServer }] = [await this.#identity(mayMakeKey), await import('node:http2')];
    this.#stopListening();
    const limits = { handshakeTimeout: 10 * SECOND, maxSessionMemory: 256 };
    const server = createSecureServer({ ...identity, ...PINNED_TLS, ...limits, requestCert: true });
    server.maxConnections = MOST_CONNECTIONS;
    server.on('session', (session: ServerHttp2Session) => {
      this.#sessions.set(session, serveComputer(this.#owner, session));
      session.once('close', () => this.#sessions.delete(session));
    });
    try {
      await once(server.listen(wanted.port, wanted.host), 'listening');
    } catch (error) {
      const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
      throw new Refusal('port_taken', `Countersign cannot listen on ${addressText(wanted)}: ${cause}.`);
    }
    server.on('error', logError);
    const address = { host: wanted.host, port: (server.address() as AddressInfo).port };
    this.#listening = { server, address, pin: pinOf(identity.cert) };
    if (this.#isRunning) return this.#listening;
    this.#stopListening();
    throw new Refusal('not_running', 'Countersign is not running.');
  }

  #stopListening(): void {
    this.#listening?.server.close();
    this.#listening = undefined;
  }
}
