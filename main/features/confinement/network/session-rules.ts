// What the commands of one session may contact. A connection cannot be traced to its command, so it is judged by all
// of those that are running.
import { networkInterfaces } from 'node:os';
import { addressName, reachOf, usualName, type Target } from '../../../../engine/confinement/addresses.ts';
import {
  allowing,
  hostRefusal,
  mayLeadTo,
  ownPortRefusal,
  type Allowance,
} from '../../../../engine/confinement/hosts.ts';
import type { SandboxRefusal } from '../../../../engine/confinement/refusals.ts';
import type { Variables } from '../../../../engine/effects/effects.ts';
import type { Attempt, ProxyRules } from './proxy.ts';
import { Refused } from './refused.ts';
import { routeTo, type Resolver, type Route } from './route.ts';
import { upstreamFor } from './upstream.ts';

/** A command, as the network knows it. */
export interface NetworkUser {
  allowances: Allowance[];
  hostVariables: Variables;
  refuse(refusal: SandboxRefusal): void;
  /** It has ended, and only its background processes are left. */
  isFinished?: boolean;
}

export interface Surroundings {
  /** Those on which the gate itself listens, or may come to. */
  ownPorts(): number[];
  resolve: Resolver;
}

/** Of one command. The program is still answered after that. */
const MOST_REFUSALS = 20;

const isThisMachine = (address: string): boolean =>
  reachOf(address) === 'loopback' ||
  Object.values(networkInterfaces()).some((own) =>
    own?.some((each) => addressName(each.address) === addressName(address)),
  );

export class SessionRules implements ProxyRules {
  /** Each with the messages of its refusals. The newest comes last. */
  readonly users = new Map<NetworkUser, Set<string>>();
  readonly #surroundings: Surroundings;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  get allowances(): Allowance[] {
    return [...this.users.keys()].flatMap(({ allowances }) => allowances);
  }

  allows({ target, request }: Pick<Attempt, 'target' | 'request'>): boolean {
    return allowing(this.allowances, target, request).length > 0;
  }

  allowsAnything(target: Target): boolean {
    return allowing(this.allowances, target).some(({ passes }) => !passes);
  }

  async route(attempt: Attempt): Promise<Route> {
    const { target, request, isDirect } = attempt;
    // A lookup would carry the name out, so a name that is not allowed gets none.
    const user = [...this.users.keys()].find(
      ({ allowances }) => allowing(allowances, target, request).length > 0,
    );
    if (!user) throw this.refuse(hostRefusal(target, request));
    const upstream = isDirect ? undefined : upstreamFor(user.hostVariables, target, request !== undefined);
    const { addresses } = await routeTo(target, upstream, this.#surroundings.resolve);
    if (this.#surroundings.ownPorts().includes(target.port) && (upstream || addresses.some(isThisMachine)))
      throw this.refuse(ownPortRefusal(target));
    const [barred] = addresses.filter((address) => !mayLeadTo(this.allowances, target, address, request));
    const open = addresses.filter((address) => mayLeadTo(this.allowances, target, address, request));
    if (barred === undefined || (open.length > 0 && !upstream)) return { addresses: open, upstream };
    const why = `${target.name} leads to a ${reachOf(barred)} address.`;
    throw this.refuse(
      hostRefusal({ name: usualName(addressName(barred)), port: target.port }, undefined, why),
    );
  }

  /** It is put down to the newest command that is still running. */
  refuse(refusal: SandboxRefusal): Refused {
    const users = [...this.users];
    const [user, told] = users.findLast(([{ isFinished }]) => !isFinished) ?? users.at(-1) ?? [];
    if (told && told.size < MOST_REFUSALS && !told.has(refusal.message)) {
      told.add(refusal.message);
      user?.refuse(refusal);
    }
    return new Refused(refusal.message);
  }
}
