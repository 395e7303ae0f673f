// What a confined command may contact.
import type { Contact } from '../effects/effects.ts';
import { coversRequest, requestText, type HostRule } from '../mandate/host-rules.ts';
import type { ProgramHost } from '../mandate/program-rules.ts';
import { effectRulesOf } from '../policy/safeguard-settings.ts';
import { appliesHere, type EffectRule } from '../safeguards/effect-rules.ts';
import { hostMatches, splitHost } from '../safeguards/host-pattern.ts';
import { UNKNOWN_PART, type PlainEffect } from '../safeguards/plain-effect.ts';
import { tableOf } from '../table.ts';
import {
  addressName,
  hostText,
  isLocalOrAddress,
  LOCALHOST,
  reachOf,
  usualName,
  WEB_PORTS,
} from './addresses.ts';
import type { Target } from './addresses.ts';
import type { ConfinedCall } from './confinement.ts';
import type { SandboxRefusal } from './refusals.ts';

/** What can be seen of a request in plain HTTP. */
export type PlainRequest = Omit<Contact, 'host'>;

/** One reason for which a command may contact some hosts. */
export interface Allowance {
  /** A name, an address, or a pattern for them. */
  host: string;
  /** Absent for any port. */
  ports?: number[];
  /** Asked only about a target on one of the ports. The method is given where it can be seen. */
  covers(target: Target, method?: string): boolean;
  /** Where this is set, a connection must be TLS, or plain HTTP whose every request passes. */
  passes?(request: PlainRequest): boolean;
  /** Its name may lead into a private network, as a company's package mirror does. */
  mayBePrivate?: boolean;
}

const SCHEME_PORTS = tableOf({
  'ssh sftp scp git+ssh': [22],
  git: [9418],
  ftp: [21],
  rsync: [873],
  smtp: [25, 587],
  smtps: [465],
  imaps: [993],
  'postgres postgresql': [5432],
  'mysql mariadb': [3306],
  'redis rediss': [6379],
  mongodb: [27_017],
});

export function connectionsTo({ host: written, port }: ProgramHost, usualPorts = WEB_PORTS): Allowance {
  const host = usualName(written);
  return {
    host,
    ports: port === undefined ? usualPorts : [port],
    covers: ({ name }) => (host.startsWith('*.') ? name.endsWith(host.slice(1)) : name === host),
  };
}

/** `host` is written as `Contact.host` is. */
function connectionsToHost(host: string): Allowance {
  const { name, port } = splitHost(host);
  const scheme = /^([\w+.-]+):\/\//.exec(host)?.[1] ?? '';
  return connectionsTo(
    { host: name, port: port === undefined ? port : Number(port) },
    SCHEME_PORTS.get(scheme),
  );
}

/** Only a web address has requests that could be held to a rule. */
const requestsTo = (host: string, passes: Allowance['passes']): Allowance =>
  host.includes('://') ? connectionsToHost(host) : { ...connectionsToHost(host), passes };

const underHostRule = (rule: HostRule): Allowance =>
  // A host that is covered has been compared already, under its usual name.
  requestsTo(rule.host, (request) => coversRequest(rule, { ...request, host: rule.host }));

const exactly = ({ host, method, path, query }: Contact): Allowance =>
  requestsTo(
    host,
    (request) =>
      request.method === method &&
      request.path === path &&
      request.query.every((name) => query.includes(name)),
  );

/** A program may make several requests for the one that its command shows, as git does. */
const hostsRequestedIn = (effects: PlainEffect[]): Allowance[] =>
  effects.flatMap((effect) =>
    effect.does === 'request' && !effect.host.includes(UNKNOWN_PART) && !effect.host.includes('*')
      ? connectionsToHost(effect.host)
      : [],
  );

const hasMethod = ({ method: listed }: EffectRule, method: string): boolean =>
  !listed || listed.some((name) => name.toUpperCase() === method.replace('+BODY', ''));

const fitsTarget = (pattern: string, { name, port }: Target): boolean =>
  hostMatches(pattern, `${name}:${port}`);

function underEffectRule(rule: EffectRule): Allowance[] {
  return (rule.host ?? []).map((pattern) => {
    const { name, port } = splitHost(pattern);
    return {
      host: usualName(name),
      ports: port === undefined ? port : [Number(port)],
      covers: (target) => fitsTarget(pattern, target),
      ...(rule.method && { passes: ({ method }: PlainRequest) => hasMethod(rule, method) }),
    };
  });
}

function requestRulesOf({ policy, role, machine, report }: ConfinedCall): EffectRule[] {
  const scope = { disk: machine.disk, project: report.project };
  return effectRulesOf(policy, role).filter(
    (rule) => rule.topics.includes('request') && appliesHere(rule, scope),
  );
}

