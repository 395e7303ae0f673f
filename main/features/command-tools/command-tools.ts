// The definitions that the founder has accepted, as tools that the app runs.
import { basename } from 'node:path';
import type { Denial, Verb } from '../../../engine/call.ts';
import type { JsonObject } from '../../../engine/json.ts';
import type { ResolvedTool, RunResult, ToolSource } from '../../gate/ports.ts';
import type { ToolDefaults, ToolListing } from '../../../engine/tools/tool.ts';
import type { Collection } from '../../gate/store/collection.ts';
import { readDefinition, type CommandTool, type Definition } from '../../../engine/tools/definition.ts';
import {
  defaultsOf,
  describeTool,
  planInvocation,
  type Invocation,
} from '../../../engine/tools/invocation.ts';
import type { Core } from '../../gate/core.ts';
import { environmentFor, isProgram } from '../../system/program.ts';
import { runProgram } from './run-program.ts';

/** What the founder accepted. A later change to the file, or to PATH, changes neither. */
export interface Pinned {
  text: string;
  program: string;
}

export interface Accepted extends Pinned {
  definition: Definition;
}

export interface GovernedListing extends ToolListing {
  defaults: ToolDefaults;
}

function merge(results: [label: string, RunResult][]): RunResult {
  const [first] = results;
  if (first && (results.length === 1 || results.every(([, { outcome }]) => outcome !== 'ok')))
    return first[1];
  const parts = results.map(([label, { result = null, error }]) => [label, error ? { error } : result]);
  return { outcome: 'ok', result: Object.fromEntries(parts) as JsonObject };
}

export class CommandTools implements ToolSource {
  readonly #core: Core;
  readonly #pinned: Collection<Pinned>;
  #accepted = new Map<string, Accepted>();
  #tools = new Map<string, [Accepted, CommandTool]>();
  #programs: string[] = [];

  constructor(core: Core) {
    this.#core = core;
    this.#pinned = core.store.collection('command-tools');
    this.#load();
  }

  #load(): void {
    this.#accepted = new Map();
    for (const [toolkit, pinned] of this.#pinned.entries()) {
      const reading = readDefinition(pinned.text);
      if (reading.ok) this.#accepted.set(toolkit, { ...pinned, definition: reading.definition });
    }
    const all = this.accepted();
    this.#tools = new Map(
      all.flatMap((each) => each.definition.tools.map((tool) => [tool.name, [each, tool]])),
    );
    this.#programs = this.#pinned.values().flatMap(({ program }) => [basename(program, '.exe'), program]);
  }

  accepted(): Accepted[] {
    return [...this.#accepted.values()];
  }

  get(toolkit: string): Accepted | undefined {
    return this.#accepted.get(toolkit);
  }

  /** With undefined, forgets the toolkit. */
  pin(toolkit: string, pinned: Pinned | undefined): void {
    if (pinned) this.#pinned.set(toolkit, pinned);
    else this.#pinned.delete(toolkit);
    this.#load();
    this.#core.events.changed('tools');
    this.#core.requests.dropStale();
  }

  /** Names and paths of the programs that no agent may run by itself. */
  programs(): string[] {
    return this.#programs;
  }

  listings(): GovernedListing[] {
    return this.accepted()
      .filter(({ program }) => isProgram(program))
      .flatMap(({ definition: { toolkit, tools } }) =>
        tools.map((tool) => ({ ...describeTool(tool), defaults: defaultsOf(toolkit, tool) })),
      );
  }

  list(): ToolListing[] {
    return this.listings().map(({ defaults, ...listing }) => listing);
  }

  resolve(name: string, input: JsonObject): ResolvedTool | Denial | undefined {
    const found = this.#tools.get(name);
    if (!found) return undefined;
    const [accepted, tool] = found;
    if (!isProgram(accepted.program)) {
      return { code: 'held', reason: `${name} did not run, because its program is no longer installed.` };
    }
    const invocation = planInvocation(accepted.definition, tool, input);
    if ('code' in invocation) return invocation;
    const [first, second] = invocation.commands;
    return {
      tool: name,
      input: invocation.input,
      defaults: invocation.defaults,
      preview: {
        action: invocation.action,
        argv: first && !second ? [accepted.program, ...first.args] : undefined,
      },
      run: ({ verb }) => this.#run(accepted, invocation, verb),
    };
  }

  async #run(
    { text, program, definition }: Accepted,
    invocation: Invocation,
    verb: Verb | null,
  ): Promise<RunResult> {
    const current = this.get(definition.toolkit);
    if (current?.text !== text || current.program !== program) {
      return {
        outcome: 'not_run',
        refused: true,
        error: 'The tool was changed or removed after this call was decided.',
      };
    }
    const env = environmentFor(program, this.#core.env, definition.environment);
    const runs = invocation.commands.map(async ({ label, args }): Promise<[string, RunResult]> => [
      label,
      await runProgram({ program, args, env, seconds: definition.timeout_seconds }),
    ]);
    const outcome = merge(await Promise.all(runs));
    if (outcome.outcome === 'may_have_run' && verb === 'look') return { ...outcome, outcome: 'error' };
    if (!invocation.dryRun || outcome.outcome !== 'ok') return outcome;
    const note = 'Nothing was sent. To ask the founder, call again with confirm set to true.';
    return { ...outcome, result: { dry_run: true, note, preview: outcome.result ?? null } };
  }
}
