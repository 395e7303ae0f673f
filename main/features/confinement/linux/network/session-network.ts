// The ways out of one session's empty network: the proxy, allowed ports of this machine, and allowed names.
import type { Socket } from 'node:net';
import { LOCALHOST, readTarget, type Target } from '../../../../../engine/confinement/addresses.ts';
import {
  hostRefusal,
  loopbackPortsNamed,
  lookupRefusal,
  ownPortRefusal,
  portsAllowed,
} from '../../../../../engine/confinement/hosts.ts';
import { logError } from '../../../../system/log.ts';
import type { LinuxSession } from '../session.ts';
import { watchClosedPorts } from './closed-ports.ts';
import { forwardPort, type Forward } from './forward.ts';
import { listeningPorts } from '../../network/listeners.ts';
import { serveNames } from './name-server.ts';
import { HttpProxy } from '../../network/proxy.ts';
import { SessionRules, type NetworkUser, type Surroundings } from '../../network/session-rules.ts';

/** It lies above the ports that the kernel hands out. */
export const PROXY_PORT = 61_080;
export const NAME_SERVER = '127.0.0.53';
const LOOPBACK = '127.0.0.1';
/** Each name gets the next address that starts with this. */
const NAMED = '127.77.0.';
const MOST_NAMES = 250;
/** Each is a process. Past this many, the one that was started first is stopped. */
const MOST_FORWARDS = 32;
const MOST_CLOSED_PORTS = 1000;

interface Forwarded {
  target: Target;
  forward: Promise<Forward | undefined>;
}

export class SessionNetwork {
  readonly #session: LinuxSession;
  readonly #surroundings: Surroundings;
  readonly #rules: SessionRules;
  readonly #proxy: HttpProxy;
  readonly #services = new Map<number, Promise<Forward>>();
  /** By their address and port inside the session. */
  readonly #forwards = new Map<string, Forwarded>();
  readonly #names: string[] = [];
  readonly #closedPorts = new Set<number>();
  #lookups: Promise<unknown> = Promise.resolve();
  #catchUp?: Promise<(() => Promise<void>) | undefined>;

  constructor(session: LinuxSession, surroundings: Surroundings) {
    this.#session = session;
    this.#surroundings = surroundings;
    this.#rules = new SessionRules(surroundings);
    this.#proxy = new HttpProxy(this.#rules);
  }

  async join(user: NetworkUser): Promise<void> {
    this.#rules.users.set(user, new Set());
    // Without it a connection is refused all the same, and only the reason is missing.
    this.#catchUp ??= watchClosedPorts(this.#session, (...closed) => this.#onClosedPort(...closed)).catch(
      (error: unknown) => void logError(error),
    );
    try {
      await Promise.all([
        this.#serve(LOOPBACK, PROXY_PORT, (socket) => this.#proxy.accept(socket)),
        this.#serve(NAME_SERVER, 53, (socket) => serveNames(socket, (name) => this.#addressOf(name))),
        this.#forwardLoopback(),
        this.#catchUp,
      ]);
    } catch (error) {
      this.leave(user);
      throw error;
    }
  }

  leave(user: NetworkUser): void {
    this.#rules.users.delete(user);
    this.#proxy.endConnections((attempt) => attempt !== undefined && !this.#rules.allows(attempt));
  }

  /** A port that is closed inside the session was refused by the sandbox only if it is open outside. */
  async reportClosedPorts(): Promise<void> {
    const catchUp = await this.#catchUp;
    await catchUp?.();
    const ports = [...this.#closedPorts];
    if (ports.length === 0) return;
    this.#closedPorts.clear();
    const [outside, inside] = await Promise.all([
      listeningPorts(ports),
      listeningPorts(ports, this.#session.processFolder(1)),
    ]);
    for (const port of ports.filter((each) => outside.has(each) && !inside.has(each))) {
      const target = { name: LOCALHOST, port };
      if (this.#surroundings.ownPorts().includes(port)) this.#rules.refuse(ownPortRefusal(target));
      else if (!this.#rules.allows({ target })) this.#rules.refuse(hostRefusal(target));
    }
  }

  #serve(address: string, port: number, onConnection: (socket: Socket) => void): Promise<Forward> {
    const known = this.#services.get(port);
    if (known) return known;
    const starting = forwardPort(this.#session, port, onConnection, address);
    const forget = (): void => void this.#services.delete(port);
    void starting.then(({ stopped }) => stopped).then(forget, forget);
    this.#services.set(port, starting);
    return starting;
  }

  /** Only ports that are open outside are taken, so that a command can start its own server wherever it could before. */
  async #forwardLoopback(): Promise<void> {
    const open = [...(await listeningPorts(loopbackPortsNamed(this.#rules.allowances)))];
    const own = this.#surroundings.ownPorts();
    const wanted = open.filter(
      (port) => !own.includes(port) && this.#rules.allows({ target: { name: LOCALHOST, port } }),
    );
    const stale = [...this.#forwards].filter(
      ([, { target }]) => target.name === LOCALHOST && !wanted.includes(target.port),
    );
    await Promise.all([
      ...stale.map(([key]) => this.#stop(key)),
      ...wanted.slice(0, MOST_FORWARDS).map((port) => this.#forward(LOOPBACK, { name: LOCALHOST, port })),
    ]);
  }

  async #addressOf(written: string): Promise<string | undefined> {
    const name = readTarget(written, 443)?.name;
    if (name === LOCALHOST) return LOOPBACK;
    // A reverse lookup asks about an address, and contacts nothing.
    if (name === undefined || /\.(?:in-addr|ip6)\.arpa$/.test(name)) return undefined;
    const ports = portsAllowed(this.#rules.allowances, name);
    if (ports.length === 0) this.#rules.refuse(lookupRefusal(name));
    else if (!this.#names.includes(name) && this.#names.length < MOST_NAMES) this.#names.push(name);
    if (ports.length === 0 || !this.#names.includes(name)) return undefined;
    const address = NAMED + (this.#names.indexOf(name) + 1);
    // One name at a time, so that a flood of lookups cannot keep the gate starting processes.
    await (this.#lookups = this.#lookups.then(() =>
      Promise.all(ports.map((port) => this.#forward(address, { name, port }))),
    ));
    return address;
  }

  async #forward(address: string, target: Target): Promise<void> {
    const key = `${address}:${target.port}`;
    if (!this.#forwards.has(key)) {
      const [oldest = ''] = this.#forwards.keys();
      if (this.#forwards.size >= MOST_FORWARDS) void this.#stop(oldest);
      // It fails where a server of the session has the port already, and that server then keeps it.
      const forward = forwardPort(
        this.#session,
        target.port,
        (socket) => this.#proxy.accept(socket, target),
        address,
      );
      const entry = { target, forward: forward.catch(() => undefined) };
      this.#forwards.set(key, entry);
      void entry.forward
        .then((started) => started?.stopped)
        .then(() => this.#forwards.get(key) === entry && this.#forwards.delete(key));
    }
    await this.#forwards.get(key)?.forward;
  }

  async #stop(key: string): Promise<void> {
    const starting = this.#forwards.get(key)?.forward;
    this.#forwards.delete(key);
    const forward = await starting;
    forward?.stop();
    await forward?.stopped;
  }

  #onClosedPort(address: string, port: number): void {
    const name = address.startsWith(NAMED) && this.#names[Number(address.slice(NAMED.length)) - 1];
    if (name) this.#rules.refuse(hostRefusal({ name, port }));
    else if (this.#closedPorts.size < MOST_CLOSED_PORTS) this.#closedPorts.add(port);
  }
}
