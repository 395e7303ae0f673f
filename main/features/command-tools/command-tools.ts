// The definitions that the founder has accepted, as tools that the app runs.
import { basename } from 'node:path';
import type { Denial } from '../../../engine/call.ts';
import type { JsonObject } from '../../../engine/json.ts';
import { readDefinition, type Definition } from '../../../engine/tools/definition.ts';
import { defaultsOf, describeTool, planCommands, type CommandPlan } from '../../../engine/tools/plan.ts';
import type { ToolListing } from '../../../engine/tools/tool.ts';
import type { ResolvedTool, RunResult } from '../../gate/ports.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { asMcpTool, notRun, type OfferedTool, type ToolkitSource } from '../../gate/tools/local-toolkits.ts';
import type { Environment } from '../../system/paths.ts';
import { environmentFor, isProgram } from '../../system/program.ts';
import { runProgram } from './run-program.ts';

/** What the founder accepted. A later change to the file, or to PATH, changes neither. */
type PinnedToolkit = { text: string; program: string };

export type AcceptedToolkit = PinnedToolkit & { definition: Definition };

/** One result for the commands of a `run_all`, by their labels. It fails only if they all do. */
function merge({ commands }: CommandPlan, results: RunResult[]): RunResult {
  const [first] = results;
  if (first && (results.length === 1 || results.every(({ outcome }) => outcome !== 'ok'))) return first;
  const values = results.map(({ result = null, error }) => (error ? { error } : result));
  const parts = commands.map(({ label }, index) => [label, values[index]]);
  return { outcome: 'ok', result: Object.fromEntries(parts) as JsonObject };
}

export class CommandTools implements ToolkitSource {
  readonly #pinned: Collection<PinnedToolkit>;
  readonly #env: Environment;
  readonly #onChange: () => void;
  // In-memory copies, because every call looks here.
  #accepted: AcceptedToolkit[] = [];
  #programs: string[] = [];

  constructor(pinned: Collection<PinnedToolkit>, env: Environment, onChange: () => void) {
    this.#pinned = pinned;
    this.#env = env;
    this.#onChange = onChange;
    this.#load();
  }

  #load(): void {
    const all = this.#pinned.values();
    this.#accepted = all.flatMap((pinned) => {
      const reading = readDefinition(pinned.text);
      return reading.ok ? { ...pinned, definition: reading.definition } : [];
    });
    this.#programs = all.flatMap(({ program }) => [basename(program, '.exe'), program]);
  }

  accepted(): AcceptedToolkit[] {
    return this.#accepted;
  }

  get(toolkit: string): AcceptedToolkit | undefined {
    return this.#accepted.find(({ definition }) => definition.toolkit === toolkit);
  }

  /** With undefined, forgets the toolkit. */
  pin(toolkit: string, pinned: PinnedToolkit | undefined): void {
    if (pinned) this.#pinned.set(toolkit, pinned);
    else this.#pinned.delete(toolkit);
    this.#load();
    this.#onChange();
  }

  /** Names and paths of the programs that no agent may run by itself. */
  programs(): string[] {
    return this.#programs;
  }

  toolkits(): string[] {
    return this.#accepted.map(({ definition }) => definition.toolkit);
  }

  describeTaken(toolkit: string): string {
    return `Command tools are already named ${toolkit}.`;
  }

  #installed(): Definition[] {
    return this.#accepted.filter(({ program }) => isProgram(program)).map(({ definition }) => definition);
  }

  offered(): OfferedTool[] {
    return this.#installed().flatMap(({ toolkit, tools }) =>
      tools.map((tool) => ({
        definition: asMcpTool(describeTool(tool)),
        defaults: defaultsOf(toolkit, tool),
      })),
    );
  }

  list(): ToolListing[] {
    return this.#installed().flatMap(({ tools }) => tools.map(describeTool));
  }

  resolve(name: string, input: JsonObject): ResolvedTool | Denial | undefined {
    // A tool's name starts with its toolkit's.
    const accepted = this.get(name.split('_', 1)[0] ?? '');
    const tool = accepted?.definition.tools.find((candidate) => candidate.name === name);
    if (!accepted || !tool) return undefined;
    if (!isProgram(accepted.program))
      return { code: 'held', reason: `${name} did not run, because its program is no longer installed.` };
    const plan = planCommands(accepted.definition, tool, input);
    if ('code' in plan) return plan;
    const [first, second] = plan.commands;
    const argv = first && !second ? [accepted.program, ...first.args] : undefined;
    const preview = { action: plan.action, argv };
    const run = (): Promise<RunResult> => this.#run(accepted, plan);
    return { tool: name, input: plan.input, defaults: plan.defaults, preview, run };
  }

  async #run({ text, program, definition }: AcceptedToolkit, plan: CommandPlan): Promise<RunResult> {
    const current = this.get(definition.toolkit);
    if (current?.text !== text || current.program !== program)
      return notRun('The tool was changed or removed after this call was decided.');
    const env = environmentFor(program, this.#env, definition.environment);
    const seconds = definition.timeout_seconds;
    const runs = plan.commands.map(({ args }) => runProgram({ program, args, env, seconds }));
    const outcome = merge(plan, await Promise.all(runs));
    if (!plan.dryRun || outcome.outcome !== 'ok') return outcome;
    const note = 'Nothing was sent. To ask the founder, call again with confirm set to true.';
    return { ...outcome, result: { dry_run: true, note, preview: outcome.result ?? null } };
  }
}
