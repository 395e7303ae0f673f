// Showing, accepting and removing command tools.
import { z } from 'zod';
import { Refusal } from '../../../engine/errors.ts';
import type { Policy } from '../../../engine/policy/policy.ts';
import { plural } from '../../../engine/text/visible.ts';
import { accessTo, type ToolAccess } from '../../../engine/tools/access.ts';
import { readDefinition, type Definition } from '../../../engine/tools/definition.ts';
import { defaultsOf } from '../../../engine/tools/invocation.ts';
import { command, type RequestText } from '../../gate/command.ts';
import type { Core } from '../../gate/core.ts';
import { textDiff } from '../../system/text-diff.ts';
import type { Accepted, CommandTools, Pinned } from './command-tools.ts';
import {
  bundledDefinitions,
  LARGEST_DEFINITION,
  mirrorDefinition,
  ownDefinitions,
  restoreDefinition,
  setAside,
  toolsFolder,
  type DefinitionFile,
} from './definition-files.ts';
import { findProgram, isProgram } from '../../system/program.ts';

interface ToolkitView extends Pinned {
  toolkit: string;
  installed: boolean;
  tools: (ToolAccess & { name: string; description: string; confirms: boolean })[];
}

/** A definition on disk that is not the accepted one. */
export interface Offer extends Pick<DefinitionFile, 'path' | 'text' | 'problems'> {
  toolkit?: string;
  /** Present when it can be accepted. */
  program?: string;
  kind: 'bundled' | 'new' | 'changed';
}

function viewOf(policy: Policy, { definition: { toolkit, tools }, text, program }: Accepted): ToolkitView {
  return {
    toolkit,
    text,
    program,
    installed: isProgram(program),
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      confirms: tool.confirm !== undefined,
      ...accessTo(policy, tool.name, defaultsOf(toolkit, tool)),
    })),
  };
}

const notInstalled = ({ program }: Definition): string =>
  `The program "${program}" was not found. Install it, or give its absolute path.`;

export function offersOf(core: Core, tools: CommandTools): Offer[] {
  const own = ownDefinitions(core.home).flatMap(({ definition, ...file }): Offer[] => {
    if (!definition) return [{ ...file, kind: 'new' }];
    const accepted = tools.get(definition.toolkit);
    const program = findProgram(definition.program, core.env);
    const hasMoved = accepted && program && !isProgram(accepted.program);
    if (accepted?.text === file.text && !hasMoved) return [];
    const problems = program ? [] : [notInstalled(definition)];
    return [{ ...file, problems, toolkit: definition.toolkit, program, kind: accepted ? 'changed' : 'new' }];
  });
  const bundled = bundledDefinitions().flatMap(({ definition, ...file }): Offer[] => {
    if (
      !definition ||
      tools.get(definition.toolkit) ||
      own.some(({ toolkit }) => toolkit === definition.toolkit)
    )
      return [];
    const program = findProgram(definition.program, core.env);
    return program ? [{ ...file, toolkit: definition.toolkit, program, kind: 'bundled' }] : [];
  });
  return [...own, ...bundled];
}

const definitionText = z.string().max(LARGEST_DEFINITION);

