// Plans the founding of a company, and carries it out.
import { setImmediate as yieldToCalls } from 'node:timers/promises';
import type { DialSetting } from '../../../engine/company/dial.ts';
import { exitsOf } from '../../../engine/company/generate.ts';
import type { FoundingStep } from '../../../engine/company/plan.ts';
import { readSpec, type Spec } from '../../../engine/company/spec.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { HostSpelling } from '../../../engine/policy/host-tools.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { isArcadeName } from '../../../engine/tool-name.ts';
import type { Badges } from '../../gate/badges.ts';
import type { RequestText } from '../../gate/command.ts';
import type { Events } from '../../gate/events.ts';
import type { PolicyStore } from '../../gate/policy/policy-store.ts';
import { UNFINISHED, type CompanyStatus, type CompanyView, type StepReport } from '../../protocol/company.ts';
import { requestFor, type PolicyChange, type PolicyChanges } from './change.ts';
import type { CompanyHost } from './host.ts';
import { companyInForce, specOf } from './in-force.ts';
import { requireSpec } from './library.ts';
import type { WantedCompany } from './next-policy.ts';
import type { FoundingAttempt, CompanyRecords, FoundedCompany } from './records.ts';
import { viewOf } from './view.ts';

export interface FoundingsOptions {
  host: CompanyHost;
  spellings: readonly HostSpelling[];
  policy: PolicyStore;
  badges: Badges;
  events: Events;
  records: CompanyRecords;
}

interface Founding {
  company: CompanyView;
  change: PolicyChange;
  steps: FoundingStep[];
  notes: string[];
  /** Why it cannot start on this machine. */
  obstacle?: string;
}

/** Warns of each toolkit of host tools, such as the shell, that the next policy governs and some role lacks. */
function* ungrantedToolkits(spec: Spec, next: Policy): Generator<string> {
  const ownToolkits = new Set(spec.rules.map(({ toolkit }) => toolkit));
  const hostRules = next.rules.filter(
    ({ tool, toolkit }) => toolkit && !isArcadeName(tool) && !ownToolkits.has(toolkit),
  );
  for (const toolkit of new Set(hostRules.map((rule) => rule.toolkit))) {
    const barred = [...next.roles.values()].filter(
      ({ permissions }) => !permissions.some((each) => [toolkit, '*'].includes(each.toolkit)),
    );
    if (barred.length > 0)
      yield `Your policy governs ${toolkit}, and will deny it to ${barred.map(({ name }) => name).join(', ')}. Grant it on the Policy screen if they need it.`;
  }
}

/** The card quotes each of the spec's words that an agent will be given, so that the founder can read them first. */
export function foundingRequest({ company, change, steps, notes }: Founding): RequestText {
  const { pitch, roles, tasks } = company;
  const lines = [
    pitch,
    ...steps.map(({ title }) => title),
    ...notes,
    ...roles.map(({ name, title, does }) => `The role ${name} is told: You are the ${title}. ${does}`.trim()),
    ...tasks.map(({ title, body }) => body && `The task "${title}" says: ${body}`),
  ];
  return requestFor(change, `Found ${company.name} at ${company.setting}`, lines.filter(Boolean));
}

function whatRemains({ name, steps }: FoundingAttempt, error: unknown): string {
  return [
    `Founding ${name} stopped: ${messageOf(error)}`,
    'The policy has not changed. Found it again to do what remains:',
    ...steps.filter(({ state }) => state !== 'done').map(({ title }) => `- ${title}`),
  ].join('\n');
}