/** Nobody can be asked about a request that a program is already making, so a rule that asks about a host refuses it. */
function heldTo(rules: EffectRule[], allowance: Allowance): Allowance {
  const tightening = rules.filter(({ setting, host }) => setting === 'deny' || (setting === 'card' && host));
  if (tightening.length === 0) return allowance;
  const isBarred = (target: Target, method?: string): boolean => {
    const fitting = rules.filter(
      (rule) =>
        (method === undefined ? !rule.method : hasMethod(rule, method)) &&
        (!rule.host || rule.host.some((pattern) => fitsTarget(pattern, target))),
    );
    const decisive = fitting.find(({ setting }) => setting === 'deny') ?? fitting[0];
    return decisive !== undefined && tightening.includes(decisive);
  };
  return { ...allowance, covers: (target, method) => allowance.covers(target) && !isBarred(target, method) };
}

/** `registries` are those of the package programs that the call runs. */
export function allowancesOf(confined: ConfinedCall, registries: Target[]): Allowance[] {
  const { mandate, effects, report, approved } = confined;
  const rules = requestRulesOf(confined);
  // A mandate checks only what the call itself spells out. The report also has the requests of the job's own scripts.
  const own = mandate
    ? effects.contacts.filter(({ deduced, host }) => !deduced && !host.includes('*')).map(exactly)
    : hostsRequestedIn(report.effects);
  const standing = mandate
    ? [...mandate.hosts.map(underHostRule), ...mandate.programHosts.map((rule) => connectionsTo(rule))]
    : rules.filter(({ setting }) => setting === 'allow').flatMap(underEffectRule);
  const packages = registries.map(({ name, port }) => ({
    ...connectionsTo({ host: name, port }),
    mayBePrivate: true,
  }));
  return [
    ...hostsRequestedIn(approved.map(({ effect }) => effect)),
    ...[...own, ...standing, ...packages].map((allowance) => heldTo(rules, allowance)),
  ];
}

/** Those that let a command reach the target. Without `request`, the connection's contents are not known. */
export function allowing(allowances: Allowance[], target: Target, request?: PlainRequest): Allowance[] {
  return allowances.filter(
    (allowance) =>
      (allowance.ports?.includes(target.port) ?? true) &&
      allowance.covers(target, request?.method) &&
      (!request || (allowance.passes?.(request) ?? true)),
  );
}

/** The ports on which a name may be contacted. A rule for any port gives the web's. */
export function portsAllowed(allowances: Allowance[], name: string): number[] {
  const ports = new Set(allowances.flatMap((allowance) => allowance.ports ?? WEB_PORTS));
  return [...ports].filter((port) => allowing(allowances, { name, port }).length > 0);
}

/**
 * Whether an allowed target may be contacted at an address that its name led to. Whoever owns a public name chooses
 * its addresses, and so could point it at this machine or its network.
 */
export function mayLeadTo(
  allowances: Allowance[],
  target: Target,
  address: string,
  request?: PlainRequest,
): boolean {
  const reach = reachOf(address);
  if (reach === 'public') return true;
  if (reach === 'private' && allowing(allowances, target, request).some(({ mayBePrivate }) => mayBePrivate))
    return true;
  const local = allowances.filter(({ host }) => isLocalOrAddress(host));
  const names = [usualName(addressName(address)), target.name].filter(isLocalOrAddress);
  return names.some((name) => allowing(local, { name, port: target.port }, request).length > 0);
}

const NOT_ALLOWED = 'It is not among what this command may contact.';

/** `why` is a sentence. */
export function hostRefusal(target: Target, request?: PlainRequest, why = NOT_ALLOWED): SandboxRefusal {
  const connection = { method: 'CONNECT', host: `${target.name}:${target.port}`, path: '/', query: [] };
  const contact = request ? { ...request, host: hostText(target) } : connection;
  const what = request ? `the request ${requestText(contact)}` : `a connection to ${contact.host}`;
  return { request: contact, message: `The sandbox refused ${what}. ${why}` };
}

export const ownPortRefusal = (target: Target): SandboxRefusal =>
  hostRefusal(target, undefined, "That port is Countersign's own.");

/** The port is not known yet, so the drift is about the web's. */
export const lookupRefusal = (name: string): SandboxRefusal => ({
  ...hostRefusal({ name, port: 443 }),
  message: `The sandbox refused to look up ${name}. ${NOT_ALLOWED}`,
});

/** Undefined where a rule names this machine with no port. */
export function loopbackPortsNamed(allowances: Allowance[]): number[] | undefined {
  const named = allowances.filter(({ host }) => host === LOCALHOST);
  return named.every(({ ports }) => ports) ? named.flatMap(({ ports = [] }) => ports) : undefined;
}

/** False where every program of the call is known to use only files, so that its session needs no way out yet. */
export const mayUseNetwork = ({ effects: { unanalysable, contacts, runs } }: ConfinedCall): boolean =>
  unanalysable !== undefined || contacts.length > 0 || runs.some(({ judgedBy }) => judgedBy !== 'effects');