export function definitionCommands(core: Core, tools: CommandTools, isServer: (name: string) => boolean) {
  function propose(text: string, expectedProgram?: string): Accepted {
    const reading = readDefinition(text);
    if (!reading.ok) {
      throw new Refusal(
        'invalid_file',
        reading.problems
          .map(({ line, message, suggestion = '' }) => `Line ${line}: ${message} ${suggestion}`.trim())
          .join('\n'),
      );
    }
    const { definition } = reading;
    if (isServer(definition.toolkit))
      throw new Refusal('taken', `An MCP server is already named ${definition.toolkit}.`);
    const program = findProgram(definition.program, core.env);
    if (!program) throw new Refusal('not_found', notInstalled(definition));
    if (expectedProgram !== undefined && program !== expectedProgram) {
      throw new Refusal('changed', `"${definition.program}" is now ${program}. Review it again.`);
    }
    return { text, program, definition };
  }

  function describe({ text, program, definition }: Accepted): RequestText {
    const { toolkit, environment } = definition;
    const before = tools.get(toolkit);
    const views = viewOf(core.policy.current, { text, program, definition }).tools;
    const free = views.filter(({ verb }) => verb !== 'ship');
    const isAnyCarded = free.some(({ users }) => users.some(({ card }) => card !== 'never'));
    return {
      title: before
        ? `Accept the changed ${toolkit} tools`
        : `Add ${plural(definition.tools.length, `${toolkit} tool`)}`,
      lines: [
        `Runs ${program}${environment.length > 0 ? `, which also sees ${environment.join(', ')}` : ''}.`,
        `${free.length} of ${views.length} are looks or drafts${isAnyCarded ? '' : ', which need no card'}.`,
      ],
      diff: textDiff(`${toolkit}.yaml`, before?.text ?? '', text),
      warnings: before && before.program !== program ? [`The program was ${before.program} until now.`] : [],
    };
  }

  function acceptedAs(toolkit: string): Accepted {
    const accepted = tools.get(toolkit);
    if (!accepted) throw new Refusal('not_found', `No command tools are named "${toolkit}".`);
    return accepted;
  }

  const byToolkit = z.strictObject({ toolkit: z.string() });
  return {
    'tools.list': command({
      access: 'local',
      input: z.strictObject({}),
      run: () => ({
        folder: toolsFolder(core.home),
        toolkits: tools.accepted().map((accepted) => viewOf(core.policy.current, accepted)),
        offers: offersOf(core, tools),
      }),
    }),
    'tools.preview': command({
      access: 'local',
      input: z.strictObject({ text: definitionText }),
      run({ text }) {
        const proposed = propose(text);
        return { ...viewOf(core.policy.current, proposed), ...describe(proposed) };
      },
    }),
    'tools.accept': command({
      access: 'loosen',
      input: z.strictObject({ text: definitionText, program: z.string().optional() }),
      describe({ text, program }, caller) {
        const proposed = propose(text, program);
        const before = tools.get(proposed.definition.toolkit);
        if (before?.text === text && before.program === proposed.program) {
          throw new Refusal('refused', 'That definition is accepted already.');
        }
        if (caller.kind === 'file' && !offersOf(core, tools).some((offer) => offer.text === text)) {
          throw new Refusal('changed', 'The file has changed again.');
        }
        return describe(proposed);
      },
      run(input) {
        const { definition, ...pinned } = propose(input.text, input.program);
        mirrorDefinition(core.home, definition.toolkit, pinned.text);
        tools.pin(definition.toolkit, pinned);
        core.receipts.record('accept_tools', {
          input: { toolkit: definition.toolkit, program: pinned.program },
        });
        return viewOf(core.policy.current, { definition, ...pinned });
      },
    }),
    'tools.discardEdit': command({
      access: 'local',
      input: byToolkit,
      run({ toolkit }) {
        mirrorDefinition(core.home, toolkit, tools.get(toolkit)?.text);
        core.events.changed('tools');
        return null;
      },
    }),
    // Unlike `tools.discardEdit`, this also takes a file that is too broken to name its toolkit.
    'tools.discardFile': command({
      access: 'local',
      input: z.strictObject({ path: z.string() }),
      run({ path }) {
        if (!offersOf(core, tools).some((offer) => offer.kind !== 'bundled' && offer.path === path))
          throw new Refusal('not_found', `${path} is not a definition that waits for you.`);
        const keptAs = setAside(path);
        for (const { definition, text } of tools.accepted())
          restoreDefinition(core.home, definition.toolkit, text);
        core.events.changed('tools');
        return { keptAs };
      },
    }),
    // Removing loosens: an agent may then run the program from its shell.
    'tools.remove': command({
      access: 'loosen',
      input: byToolkit,
      describe: ({ toolkit }) => ({
        title: `Remove the ${toolkit} tools`,
        warnings: [`Agents will no longer be kept from running ${acceptedAs(toolkit).program} in a shell.`],
      }),
      run({ toolkit }) {
        acceptedAs(toolkit);
        mirrorDefinition(core.home, toolkit, undefined);
        tools.pin(toolkit, undefined);
        core.receipts.record('remove_tools', { input: { toolkit } });
        return null;
      },
    }),
  };
}
