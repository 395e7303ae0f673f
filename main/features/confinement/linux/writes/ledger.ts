// What one command's changes are judged by, what they cost its run, and what the agent is told of them.
import type { SandboxRefusal } from '../../../../../engine/confinement/refusals.ts';
import { WriteRules, type Verdict } from '../../../../../engine/confinement/writes.ts';
import type { RunState } from '../../../../../engine/mandate/run.ts';
import { clip, visible } from '../../../../../engine/text/visible.ts';
import type { Mandates } from '../../../../gate/ports.ts';
import type { ConfinedCommand } from '../../part.ts';

/**
 * When changes are applied: while the command runs, before another command starts, when it has ended, or when it has
 * ended and no process is left that could still change anything.
 */
export type Moment = 'running' | 'between' | 'ended' | 'gone';

export type Budgets = Pick<Mandates, 'stateOf' | 'noteChanges'>;

const MOST_TOLD = 3;

export class Ledger {
  readonly rules: WriteRules;
  readonly #command: ConfinedCommand;
  readonly #budgets: Budgets;
  readonly #refused = new Set<string>();
  readonly #charged = new Set<string>();
  readonly #failures = new Set<string>();

  constructor(command: ConfinedCommand, budgets: Budgets) {
    this.rules = new WriteRules(command, this.#charged);
    this.#command = command;
    this.#budgets = budgets;
  }

  /** As it is now, with what other calls have spent meanwhile. */
  run(): RunState | undefined {
    const { mandate, call, run } = this.#command;
    return mandate && (this.#budgets.stateOf(call, true)?.run ?? run);
  }

  charge(verdicts: Verdict[]): void {
    const files = verdicts.flatMap((verdict) => (verdict.is === 'allowed' && verdict.charged) || []);
    for (const { access, path } of files) if (access !== 'delete') this.#charged.add(path);
    if (files.length > 0) this.#budgets.noteChanges(this.#command.call, files);
  }

  /** A change is found again for as long as the command leaves a process running, but is refused once. */
  refuse(refusal: SandboxRefusal): void {
    if (!this.#refused.has(refusal.message)) this.#command.refuse(refusal);
    this.#refused.add(refusal.message);
  }

  /** For a change that was lost through no fault of the job's, so it is no drift. */
  fail(path: string, why: string): void {
    this.#failures.add(`The change to ${clip(visible(path), 300)} was not kept. ${why}`);
  }

  /** A part tells the agent of a failure by throwing. */
  throwFailures(): void {
    const failures = [...this.#failures];
    const untold = failures.length > MOST_TOLD ? [`Nor were ${failures.length - MOST_TOLD} more.`] : [];
    if (failures.length > 0) throw new Error([...failures.slice(0, MOST_TOLD), ...untold].join(' '));
  }
}