/** Runs one founding at a time, and keeps its progress where a restart can find it. */
export function companyFoundings(options: FoundingsOptions, changes: PolicyChanges) {
  const { host, spellings, policy, badges, events, records } = options;
  let isRunning = false;

  /** Unless told otherwise, founding the same company again keeps the setting last chosen for it. */
  function targetOf(specText: string, chosen?: DialSetting): WantedCompany {
    const [founded, attempt] = [companyInForce(policy, records), records.attempt.get()];
    const spec = readForFounding(specText, founded);
    const sameCompany = founded?.slug === spec.slug ? founded : undefined;
    const earlier = attempt?.spec === specText ? attempt : sameCompany;
    return { specText, spec, setting: chosen ?? earlier?.setting ?? spec.setting };
  }

  /** Changes nothing. */
  function prepare(target: WantedCompany): Founding {
    const { spec, setting } = target;
    const change = changes.prepare(target);
    change.warnings.push(...replacementWarnings(spec, change.policy, companyInForce(policy, records)));
    const exits = exitsOf(spec, policy.syncedCatalog).join(', ');
    const exitsNote = `Exits, which skip the limits and can be approved during a halt: ${exits}.`;
    return {
      company: viewOf(spec, setting, change.policy, host),
      change,
      steps: [
        ...host.steps(spec),
        { title: `Put the policy in force, at ${setting}`, run: () => changes.apply(change) },
      ],
      notes: [...(exits ? [exitsNote] : []), ...host.notes(spec)],
      obstacle: host.obstacle(),
    };
  }

  /** A company that is founded again keeps the names that its profiles and Arcade users have. */
  function readForFounding(specText: string, founded?: FoundedCompany): Spec {
    const catalog = policy.syncedCatalog;
    const spec = requireSpec(specText, catalog, { hosts: spellings });
    const present = founded && specOf(founded, catalog);
    if (present?.name !== spec.name || present.naming === spec.naming) return spec;
    const reading = readSpec(specText, catalog, { naming: present.naming });
    return reading.ok && reading.spec.slug === present.slug ? reading.spec : spec;
  }

  /** Says what the founding would do to the company, the profiles and the work that are there already. */
  function* replacementWarnings(spec: Spec, next: Policy, previous?: FoundedCompany): Generator<string> {
    if (previous && previous.slug !== spec.slug)
      yield `This replaces the company ${previous.slug}. Its profiles and board stay in ${host.name}.`;
    const known = new Set([...host.profileNames(), ...badges.list().map(({ profile }) => profile)]);
    const dropped = [...known].filter((name) => policy.current.roleOf(name) && !next.roleOf(name));
    if (dropped.length > 0)
      yield `These profiles will have no role, and so no Arcade tools: ${dropped.join(', ')}.`;
    yield* host.setupWarnings();
    yield* ungrantedToolkits(spec, next);
    yield* host.leftoverWarnings(spec);
  }

  function progress(): CompanyStatus['attempt'] {
    const attempt = records.attempt.get();
    if (!attempt) return undefined;
    const steps = attempt.steps.map((step): StepReport =>
      step.state === 'running' && !isRunning
        ? { ...step, state: 'failed', error: 'Countersign was closed.' }
        : step,
    );
    return { name: attempt.name, steps, running: isRunning, source: UNFINISHED };
  }

  function checkReady({ change, obstacle }: Founding, reviewed?: string): void {
    if (obstacle) throw new Refusal('no_hermes', obstacle);
    if (isRunning) throw new Refusal('busy', 'A company is being founded already.');
    changes.checkUnchanged(change, reviewed);
  }

  async function run(founding: Founding, reviewed?: string): Promise<void> {
    checkReady(founding, reviewed);
    const { company, change, steps } = founding;
    const reports = steps.map(({ title }): StepReport => ({ title, state: 'waiting' }));
    const { spec, setting } = change.company;
    const attempt = { name: company.name, spec, setting, steps: reports };
    isRunning = true;
    try {
      for (const [index, step] of steps.entries()) {
        const { title } = step;
        reports[index] = { title, state: 'running' };
        records.attempt.set(attempt);
        events.changed('company');
        try {
          await yieldToCalls();
          await step.run();
        } catch (error) {
          reports[index] = { title, state: 'failed', error: messageOf(error) };
          records.attempt.set(attempt);
          throw new Refusal('founding_stopped', whatRemains(attempt, error));
        }
        reports[index] = { title, state: 'done' };
      }
      records.attempt.clear();
    } finally {
      isRunning = false;
      events.changed('company');
    }
  }

  return { targetOf, prepare, progress, checkReady, run };
}
