import { existsSync } from 'node:fs';
import { exitsOf } from '../../../engine/company/generate.ts';
import type { DialSetting } from '../../../engine/company/dial.ts';
import { MAIN_PROFILE, readSpec, type Spec } from '../../../engine/company/spec.ts';
import { messageOf, Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { readConfig } from '../../hosts/hermes/config.ts';
import { hermesRoot, listProfiles, profileAt } from '../../hosts/hermes/home.ts';
import { hermesProgram } from '../../hosts/hermes/program.ts';
import { valueAt } from '../../hosts/hermes/yaml-edit.ts';
import type { Core } from '../../gate/core.ts';
import type { CompanyView, StepReport } from '../../protocol/company.ts';
import { boardWarnings } from './board.ts';
import { applyChange, checkUnchanged, prepareChange, type Change } from './change.ts';
import { companyInForce, specOf } from './in-force.ts';
import { requireSpec } from './library.ts';
import { latestAttempt, type Attempt, type FoundedCompany } from './records.ts';
import type { Step } from './step.ts';
import { canRouteSubagents, hermesSteps, leftoverJobs } from './steps.ts';
import { viewOf } from './view.ts';

export interface Founding {
  company: CompanyView;
  change: Change;
  steps: Step[];
  notes: string[];
  /** Why it cannot start on this machine. */
  obstacle?: string;
}

function findObstacle({ env }: Core): string | undefined {
  if (!hermesProgram(env))
    return 'Founding needs Hermes, and the `hermes` program was not found. Put it on PATH or set HERMES_BIN.';
  return existsSync(hermesRoot(env))
    ? undefined
    : `Hermes has no home at ${hermesRoot(env)}. Run \`hermes setup\` first.`;
}

function* surroundings(core: Core, spec: Spec, next: Policy): Generator<string> {
  const root = hermesRoot(core.env);
  const previous = companyInForce(core);
  if (previous && previous.slug !== spec.slug)
    yield `This replaces the company ${previous.slug}. Its profiles and board stay in Hermes.`;
  const known = new Set([
    ...listProfiles(root).map(({ name }) => name),
    ...core.badges.list().map(({ profile }) => profile),
  ]);
  const dropped = [...known].filter((name) => core.policy.current.roleOf(name) && !next.roleOf(name));
  if (dropped.length > 0)
    yield `These profiles will have no role, and so no Arcade tools: ${dropped.join(', ')}.`;
  if (existsSync(root) && !valueAt(readConfig(profileAt(root, MAIN_PROFILE)), ['model']))
    yield 'Your main Hermes profile has no model to pass on. Choose one with `hermes model`, then found again.';
  const ownToolkits = new Set(spec.rules.map(({ toolkit }) => toolkit));
  const hostRules = next.rules.filter(
    ({ tool, toolkit }) => toolkit && !tool.includes('.') && !ownToolkits.has(toolkit),
  );
  for (const toolkit of new Set(hostRules.map((rule) => rule.toolkit))) {
    const barred = [...next.roles.values()].filter(
      ({ grants }) => !grants.some((grant) => [toolkit, '*'].includes(grant.toolkit)),
    );
    if (barred.length > 0)
      yield `Your policy governs ${toolkit}, and will deny it to ${barred.map(({ name }) => name).join(', ')}. Grant it on the Policy screen if they need it.`;
  }
  yield* leftoverJobs(core, spec);
  yield* boardWarnings(core, spec);
}

function* notesOn(core: Core, spec: Spec): Generator<string> {
  const exits = exitsOf(spec, core.policy.syncedCatalog);
  if (exits.length > 0)
    yield `Exits, which skip the limits and can be approved during a halt: ${exits.join(', ')}.`;
  if (spec.roles.length > 1 && !canRouteSubagents(core))
    yield "Subagents act as the role that starts them, because Hermes's advanced-delegation plugin is not enabled. Board tasks and schedules run as their own roles.";
}

/** A company that is founded again keeps the names that its profiles and Arcade users have. */
function readForFounding(core: Core, specText: string, founded: FoundedCompany | undefined): Spec {
  const spec = requireSpec(specText, core.policy.syncedCatalog);
  const present = founded && specOf(core, founded);
  if (present?.name !== spec.name || present.naming === spec.naming) return spec;
  const reading = readSpec(specText, core.policy.syncedCatalog, { naming: present.naming });
  return reading.ok && reading.spec.slug === present.slug ? reading.spec : spec;
}

/** Changes nothing. Unless told otherwise, founding the same company again keeps the setting last chosen for it. */
export function prepareFounding(core: Core, specText: string, chosen?: DialSetting): Founding {
  const [founded, attempt] = [companyInForce(core), latestAttempt(core).get()];
  const spec = readForFounding(core, specText, founded);
  const setting =
    chosen ??
    (attempt?.spec === specText
      ? attempt.setting
      : founded?.slug === spec.slug
        ? founded.setting
        : spec.setting);
  const change = prepareChange(core, specText, spec, setting);
  change.warnings.push(...surroundings(core, spec, change.policy));
  return {
    company: viewOf(spec, setting, change.policy, core.env),
    change,
    steps: [
      ...hermesSteps(core, spec),
      { title: `Put the policy in force, at ${setting}`, run: () => applyChange(core, change) },
    ],
    notes: [...notesOn(core, spec)],
    obstacle: findObstacle(core),
  };
}

function whatRemains({ name, steps }: Attempt, error: unknown): string {
  const remaining = steps.filter(({ state }) => state !== 'done').map(({ title }) => `- ${title}`);
  return [
    `Founding ${name} stopped: ${messageOf(error)}`,
    'The policy has not changed. Found it again to do what remains:',
    ...remaining,
  ].join('\n');
}

/** Runs one founding at a time, and keeps its progress where a restart can find it. */
export class FoundingRunner {
  readonly #core: Core;
  #isRunning = false;

  constructor(core: Core) {
    this.#core = core;
  }

  /** The founding that is under way, or that stopped partway. */
  get attempt(): { name: string; steps: StepReport[]; running: boolean } | undefined {
    const attempt = latestAttempt(this.#core).get();
    const running = this.#isRunning;
    const steps = attempt?.steps.map((step): StepReport =>
      step.state === 'running' && !running
        ? { ...step, state: 'failed', error: 'Countersign was closed.' }
        : step,
    );
    return attempt && steps && { name: attempt.name, steps, running };
  }

  checkReady({ change, obstacle }: Founding, reviewed?: string): void {
    if (obstacle) throw new Refusal('no_hermes', obstacle);
    if (this.#isRunning) throw new Refusal('busy', 'A company is being founded already.');
    checkUnchanged(this.#core, change, reviewed);
  }

  async found(founding: Founding, reviewed?: string): Promise<void> {
    this.checkReady(founding, reviewed);
    const { company, change, steps } = founding;
    const work = steps.map((step) => ({
      step,
      report: { title: step.title, state: 'waiting' } as StepReport,
    }));
    const attempt = {
      name: company.name,
      spec: change.company.spec,
      setting: company.setting,
      steps: work.map(({ report }) => report),
    };
    const record = latestAttempt(this.#core);
    this.#isRunning = true;
    try {
      for (const { step, report } of work) {
        report.state = 'running';
        record.set(attempt);
        this.#core.events.changed('company');
        try {
          await step.run();
        } catch (error) {
          Object.assign(report, { state: 'failed', error: messageOf(error) });
          record.set(attempt);
          throw new Refusal('founding_stopped', whatRemains(attempt, error));
        }
        report.state = 'done';
      }
      record.clear();
    } finally {
      this.#isRunning = false;
      this.#core.events.changed('company');
    }
  }
}
